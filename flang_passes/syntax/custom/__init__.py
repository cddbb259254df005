"""The syntax that upstream writes by hand. Each module registers its functions in `hooks`."""
