"""Passes, pipelines and plugins, and what runs them."""
