"""Match labelled people to the candidate mentions, whose bounds may differ from the labels'."""

from bisect import bisect_left

from spacy.tokens import Doc, Span

from ..annotations.people import Person, get_people
from ..heads.pipe import align
from .mentions import NAME, PAIR, Mention

# What a labelled Doc says of its own labels.
CUSTOM = "people_custom"  # In `doc.cats`: which of the three ways of labelling it follows.
MEMBERS = "people_members"  # In `doc.cats`: the members of groups are labelled.
ASKED = "people_asked"  # In `doc.spans`: only these mentions' links are to be trusted.
OTHERS = "people_others"  # In `doc.spans`: labelled mentions of places and things.
EITHER = "person or group"  # The kind, in a corpus that does not tell them apart.
# Ours labels particular people alone. LitBank's has "a sailor must eat" too, and GUM's also joins
# "a sailor" to "he" in "he was a sailor".
PARTICULAR, GENERIC, PREDICATES = range(3)
_HEAD_TOKENS = 5  # Where the parse misplaces a long mention's head, it is sought among these.


def _head_of(span: Span, inside: list[Mention], has_claimed: bool) -> Mention | None:
    """`inside` has the free candidates that overlap the labelled span."""
    exact = (m for m in inside if (m.span.start, m.span.end) == (span.start, span.end))
    single = [m for m in inside if m.form != PAIR]
    root = span.root.i
    rooted = (
        m
        for m in single
        if m.head.i == root or (m.form == NAME and m.span.start <= root < m.span.end)
    )
    pairs = (
        m
        for m in inside
        if m.form == PAIR
        and has_claimed
        and m.span.start <= span.start + 2
        and span.start < m.head.i < span.end
    )
    end = span.start + _HEAD_TOKENS if has_claimed else span.end
    heads = (
        m
        for m in single
        if m.head.dep_ not in ("poss", "compound") and span.start <= m.head.i < min(end, span.end)
    )
    found = (exact, pairs, rooted, heads)
    return next((mention for own in found for mention in own), None)


def match_labels(
    reference: Doc, doc: Doc, mentions: list[Mention]
) -> tuple[dict[Mention, Person], list[tuple[Span, Person]]]:
    """Return the person of each candidate that has one, and the labelled mentions left over."""
    labelled: list[tuple[Span, Person | None]] = [
        (s, None) for s in reference.spans.get(OTHERS, ())
    ]
    labelled += ((span, person) for person in get_people(reference) for span in person.mentions)
    ends = [mention.span.end for mention in mentions]
    claimed: dict[Mention, Person | None] = {}
    missed = []
    for label, person in sorted(labelled, key=lambda pair: (len(pair[0]), pair[1] is None)):
        if (span := align(label, doc)) is None:
            continue
        near = mentions[bisect_left(ends, span.start + 1) : bisect_left(ends, span.end + 8)]
        near = [
            m for m in near if (m.span.start if m.form in (NAME, PAIR) else m.head.i) < span.end
        ]
        free = [mention for mention in near if mention not in claimed]
        if mention := _head_of(span, free, len(free) < len(near)):
            claimed[mention] = person
        elif person:
            missed.append((span, person))
    return {mention: person for mention, person in claimed.items() if person}, missed
