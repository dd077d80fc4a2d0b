"""From mentions to places: which are one, where each lies, and what holds it."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator

from scipy.cluster.hierarchy import DisjointSet

from ..annotations.places import Geo, Place
from .gazetteer.entries import Entry, kilometres, name_key
from .gazetteer.index import Gazetteer, Match
from .homonyms import NEAR_KM, Choice, Name, resolve
from .matching import find_matches, is_part, spelling
from .mentions import Mention, holding


def _in_qualifier(mention: Mention, gazetteer: Gazetteer) -> list[tuple[Match, Match]]:
    assert mention.qualifier is not None
    own = find_matches(gazetteer, mention.span)
    return holding(own, gazetteer.find(spelling(mention.qualifier.span)))


def _senses(mentions: list[Mention], gazetteer: Gazetteer) -> Iterator[tuple[list[Mention], Name]]:
    """Group the names that are spelt alike, but keep "Paris, Texas" from "Paris, France"."""
    named = [mention for mention in mentions if mention.is_named]
    narrowed: dict[Mention, tuple[Match, ...]] = {}
    latest: dict[str, tuple[Match, ...]] = {}
    for mention in reversed(named):
        if mention.qualifier:
            pairs = _in_qualifier(mention, gazetteer)
            if pairs:
                narrowed.setdefault(mention.qualifier, tuple(dict.fromkeys(b for _, b in pairs)))
            own = [a for a, _ in pairs] or [
                m for m in gazetteer.find(mention.span.text) if m.is_chosen
            ]
            latest[name_key(spelling(mention.span))] = narrowed[mention] = tuple(dict.fromkeys(own))
    groups: dict[tuple[str, tuple[Match, ...] | None], list[Mention]] = defaultdict(list)
    for mention in named:
        key = name_key(spelling(mention.span))
        if mention.qualifier:  # A bare name means the last that was qualified, or else the first.
            latest[key] = narrowed[mention]
        groups[key, narrowed.get(mention, latest.get(key))].append(mention)
    for (_, certain), group in groups.items():
        matches = find_matches(gazetteer, group[0].span) if certain is None else list(certain)
        is_certain = certain is not None or any(match.is_chosen for match in matches)
        yield group, Name(matches, [each.span.start_char for each in group], is_certain)


def document_names(
    mentions: list[Mention], gazetteer: Gazetteer
) -> tuple[list[list[Mention]], list[Name]]:
    """Return the mentions of each sense of a name, and the names for `resolve`.

    Those go on past the mentions, with the words such as "Peruvian" that hint at a country.
    """
    senses = list(_senses(mentions, gazetteer))
    covered = {token.i for mention in mentions for token in mention.span}
    hints = defaultdict(list)
    for entity in mentions[0].span.doc.ents if mentions else ():
        if entity.label_ == "NORP" and entity.start not in covered:
            hints[entity.text.removesuffix("s")].append(entity.start_char)
    countries = (
        Name([m for m in gazetteer.find(word) if m.entry.kind == "country"], offsets)
        for word, offsets in hints.items()
    )
    return [group for group, _ in senses], [*(name for _, name in senses), *countries]


class _Clusters:
    """Mentions joined into places. Two positions, or a place and its holder, never join."""

    def __init__(self, mentions: list[Mention]) -> None:
        self.sets = DisjointSet(mentions)
        self.choices: dict[Hashable, Choice] = {}

    def choice(self, mention: Mention) -> Choice | None:
        return self.choices.get(self.sets[mention])

    def join(self, first: Mention, second: Mention) -> None:
        found = [choice for choice in map(self.choice, (first, second)) if choice]
        if len({choice.entry for choice in found}) < 2:
            self.sets.merge(first, second)
            if found:
                self.choices[self.sets[first]] = max(found, key=lambda choice: choice.score)


def _cluster(mentions: list[Mention], gazetteer: Gazetteer, min_score: float) -> _Clusters:
    clusters = _Clusters(mentions)
    groups, names = document_names(mentions, gazetteer)
    first_at: dict[Entry, Mention] = {}
    for (first, *others), choice in zip(groups, resolve(names), strict=False):
        for other in others:
            clusters.join(first, other)
        if choice and choice.score >= min_score:
            clusters.choices[clusters.sets[first]] = choice
            if not is_part(spelling(first.span), gazetteer):  # Bombay is Mumbai.
                clusters.join(first_at.setdefault(choice.entry, first), first)
    named = {clusters.sets[mention] for mention in mentions if mention.is_named}
    for mention in mentions:
        if (same := mention.same) and same is not mention.holder:
            n_named = sum(clusters.sets[each] in named for each in (mention, same))
            # Two names never join by way of a "there" that might mean either.
            if n_named < 2 or (mention.is_named and same.is_named):
                clusters.join(mention, same)
                named.update([clusters.sets[mention]] if n_named else [])
    return clusters


def _name(mentions: list[Mention]) -> str:
    """Return the commonest of the text's names, or else the first description."""
    named = [each for each in mentions if each.is_named]
    described = [each for each in mentions if not each.is_pointer]
    choices = [each for each in named if each.qualifier] or named or described[:1]
    spellings = Counter(spelling(each.whole) for each in choices)
    return max(spellings, key=lambda name: (not name.isupper(), spellings[name]))


def _may_hold(outer: Choice | None, inner: Choice | None) -> bool:
    if not (outer and inner):
        return True
    a, b = outer.entry, inner.entry
    is_near = kilometres(a.lat, a.lon, b.lat, b.lon) < a.radius_km + NEAR_KM / 8
    is_larger = (a.radius_km, a.population) > (b.radius_km, b.population)
    return a.holds(b) or (not a.code and bool(is_near) and is_larger)


def _holders(groups: list[list[Mention]], choices: list[Choice | None]) -> list[int | None]:
    """Return each place's smallest holder, by the text's word or else the gazetteer's."""
    number = {mention: n for n, group in enumerate(groups) for mention in group}
    entries = {n: choice.entry for n, choice in enumerate(choices) if choice}
    coded = {entry.code: n for n, entry in entries.items() if entry.code}
    round_ones = [n for n, e in entries.items() if e.kind == "region" and not e.code and e.country]
    holders: list[int | None] = [None] * len(groups)

    def is_above(n: int, other: int | None) -> bool:
        return other is not None and (other == n or is_above(n, holders[other]))

    for n, group in enumerate(groups):
        votes = Counter(number[each.holder] for each in group if each.holder in number)
        options = [m for m, _ in votes.most_common() if _may_hold(choices[m], choices[n])]
        if entry := entries.get(n):
            options += (coded[code] for code in entry.inside.split() if code in coded)
            options += (m for m in round_ones if entries[m].holds(entry))
            options.sort(key=lambda m: entries[m].radius_km if m in entries else float("inf"))
        holders[n] = next((m for m in options if not is_above(n, m)), None)
    return holders


def _geo(choice: Choice) -> Geo:
    entry, score = choice.entry, round(min(choice.score, 1.0), 3)
    return Geo(entry.name, entry.country, entry.kind, entry.lat, entry.lon, entry.source, score)


def join_places(mentions: list[Mention], gazetteer: Gazetteer, min_score: float) -> list[Place]:
    """Return the places in order of first mention. A "there" that joins none is no place."""
    clusters = _cluster(mentions, gazetteer, min_score)
    joined = defaultdict(list)
    for mention in mentions:
        joined[clusters.sets[mention]].append(mention)
    groups = [group for group in joined.values() if any(not each.is_pointer for each in group)]
    choices = [clusters.choice(group[0]) for group in groups]
    return [
        Place(
            _name(group),
            tuple(mention.whole for mention in group),
            None if holder is None else groups[holder][0].whole,
            _geo(choice) if choice else None,
        )
        for group, choice, holder in zip(groups, choices, _holders(groups, choices), strict=True)
    ]
