"""Role scores: a role is right if its predicate, its exact span and its label all are."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations.storage import PREDICATES, get_frames
from ..heads.scoring import prf

_REPORTED_APART = {"ARGM-LOC": "roles_loc", "ARGM-TMP": "roles_tmp"}


def _items(doc: Doc) -> dict[str, set[Any]]:
    items: dict[str, set[Any]] = defaultdict(set)
    for predicate, roles in get_frames(doc):
        items["predicates"].add(predicate.start_char)
        for role in roles:
            item = (predicate.start_char, role.start_char, role.end_char, role.label_)
            items["roles"].add(item)
            if role.label_ in _REPORTED_APART:
                items[_REPORTED_APART[role.label_]].add(item)
    return items


def score_roles(examples: Iterable[Example], **_: Any) -> dict[str, float | None]:
    """The predicate is no role of its own. `C-` and `R-` spans each count as one."""
    scores = {name: PRFScore() for name in ("roles", "predicates", *_REPORTED_APART.values())}
    for example in examples:
        if PREDICATES in example.reference.spans:
            found, gold = _items(example.predicted), _items(example.reference)
            for name, score in scores.items():
                score.score_set(found[name], gold[name])
    return {key: value for name, score in scores.items() for key, value in prf(name, score).items()}
