"""Distilling a model onto a smaller encoder."""
