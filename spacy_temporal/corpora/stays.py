"""The labelled passages, as Docs from which the `stays` component learns.

Their people and places are those that a model finds, so that the head meets false and unjoined
mentions as it will in use.
"""

from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations.sentences import sentence_numbers
from ..timeline.stays.lessons import SIGHTINGS, WHERE, WHO, WHO_WRITES
from ..timeline.stays.sites import ABSENCE, ARRIVAL, DEPARTURE
from .passages.labels import Labels, Passage

# Where one mention shows several things, the first of these is its label.
_PRECEDENCE = (ABSENCE, ARRIVAL, DEPARTURE)
_MAX_SENTENCES_APART = 2  # Words further from a mention than this do not say what it shows.


def _span(doc: Doc, start: int, end: int, label: str = "", number: object = "") -> Span:
    span = doc.char_span(start, end, label, str(number), alignment_mode="expand")
    assert span is not None
    return span


def _writers(doc: Doc, labels: Labels) -> list[Span]:
    """A section's writer comes after the whole text's, and so overrides it."""
    whole = [(0, len(doc.text), n) for n, each in enumerate(labels.people) if each.is_narrator]
    parts = [(each.start, each.end, each.writer) for each in labels.sections]
    return [_span(doc, start, end, "", n) for start, end, n in whole + parts if n is not None]


def _sightings(doc: Doc, labels: Labels) -> Iterator[Span]:
    """Give each word that shows a stay to the nearest mention of the stay's place."""
    sentence = sentence_numbers(doc)
    for stay in labels.stays:
        mentions = [_span(doc, *each) for each in labels.places[stay.place].mentions]
        shown = []
        for support in stay.support if mentions else ():
            word = _span(doc, support.start, support.end).start
            apart, _, n = min(
                (abs(sentence[each.start] - sentence[word]), abs(each.start - word), n)
                for n, each in enumerate(mentions)
            )
            shown.append((apart, n, support.role))
        nearest = min(shown)[0] if shown else 0
        for apart, n, role in shown:
            if apart <= max(nearest, _MAX_SENTENCES_APART):
                is_own = apart == min(gap for gap, other, _ in shown if other == n) <= 1
                label = ABSENCE if stay.is_absence else role if is_own else "presence"
                yield Span(doc, mentions[n].start, mentions[n].end, label, kb_id=str(stay.person))


def _add_key(doc: Doc, labels: Labels) -> Doc:
    people, places = [p.mentions for p in labels.people], [p.mentions for p in labels.places]
    for group, entities in ((WHO, people), (WHERE, places)):
        doc.spans[group] = [
            _span(doc, start, end, "", n) for n, own in enumerate(entities) for start, end in own
        ]
    doc.spans[WHO_WRITES] = _writers(doc, labels)
    rank = {label: n for n, label in enumerate(_PRECEDENCE)}
    doc.spans[SIGHTINGS] = sorted(_sightings(doc, labels), key=lambda s: rank.get(s.label_, 9))
    return doc


def convert_stays(passages: Iterable[Passage], nlp: Language) -> Iterator[Doc]:
    """`nlp` finds sections, people and places."""
    for passage in passages:
        doc = nlp.make_doc(passage.text)
        doc._.document_date, doc._.document_author = passage.date, passage.author
        yield _add_key(nlp(doc), passage.labels)
