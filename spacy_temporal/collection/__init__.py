"""Many results as one. It works on plain JSON, and needs no model."""
