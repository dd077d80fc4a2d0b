"""What the other components found, looked up by token."""

from collections.abc import Iterable

from spacy.tokens import Doc, Span, Token

from ...annotations.people import people_by_token, speakers_by_token, writers_by_token
from ...annotations.places import get_places
from ...annotations.sentences import sentence_numbers, sentence_words
from ...annotations.storage import get_frames, get_times
from ...annotations.structure import get_sections
from ...grammar.clauses import is_verb
from .words import BOUNDING, DATING

_REACH = 60  # A row's words lie this near to its verb, so a run-on text costs linear time.
_DATING_PREPOSITIONS = ("at", "in", "on", "upon")
_DEICTIC = ("last", "yesterday", "today", "tonight")
_OPENERS = {"(": ")", "[": "]"}
_MAX_BRACKETED, _MAX_TITLE = 40, 10


def _covered(spans: Iterable[Span], skip: int = 0) -> set[int]:
    return {i for span in spans for i in range(span.start + skip, span.end)}


def _bracketed(doc: Doc, marks: list[Token]) -> Iterable[Span]:
    opener = None
    for token in marks:
        if token.text in _OPENERS:
            opener = token
        elif opener is not None and token.text == _OPENERS[opener.text]:
            if token.i - opener.i <= _MAX_BRACKETED:
                yield doc[opener.i : token.i + 1]
            opener = None


def _titles(doc: Doc, marks: list[Token]) -> Iterable[Span]:
    """Yield short quotations, which are not to be cut."""
    opener = None
    for token in (each for each in marks if each.text in ('"', "\u201c", "\u201d")):
        if opener is not None and token.i - opener.i <= _MAX_TITLE:
            yield doc[opener.i : token.i + 1]
            opener = None
        else:
            opener = None if token.whitespace_ or token.text == "\u201d" else token


def _date_phrase(time: Span, adjuncts: dict[int, Span]) -> Span | None:
    """Return "on 3 May" for "3 May", or None if the time does more than date its clause."""
    doc, phrase = time.doc, adjuncts.get(time.start)
    is_counted = phrase is not None and any(w.lower_ in ("first", "once", "twice") for w in phrase)
    if phrase is None or phrase.end < time.end or is_counted:
        if time.root.dep_ not in ("pobj", "npadvmod", "advmod", "nummod"):
            return None
        phrase = time
    start = phrase.start
    while start and doc[start].lower_ not in _DATING_PREPOSITIONS:
        before = doc[start - 1]
        if not (before.lower_ in DATING or before.is_space) or before.dep_ == "prt":
            break
        if before.lower_ in ("in", "on") and doc[start].lower_ in _DEICTIC:  # "came in last night"
            return doc[start : phrase.end]
        start -= 1
    first, following = doc[start], [word.lower_ for word in doc[phrase.end : phrase.end + 2]]
    if first.pos_ in ("ADP", "SCONJ") or first.lower_ in BOUNDING:
        is_plain = first.lower_ in DATING
    else:
        is_plain = not start or (doc[start - 1].pos_ != "ADP" or doc[start - 1].dep_ == "prt")
        is_plain = is_plain and time.root.dep_ != "nummod"
    is_paired = following[:1] in (["instead"], ["or"], ["'s"]) or (
        following[:1] in (["to"], ["until"], ["and"], ["-"]) and following[-1][:1].isdigit()
    )
    return doc[start : phrase.end] if is_plain and not is_paired else None


class Context:
    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        self.people, self.speakers = people_by_token(doc), speakers_by_token(doc)
        self.writers = writers_by_token(doc)
        mentions = [(mention, place) for place in get_places(doc) for mention in place.mentions]
        mentions.sort(key=lambda pair: len(pair[0]))
        self.places = {i: place for span, place in mentions for i in range(span.start, span.end)}
        self.roles = {frame.predicate.start: frame.roles for frame in get_frames(doc)}
        times = get_times(doc)
        adjuncts = {
            i: role
            for roles in self.roles.values()
            for role in roles
            if role.label_ == "ARGM-TMP" and not any(t.pos_ in ("VERB", "AUX") for t in role)
            for i in range(role.start, role.end)
        }
        phrases = (_date_phrase(t, adjuncts) for t in times if t.label_ in ("DATE", "TIME"))
        sections = get_sections(doc)
        self.logged = _covered(span for span, _, kind in sections if kind in ("line", "row"))
        self.headings = _covered(
            doc[span.start : when.time.end]
            for span, when, kind in sections
            if when.time and kind in ("entry", "line") and when.time.start - span.start < 8
        )
        self.times = _covered(times)
        self.dates = {i: span for span in filter(None, phrases) for i in _covered([span])}
        marks = [token for token in doc if token.is_punct]
        self.brackets = {i: span.start for span in _bracketed(doc, marks) for i in _covered([span])}
        names = [ent for ent in doc.ents if len(ent) < 8 and not any(map(is_verb, ent))]
        self._names = {name.end - 1: name.text for name in names if name.root.pos_ == "PROPN"}
        whole = [*times, *names, *(mention for mention, _ in mentions), *_titles(doc, marks)]
        self.unbreakable = _covered(whole, skip=1)  # No row ends just before one of these.
        self._sentences, self._numbers = sentence_words(doc), sentence_numbers(doc)

    def reach(self, word: Token) -> range:
        """Return the tokens of the word's sentence that a row about it may use."""
        words = self._sentences[self._numbers[word.i]] if self._sentences else [word.i]
        return range(max(words[0], word.i - _REACH), min(words[-1], word.i + _REACH) + 1)

    def place_meant(self, word: Token) -> str | None:
        """Return the name of the place that "here", "there" or "where" stands for."""
        if word.lower_ not in ("here", "there", "where"):
            return None
        at = word.i
        if word.lower_ == "where":
            at -= 2 if at > 1 and self.doc[at - 1].text == "," else 1
        if word.lower_ == "where" and at not in self.places:
            is_name = at >= 0 and self.is_name(self.doc[at])
            return self._names.get(at, self.doc[at].text) if is_name else None
        place = self.places.get(at)
        is_known = place is not None and place.name.lower() not in ("here", "there")
        return place.name if place and is_known and not place.name.islower() else None

    def is_name(self, word: Token) -> bool:
        return word.i not in self.times and (word.pos_ == "PROPN" or word.i in self.places)
