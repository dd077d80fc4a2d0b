"""Corpus readers, resumable runs and evaluation."""
