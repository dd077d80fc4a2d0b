"""Find the entries that a name may mean, even when the gazetteer lacks it as it is written."""

import re
from collections.abc import Iterator

from spacy.tokens import Span

from ..grammar.lexicon import PLACE, is_a
from ..ligatures import plain_name
from .gazetteer.entries import Rank
from .gazetteer.index import Fit, Gazetteer, Match

# Words around the name of the place itself, or of a part of it.
_DESCRIBED = re.compile(
    r"^(?:(?:city|town|village|state|province|county|island|isle|kingdom) of|county|co\.|central"
    r"|(?:north|south|(?:north|south)?-?(?:east|west))ern|downtown|greater|upper|lower|village) "
    r"| (?:city|town|township|village|county|co\.?|parish|province|state|district|region"
    r"|territory)$",
    re.IGNORECASE,
)
_INSTITUTIONS = (
    "academy airport arena athenaeum base castle cathedral cemetery centre center college "
    "conservatoire conservatory court docks gallery gaol hospital infirmary institute jail library "
    "mission museum observatory prison school stadium station theatre university zoo"
).split()
_LANDMARKS = (
    "abbey bay beach bridge camp cape falls ferry forest fort ft. gulf harbor harbour head heights "
    "hill hills island islands isle lake mount mountains mt. park pass peninsula point port raf "
    "river sound valley east north south west national"
).split()
_LINKS = ("of", "de", "di", "at")
_MAX_RADIUS_KM = 150  # The University of Texas is too seldom near that state's centre.
_MIN_LETTERS_BY_SOUND = 5
_WELL_KNOWN = 20_000  # People. A name that such a place bears is no misspelling.


def spelling(span: Span) -> str:
    return plain_name(span.text)


def follows_article(span: Span) -> bool:
    """Say whether "the" belongs to the name, as it does in "the Jordan" and not "the Bath road"."""
    doc = span.doc
    ends = span.end == len(doc) or doc[span.end].is_stop or not doc[span.end].is_alpha
    return ends and span.start > 0 and doc[span.start - 1].lower_ == "the"


def is_part(name: str, gazetteer: Gazetteer) -> bool:
    """Say whether the name may be of less or more than its entry, as "Northern Italy" is."""
    return not gazetteer.find(name) and _DESCRIBED.search(name) is not None


def _lenders(name: str) -> Iterator[tuple[str, Fit]]:
    """Yield the names in this one that may be of the place at which it lies, the longest first."""
    words = name.split()
    lower = name.lower().split()
    link = next((n for n, word in enumerate(lower) if word in _LINKS), len(words))
    if link and lower[link - 1] in _INSTITUTIONS:
        yield " ".join(words[link + 1 :]), Fit.INSTITUTION
        yield from ((" ".join(words[:end]), Fit.INSTITUTION) for end in range(link - 1, 0, -1))
    elif own := [n for n, word in enumerate(lower) if word not in (*_LANDMARKS, *_LINKS)]:
        for start, end in ((0, own[-1] + 1), (own[0], len(words)), (own[0], own[-1] + 1)):
            yield " ".join(words[start:end]), Fit.LANDMARK


def _well_named(gazetteer: Gazetteer, name: str) -> list[Match]:
    return [match for match in gazetteer.find(name) if match.rank < Rank.OTHER]


def _by_its_words(gazetteer: Gazetteer, name: str) -> list[Match]:
    if (core := _DESCRIBED.sub("", name)) != name and (found := _well_named(gazetteer, core)):
        return [match._replace(fit=Fit.PART, is_chosen=False) for match in found]
    for core, fit in _lenders(name):
        near = [m for m in _well_named(gazetteer, core) if m.entry.radius_km < _MAX_RADIUS_KM]
        if near:
            return [
                Match(m.entry._replace(name=name, kind="other", code=""), m.rank, fit=fit)
                for m in near
            ]
    return []


def find_matches(gazetteer: Gazetteer, span: Span) -> list[Match]:
    """Return the entries that bear the name, and then those that it may stand for."""
    name = spelling(span)
    found = gazetteer.find(name)
    if span[-1].lower_ in ("'s", "\u2019s"):  # St John's is a town, but Lydia's is someone's house.
        return [m for m in found if m.is_chosen or m.entry.name.endswith(("'s", "\u2019s"))]
    if any(match.is_chosen for match in found):
        return found
    if any(match.entry.kind == "sea" for match in found):  # Provinces are named Red Sea too.
        found = [match for match in found if match.entry.kind != "region"]
    if follows_article(span):
        if len(span) == 1 and is_a(span[0], PLACE):  # "The Bay" is not the Somali region.
            return [match for match in found if match.entry.source == "spacy-temporal"]
        found = [*found, *(m for m in gazetteer.find(f"{name} River") if m not in found)]
    plain = (match.entry for match in found if match.is_plain)
    is_known = any(entry.population >= _WELL_KNOWN or entry.radius_km for entry in plain)
    if is_known or len(name) < _MIN_LETTERS_BY_SOUND:
        return found
    entries = {match.entry for match in found}
    alike = [match for match in gazetteer.find_by_sound(name) if match.entry not in entries]
    return [*(found or _by_its_words(gazetteer, name)), *alike]
