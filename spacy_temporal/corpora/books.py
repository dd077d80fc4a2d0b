"""The plain text of a public-domain book, one paragraph a line.

Offsets in `assets/passages` count characters of what `read_book` returns, so it must not change.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

_XHTML = "{http://www.w3.org/1999/xhtml}"
_APPARATUS = re.compile(r"\[(Illustration|Footnote|Note \d|Sidenote|\d+\] )")
# Bold tags, and the invisible joiners that Standard Ebooks puts before dashes.
_MARKUP = re.compile("</?b>|[\u2060\ufeff]")


def _chapters(folder: Path) -> Iterator[str]:
    paths = folder.glob("src/epub/text/chapter-*.xhtml")
    for path in sorted(paths, key=lambda path: int(path.stem.partition("-")[2])):
        root = ElementTree.parse(path).getroot()
        for link in root.iter(f"{_XHTML}a"):
            link.text = ""  # An endnote's number.
        yield from ("".join(paragraph.itertext()) for paragraph in root.iter(f"{_XHTML}p"))


def read_book(folder: Path) -> str:
    """Join a Project Gutenberg file's or a Standard Ebook's paragraphs, without the notes."""
    paragraphs = list(_chapters(folder))
    for path in sorted(folder.glob("*.txt")):
        paragraphs += re.split(r"\n\s*\n", path.read_text(encoding="utf-8"))
    lines = (" ".join(_MARKUP.sub("", paragraph).split()) for paragraph in paragraphs)
    return "\n\n".join(line for line in lines if line and not _APPARATUS.match(line))
