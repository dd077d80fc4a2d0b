"""Read .rtf."""

import re
from collections.abc import Iterator
from itertools import accumulate

from ..draft import Draft, squeeze
from ..records import MAX_DEPTH, Options, Record, too_deep
from ..sources import Source

_CELL, _ROW = "\ue000", "\ue001"  # For private use. striprtf would write a bar, as text may.
_FORMATS = r"(?:\s*\\[a-z]+-?\d* ?)*"
# A group of hidden, struck or deleted text, or a raised note's mark, that holds no other group.
_UNREAD = re.compile(
    rf"\{{(?=[^{{}}]*\}})(?>{_FORMATS})(?P<text>[^{{}}]*)\}}",
)
_BRACES = re.compile(r"\\.|([{}])", re.DOTALL)
_IS_HIDDEN = re.compile(r"\\(v|strike|deleted)1?(?![a-z\d])")


def _drop_unread(group: re.Match[str]) -> str:
    formats, text = group[0][: group.start("text") - group.start()], group["text"]
    is_mark = "\\super" in formats and re.fullmatch(r"[\d,\s]+", text)
    return "" if is_mark or (_IS_HIDDEN.search(formats) and "\\" not in text) else group[0]


def _take_notes(rtf: str) -> tuple[str, list[str]]:
    """Return the text without its footnotes' groups, which striprtf drops, and those groups."""
    kept, notes, at = [], [], 0
    while opening := re.compile(r"\{(\\\*)?\\footnote(?![a-z])").search(rtf, at):
        depth, end = 1, len(rtf)
        for brace in _BRACES.finditer(rtf, opening.end()):
            if not (depth := depth + {"{": 1, "}": -1}.get(brace[1], 0)):
                end = brace.end()
                break
        kept.append(rtf[at : opening.start()])
        notes.append(r"{\rtf1" + rtf[opening.end() : end])
        at = end
    return "".join(kept) + rtf[at:], notes


def _add(draft: Draft, rtf: str, encoding: str) -> None:
    from striprtf.striprtf import rtf_to_text

    marks = {"cell": _CELL, "row": _ROW}
    rtf = re.sub(r"\\\\|\\(?:nest)?(cell|row)(?![a-z]) ?", lambda x: marks.get(x[1], x[0]), rtf)
    text = rtf_to_text(_UNREAD.sub(_drop_unread, rtf), encoding, errors="replace")
    # RTF writes a character beyond U+FFFF as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    for stretch in text.split(_ROW):
        # The paragraphs before a table run straight into its first cell.
        first, *cells = stretch.split(_CELL)
        *before, last = first.split("\n")
        for paragraph in before:
            draft.add(squeeze(paragraph))
        mark, cells = draft.mark(), [squeeze(cell) for cell in (last, *cells)]
        for cell in cells:
            draft.add(cell)
        draft.row(mark, cells)


def read_rtf(source: Source, options: Options) -> Iterator[Record]:
    rtf = source.read().decode("cp1252", "replace").lstrip()
    if not rtf.startswith("{\\rtf"):
        raise ValueError("it does not start as one")
    steps = ({"{": 1, "}": -1}.get(brace, 0) for brace in _BRACES.findall(rtf))
    if any(depth > MAX_DEPTH for depth in accumulate(steps)):
        raise too_deep()
    draft, encoding = Draft(options), options.encoding or "cp1252"
    body, notes = _take_notes(rtf)
    _add(draft, body, encoding)
    for number, note in enumerate(notes, start=1):
        with draft.note(f"footnote {number}"):
            _add(draft, note, encoding)
    yield draft.record(source.name)
