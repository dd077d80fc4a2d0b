"""Build `nouns.txt` from WordNet, so that users need no WordNet of their own."""

import io
import warnings
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from ..errors import TemporalError
from .lexicon import BEING, PHYSICAL, PLACE

# For each kind: how many of a noun's commonest senses count, and the synsets to be under.
_KINDS: dict[str, tuple[int | None, str]] = {
    PHYSICAL: (None, "physical_entity.n.01"),
    PLACE: (
        2,
        "location.n.01 structure.n.01 facility.n.01 way.n.06 vehicle.n.01 public_transport.n.01 "
        "geological_formation.n.01 body_of_water.n.01 land.n.04 place_of_business.n.01 "
        "workplace.n.01 real_property.n.01 forest.n.01 educational_institution.n.01",
    ),
    BEING: (
        1,
        "person.n.01 people.n.01 social_group.n.01 animal.n.01 vehicle.n.01 "
        "public_transport.n.01 procession.n.02 operator.n.02",
    ),
}
_HEADER = """\
# Nouns by kind, built from WordNet 3.0 by `spacy-temporal build-lexicon`.
# WordNet 3.0 Copyright 2006 by Princeton University. All rights reserved. See wordnet-licence.txt.
"""


class _Reader(WordNetCorpusReader):
    """Reads Debian's `wordnet-base` too, which lacks two files that this task does not need."""

    def open(self, file: str) -> Any:
        if file == "lexnames":
            return io.StringIO("".join(f"{number} unnamed 0\n" for number in range(45)))
        return super().open(file)

    def map_wn(self, version: str = "wordnet") -> None:
        return None


def open_wordnet(folder: Path) -> WordNetCorpusReader:
    if not (folder / "data.noun").is_file():
        raise TemporalError(
            f"{folder} holds no WordNet. Install Debian's wordnet-base, or run "
            "nltk.download('wordnet') and unzip it, and name the folder that has data.noun."
        )
    nltk.data.path.append(str(folder.resolve()))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return _Reader(str(folder.resolve()), None)


def build_lexicon(folder: Path) -> str:
    """Return the text of `nouns.txt`, from a folder of WordNet's database files."""
    wordnet = open_wordnet(folder)
    nouns = sorted(name for name in wordnet.all_lemma_names("n") if name.isalpha())
    lines = []
    for kind, (n_senses, names) in _KINDS.items():
        roots = {wordnet.synset(name) for name in names.split()}
        members = (
            noun
            for noun in nouns
            for sense in [lemma.synset() for lemma in wordnet.lemmas(noun, "n")][:n_senses]
            if (kind == PHYSICAL or not sense.instance_hypernyms())
            and any(roots.intersection(path) for path in sense.hypernym_paths())
        )
        lines.append(" ".join([kind, *dict.fromkeys(members)]))
    return _HEADER + "\n".join(lines) + "\n"
