"""Results in words, for every format that people read."""

from datetime import date, timedelta

from ..annotations.results import Frame, When


def _first(day: date) -> str:
    """Write the first day of a year or a month as that year or month."""
    return (
        day.isoformat().removesuffix("-01").removesuffix("-01") if day.day == 1 else day.isoformat()
    )


def _last(day: date) -> str:
    if day < date.max and (day + timedelta(1)).day != 1:
        return day.isoformat()
    return day.isoformat()[: 4 if day.month == 12 else 7]


def describe_when(when: When) -> str:
    """Return such as `1871`, `2022-03-07`, `by 1871` or `1914 to 1918`. A ~ marks an inference."""
    earliest, latest = when.earliest, when.latest
    if earliest and latest:
        first, last = _first(earliest), _last(latest)
        if earliest == latest or len(first) != len(last):
            width = 10 if earliest == latest else max(len(first), len(last))
            first, last = earliest.isoformat()[:width], latest.isoformat()[:width]
        text = first if first == last else f"{first} to {last}"
    elif earliest:
        text = f"from {_first(earliest)}"
    elif latest:
        text = f"by {_last(latest)}"
    else:
        return ""
    return text if when.basis == "stated" else f"~{text}"


def participants(frame: Frame | None) -> tuple[str, str]:
    """Return who acts, and on what. A passive has only the second."""
    roles = {role.label: role.text for role in reversed(frame.roles)} if frame else {}
    others = (roles[label] for label in ("ARG1", "ARG2", "ARG3", "ARG4") if label in roles)
    return roles.get("ARG0", ""), next(others, "")
