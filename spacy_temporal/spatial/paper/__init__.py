"""Vempala and Blanco's features and SVMs."""
