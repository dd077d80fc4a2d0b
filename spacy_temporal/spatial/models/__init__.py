"""Neural classifiers of whereabouts."""
