"""Changes to the generated tables, one module a dialect, each with `apply(table)`."""
