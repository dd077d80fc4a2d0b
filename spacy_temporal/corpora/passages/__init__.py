"""Whole passages, model-labelled for dates, people, places, stays and entries."""

from .labels import Labels, Passage
from .reading import passage_from_json, read_passages

__all__ = ["Labels", "Passage", "passage_from_json", "read_passages"]
