"""Time expressions apart from any Doc: their words, their parts, and calendar arithmetic."""
