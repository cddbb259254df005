"""Which work of a compute region its gangs share, for the host and for a GPU."""
