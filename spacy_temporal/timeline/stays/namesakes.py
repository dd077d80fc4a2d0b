"""Settle a name that was taken both for a person and for a place."""

from collections import Counter

from spacy.tokens import Doc

from ...annotations.people import Person, get_people
from ...annotations.places import Place, get_places
from ...annotations.structure import SECTION_PLACES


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
    names = {mention.text for person in individuals for mention in person.mentions}
    names = {name for name in names if as_person[name.split()[-1]]} | set(as_person)
    names -= {place.text for _, place in SECTION_PLACES.read(doc)}
    return (
        [person for person in people if person not in false],
        [place for place in places if place.geo or place.name not in names],
    )
