"""Scores for who is who, from raw text: only the English pipeline's own parse is stored."""

from pathlib import Path
from typing import Any

from spacy.language import Language

from ..annotations.tasks import ENCODER
from ..corpora.examples import read_examples
from ..people.pipe import PeopleFinder
from ..people.scorer import score_people
from ..pretrained.loading import pipes_of
from .running import named

_PRONOUNS = {"pronouns_p": "pronoun joins, precision", "pronouns_r": "pronoun joins, recall"}
_CONLL = {"people_conll_f": "CoNLL F1 by heads"}
_MEMBERS = {"people_members_p": "members, precision", "people_members_r": "members, recall"}


def _score(nlp: Language, path: Path, generic: bool = False) -> dict[str, Any]:
    finder = nlp.get_pipe(pipes_of(nlp, ["people"])[0])
    steps = [finder]
    if isinstance(finder, PeopleFinder):
        steps.insert(0, nlp.get_pipe(pipes_of(nlp, [ENCODER])[0]))
        finder.generic = generic
    examples = read_examples(nlp, path, ["sections"], parsed=True)
    for example in examples:
        for step in steps:
            step(example.predicted)
    if isinstance(finder, PeopleFinder):
        finder.generic = False
    return score_people(examples)


def people_figures(nlp: Language, corpus: Path, split: str) -> dict[str, Any]:
    folder, gum_split = corpus / "people", "fresh" if split == "test" else split
    if not folder.is_dir():
        return {}
    passages = _score(nlp, folder / f"passages/{split}.spacy")
    litbank = _score(nlp, folder / f"litbank/{split}.spacy", generic=True)
    return {
        **named(_score(nlp, folder / f"gum/{gum_split}.spacy"), _PRONOUNS, "GUM "),
        **named(litbank, _CONLL, "LitBank people, "),
        **named(_score(nlp, folder / f"gap/{split}.spacy"), {"people_asked_f": "F1"}, "GAP, "),
        **named(passages, _CONLL | _PRONOUNS | _MEMBERS, "Passages' people, "),
    }
