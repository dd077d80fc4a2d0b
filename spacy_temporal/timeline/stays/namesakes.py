"""Settle a name that was taken both for a person and for a place."""

from collections import Counter

from spacy.tokens import Doc, Span

from ...annotations.people import Person, get_people
from ...annotations.places import Place, get_places
from ...annotations.structure import SECTION_PLACES
from .sites import is_proper


def _is_only_a_place(person: Person, located: set[int]) -> bool:
    """In "she visited Albano, Frascati and Ostia", no one is called Frascati."""
    return bool(person.mentions) and all(len(m) == 1 and m.end in located for m in person.mentions)


def _is_a_person(place: Place, names: dict[int, Span], as_person: Counter[str]) -> bool:
    """Lilly is no town in a text that is full of a sister Lilly, nor is Warren in "Warren Lee"."""
    own = [(each, names.get(each.start)) for each in place.mentions if is_proper(each)]
    is_common = as_person[place.name] > 2 * len(own)
    return bool(own) and all(name and (is_common or name.end > each.end) for each, name in own)


def people_and_places(doc: Doc) -> tuple[list[Person], list[Place]]:
    """Leave out the place in "went to Mrs. Grey's", and the person in a stray "Clinton"."""
    people, places = get_people(doc), get_places(doc)
    individuals = [person for person in people if person.kind == "person"]
    as_person = Counter(
        mention[-1].text
        for person in individuals
        for mention in person.mentions
        if mention[-1].is_title and mention.root == mention[-1]
    )
    as_place = Counter(mention.text for place in places if place.geo for mention in place.mentions)
    false = {each for each in individuals if as_place[each.name] > max(1, as_person[each.name])}
    located = {m.end for place in places if place.geo for m in place.mentions}
    located |= {place.end for _, place in SECTION_PLACES.read(doc)}
    false |= {each for each in individuals if _is_only_a_place(each, located)}
    spoken_of = {
        m.start: m
        for person in individuals
        for m in person.mentions
        if person not in false and all(word.is_title for word in m)
    }
    names = {mention.text for person in individuals for mention in person.mentions}
    names = {name for name in names if as_person[name.split()[-1]]} | set(as_person)
    names -= {place.text for _, place in SECTION_PLACES.read(doc)}
    return (
        [person for person in people if person not in false],
        [
            place
            for place in places
            if (place.geo or place.name not in names)
            and not _is_a_person(place, spoken_of, as_person)
        ],
    )
