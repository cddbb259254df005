class Unsupported(Exception):
    """Why a loop cannot be converted."""
