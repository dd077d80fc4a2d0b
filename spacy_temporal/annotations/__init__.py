"""Storage on the Doc, typed views of it, and JSON."""

from .extensions import register_extensions

register_extensions()
