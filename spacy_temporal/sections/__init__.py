"""Stretches of a text that have a date or a writer of their own."""
