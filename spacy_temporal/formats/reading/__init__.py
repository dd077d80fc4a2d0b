"""Read documents from the files that users bring."""
