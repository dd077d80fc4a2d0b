"""From bytes to text."""

import io
from typing import Any

from .errors import TemporalError

_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
SAMPLE_BYTES = 20_000_000  # Room for the longest document.


def _detect(sample: bytes) -> str:
    import chardet

    found = chardet.detect(
        sample, max_bytes=SAMPLE_BYTES, include_encodings=_ENCODINGS, compat_names=False
    )["encoding"]
    if found is None:
        raise TemporalError(
            "This is not a text file. Give it the suffix of its kind, save it as plain text "
            "(.txt), or name its encoding with --encoding."
        )
    return found.replace("ascii", "utf-8")


def check_encoding(name: str | None) -> str | None:
    try:
        b"a".decode(name or "utf-8", "replace")
    except (LookupError, ValueError) as error:
        raise TemporalError(
            f"{name!r} is no encoding. Give --encoding one of Python's, such as mac_roman or cp850."
        ) from error
    return name


def open_text(file: Any, encoding: str | None = None) -> io.TextIOWrapper:
    """Stream a binary file as text. Bytes that do not fit become surrogates, to be refused."""
    file = file if hasattr(file, "peek") else io.BufferedReader(file, SAMPLE_BYTES)
    return io.TextIOWrapper(file, encoding or _detect(file.peek()), "surrogateescape")


def _tidy(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def decode(data: bytes, encoding: str | None = None) -> str:
    return _tidy(data.decode(encoding or _detect(data), "surrogateescape"))


def decode_labelled(data: bytes, label: str | None, encoding: str | None = None) -> str:
    """Read the charset that mail or a page declares as browsers do: ISO-8859-1 is Windows-1252."""
    import webencodings

    # Mailers declare ASCII by default, whatever they send.
    if label and "ascii" not in label.lower() and (declared := webencodings.lookup(label)):
        return _tidy(webencodings.decode(data, declared)[0])
    return _tidy(data.decode(encoding or _detect(data), "replace"))
