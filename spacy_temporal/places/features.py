"""What the network is told of each word and each pair of mentions, besides the encoder's states."""

import zlib
from collections import Counter, deque
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, islice
from typing import NamedTuple

import numpy
from spacy.tokens import Doc, Span, Token

from ..annotations.sentences import paragraph_numbers, sentence_numbers
from ..grammar.lexicon import PLACE, is_a
from .gazetteer.entries import KINDS, Entry, Rank, name_key
from .gazetteer.index import Gazetteer
from .matching import follows_article
from .mentions import MOVING, NOUN_CLASSES, Mention

N_BUCKETS = 4096
N_BACK, N_AHEAD = 10, 3
# And none, the last that ends in the same word, the last two in a heading, and four of `_Story`'s.
N_OPTIONS = N_BACK + N_AHEAD + 8
_MAX_HEADING_WORDS = 12
_ATTRIBUTES: list[int | str] = ["SHAPE", "TAG", "DEP", "ENT_TYPE"]
_MAX_NAME_WORDS = 3
_STOPPING = frozenset("camp halt land live lodge remain settle sleep stay stop".split())
_OF_PLACE = _STOPPING | MOVING | set("be enter leave pass quit reach see send visit".split())
_MAX_DEPTH = 8
_DETERMINERS = ("the", "a", "an", "this", "that", "these")


@lru_cache(maxsize=1 << 15)
def _hashed(cue: object) -> int:
    return zlib.crc32(repr(cue).encode()) % N_BUCKETS


def _scale(number: int) -> int:
    bits = number.bit_length() if -128 < number < 128 else 8
    return bits if number > 0 else -bits


def _best(gazetteer: Gazetteer, name: str) -> Entry | None:
    return next((m.entry for m in gazetteer.find(name) if m.rank < Rank.CODE), None)


def word_cues(doc: Doc, gazetteer: Gazetteer) -> numpy.ndarray:
    """Return (n_tokens, n_cues): its tags, and what the lexicon and the gazetteer say."""
    known = numpy.zeros((len(doc), 2), dtype="uint64")
    words = list(doc)
    known[:, 0] = [is_a(word, PLACE) for word in words]
    capitals = {word.i: word for word in words if word.text[0].isupper()}
    for start in capitals:
        for end in range(start + 1, start + _MAX_NAME_WORDS + 1):
            is_name = end - 1 in capitals and not capitals[end - 1].is_stop
            if is_name and (entry := _best(gazetteer, doc[start:end].text)):
                size = len(str(entry.population)) + 20 * min(end - start, 2)
                known[start:end, 1] = 100 * size + KINDS.index(entry.kind)
    columns = numpy.hstack([doc.to_array(_ATTRIBUTES).reshape(len(doc), -1), known])
    salts = numpy.arange(columns.shape[1]) * 677
    return ((columns % numpy.uint64(N_BUCKETS - 3)).astype(int) + salts) % N_BUCKETS


class Option(NamedTuple):
    """A mention that another may repeat or lie in. The first of each list stands for none."""

    mention: int | None  # Its index.
    cues: list[int]


class _Facts(NamedTuple):
    form: str
    key: str
    words: frozenset[str]
    last: str
    before: str
    entry: Entry | None
    is_heading: bool
    role: tuple[str, bool]  # Its dependency, and whether a verb of moving governs it.
    sort: str | None  # One of NOUN_CLASSES's.
    is_reached: bool
    verb: str  # The one that governs it.
    is_writers: bool  # That verb's subject is "I" or "we".


def _is_heading(span: Span) -> bool:
    """Say whether a name stands near the start of a line and in no clause, as a dateline's does."""
    if span.end < len(span.doc) and span.doc[span.end].is_lower:
        return False
    for token in reversed(span.doc[max(0, span.start - _MAX_HEADING_WORDS) : span.start]):
        if "\n" in token.text or (token.is_lower and token.is_alpha):
            return "\n" in token.text
    return span.start <= _MAX_HEADING_WORDS


def _is_reached(name: Token) -> bool:
    """Say whether the story comes to a place or stops there, and does not merely speak of it."""
    preposition = name.head if name.dep_ == "pobj" else None
    verb = (preposition or name).head
    if verb.tag_ == "VB" or (preposition and preposition.lower_ not in ("at", "in", "to", "into")):
        return False
    return verb.lemma_.lower() in (
        _STOPPING | MOVING if preposition else ("reach", "enter", "visit")
    )


def _governing(name: Token) -> tuple[str, bool]:
    """Return the nearest verb above a word, and whether the writer is its subject."""
    verbs = [t for t in islice(name.ancestors, _MAX_DEPTH) if t.pos_ in ("VERB", "AUX")]
    subjects = (c for verb in verbs for c in verb.children if c.dep_.startswith("nsubj"))
    subject = next(subjects, None)  # A diary leaves it out.
    is_writer = subject is None or any(t.lower_ in ("i", "we") for t in (subject, *subject.rights))
    return (verbs[0].lemma_.lower(), is_writer) if verbs else ("", False)


class _Story:
    """The names that a reader has in mind at each mention."""

    def __init__(self) -> None:
        self.scene: int | None = None  # The last in a heading, or that was reached.
        self.writer: int | None = None  # The same, but reached by "I" or "we".
        self.visited: set[str] = set()  # All that have been so.
        self.latest: dict[str | None, int] = {}  # Of each sort.
        self._towns: Counter[str] = Counter()
        self._main = ""
        self.main: int | None = None  # The town that has been named most often.

    def add(self, n: int, name: _Facts) -> None:
        self.latest[name.sort] = self.latest["any"] = n
        if name.is_heading or name.is_reached:
            self.scene = n
        if name.is_heading or (name.is_reached and name.is_writers):
            self.writer = n
            self.visited.add(name.key)
        if name.sort in ("town", None):
            self._towns[name.key] += 1
            if self._towns[name.key] >= self._towns[self._main]:
                self._main, self.main = name.key, n


def _facts(mention: Mention, gazetteer: Gazetteer) -> _Facts:
    span, first = mention.span, mention.span[0]
    if mention.is_named or mention.is_pointer:
        form = "name" if mention.is_named else first.text  # "Here" opens a step of a story.
    else:
        form = first.lower_ if first.lower_ in _DETERMINERS else first.tag_
    earlier = span.doc[max(0, span.start - 2) : span.start]
    before = next((t.lower_ for t in reversed(earlier) if t.lower_ != "the"), "\n")
    entry = _best(gazetteer, span.text) if mention.is_named else None
    words = frozenset(token.lower_ for token in span if token.is_alpha and not token.is_stop)
    is_heading = mention.is_named and _is_heading(span)
    root, key = span.root, name_key(span.text)
    role = root.dep_, not MOVING.isdisjoint((root.head.lemma_, root.head.head.lemma_))
    sort = next(filter(None, map(NOUN_CLASSES.get, (span[-1].lower_, first.lower_))), None)
    if mention.is_named and not sort:
        sort = (
            "water" if follows_article(span) and len(span) == 1 else entry.kind if entry else None
        )
    is_reached = mention.is_named and _is_reached(root)
    in_story = is_heading, role, sort, is_reached, *_governing(root)
    return _Facts(form, key, words, span[-1].lower_, before, entry, *in_story)


def _between(a: Span, b: Span) -> str | None:
    start, end = min(a.end, b.end), max(a.start, b.start)
    return a.doc[start:end].text.lower() if end - start <= 2 else None


def find_options(mentions: list[Mention], gazetteer: Gazetteer) -> Iterator[list[Option]]:
    """Yield the options of each mention. The mentions must be in text order."""
    facts = [_facts(mention, gazetteer) for mention in mentions]
    counts = Counter(each.key for each in facts)
    starts = [each.span.start for each in mentions]
    sentences, paragraphs = (
        [numbers[start] for start in starts]
        for count in (sentence_numbers, paragraph_numbers)
        for numbers in [count(mentions[0].span.doc) if mentions else []]
    )
    n_names = list(accumulate(each.is_named for each in mentions))
    last_ending: dict[str, int] = {}
    headings: deque[int] = deque(maxlen=2)
    story = _Story()
    for n, (mention, own) in enumerate(zip(mentions, facts, strict=True)):
        near = {*range(max(0, n - N_BACK), min(n + N_AHEAD + 1, len(mentions)))}
        in_mind = story.scene, story.main, story.latest.get(own.sort or "any"), story.writer
        keys = [None if m is None else facts[m].key for m in in_mind]
        near |= {m for m in in_mind if m is not None and not mention.is_named}
        near = {*near, *headings, last_ending.get(own.last, n)} - {n}
        last_ending[own.last] = n
        looks_back = mention.looks_back
        kind, form = own.entry and own.entry.kind, _hashed(own.form)
        alone = own.form, own.last, kind, (own.form, own.before), (own.form, bool(headings))
        options = [Option(None, [_hashed(("none", cue)) for cue in alone])]
        for m in sorted(near):
            span, other = mentions[m].span, facts[m]
            other_kind = other.entry.kind if other.entry else other.form
            holds = other.entry.holds(own.entry) if own.entry and other.entry else None
            likeness = own.key == other.key, own.last == other.last, bool(own.words & other.words)
            cues = (
                m - n if m > n - 5 else _scale(m - n) - 5,
                _scale(sentences[m] - sentences[n]),
                _scale(starts[m] - starts[n]),
                (m > n, _between(mention.span, span)),
                (likeness, other.form == "name"),
                (kind, other_kind, holds),
                other.before if len(other.before) < 6 else None,
                _scale(counts[other.key]),
                (other.is_heading, bool(headings) and facts[headings[-1]].key == other.key),
                other.role,
                *(other.key == key for key in keys),
                (other.is_reached, other.form == "name", m > n),
                (other.is_writers, own.is_writers, other.key in story.visited),
                other.verb if other.verb in _OF_PLACE else None,
                _scale(n_names[m] - n_names[n]),
                min(abs(paragraphs[m] - paragraphs[n]), 3),
            )
            hashed = list(map(_hashed, enumerate(cues)))
            hashed += [(cue + form) % N_BUCKETS for cue in hashed]
            if not mention.is_named:
                sorts = own.sort, other.sort, other.form == "name"
                hashed += map(
                    _hashed, ((own.last, other_kind), sorts, (sorts, other.key == keys[2]))
                )
                hashed.append(_hashed((own.last in other.words, looks_back, sorts[2])))
            options.append(Option(m, hashed))
        if mention.is_named:
            story.add(n, own)
        headings.extend([n] if own.is_heading else [])
        yield options
