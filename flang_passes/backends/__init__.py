"""From OpenACC's compute regions to code for one kind of machine."""
