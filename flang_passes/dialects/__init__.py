"""What each op, type and attribute of Flang's dialects is."""
