"""The OpenACC code-generation utilities."""
