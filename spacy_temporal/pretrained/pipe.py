"""Factories for the quicker forms of two of `en_core_web_sm`'s components."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from thinc.api import Model

from .attributes import TabledRuler
from .entities import BatchedRecognizer
from .products import use_torch_products

RECOGNIZER, RULER = "batched_ner", "tabled_attribute_ruler"


@Language.factory(
    RECOGNIZER,
    assigns=["doc.ents", "token.ent_iob", "token.ent_type"],
    default_score_weights={"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
)
def make_batched_ner(
    nlp: Language,
    name: str,
    model: Model,
    moves: Any,
    update_with_oracle_cut_size: int,
    incorrect_spans_key: str | None,
    scorer: Callable | None,
) -> BatchedRecognizer:
    return BatchedRecognizer(
        nlp.vocab,
        use_torch_products(model),
        name,
        moves,
        update_with_oracle_cut_size=update_with_oracle_cut_size,
        incorrect_spans_key=incorrect_spans_key,
        scorer=scorer,
    )


@Language.factory(RULER)
def make_tabled_ruler(
    nlp: Language, name: str, validate: bool, scorer: Callable | None
) -> TabledRuler:
    return TabledRuler(nlp.vocab, name, validate=validate, scorer=scorer)
