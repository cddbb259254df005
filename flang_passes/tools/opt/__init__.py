"""`fir-opt-py`."""
