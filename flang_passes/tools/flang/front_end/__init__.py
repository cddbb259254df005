"""Flang 22's OpenACC front end, with workarounds for its bugs. `stage.py` is the way in.

`fortran/` reads and writes the preprocessed source, and knows nothing of the bugs. Each file of
`workarounds/` rewrites the directives of one subject. All this can go when Flang is fixed.
"""
