"""One transformer pass that serves every head."""
