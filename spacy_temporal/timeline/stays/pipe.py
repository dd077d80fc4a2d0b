"""The `stays` component: each person's itinerary, over the whole document."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry
from thinc.api import Model
from torch import Tensor, nn

from ...annotations.people import PEOPLE
from ...annotations.places import PLACES
from ...annotations.stays import MENTIONS, Stay, set_stays
from ...annotations.tasks import Task, declare
from ...errors import TemporalError
from ...heads.joining import JoiningHead, Steps, end_to_end, join, share_out, sizes
from ...heads.model import LISTENER_CONFIG
from ...heads.pipe import Scorer
from .beliefs import Belief, Decider, Finding, Thresholds
from .bounding import find_stays
from .lessons import make_lessons, score_stays
from .model import ARCHITECTURE, StayNetwork
from .reading import Wording, find_wording
from .scenes import Scene, Survey
from .sightings import find_sightings
from .sites import LABELS


def _judge(
    network: StayNetwork, states: Sequence[Tensor], scenes: Sequence[Wording]
) -> Iterable[tuple[Tensor, Tensor]]:
    """Return the chance of each pair's labels, and the verdict on its question."""
    n_words, n_pairs = sizes(each.words for each in scenes), sizes(each.sites for each in scenes)
    joined = join(
        scenes,
        words=sizes(states),
        **dict.fromkeys(("site_words", "tie_words"), n_words),
        sites=sizes(each.site_words for each in scenes),
        **dict.fromkeys(("neighbours", "pairs", "questions"), n_pairs),
    )
    logits, odds = (each.mean(dim=0) for each in network(end_to_end(states), joined))
    found = logits.softmax(dim=1), odds.sigmoid()[joined.questions]
    return zip(*(share_out(each, n_pairs) for each in found), strict=True)


class StayFinder(JoiningHead):
    """Judges who is at each mention of a place. Exact code then makes and dates the visits."""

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
        rows = []
        for example, own in zip(examples, states, strict=True):
            for wording, labels, answers in self.lesson(example, make_lessons):
                logits, odds = self.network(own, wording)
                rows.append((logits.transpose(0, 1), labels, odds.T, answers))
        if not rows:
            return None
        logits, labels, odds, answers = map(torch.cat, zip(*rows, strict=True))
        # Each reader is marked alone, so that they err in different ways.
        labels = labels.to(logits.device).repeat_interleave(logits.shape[1])
        answers = answers.to(odds)[:, None].expand_as(odds)
        reading = nn.functional.cross_entropy(logits.flatten(end_dim=1), labels)
        return reading + nn.functional.binary_cross_entropy_with_logits(odds, answers)

    def _believe(self, scene: Scene, states: Tensor) -> Steps[list[Belief]]:
        chances, verdicts = yield _judge, states, find_wording(scene)
        labels = self.labels
        rows = (dict(zip(labels, row, strict=True)) for row in chances.tolist())
        judged = zip(scene, rows, verdicts.tolist(), strict=True)
        return [Belief(*pair, row, verdict) for pair, row, verdict in judged]

    def steps(self, doc: Doc, states: Tensor) -> Steps[list[Stay]]:
        if not (PEOPLE.is_set(doc) and PLACES.is_set(doc)):
            raise TemporalError(
                f"'{self.name}' needs people and places. Put 'people' and 'places' before it, or "
                "disable it too."
            )
        survey, decider = Survey(doc), Decider(self.thresholds)
        findings: list[Finding] = []
        for scene in survey.scenes():
            findings += decider.decide((yield from self._believe(scene, states)))
        if not findings:
            return []
        sightings = find_sightings(doc, survey.sites, findings)
        return [stay for who, own in sightings for stay in find_stays(who, own, survey.nesting)]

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
            "@architectures": ARCHITECTURE,
            "tok2vec": LISTENER_CONFIG,
        },
        "scorer": {"@scorers": "spacy_temporal.stay_scorer.v1"},
        "min_score": 0.55,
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


# It has no form without weights: where it is off, `timeline` builds the itineraries.
declare(Task("stays", fills=("itineraries",), uses=("people", "places", "timeline")))
