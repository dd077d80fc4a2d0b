"""From mentions to places: which are one, where each lies, and what holds it."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator

from scipy.cluster.hierarchy import DisjointSet

from ..annotations.places import Geo, Place
from .completing import holding
from .evidence import Name
from .gazetteer.entries import Entry, name_key
from .gazetteer.index import Fit, Gazetteer, Match
from .holders import borrow_position, find_holders
from .homonyms import Choice, resolve
from .matching import find_matches, follows_article, is_part, spelling
from .mentions import Mention
from .surroundings import MAX_GUESS, with_guesses


def _in_qualifier(mention: Mention, gazetteer: Gazetteer) -> list[tuple[Match, Match]]:
    assert mention.qualifier is not None
    own = find_matches(gazetteer, mention.span)
    pairs = holding(own, gazetteer.find(spelling(mention.qualifier.span)))
    return [pair for pair in pairs if pair[0].fit != Fit.SOUND] or pairs


def _senses(mentions: list[Mention], gazetteer: Gazetteer) -> Iterator[tuple[list[Mention], Name]]:
    """Group the names that are spelt alike, but keep "Paris, Texas" from "Paris, France"."""
    named = [mention for mention in mentions if mention.is_named]
    narrowed: dict[Mention, tuple[Match, ...]] = {}
    latest: dict[str, tuple[Match, ...]] = {}
    for mention in reversed(named):
        if mention.qualifier:
            pairs = _in_qualifier(mention, gazetteer)
            outer = [b for _, b in pairs] or [
                m for m in gazetteer.find(spelling(mention.qualifier.span)) if m.entry.radius_km
            ]
            narrowed.setdefault(mention.qualifier, tuple(dict.fromkeys(outer)))
            own = [a for a, _ in pairs] or [
                m for m in gazetteer.find(mention.span.text) if m.is_chosen
            ]
            latest[name_key(spelling(mention.span))] = narrowed[mention] = tuple(dict.fromkeys(own))
    groups: dict[tuple[str, tuple[Match, ...] | None], list[Mention]] = defaultdict(list)
    for mention in named:
        key = name_key(spelling(mention.name))
        if mention.qualifier:  # A bare name means the last that was qualified, or else the first.
            latest[key] = narrowed[mention]
        groups[key, narrowed.get(mention, latest.get(key))].append(mention)
    for (_, certain), group in groups.items():
        matches = find_matches(gazetteer, group[0].name) if certain is None else list(certain)
        offsets = [each.span.start_char for each in group]
        has_article = 2 * sum(follows_article(each.span) for each in group) > len(group)
        is_certain = any(m.is_chosen or (certain and m.fit <= Fit.PART) for m in matches)
        yield group, Name(matches, offsets, is_certain, has_article, spelling(group[0].name))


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
    choices = resolve(names) if min_score > MAX_GUESS else with_guesses(names, resolve(names))
    for (first, *others), choice in zip(groups, choices, strict=False):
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
    holders = find_holders(groups, choices)
    places = []
    for group, choice, holder in zip(groups, choices, holders, strict=True):
        name = _name(group)
        is_unplaced = (not choice or choice.is_guess) and any(each.is_named for each in group)
        if is_unplaced and holder is not None:
            choice = borrow_position(name, choices[holder]) or choice
        geo = _geo(choice) if choice and choice.score >= min_score else None
        within = None if holder is None else groups[holder][0].whole
        places.append(Place(name, tuple(mention.whole for mention in group), within, geo))
    return places
