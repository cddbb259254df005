"""The debugging aids of the command. Each is imported only when its flag is given."""
