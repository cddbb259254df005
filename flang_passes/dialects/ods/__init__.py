"""The machinery behind the dialects: the tables from the .td files, and what is made from them."""
