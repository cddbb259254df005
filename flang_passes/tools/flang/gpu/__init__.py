"""From device code to the image in a program. Nothing here but `target` knows of OpenACC."""
