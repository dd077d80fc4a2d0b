"""Scores for what the `timeline` component infers."""

from collections.abc import Iterable

from spacy.tokens import Doc, Span
from spacy.training import Example

from ..annotations.storage import VAGUE, Link, get_links, set_links
from ..corpora.timeml import Mark
from ..temprel.scorer import score_relations
from ..timeline.names import find_people
from ..timeline.pronouns import is_personal_pronoun, join_pronouns


def score_order(examples: list[Example]) -> dict[str, float | None]:
    """Score `order`'s answers in place of the classifier's. It replaces the Docs' relations."""
    for example in examples:
        doc = example.predicted
        view = doc._.temporal
        pairs = ((a, b, view.order(a, b)) for a, b, _, _ in get_links(doc, "start"))
        links = [Link(a, b, VAGUE if label == "UNKNOWN" else label) for a, b, label in pairs]
        set_links(doc, "start", links)
    return score_relations(examples, scheme="start")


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
