"""From trained components to a model's folder and its wheel."""
