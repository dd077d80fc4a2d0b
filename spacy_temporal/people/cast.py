"""From entities to what users read: named people, the claims that they make, and the writers."""

from collections import Counter
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..annotations.people import WRITERS, Claim, Person, refer, set_claims, set_people
from ..annotations.structure import SECTION_AUTHORS, get_sections
from ..annotations.tables import cell
from .claims import find_claims
from .entity import Entity
from .memory import Memory
from .mentions import NAME, NOUN, PAIR, Mention
from .naming import is_given_name
from .parties import settle_members
from .words import FIRST, RELATIONS, WE, YOU

PERSON, GROUP, VESSEL = KINDS = ("person", "group", "vessel")
NARRATOR = "the narrator"
_MAX_NAMED_MEMBERS, _MAX_VOTES, _MIN_USES = 3, 200, 3


class Cast(NamedTuple):
    people: list[Person]
    claims: list[Claim]
    writers: list[tuple[Span, Span]]  # Each stretch that has a writer, with their reference.


def _fullness(mention: Mention) -> tuple[int, ...]:
    """Prefer "Ann Lee" to "Mrs Ann Lee" and "ANN LEE", but "Mrs Lee" to "Lee"."""
    assert mention.name is not None
    words, titles, suffix = mention.name
    is_titled = bool(titles) if len(words) == 1 else not titles
    n_spelled = sum(len(word) > 1 for word in words)
    is_aside = mention.span.start > 0 and mention.span[0].nbor(-1).text == "("
    is_plain = not mention.text.isupper() and not mention.text.split()[0].endswith(",")
    return not is_aside, n_spelled, len(words), bool(suffix), is_titled, is_plain


def _is_a_headline(mention: Mention, uses: Counter[str]) -> bool:
    """Tell "Lee Returns" or "Ann Leaves Rome", on a line of its own, from a fuller name."""
    span, (first, *rest) = mention.span, mention.text.split()
    if not rest or uses[mention.text] > 1 or uses[first] < _MIN_USES:
        return False
    ends_line = "\n" in span.doc[span.end : span.end + 2].text
    return ends_line and (len(rest) > 1 or not is_given_name(first.lower()))


def _shown(mention: Mention) -> str:
    """Leave an office off a full name, and a heading's capitals."""
    assert mention.name is not None
    text, name = mention.text, mention.name
    if len(name.words) < 2:
        return text
    surname, _, given = text.partition(", ")
    if given and not name.suffix and " " not in surname:
        text = f"{given} {surname.title()}".title() if surname.isupper() else text
    if name.titles and not name.gender and " of " not in text:
        text = text[max(0, text.lower().find(f" {name.words[0]}")) :].strip()
    return text.title() if text.isupper() and len(name.words[-1]) > 3 else text


def _own_name(entity: Entity) -> str | None:
    if entity.author:
        return entity.author
    # A heading's capitals make a name of any noun.
    names = (m for m in entity.mentions if not (m.text.isupper() and m.text.lower() in RELATIONS))
    if named := [m for m in names if m.name and m.name.words and m.text]:
        uses = Counter(m.text for m in named)
        return _shown(max(named, key=lambda m: (not _is_a_headline(m, uses), _fullness(m))))
    if entity.is_writer:
        return NARRATOR
    described = (m.text or m.span.text for m in entity.mentions if m.form == NOUN or m.text)
    return next(described, None)


def _name(entity: Entity) -> str:
    members = sorted(entity.members, key=lambda each: (not each.is_writer, not each.names))
    names = list(filter(None, map(_own_name, members if entity.forms[WE] else entity.members)))
    is_ours = names and entity.forms[WE] > 2 * entity.forms[NOUN] + 6 * entity.forms[NAME]
    if not is_ours and (name := _own_name(entity)):
        return name
    if entity.forms[WE] and len(names) == 1:
        return f"{names[0]} and others"
    if 1 < len(names) <= _MAX_NAMED_MEMBERS:
        return f"{', '.join(names[:-1])} and {names[-1]}"
    if len(names) > _MAX_NAMED_MEMBERS:
        return f"{', '.join(names[:2])} and others"
    form = entity.mentions[0].form
    return {FIRST: "the speaker", YOU: "the addressee", PAIR: "they"}.get(form, form)


def _kind(entity: Entity, kinds: dict[Mention, str]) -> str:
    if entity.is_writer:
        return PERSON
    votes = Counter(kinds[mention] for mention in entity.mentions[:_MAX_VOTES])
    return votes.most_common(1)[0][0]


def _writers_to_show(memory: Memory) -> list[Entity]:
    """A writer with no name and no "I" is shown only where dated sections suggest a diary."""
    n_stretches = Counter(memory.writers.values())
    in_groups = {
        member
        for entity in memory.entity_of.values()
        if entity.forms[WE]
        for member in entity.members
    }
    return [w for w, n in n_stretches.items() if w.author or w.mentions or n > 2 or w in in_groups]


def make_cast(memory: Memory, kinds: dict[Mention, str]) -> Cast:
    survey = memory.survey
    settle_members(memory.entity_of)
    first_words = {writer: each.span[:1] for each, writer in reversed(memory.writers.items())}
    spans = {
        entity: sorted(
            (m.span for m in entity.mentions if m.form != PAIR), key=lambda s: (s.start, s.end)
        )
        for entity in dict.fromkeys([*_writers_to_show(memory), *memory.entity_of.values()])
    }
    references = {
        entity: refer(own[0] if own else first_words[entity], _name(entity))
        for entity, own in spans.items()
        if own or entity in first_words
    }
    people = []
    for entity, reference in sorted(references.items(), key=lambda item: item[1].start):
        kind = _kind(entity, kinds)
        own = (m for m in entity.members if m in references and _kind(m, kinds) != VESSEL)
        members = [references[m] for m in own if kind != PERSON]
        people.append(Person(reference, kind, tuple(spans[entity]), tuple(members)))

    def is_writers(span: Span, speaker: Entity) -> bool:
        writer = memory.writers[survey.stretch[span.start]]
        return speaker is writer or (speaker.forms[WE] > 0 and writer in speaker.members)

    claims = [
        Claim(span, references[speaker])
        for span, speaker in find_claims(memory)
        if speaker in references and not is_writers(span, speaker)
    ]
    writers = [(s.span, references[w]) for s, w in memory.writers.items() if w in references]
    return Cast(people, sorted(claims, key=lambda claim: claim.span.start), writers)


def write_cast(doc: Doc, cast: Cast) -> None:
    set_people(doc, cast.people)
    set_claims(doc, cast.claims)
    WRITERS.write(doc, ((cell(span), writer) for span, writer in cast.writers))
    opens = {span.start: writer for span, writer in cast.writers}
    sections = (section.span for section in get_sections(doc))
    SECTION_AUTHORS.write(doc, ((cell(s), opens[s.start]) for s in sections if s.start in opens))
