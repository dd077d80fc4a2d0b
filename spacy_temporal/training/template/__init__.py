"""TEMPLATE's teacher, its cached knowledge and its students."""
