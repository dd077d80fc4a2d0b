"""Scores for semantic roles."""

from pathlib import Path
from typing import Any

from spacy.language import Language

from ..annotations.storage import (
    PREDICATES,
)
from ..corpora.examples import read_examples
from .running import named, run_heads

_ROLES = {"roles_f": "span F1", "roles_loc_f": "ARGM-LOC F1", "roles_tmp_f": "ARGM-TMP F1"}


def role_figures(nlp: Language, corpus: Path, split: str) -> dict[str, Any]:
    figures: dict[str, Any] = {}
    for given, source in (([PREDICATES], "given"), ([], "predicted")):
        examples = read_examples(nlp, corpus / f"roles/{split}.spacy", given)
        scores = run_heads(nlp, ["semantic_roles"], examples)
        figures |= named(scores, _ROLES, f"EWT roles, verbs {source}, ")
    return figures
