"""Read the text that WhatsApp's "Export chat" writes, on Android or on an iPhone."""

import re

from ....errors import TemporalError
from ..dates import MOMENT, read_moment
from ..draft import Draft, plain
from ..records import Options, Record

_CLOCK = r"\d\d?[:.]\d\d(?:[:.]\d\d)?(?: ?[AaPp]\.? ?[Mm]\.?)?"
_STAMP = rf"\d{{1,4}}[/.-]\d\d?[/.-]\d{{1,4}},? {_CLOCK}"
_MESSAGE = re.compile(rf"^(?:\[{_STAMP}\]|{_STAMP} [-\u2013]) ", re.M)
_WRITER = re.compile(r"(?:~ ?)?([^:\n]{1,60}): ")
_NO_WORDS = re.compile(
    r"<Media omitted>|<attached: [^>]*>|(image|video|audio|sticker|GIF|document) omitted"
    r"|(This message was|You) deleted( this message)?\.?|Messages and calls are end-to-end .*"
)
_LOG_LEVEL = re.compile(r"\b(DEBUG|INFO|WARN(ING)?|ERROR|FATAL|CRITICAL)\b")


def is_chat(text: str) -> bool:
    """A log has stamps too, but levels in place of writers."""
    top = plain(text[:20_000]).lstrip()
    found = [_WRITER.match(top, stamp.end()) for stamp in _MESSAGE.finditer(top)]
    writers = [match[1] for match in found if match and not _LOG_LEVEL.search(match[1])]
    return bool(_MESSAGE.match(top)) and len(writers) >= len(found) / 2


def _day_first(stamps: list[re.Match[str]], options: Options) -> bool | None:
    """One date that can be read only one way settles them all."""
    numbers = [re.findall(r"\d+", stamp[0]) for stamp in stamps]
    for place, answer in enumerate((True, False)):
        if any(12 < int(each[place]) < 32 and len(each[0]) < 3 for each in numbers):
            return answer
    return options.day_first


def _moment(stamp: str, day_first: bool | None) -> str | None:
    day, clock = re.split(",? ", stamp.strip("[]-\u2013 "), maxsplit=1)
    clock = re.sub(r"[. ]", "", re.sub(r"(?<=\d)\.(?=\d)", ":", clock))
    found = MOMENT.match(f"{day} {clock}")
    return read_moment(found, day_first) if found else None


def read_chat(text: str, name: str, options: Options) -> Record:
    text = plain(text).lstrip()
    stamps, draft, date = list(_MESSAGE.finditer(text)), Draft(options), None
    day_first = _day_first(stamps, options)
    for stamp, end in zip(stamps, [*(x.start() for x in stamps[1:]), len(text)], strict=True):
        writer = _WRITER.match(text, stamp.end(), end)
        words = text[writer.end() if writer else stamp.end() : end].strip()
        if _NO_WORDS.fullmatch(words):
            continue
        try:
            moment = _moment(stamp[0], day_first)
        except TemporalError:
            if day_first is None:
                raise
            moment = None
        mark, author = draft.mark(), writer[1].strip() if writer else None
        draft.add(f"{author}: {words}" if author else words)
        draft.section(mark, "message", moment, author)
        draft.page(mark, ", ".join(filter(None, (author, (moment or "").replace("T", " ")))))
        date = max(date or "", (moment or "")[:10]) or None
    return draft.record(name, date=date)
