"""Find the entries that a name may mean, even when the gazetteer lacks it as it is written."""

import re

from spacy.tokens import Span

from ..grammar.lexicon import PLACE, is_a
from .gazetteer.entries import Rank
from .gazetteer.index import Gazetteer, Match

# The tokeniser leaves a footnote's mark, or a dash and the next word, on the word before.
_STUCK = re.compile(r"(?<=\w)[.,;]?(\[|--|\u2014).*", re.DOTALL)
# Words around the name of the place itself, or of a part of it.
_DESCRIBED = re.compile(
    r"^(?:(?:city|town|village|state|province|county|island|isle|kingdom) of|county|co\.|central"
    r"|(?:north|south|(?:north|south)?-?(?:east|west))ern|downtown|greater) "
    r"| (?:city|town|township|village|county|parish|province|state|district|region|territory)$",
    re.IGNORECASE,
)
# Words around the name of the town at which another place lies.
_BESIDE = re.compile(
    r"^(?:university|museum|cathedral|port|harbou?r|bay|gulf|lake) of "
    r"| (?:(?:international )?airport|station|harbou?r|bay|pass|valley|university|college|cathedral"
    r"|high school|(?:general )?hospital|museum|gallery|castle|fort|prison|stadium)$",
    re.IGNORECASE,
)
_LENDS_ITS_NAME = 20_000  # People. Many smaller towns bear the surname that a hospital does.
_MIN_LETTERS_BY_SOUND = 6


def spelling(span: Span) -> str:
    return " ".join(_STUCK.sub("", span.text).split())


def is_part(name: str, gazetteer: Gazetteer) -> bool:
    """Say whether the name may be of less or more than its entry, as "Northern Italy" is."""
    return not gazetteer.find(name) and _DESCRIBED.search(name) is not None


def find_matches(gazetteer: Gazetteer, span: Span) -> list[Match]:
    name = spelling(span)
    found = gazetteer.find(name)
    after_article = span.start and span.doc[span.start - 1].lower_ == "the"
    if after_article and len(span) == 1 and is_a(span[0], PLACE):
        # "The Bay" is not the Somali region of that name.
        return [m for m in found if m.is_chosen or m.entry.source == "spacy-temporal"]
    if found:
        return found
    if (core := _DESCRIBED.sub("", name)) != name:
        return [m._replace(rank=Rank.OTHER) for m in gazetteer.find(core) if m.rank < Rank.OTHER]
    if (core := _BESIDE.sub("", name)) != name:
        towns = (m for m in gazetteer.find(core) if m.entry.kind == "town" and m.rank < Rank.OTHER)
        towns = (m for m in towns if m.entry.population >= _LENDS_ITS_NAME)
        return [Match(m.entry._replace(name=name, kind="other"), Rank.OTHER) for m in towns]
    return gazetteer.find_by_sound(name) if len(name) >= _MIN_LETTERS_BY_SOUND else []
