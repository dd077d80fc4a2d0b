"""Read Markdown, Word, email, TimeML and DocBin files."""

import email.policy
import re
import zipfile
import zlib
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path
from typing import Any

from ...errors import TemporalError
from .decoding import unwrap
from .fields import read_date
from .records import MAX_BYTES, Fault, Options, Record, check_size, too_deep

_FRONT_MATTER = re.compile(r"\A---\n\w+:.*?\n---\n", re.DOTALL)
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_MARKS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


class _HtmlText(HTMLParser):
    """Keeps the prose: no script, style or block of code."""

    _BLOCKS = frozenset("p div li td th tr blockquote h1 h2 h3 h4 h5 h6 hr ul ol".split())
    _HIDDEN = frozenset(("script", "style", "title", "pre"))

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._is_hidden = False

    def handle_starttag(self, tag: str, attrs: Any) -> None:
        self._is_hidden = self._is_hidden or tag in self._HIDDEN
        self.parts.append("\n\n" if tag in self._BLOCKS else "\n" if tag == "br" else "")

    def handle_endtag(self, tag: str) -> None:
        self._is_hidden = self._is_hidden and tag not in self._HIDDEN
        self.parts.append("\n\n" if tag in self._BLOCKS else "")

    def handle_data(self, data: str) -> None:
        self.parts.append("" if self._is_hidden else re.sub(r"\s+", " ", data))


def _html_text(html: str) -> str:
    reader = _HtmlText()
    reader.feed(html)
    reader.close()
    lines = (" ".join(line.split()) for line in "".join(reader.parts).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def markdown_text(source: str) -> str:
    from markdown_it import MarkdownIt

    return _html_text(MarkdownIt().enable("table").render(_FRONT_MATTER.sub("", source)))


def _word_paragraphs(body: Any) -> Iterator[str]:
    """Include tables, text boxes and tracked insertions, and leave tracked deletions out."""
    for copy in body.xpath(".//*[local-name()='Fallback' or local-name()='moveFrom']"):
        copy.clear()  # Word stores these twice.
    for paragraph in body.iter(f"{_WORD}p"):
        runs = (
            r
            for r in paragraph.iter(f"{_WORD}r")
            if next(r.iterancestors(f"{_WORD}p")) is paragraph
        )
        parts = (
            (child.tag.rpartition("}")[2], child)
            for run in runs
            for child in run.iterchildren("{*}*")
        )
        yield "".join(
            child.text or "" if tag == "t" else _WORD_MARKS.get(tag, "") for tag, child in parts
        )


def read_word(path: Path, options: Options) -> Iterator[Record]:
    import docx

    try:
        with zipfile.ZipFile(path) as archive:
            check_size(sum(member.file_size for member in archive.infolist()))
        paragraphs = list(_word_paragraphs(docx.Document(str(path)).element.body))
    except TemporalError:
        raise
    except Exception as error:  # The errors of zipfile, lxml and python-docx share no base class.
        raise TemporalError(
            f"This is no readable Word file ({str(error)[:100]}). Open it in Word, remove any "
            "password, and save it as .docx."
        ) from error
    text = "\n\n".join(paragraph for paragraph in paragraphs if paragraph.strip())
    yield Record(str(path), text.replace("\u00a0", " "))


def read_email(path: Path, options: Options) -> Iterator[Record]:
    try:
        data = path.read_bytes().removeprefix(b"\xef\xbb\xbf").lstrip()
        message = email.message_from_bytes(data, policy=email.policy.default)
        body: Any = message.get_body(("plain", "html"))
    except RecursionError as error:
        raise too_deep() from error
    if body is None or not message.keys():
        raise TemporalError("This is no email with a text body. Save its text as a .txt file.")
    content = body.get_payload(decode=True)
    try:
        charset = body.get_content_charset("utf-8").replace("us-ascii", "utf-8")
        text = content.decode(charset, "windows_1252")
    except LookupError:
        text = content.decode("utf-8", "windows_1252")
    text = text.replace("\r\n", "\n")
    text = _html_text(text) if body.get_content_subtype() == "html" else unwrap(text)
    sent = getattr(message["date"], "datetime", None)  # In the sender's own time zone.
    date = sent.date().isoformat() if sent else read_date(message["date"], options.day_first)
    meta = {name: str(message[name]) for name in ("subject", "from", "to") if name in message}
    yield Record(str(path), text, date, meta)


def read_timeml_text(path: Path, options: Options) -> Iterator[Record]:
    from .tml import read_timeml

    document = read_timeml(path)
    yield Record(str(path), document.text, document.date)


def read_docbin(path: Path, options: Options) -> Iterator[Record | Fault]:
    """Take each Doc's text, date, id and events."""
    import spacy
    from spacy.tokens import DocBin

    from ...annotations.storage import EVENTS

    try:
        data = path.read_bytes()
        check_size(len(zlib.decompressobj().decompress(data, MAX_BYTES + 1)))
        docs = DocBin(store_user_data=True).from_bytes(data).get_docs(spacy.blank("en").vocab)
        for number, doc in enumerate(docs, start=1):
            where = f"{path}:{number}"
            events = [(s.start_char, s.end_char, s.label_) for s in doc.spans.get(EVENTS, ())]
            try:
                yield Record(
                    where if doc._.document_id is None else doc._.document_id,
                    doc.text,
                    doc._.document_date,
                    doc._.document_meta or {},
                    events if EVENTS in doc.spans else None,
                )
            except TemporalError as error:
                yield Fault(where, str(error))
    except TemporalError:
        raise
    except (ValueError, KeyError, TypeError, zlib.error) as error:
        raise TemporalError(
            "This is no readable DocBin. Save it again with DocBin.to_disk."
        ) from error
