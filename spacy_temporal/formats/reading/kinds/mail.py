"""Read one email: its whole body as a document, and each attachment as a file."""

import base64
import email.policy
import email.utils
import mimetypes
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from typing import Any

from ....decoding import decode_labelled
from ....errors import TemporalError
from ..dates import read_date
from ..draft import Draft
from ..records import MAX_DEPTH, Options, Record, too_deep
from ..sources import Item, Source, suffix_of
from .markup import add_html, parse_html
from .quoting import add_plain, person_name, with_quotes
from .web import page_record

HEADER = re.compile(rb"[A-Za-z][\w.-]*:")
_SIGNATURES = ("pgp-signature", "pkcs7-signature")
_STUB = 500  # Characters. A shorter plain part may only say "open this in a browser".


@dataclass
class Letter:
    """A message, from whichever format held it."""

    headers: dict[str, str]  # By name in lower case.
    bodies: list[tuple[str, str]] = field(default_factory=list)  # Each is plain or html.
    attachments: list[tuple[str, bytes]] = field(default_factory=list)


def _parse(data: bytes) -> Message:
    """The old policy takes headers as they come. The new one fails on some, and loses the body."""
    head, *rest = re.split(
        rb"(\r?\n\r?\n)", data.removeprefix(b"\xef\xbb\xbf").lstrip(), maxsplit=1
    )
    lines = head.split(b"\n")
    last = max((n for n, line in enumerate(lines) if HEADER.match(line)), default=0)
    # A line that is no header would end the headers, and so hide those after it.
    kept = [x for x in lines[:last] if HEADER.match(x) or x.startswith((b" ", b"\t"))]
    return email.message_from_bytes(b"".join([b"\n".join(kept + lines[last:]), *rest]))


def header_text(raw: str) -> str:
    text = " ".join(raw[:20_000].split())
    with suppress(ValueError, LookupError, IndexError):
        text = decode_labelled(text.encode("utf-8", "surrogateescape"), None)
        text = str(email.policy.default.header_factory("subject", text))
    return text.encode(errors="replace").decode()


def _headers(message: Message) -> dict[str, str]:
    raw = {name.lower(): value for name, value in reversed(list(message.raw_items()))}
    return {
        name: header_text(raw[name]) for name in ("from", "date", "to", "subject") if name in raw
    }


def _text(part: Any, options: Options) -> str:
    data = part.get_payload(decode=True) or b""
    text = decode_labelled(data, part.get_content_charset(), options.encoding)
    if str(part.get_param("format")).lower() == "flowed":  # RFC 3676: a space marks a soft break.
        space = "" if str(part.get_param("delsp")).lower() == "yes" else " "
        text = re.sub(r"(?<=[^>\s])(?<!\n--) \n(?=[^>\n])", space, text)
    return text


def _file_name(part: Message) -> str:
    name = header_text(part.get_filename() or "")
    if not suffix_of(name):
        guessed = mimetypes.MimeTypes().guess_extension(part.get_content_type()) or ""
        name = f"{name or 'attachment'}{'' if guessed == '.bin' else guessed}"
    return name


def _n_words(bodies: Iterable[tuple[str, str]]) -> int:
    texts = (
        " ".join(parse_html(text).xpath("//body//text()[not(parent::style or parent::script)]"))
        if kind == "html"
        else text
        for kind, text in bodies
    )
    return sum(len(text.split()) for text in texts)


def _best(versions: list[list[tuple[str, str]]]) -> list[tuple[str, str]]:
    """Choose among the versions of a body: the plainest, unless it is blank or a stub."""
    first = versions[0] if versions else []
    if sum(len(text.strip()) for _, text in first) > _STUB:
        return first
    fullest = max(versions, key=_n_words, default=first)
    return fullest if _n_words(fullest) > 2 * _n_words(first) else first


def _bodies(part: Any, letter: Letter, options: Options, depth: int) -> list[tuple[str, str]]:
    """Return the texts of a part, in order, and give its attachments to the letter."""
    if depth > MAX_DEPTH:
        raise too_deep()
    kind, is_attached = part.get_content_type(), part.get_content_disposition() == "attachment"
    if kind in ("message/rfc822", "message/global") and part.is_multipart():
        inner = part.get_payload(0)
        if "base64" in str(part["content-transfer-encoding"]).lower():  # Forbidden, but sent.
            inner = _parse(base64.b64decode(inner.as_bytes() + b"=="))
        if is_attached:
            data = inner.as_bytes(policy=inner.policy.clone(max_line_length=None))
            letter.attachments.append((f"{_file_name(part).removesuffix('.eml')}.eml", data))
            return []
        head = "".join(f"{name.title()}: {value}\n" for name, value in _headers(inner).items())
        own = _bodies(inner, letter, options, depth + 1)
        return [("open", ""), ("plain", head), *own, ("close", "")]
    if part.is_multipart():
        found = [_bodies(child, letter, options, depth + 1) for child in part.get_payload()]
        return (
            _best(found) if kind == "multipart/alternative" else [x for own in found for x in own]
        )
    is_text = kind in ("text/plain", "text/html") or kind.startswith("multipart/")
    if is_text and not (depth and (is_attached or part.get_filename())):
        return [("html" if kind == "text/html" else "plain", _text(part, options))]
    is_decoration = kind.startswith("image/") and part["content-id"] and not is_attached
    if not (is_decoration or kind.endswith(_SIGNATURES)):
        data = part.get_payload(decode=True) or b""
        if kind == "text/plain" and part.get_content_charset():
            data = _text(part, options).encode(options.encoding or "utf-8", "replace")
        letter.attachments.append((_file_name(part), data))
    return []


def _sent(value: str | None, options: Options, warnings: list[str]) -> str | None:
    """Return the day in the sender's own time zone."""
    with suppress(ValueError, OverflowError):
        return email.utils.parsedate_to_datetime(value).date().isoformat() if value else None
    try:
        return read_date(value, options.day_first)
    except TemporalError as error:
        warnings.append(f"The Date header is not used. {error}")
        return None


def read_letter(letter: Letter, name: str, options: Options) -> Iterator[Item]:
    draft, headers = Draft(options), letter.headers
    for kind, text in letter.bodies:
        draft.quote_depth += {"open": 1, "close": -1}.get(kind, 0)
        (add_html if kind == "html" else add_plain)(draft, text)
    date = _sent(headers.get("date"), options, draft.warnings)
    meta = {key: headers[key] for key in ("subject", "from", "to") if key in headers}
    author, title = person_name(headers.get("from", "")), headers.get("subject") or None
    yield with_quotes(draft.record(name, date=date, meta=meta, author=author, title=title), draft)
    taken: set[str] = set()
    for number, (file_name, data) in enumerate(letter.attachments, start=1):
        own = re.split(r"[/\\]", file_name)[-1]
        own = f"{number}-{own}" if own in taken else own
        taken.add(own)
        yield Source(f"{name}/{own}", suffix_of(own), data, date, meta | {"attached_to": name})


def read_email(source: Source, options: Options) -> Iterator[Item]:
    data = source.read()
    if source.suffix == ".emlx" and (size := re.match(rb"(\d{1,10}) *\n", data)):
        data = data[size.end() : size.end() + int(size[1])]  # Apple puts its own flags after it.
    if not (message := _parse(data)).keys():
        raise TemporalError("This is no email, as it has no headers. Save it as a .txt file.")
    letter = Letter(_headers(message))
    letter.bodies = _bodies(message, letter, options, 0)
    yield from read_letter(letter, source.name, options)


def read_web_archive(source: Source, options: Options) -> Iterator[Record]:
    """A page that was saved as one file is MIME, but its date is that of the saving."""
    for part in _parse(source.read()).walk():
        if part.get_content_type() == "text/html":
            yield page_record(_text(part, options), source.name, options)
            return
    raise ValueError("it holds no page")
