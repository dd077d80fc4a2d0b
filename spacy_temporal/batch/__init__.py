"""Analyse many documents: in worker processes, resumably, or on Ray."""
