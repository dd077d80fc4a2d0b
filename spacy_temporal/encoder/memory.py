"""Give freed memory back, where the C library would keep it."""

import ctypes
import sys
from contextlib import suppress

from spacy.tokens import Doc

_LONG_TOKENS = 40_000  # With fewer, to touch the pages again costs more than it is worth.


def trim_for(*docs: Doc) -> None:
    """A long Doc's largest arrays get new pages, on top of the gaps that earlier steps left."""
    if sum(map(len, docs)) > _LONG_TOKENS and sys.platform == "linux":
        with suppress(AttributeError):  # Only glibc has it.
            ctypes.CDLL(None).malloc_trim(0)
