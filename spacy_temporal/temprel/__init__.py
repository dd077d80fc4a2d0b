"""Temporal relations between events."""
