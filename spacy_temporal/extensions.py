"""Sets the Doc extensions, and gives their view the page, which belongs to a higher layer."""

from typing import Any

from .annotations.view import TemporalView


def _format_page(result: dict[str, Any]) -> str:
    from .formats.writing.page import format_page

    return format_page([result])


TemporalView.format_page = staticmethod(_format_page)
