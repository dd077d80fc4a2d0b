"""Build `happenings.txt` from WordNet, so that users need no WordNet of their own."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from .words import stem

_N_SENSES = 3  # How many of a word's commonest senses count.
_HEADER = """\
# Words for happenings, built from WordNet 3.0 by `spacy-temporal build-lexicon --happenings`.
# Each line has a root; how common it is; its other forms; and the roots that can mean the same.
# WordNet 3.0 Copyright 2006 by Princeton University. All rights reserved.
# See ../grammar/wordnet-licence.txt.
"""


def _senses(wordnet: Any, part: str) -> dict[str, list[Any]]:
    names = sorted(name for name in wordnet.all_lemma_names(part) if name.isalpha())
    return {name: wordnet.lemmas(name, part)[:_N_SENSES] for name in names}


def _irregular_forms(folder: Path, verbs: dict[str, list[Any]]) -> dict[str, str]:
    """A form that is a verb itself, such as "found", goes to the commoner of the two."""
    lines = (line.split() for line in (folder / "verb.exc").read_text("utf-8").splitlines())
    counts = Counter({verb: sum(each.count() for each in own) for verb, own in verbs.items()})
    return {
        form: stem(verb)
        for form, verb, *_ in lines
        if form.isalpha() and stem(form) != stem(verb) and counts[form] <= counts[verb]
    }


def build_happenings(wordnet: Any, folder: Path) -> str:
    """Return the file's text, from nltk's reader and the folder that it reads."""
    event, verbs = wordnet.synset("event.n.01"), _senses(wordnet, "v")
    nouns = {
        noun: acts
        for noun, own in _senses(wordnet, "n").items()
        if (acts := [x for x in own if any(event in p for p in x.synset().hypernym_paths())])
    }
    roots, verb_stems = _irregular_forms(folder, verbs), set(map(stem, verbs))
    for noun, own in nouns.items():
        related = (other for each in own for other in each.derivationally_related_forms())
        made_from = sorted(x.name() for x in related if x.synset().pos() == "v")
        if stem(noun) not in verb_stems and made_from and made_from[0] in verbs:
            roots.setdefault(f"{stem(noun)}-", stem(made_from[0]))

    counts: Counter[str] = Counter()
    meaning, forms = defaultdict(set), defaultdict(set)
    kin: dict[str, set[str]] = defaultdict(set)
    for word, own in (*verbs.items(), *nouns.items()):
        name = roots.get(f"{stem(word)}-", stem(word))
        counts[name] += sum(each.count() for each in own)
        for each in own:
            meaning[each.synset()].add(name)
    for form, name in roots.items():
        forms[name].add(form)
    for names in meaning.values():
        for name in names:
            kin[name] |= names - {name}
    lines = (
        f"{name};{counts[name]};{' '.join(sorted(forms[name]))};{' '.join(sorted(kin[name]))}\n"
        for name in sorted({*counts, *forms})
    )
    return _HEADER + "".join(lines)
