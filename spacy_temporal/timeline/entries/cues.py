"""What a reader sees of an event, and of two events that may be one happening."""

import bisect
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ...annotations.sentences import sentence_numbers
from ...annotations.storage import get_times
from ...grammar import clauses
from ...grammar.clauses import is_verb, lemma
from ...grammar.lexicon import TIME_OR_NUMBER
from ...grammar.status import status_of

_N_NEIGHBOURS, _N_NAMESAKES = 10, 4  # The earlier events with which one may be joined.
_REACH = 14  # An event's own words are sought this many tokens to each side of it.
_STEM_LETTERS = 5
_NOUNS_OF = {"bear": "birth", "born": "birth", "die": "death", "dead": "death", "fly": "flight"}
_PLACE_TYPES = {"GPE", "LOC", "FAC"}


class Cues(NamedTuple):
    """The head hashes every field but the last."""

    lemma: str
    event_class: str
    tag: str
    dep: str
    status: str
    tense: tuple[int, bool]
    is_aside: bool
    subject: str  # A pronoun, an entity type, a part of speech, or nothing.
    time: str  # The type of a time expression in its own clause.
    sentence_is_dated: bool
    has_place: bool
    has_name: bool
    has_clause: bool
    follower: str  # The particle or preposition after it.
    governor: str
    in_sentence: int  # How many events come before it there, up to 3.
    in_paragraph: int  # Likewise, sentences.
    words: frozenset[str]  # The names and nouns of its clause.


class Pair(NamedTuple):
    """Two events, by their indexes, and how they stand to each other."""

    first: int
    second: int
    events_apart: int
    sentences_apart: int
    same_stem: bool
    link: str  # How one hangs on the other, if it does.
    n_shared: int
    n_unshared: int
    same_subject: bool
    same_status: bool
    tags: tuple[str, str]
    governor: str  # The lemma of the one on which the other hangs.


def stem(word: Token) -> str:
    """Return what "arrived" shares with "arrival"."""
    return _NOUNS_OF.get(lemma(word), lemma(word)).removesuffix("e")[:_STEM_LETTERS]


def _own_words(word: Token) -> Iterator[Token]:
    """Yield the words near an event that hang on it, and on no other verb between."""
    waiting = [word]
    while waiting:
        yield (each := waiting.pop())
        waiting += (c for c in each.children if abs(c.i - word.i) <= _REACH and not is_verb(c))


def _subject(word: Token) -> str:
    for _ in range(4):
        for child in word.children:
            if child.dep_.startswith("nsubj") or child.dep_ == "poss":
                return child.lower_ if child.pos_ == "PRON" else child.ent_type_ or child.pos_
        if word.dep_ not in ("conj", "xcomp", "advcl"):
            break
        word = word.head
    return ""


def describe_events(doc: Doc, events: list[Span]) -> list[Cues]:
    sentence = sentence_numbers(doc)
    types = {
        i: time.label_ or "TIME" for time in get_times(doc) for i in range(time.start, time.end)
    }
    dated = {sentence[i] for i, kind in types.items() if kind in ("DATE", "TIME")}
    breaks = [token.i for token in doc[:-1] if token.is_space and token.text.count("\n") > 1]
    openers = [0, *(sentence[i + 1] for i in breaks)]
    found: list[Cues] = []
    n_before: dict[int, int] = defaultdict(int)
    for event in events:
        word = event.root
        own, here = list(_own_words(word)), sentence[word.i]
        nouns = (t for t in own[1:] if t.pos_ in ("NOUN", "PROPN", "NUM"))
        found.append(
            Cues(
                lemma(word),
                event.label_,
                word.tag_,
                word.dep_,
                status_of(word),
                (clauses.tense(word), clauses.is_past_perfect(word)),
                clauses.is_aside(word),
                _subject(word),
                min((types[t.i] for t in own if t.i in types), default=""),
                here in dated,
                any(t.ent_type_ in _PLACE_TYPES for t in own),
                any(t.pos_ == "PROPN" and t.ent_type_ not in TIME_OR_NUMBER for t in own),
                any(child.dep_ == "ccomp" for child in word.children),
                next((c.lower_ for c in word.rights if c.dep_ in ("prt", "prep")), ""),
                "" if word.dep_ == "ROOT" else lemma(word.head),
                min(n_before[here], 3),
                min(here - openers[bisect.bisect_left(breaks, word.i)], 3),
                frozenset(t.lower_ for t in nouns),
            )
        )
        n_before[here] += 1
    return found


def _link(below: Token, above: Token) -> str:
    if below.head == above:
        return below.dep_
    return f"{below.dep_} {below.head.lower_}" if below.head.head == above else ""


def _bucket(number: int) -> int:
    return number if number < 4 else min(number.bit_length() + 1, 7)


def find_pairs(doc: Doc, events: list[Span], cues: list[Cues]) -> list[Pair]:
    """Pair each event with those just before it, and with the last few that share its stem."""
    sentence, words = sentence_numbers(doc), [event.root for event in events]
    stems, numbers = list(map(stem, words)), [sentence[word.i] for word in words]
    namesakes: dict[str, list[int]] = defaultdict(list)
    pairs = []
    for n, (word, own) in enumerate(zip(words, cues, strict=True)):
        near = {*range(max(0, n - _N_NEIGHBOURS), n), *namesakes[stems[n]][-_N_NAMESAKES:]}
        for m in sorted(near):
            earlier, other = words[m], cues[m]
            apart = numbers[n] - numbers[m]
            n_shared = len(own.words & other.words)
            down, up = ("", "") if apart else (_link(word, earlier), _link(earlier, word))
            pairs.append(
                Pair(
                    m,
                    n,
                    _bucket(n - m),
                    _bucket(apart),
                    stems[m] == stems[n],
                    down or (up and f"^{up}"),
                    min(n_shared, 3),
                    min(len(own.words) - n_shared, len(other.words) - n_shared, 3),
                    own.subject == other.subject,
                    own.status == other.status,
                    (other.tag, own.tag),
                    other.lemma if down else own.lemma if up else "",
                )
            )
        namesakes[stems[n]].append(n)
    return pairs
