"""Score whereabouts from raw text on mobility-books, where the right answer is always yes."""

from collections import Counter
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, Span
from tqdm import tqdm

from ..annotations.people import get_people
from ..annotations.storage import ANCHORS, get_whereabouts
from ..annotations.tasks import with_prerequisites
from ..corpora.conllu import Offsets
from ..corpora.mobility import MobilityPair, read_mobility
from ..pretrained.loading import unneeded_pipes
from ..spatial.candidates.phrases import noun_phrase
from ..spatial.task import RULES, SpatialTask


def touches(span: Span, offsets: Offsets) -> bool:
    return span.start_char < offsets[1] and offsets[0] < span.end_char


def _other_mentions(doc: Doc, character: Offsets) -> list[Offsets]:
    """A record for "she" also answers for "her", if `people` joins them."""
    return [
        (mention.root.idx, mention.root.idx + len(mention.root))
        for person in get_people(doc)
        if any(character[0] <= each.root.idx < character[1] for each in person.mentions)
        for mention in person.mentions
    ]


def _outcomes(pair: MobilityPair, doc: Doc) -> dict[str, bool]:
    proposed = {
        rule: [
            noun_phrase(x.head)
            for x, y, _ in SpatialTask(rule, 0.0).candidates(doc)
            if touches(noun_phrase(y.head), pair.place)
        ]
        for rule in RULES
    }
    records = [each for each in get_whereabouts(doc) if touches(each.place, pair.place)]
    outcomes, own = {}, [pair.character]
    for by, mentions in (("mention", own), ("person", own + _other_mentions(doc, pair.character))):
        for rule, entities in proposed.items():
            is_proposed = any(touches(entity, each) for entity in entities for each in mentions)
            outcomes[f"a candidate of the rule {rule}, by {by}"] = is_proposed
        # The first record is that of the place's head, and of the first verb that governs it.
        found = (r.answers for each in mentions for r in records if touches(r.entity, each))
        answer = next((answers[ANCHORS.index(pair.anchor)].located for answers in found), None)
        outcomes[f"answered yes, by {by}"] = answer == "yes"
    return outcomes


def mobility_figures(nlp: Language, folder: Path) -> dict[str, str]:
    """The candidates were developed on the corpus's training split. The rest is set aside."""
    pairs = list(read_mobility(folder))
    tallies: dict[str, Counter[str]] = {"All pairs": Counter(), "Set aside": Counter()}
    sizes: Counter[str] = Counter()
    with nlp.select_pipes(disable=unneeded_pipes(nlp, with_prerequisites(["spatial_inference"]))):
        docs = nlp.pipe(pair.text for pair in pairs)
        for pair, doc in zip(tqdm(pairs, "mobility-books", mininterval=5), docs, strict=True):
            outcomes = _outcomes(pair, doc)
            for part in ["All pairs"] if pair.split == "train" else tallies:
                tallies[part].update({name: int(holds) for name, holds in outcomes.items()})
                sizes[part] += 1
    return {
        f"{part}: {name}": f"{count}/{sizes[part]} = {count / sizes[part]:.1%}"
        for part, tally in tallies.items()
        for name, count in tally.items()
    }
