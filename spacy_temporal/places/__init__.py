"""Which place is which: mentions, what holds what, and positions."""
