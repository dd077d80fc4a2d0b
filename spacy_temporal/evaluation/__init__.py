"""Scores for a whole model, on public benchmarks and on our own labels."""
