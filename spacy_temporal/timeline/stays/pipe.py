"""The `stays` component: each person's itinerary, over the whole document."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch, registry
from thinc.api import Model
from torch import Tensor, nn

from ...annotations.people import PEOPLE
from ...annotations.places import PLACES, get_places
from ...annotations.stays import MENTIONS, Stay, set_stays
from ...annotations.tasks import Task, declare
from ...errors import TemporalError
from ...heads.model import LISTENER_CONFIG
from ...heads.pipe import Head, Scorer
from .beliefs import Belief, Thresholds, decide
from .bounding import find_stays
from .candidates import Company
from .lessons import SIGHTINGS, Key, score_stays
from .model import Pairs, make_pairs
from .namesakes import people_and_places
from .nesting import Nesting
from .sightings import find_sightings
from .sites import LABELS, Site, find_sites

_SITES_AT_ONCE = 512


def _survey(doc: Doc) -> tuple[Company, list[Site]]:
    people, places = people_and_places(doc)
    return Company(doc, people), list(find_sites(doc, places))


def _make_lesson(example: Example) -> tuple[Pairs, Tensor] | None:
    if SIGHTINGS not in example.reference.spans:
        return None
    key, (company, sites) = Key(example.reference), _survey(example.predicted)
    candidates = list(map(company.candidates, sites))
    labels = [key.label(s, each) for s, own in zip(sites, candidates, strict=True) for each in own]
    targets = torch.tensor(list(map(LABELS.index, labels)))
    return (make_pairs(sites, candidates), targets) if labels else None


class StayFinder(Head):
    """Judges who is at each mention of a place. Exact code then makes and dates the visits."""

    widens_states = True

    def __init__(
        self,
        nlp: Language,
        model: Model[Any, Any],
        name: str,
        scorer: Scorer | None,
        thresholds: Thresholds,
    ) -> None:
        super().__init__(nlp, model, name, scorer)
        self.thresholds = thresholds

    def find_labels(self, examples: Iterable[Example]) -> list[str]:
        return list(LABELS)

    def compute_loss(self, examples: list[Example], states: list[Tensor]) -> Tensor | None:
        read = []
        for example, own in zip(examples, states, strict=True):
            if lesson := self.lesson(example, _make_lesson):
                read.append((self.network(own, lesson[0]), lesson[1]))
        if not read:
            return None
        logits, targets = map(torch.cat, zip(*read, strict=True))
        return nn.functional.cross_entropy(logits, targets.to(logits.device))

    def _believe(self, company: Company, every: list[Site], states: Tensor) -> Iterator[Belief]:
        for sites in minibatch(every, _SITES_AT_ONCE):
            candidates = list(map(company.candidates, sites))
            pairs = [(s, each) for s, own in zip(sites, candidates, strict=True) for each in own]
            if pairs:
                rows = self.network(states, make_pairs(sites, candidates)).softmax(dim=1).tolist()
                for pair, row in zip(pairs, rows, strict=True):
                    yield Belief(*pair, dict(zip(self.labels, row, strict=True)))

    def predict_doc(self, doc: Doc, states: Tensor) -> list[Stay]:
        if not (PEOPLE.is_set(doc) and PLACES.is_set(doc)):
            raise TemporalError(
                f"'{self.name}' needs people and places. Put 'people' and 'places' before it, or "
                "disable it too."
            )
        company, sites = _survey(doc)
        if not (findings := list(decide(self._believe(company, sites, states), self.thresholds))):
            return []
        nesting = Nesting(get_places(doc))
        sightings = find_sightings(doc, sites, findings)
        return [stay for person, own in sightings for stay in find_stays(person, own, nesting)]

    def annotate(self, doc: Doc, prediction: list[Stay]) -> None:
        MENTIONS.write(doc, [])
        set_stays(doc, prediction)


@registry.scorers("spacy_temporal.stay_scorer.v1")
def make_stay_scorer() -> Scorer:
    return score_stays


@Language.factory(
    "stays",
    requires=["token.dep", "doc.spans"],
    assigns=["doc.spans"],
    default_config={
        "model": {
            "@architectures": "spacy_temporal.SightingClassifier.v1",
            "tok2vec": LISTENER_CONFIG,
        },
        "scorer": {"@scorers": "spacy_temporal.stay_scorer.v1"},
        "min_score": 0.5,
        "min_minor_score": 0.9,
    },
    default_score_weights={"stays_f": 1.0, "stays_p": 0.0, "stays_r": 0.0},
)
def make_stays(
    nlp: Language,
    name: str,
    model: Model,
    scorer: Callable | None,
    min_score: float,
    min_minor_score: float,
) -> StayFinder:
    return StayFinder(nlp, model, name, scorer, Thresholds(min_score, min_minor_score))


# Its form with no weights is the `itineraries` setting of `timeline`.
declare(Task("stays", fills=("itineraries",), uses=("people", "places", "timeline")))
