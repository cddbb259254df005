"""The inputs and the tables of `tools/benchmark.py`."""
