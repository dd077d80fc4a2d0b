"""Event spans with their TimeML class."""
