"""The syntax that OpenACC writes by hand."""
