"""Corpus readers and resumable runs."""
