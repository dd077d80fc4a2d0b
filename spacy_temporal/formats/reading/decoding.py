"""From bytes to text, however an editor saved it."""

import codecs
import io
import re
from itertools import pairwise
from typing import Any

from ...errors import TemporalError

_BINARY = re.compile(r"[\x00-\x08\x0e-\x19]")
_SIGNATURES = (b"%PDF", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b", b"{\\rtf")
_WIDTHS = range(30, 133)  # At which editors and mailers wrap.
_LIST_ITEM = re.compile(r"\s*([-*\u2022>]|\d{1,2}[.)])\s")


def _as_windows_1252(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", errors="replace"), error.end


codecs.register_error("windows_1252", _as_windows_1252)


def open_text(file: Any) -> io.TextIOWrapper:
    """Stream a binary file as text. Bytes that are not UTF-8 are read as Windows-1252."""
    file = file if hasattr(file, "peek") else io.BufferedReader(file)
    start = file.peek(1024)[:1024]
    encoding = "utf-8-sig"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif start.count(0) > len(start) / 3 and not (0 in start[::2] and 0 in start[1::2]):
        encoding = "utf-16-be" if start[0] == 0 else "utf-16-le"
    if start.startswith(_SIGNATURES) or _BINARY.search(start.decode(encoding, errors="replace")):
        raise TemporalError(
            "This is not a text file. Save it as plain text (.txt) or Word (.docx)."
        )
    return io.TextIOWrapper(file, encoding, "windows_1252" if "8" in encoding else "replace")


def unwrap(text: str) -> str:
    """Undo hard wrapping: join a line to the next if that one's first word would not have fitted.

    Text is left alone unless some line break falls plainly inside a sentence.
    """
    lines = text.split("\n")
    lengths = sorted(len(line.rstrip()) for line in lines if " " in line.strip())
    width = lengths[len(lengths) * 98 // 100] if lengths else 0

    def is_full(line: str, following: str) -> bool:
        is_text = line.strip() and following.strip() and not _LIST_ITEM.match(following)
        return bool(is_text) and len(line.rstrip()) + len(following.split()[0]) >= 0.9 * width

    def is_mid_sentence(line: str, following: str) -> bool:
        return not re.search(r"[.!?:\"\u201d)]\s*$", line) or following.lstrip()[0].islower()

    full = [is_full(*pair) for pair in pairwise(lines)]
    is_wrapped = any(
        is_it and is_mid_sentence(*pair) for is_it, pair in zip(full, pairwise(lines), strict=True)
    )
    if width not in _WIDTHS or not is_wrapped:
        return text
    parts = lines[:1]
    for is_joined, line in zip(full, lines[1:], strict=True):
        if is_joined:
            parts[-1] = parts[-1].rstrip()
            parts += ["" if re.search(r"\w[-\u2014]$", parts[-1]) else " ", line.lstrip()]
        else:
            parts += ["\n", line]
    return "".join(parts)
