"""The order of distant events: a trained position in the story's time for each event."""
