"""Names and positions of places, from installed packages and from the user's own files."""
