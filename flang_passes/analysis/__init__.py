"""Questions about IR that take work to answer: dominance, loops, effects, calls."""
