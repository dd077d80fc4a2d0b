"""Which nouns name physical things, places and beings. `wordnet.py` builds the list."""

from functools import cache
from pathlib import Path

from spacy.tokens import Token

NOUNS_FILE = Path(__file__).with_name("nouns.txt")

PHYSICAL, PLACE, BEING = "physical", "place", "being"
# The entity types that name no one and nowhere.
TIME_OR_NUMBER = {"DATE", "TIME", "MONEY", "PERCENT", "QUANTITY", "CARDINAL", "ORDINAL"}


@cache
def _nouns() -> dict[str, frozenset[str]]:
    lines = NOUNS_FILE.read_text(encoding="utf-8").splitlines()
    rows = (line.split() for line in lines if line and not line.startswith("#"))
    return {kind: frozenset(nouns) for kind, *nouns in rows}


def is_a(token: Token, kind: str) -> bool:
    nouns = _nouns()[kind]
    return token.pos_ in ("NOUN", "PROPN") and (
        token.lemma_.lower() in nouns or token.lower_ in nouns
    )
