"""The syntax that OpenMP writes by hand."""
