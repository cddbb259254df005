"""What the OpenACC passes share."""
