"""The place at the head of a letter or a diary entry."""

import bisect
from collections.abc import Iterator

from spacy.tokens import Doc, Token

from ..annotations.structure import Section, get_sections
from .mentions import Mention

_MAX_WORDS = 40
_SETTLEMENTS = ("place", "town", "city", "village", "port")
# A place after one of these is where the section goes, or whom it is for.
_LEADING_AWAY = ("to", "for", "towards", "toward", "of", "re", "subject")


def _tells(token: Token) -> bool:
    """Say whether the word belongs to the story, which a heading's words never do."""
    if token.pos_ in ("VERB", "AUX"):
        return token.lower_ not in ("written", "dated", "may", "march")
    return token.lower_ in ("i", "we", "dear", "dearest")


def _dateline(section: Section, mentions: list[Mention]) -> Mention | None:
    doc, start = section.span.doc, section.span.start
    end = next((token.i for token in section.span[:_MAX_WORDS] if _tells(token)), None)
    end = min(section.span.end, start + _MAX_WORDS) if end is None else end
    found: list[Mention] = []
    for mention in mentions:
        span = mention.whole
        if mention.is_named and span.end <= end and not any(m.qualifier is mention for m in found):
            before = next((t for t in reversed(doc[start : span.start]) if t.lower_ != "the"), None)
            after = doc[span.end] if span.end < section.span.end else None
            is_led = before is not None and before.lower_ in _LEADING_AWAY
            stands_free = after is None or not after.is_alpha or after.ent_type_ == "DATE"
            opens = before is None or not before.is_lower or before.lower_ in ("at", "near", "off")
            if stands_free and opens and not is_led and (after is None or after.tag_ != "POS"):
                if found and span.start > found[-1].whole.end + 2:
                    break
                found.append(mention)
    return found[-1] if found else None


def find_datelines(doc: Doc, mentions: list[Mention]) -> Iterator[tuple[Section, Mention]]:
    """Yield each section that a place heads. In "Hotel Roma, Turin" that is the last."""
    starts = [mention.span.start for mention in mentions]
    for section in get_sections(doc):
        if section.kind not in ("message", "quoted", "row", "line", "paragraph"):
            first = bisect.bisect_left(starts, section.span.start)
            if found := _dateline(section, mentions[first : first + _MAX_WORDS]):
                yield section, found


def point_to_datelines(mentions: list[Mention], datelines: list[tuple[Section, Mention]]) -> None:
    """Join "here" and "this town" to their section's place, whatever the last name before them."""
    starts = [section.span.start for section, _ in datelines]
    for mention in mentions:
        span, n = mention.span, bisect.bisect(starts, mention.span.start) - 1
        if n < 0 or span.end > datelines[n][0].span.end or mention.is_named:
            continue
        is_this = span[0].lower_ == "this" and span[-1].lower_ in _SETTLEMENTS
        # "We climbed to Murren. Here we dined" goes on with the story.
        goes_on = span[0].is_title and mention.same is not None
        if (is_this or span.text.lower() == "here") and not goes_on:
            mention.same = datelines[n][1]
