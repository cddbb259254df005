"""What MLIR does not check about the ops of Flang."""
