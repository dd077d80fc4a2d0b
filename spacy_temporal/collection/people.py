"""Join each person across documents. A doubtful name stays apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from typing import Any

from scipy.cluster.hierarchy import DisjointSet

from ..people.naming import FITS, Name, compare, fullest_forms, index_words, read_name
from ..people.words import PRONOUNS
from .documents import Document, Named, Telling
from .words import FUNCTION_WORDS, folded

_COMPANY = re.compile(r" (?:ltd|limited|inc|plc|llc|corp|corporation|gmbh)$")
_OF_THE_WRITER = re.compile(r"\b(?:narrator|addressee|my|our|your|we|us|i|you)\b")


@lru_cache(maxsize=2**16)
def is_proper(name: str) -> bool:
    """Whether this is a name, which other documents can share, rather than a description."""
    words = name.split()
    if not words or name.lower() in PRONOUNS or name.lower() in FUNCTION_WORDS:
        return False
    return not words[-1].islower() and not name.islower() and any(map(str.isalpha, name))


@lru_cache(maxsize=2**16)
def bare(name: str) -> str:
    return folded(name).removeprefix("the ")


def name_of(text: str) -> Name:
    name = read_name(text)
    return name._replace(words=tuple(map(folded, name.words)))


def _join_full_names(names: dict[Named, Name], same: DisjointSet) -> None:
    plain = {person: name._replace(titles=()) for person, name in names.items()}
    fullest = fullest_forms(sorted(set(plain.values()), key=lambda n: (n.words, n.suffix or "")))
    # "Mrs John Vik" is not John Vik.
    genders = defaultdict(set)
    for person, name in names.items():
        genders[fullest[plain[person]]].add(name.gender)
    first: dict[Hashable, Named] = {}
    for person, name in names.items():
        full = fullest[plain[person]]
        is_wife = name.gender == "she" and "he" in genders[full]
        same.merge(person, first.setdefault((full, is_wife), person))


def _join_short_names(
    names: dict[Named, Name], neighbours: Sequence[Sequence[int]], same: DisjointSet
) -> None:
    """A Tom is the one Thomas of the documents most like his own, or else their Tom."""
    known: dict[tuple[int, str], list[Named]] = defaultdict(list)
    for person, name in names.items():
        for word in index_words(name):
            known[person.document.number, word].append(person)
    unsettled: dict[Named, list[Named]] = {}
    for person, name in names.items():
        if len(name.words) > 1 or person.is_fixed:
            continue
        own, words = person.document.number, index_words(name)
        near = [p for n in (own, *neighbours[own]) for w in words for p in known.get((n, w), ())]
        fuller = [p for p in near if len(names[p].words) > 1 and compare(name, names[p]) == FITS]
        fuller = [p for p in fuller if p.document is person.document] or fuller
        if len({same[each] for each in fuller}) == 1:
            same.merge(person, fuller[0])
        elif not fuller:
            unsettled[person] = [each for each in near if names[each] == name]
    for person, namesakes in unsettled.items():
        for other in filter(unsettled.__contains__, namesakes):
            same.merge(person, other)
    # Their namesakes may have found someone, in documents too far off for them to see.
    found: dict[Named, dict[Named, None]] = defaultdict(dict)
    for person, namesakes in unsettled.items():
        found[same[person]].update({same[p]: None for p in namesakes if p not in unsettled})
    for person, others in found.items():
        if len(others) == 1:
            same.merge(person, *others)


def refs_of(group: Iterable[Named]) -> list[dict[str, Any]]:
    return [{"document": each.document.id, "id": each.ref, "name": each.name} for each in group]


def forms_of(group: Sequence[Named], name: str) -> list[str]:
    forms = (form for each in group for form in (each.name, *filter(is_proper, each.forms)))
    return [name, *sorted(set(forms) - {name})]


def _best_name(group: Sequence[Named]) -> str:
    counts = Counter(each.name for each in [p for p in group if p.is_fixed] or group)

    def fullness(name: str) -> tuple[int, ...]:
        words = name_of(name).words
        return (
            min(len(words), 2),
            counts[name] > 1 and len(words),
            len("".join(words)),
            counts[name],
        )

    return max(counts, key=lambda name: (not name.isupper(), fullness(name), -len(name)))


def _used(document: Document) -> set[Named | None]:
    accounts = (*document.tellings, *document.visits)
    return {
        *(each.said_by for each in accounts),
        *(quotation.author for each in accounts for quotation in each.quotations),
        *(person for each in document.tellings for person in each.people),
        *(each.person for each in document.visits),
    }


def _is_surely_named(group: Named) -> bool:
    """ "Firefighters" may owe its capital to the start of a sentence."""
    if " " in group.name or not group.name.istitle():
        return True
    before = group.document.text.split(f" {group.name}")[:-1]
    return any(each[-1:].islower() or each.endswith(",") for each in before)


def _trim_names(everyone: Sequence[Named]) -> None:
    """A headline can lend a name its verb: "Ada Finch Sails", whom others call "Finch"."""
    known = {person.name for person in everyone if person.name.rpartition(" ")[2] in person.forms}
    for person in everyone:
        words = person.name.split()
        is_longer = len(words) > 2 and person.kind == "person" and not person.is_fixed
        if is_longer and " ".join(words[:2]) in known and words[-1] not in person.forms:
            longer, person.name = person.name, " ".join(words[:2])
            for telling in person.document.tellings:
                if longer not in person.document.text[slice(*telling.quotations[0][:2])]:
                    telling.text = telling.text.replace(longer, person.name)


def join_people(documents: Sequence[Document], neighbours: Sequence[Sequence[int]]) -> DisjointSet:
    """Join people by their names, and give them ids that serve until `list_people` is called."""
    everyone = [
        person
        for document in documents
        for used in [_used(document)]
        for person in document.people
        if person in used or is_proper(person.name)
    ]
    same = DisjointSet(everyone)
    first: dict[str, Named] = {}
    _trim_names(everyone)
    fixed = {bare(person.name) for person in everyone if person.is_fixed}
    names: dict[Named, Name] = {}
    for person in everyone:
        is_author = person.name.removesuffix(" and others") == person.document.author
        if person.kind == "person" and is_proper(person.name) and "(" not in person.name:
            names[person] = name_of(person.name)
        is_exact = is_proper(person.name) and person.kind != "person" and _is_surely_named(person)
        if is_exact or is_author or bare(person.name) in fixed:
            same.merge(person, first.setdefault(_COMPANY.sub("", bare(person.name)), person))
    _join_full_names({p: name for p, name in names.items() if len(name.words) > 1}, same)
    _join_short_names({p: name for p, name in names.items() if name.words}, neighbours, same)
    numbers: dict[Named, int] = {}
    for person in everyone:
        person.id = f"p{numbers.setdefault(same[person], len(numbers))}"
    return same


def list_people(same: DisjointSet, happenings: Iterable[Sequence[Telling]]) -> list[dict[str, Any]]:
    """Return the collection's people, those with names first, and give everyone their id.

    "The pastor" of two documents is one person if both tell of him in one happening.
    """
    for tellings in (each for each in happenings if each[1:]):
        first: dict[str, Named] = {}
        for person in (p for each in tellings for p in (*each.people, each.said_by) if p):
            is_described = not is_proper(person.name) or person.kind == "group"
            if is_described and not _OF_THE_WRITER.search(bare(person.name)):
                other = first.setdefault(bare(person.name), person)
                if other.document is not person.document:
                    same.merge(person, other)
    groups = defaultdict(list)
    for person in sorted(same, key=lambda each: not is_proper(each.name)):
        groups[same[person]].append(person)
    people = []
    for number, group in enumerate(groups.values(), start=1):
        for person in group:
            person.id = f"p{number}"
        name, kind = _best_name(group), Counter(each.kind for each in group).most_common(1)[0][0]
        facts = {"name": name, "names": forms_of(group, name), "kind": kind, "refs": refs_of(group)}
        people.append({"id": f"p{number}", **facts})
    return people
