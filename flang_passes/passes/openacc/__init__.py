"""The OpenACC passes."""
