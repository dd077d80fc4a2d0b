"""Read a corrections file: on each line an action, and then fields such as `document="a.txt"`."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..decoding import decode
from ..errors import TemporalError
from .windows import read_window
from .words import folded

# Each action's fields. Those after the bar may be left out.
ACTIONS = {
    "confirm entry": "quote | document word",
    "reject entry": "quote | document word",
    "redate entry": "quote | date until document word",
    "move entry": "quote to | document word",
    "merge entries": "quote as | document word",
    "split entry": "quote | document word",
    "confirm stay": "quote | document who place",
    "reject stay": "quote | document who place",
    "redate stay": "quote | arrival departure document who place",
    "move stay": "quote to | document who place",
    "merge people": "name into | document",
    "split person": "name document as | quote",
    "fix place": "name | document to lat lon",
}
_DATES = ("date", "until", "arrival", "departure")
_LIMITS = {"lat": 90, "lon": 180}


class Correction(NamedTuple):
    line: int
    text: str
    action: str
    fields: dict[str, str]


def _check_point(fields: dict[str, str]) -> None:
    if not any(map(fields.get, _LIMITS)):
        return
    try:
        if all(abs(float(fields[name])) <= limit for name, limit in _LIMITS.items()):
            return
    except (KeyError, ValueError):
        pass
    raise TemporalError('Give a point in degrees, such as lat="51.5" lon="-2.7".')


def _parse(text: str) -> tuple[str, dict[str, str]]:
    try:
        words = shlex.split(text)
    except ValueError:
        raise TemporalError(
            'A quotation mark is not closed. Write \\" for one in a value.'
        ) from None
    if (action := " ".join(words[:2]).lower()) not in ACTIONS:
        raise TemporalError(f"'{action}' is no action. Use one of: {', '.join(ACTIONS)}.")
    needed, optional = map(str.split, ACTIONS[action].split("|"))
    fields = {}
    for name, sign, value in (word.partition("=") for word in words[2:]):
        if not sign or name not in (*needed, *optional):
            raise TemporalError(
                f"'{name}' is no field of `{action}`, which has {', '.join(needed + optional)}. "
                'Put each value in straight quotation marks: quote="She left".'
            )
        fields[name] = value.strip()
    if missing := [name for name in needed if not folded(fields.get(name, ""))]:
        raise TemporalError(f'`{action}` needs {missing[0]}="...".')
    changes = [name for name in optional if name in (*_DATES, "to", "lat")]
    if changes and fields.keys().isdisjoint(changes):
        raise TemporalError(f"`{action}` needs one of {', '.join(changes)}.")
    for name in fields.keys() & _DATES:
        read_window(fields[name])
    _check_point(fields)
    return action, fields


def read_corrections(path: str | Path) -> Iterator[Correction]:
    try:
        lines = decode(Path(path).read_bytes()).split("\n")
    except OSError as error:
        raise TemporalError(f"Cannot read {path} ({error.strerror}). Check the path.") from error
    except TemporalError as error:
        raise TemporalError(f"{path} is not text. Save the corrections as plain text.") from error
    for number, line in enumerate(map(str.strip, lines), start=1):
        if line and not line.startswith("#"):
            try:
                yield Correction(number, line, *_parse(line))
            except TemporalError as error:
                raise TemporalError(f"{path}:{number}: {error}") from error
