"""Help with a mistyped name."""

from collections.abc import Iterable


def did_you_mean(name: str, known: Iterable[str], prefix: str = "") -> str:
    """The end of an error message that offers the nearest known name; empty if none is near."""
    from difflib import get_close_matches

    nearest = get_close_matches(name, list(known), n=1, cutoff=0.7)
    return f"; did you mean '{prefix}{nearest[0]}'?" if nearest else ""
