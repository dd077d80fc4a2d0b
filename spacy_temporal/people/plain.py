"""Who is who by rule, for a pipeline that has no weights for it."""

from ..grammar.lexicon import BEING, PLACE, is_a
from .cast import GROUP, PERSON, VESSEL
from .entity import Entity
from .memory import Memory
from .mentions import NAME, NOUN, PAIR, Mention
from .names import find_people
from .naming import FITS, Name, given_forms
from .pronouns import join_pronouns
from .survey import Survey
from .words import COLLECTIVES, GENDERED_NOUNS, HE, SHE, THEY, VESSELS, WE

_REACH_SENTENCES = 2


def _noun_kind(mention: Mention) -> str | None:
    head = mention.head
    if head.lower_ in VESSELS:
        return VESSEL
    if head.lower_ in COLLECTIVES:
        return GROUP
    is_agent = head.dep_.startswith("nsubj") and is_a(head, BEING) and not is_a(head, PLACE)
    if head.dep_ == "attr" or not (is_agent or head.lemma_ in GENDERED_NOUNS):
        return None
    return GROUP if head.tag_ == "NNS" else PERSON


def _is_known(name: Name, known: set[str]) -> bool:
    return all(known & given_forms(word) for word in name.words)


def _kinds(survey: Survey, human: set[int]) -> dict[Mention, str]:
    """`human` has the tokens of the names that `find_people` takes for people's."""
    kinds: dict[Mention, str] = {}
    names = (m.name for m in survey.mentions if m.name and m.span[-1].i in human)
    known = {word for name in names for word in name.words}
    for mention in survey.mentions:
        kind: str | None = GROUP if mention.form in (THEY, WE) else PERSON
        if mention.form == NOUN:
            kind = _noun_kind(mention)
        elif mention.form == PAIR:
            first, *rest = mention.parts
            if first.name and kinds.get(first) == PERSON:  # A full name beside it is someone's too.
                kinds |= {m: PERSON for m in rest if m.name and len(m.name.words) == 2}
            kind = GROUP if all(part in kinds for part in mention.parts) else None
        elif mention.name and not (mention.name.titles or _is_known(mention.name, known)):
            is_agent = mention.head.ent_type_ == "ORG" and mention.head.dep_.startswith("nsubj")
            kind = GROUP if is_agent else None
        if kind is None and mention in survey.certain:
            kind = PERSON if mention.form == NAME else GROUP
        if kind:
            kinds[mention] = kind
    return kinds


def _choose(memory: Memory, mention: Mention, kinds: dict[Mention, str]) -> Entity | None:
    survey, options = memory.survey, memory.options(mention)
    if mention.name and mention.name.words:
        matches = [memory.name_match(mention.name, entity) for entity in options]
        best = max(matches, default=0)
        return options[matches.index(best)] if best >= FITS and matches.count(best) == 1 else None
    if mention.form in (NAME, NOUN):
        return next((e for e in options if mention.noun in e.nouns), None)
    here, voice = survey.sentence[mention.head.i], survey.voice[mention.head.i]
    if mention.form in (HE, SHE):  # No name is clearly meant, but the last "he" or noun may be.
        last = next((e.last for e in options if e.last and kinds[e.last] == PERSON), None)
        is_near = last and here - survey.sentence[last.head.i] <= _REACH_SENTENCES
        return (
            memory.entity_of[last]
            if last and is_near and last.form in (mention.form, NOUN)
            else None
        )
    if mention.form not in (THEY, WE):
        return None
    speaker = memory.speaker(voice)
    groups = [
        entity
        for entity in options
        if entity.last
        and kinds[entity.last] == GROUP
        and here - survey.sentence[entity.last.head.i] <= _REACH_SENTENCES
        and (speaker in entity.members or bool(entity.forms[WE])) == (mention.form == WE)
    ]
    if mention.form == WE:
        own = (group for group in groups if speaker in group.members)
        return next(own, None) or memory.said.get((speaker or voice, WE))
    return groups[0] if groups else None


def join_by_rule(survey: Survey) -> tuple[Memory, dict[Mention, str]]:
    """Return the entities, and each mention's kind."""
    people = find_people(survey.doc)
    human = {token.i for person in people for name in person.mentions for token in name}
    join_pronouns(survey.doc, people)
    name_before: dict[Mention, Mention | None] = {}
    for person in people:
        name = None
        for span in sorted(person.mentions, key=lambda each: each.start):
            found = survey.at(span[-1])
            if found and found.form in (HE, SHE):
                name_before[found] = name
            else:
                name = found
    kinds = _kinds(survey, human)
    memory = Memory(survey, list(kinds))
    for mention in survey.in_reading_order(list(kinds)):
        name = name_before.get(mention)
        entity = memory.entity_of.get(name) if name else memory.settled(mention)
        memory.add(mention, entity or _choose(memory, mention, kinds) or Entity())
    return memory, kinds
