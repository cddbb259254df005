"""Each function here rewrites a source around one bug. docs/flang-22-faults.md lists them."""
