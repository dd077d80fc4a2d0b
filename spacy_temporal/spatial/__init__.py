"""Who was where, and for how long."""
