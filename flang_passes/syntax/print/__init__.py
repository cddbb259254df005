"""Turns MLIR's generic print of Flang's ops into their custom form."""
