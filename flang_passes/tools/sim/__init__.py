"""`flang-py-sim`: runs a GPU program on a simulated driver, which is in `runtime/sim`."""
