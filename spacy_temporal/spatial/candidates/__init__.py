"""The pairs of an entity and a place to ask about."""
