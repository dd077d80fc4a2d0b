"""The story's clock: a trained choice of the days within which each event starts."""
