"""What the OpenMP passes share."""
