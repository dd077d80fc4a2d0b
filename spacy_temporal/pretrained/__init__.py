"""The shipped weights, and what they need."""
