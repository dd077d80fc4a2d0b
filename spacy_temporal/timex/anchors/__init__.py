"""A trained choice among the values that a relative time could have."""
