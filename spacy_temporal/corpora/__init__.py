"""Public corpora to DocBins."""
