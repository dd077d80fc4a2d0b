"""PropBank semantic roles."""
