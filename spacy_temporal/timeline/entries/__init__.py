"""The rows of a chronology: which happenings matter, and the words that tell each."""
