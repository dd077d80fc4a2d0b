"""Scores for who is who."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..corpora.gum import read_coreference
from ..formats.reading.tml import Mark
from ..people.names import find_people
from ..people.pronouns import is_personal_pronoun, join_pronouns
from ..pretrained.loading import OUR_FACTORIES, pipes_of
from .running import named

_PRONOUNS = {"pronouns_p": "precision", "pronouns_r": "recall"}


def _entity(span: Span, mentions: list[Mark]) -> str | None:
    """Return the entity of the shortest gold mention that holds the span's head word."""
    at = span.root.idx
    return min(((b - a, n) for a, b, n in mentions if a <= at < b), default=(0, None))[1]


def score_pronouns(docs: Iterable[tuple[Doc, list[Mark]]]) -> dict[str, float | None]:
    """A join is right if the pronoun and the last name of its person before it are one entity.

    Recall is over every he and she, in all their forms, whether or not a name stands behind it.
    """
    n_pronouns = n_joined = n_right = 0
    for doc, mentions in docs:
        people = find_people(doc)
        join_pronouns(doc, people)
        n_pronouns += sum(map(is_personal_pronoun, doc))
        for person in people:
            name = None
            for mention in sorted(person.mentions, key=lambda span: span.start):
                if not is_personal_pronoun(mention.root):
                    name = _entity(mention, mentions)
                else:
                    n_joined += 1
                    n_right += name is not None and name == _entity(mention, mentions)
    return {
        "pronouns_p": n_right / n_joined if n_joined else None,
        "pronouns_r": n_right / n_pronouns if n_pronouns else None,
    }


def people_figures(nlp: Language, raw: Path, split: str) -> dict[str, Any]:
    ours = pipes_of(nlp, OUR_FACTORIES)
    texts = ((d.text, [m[:3] for m in d.mentions]) for d in read_coreference(raw, split))
    docs = nlp.pipe(texts, as_tuples=True, disable=ours)
    return named(score_pronouns(docs), _PRONOUNS, "GUM pronoun joins, ")
