"""spaCy's convolutional encoder, run a stretch at a time. At once, a book takes it gigabytes."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from spacy.ml.models.tok2vec import build_Tok2Vec_model
from spacy.tokens import Doc
from spacy.util import minibatch, registry
from thinc.api import Model

from ..encoder.saving import token_batches
from ..encoder.threads import Crew
from .convolutions import Convolutions

ARCHITECTURE = "spacy_temporal.Tok2VecInStretches.v1"
_TOKENS_AT_ONCE, _BATCHES_AHEAD = 1000, 16


@registry.architectures(ARCHITECTURE)
def build_in_stretches(embed: Model, encode: Model) -> Model:
    """`spacy.Tok2Vec.v2`, with its weights and its results, for a `MaxoutWindowEncoder`."""
    whole = build_Tok2Vec_model(embed, encode)
    dims = {name: whole.maybe_get_dim(name) for name in whole.dim_names}
    refs: dict[str, Model | None] = {name: whole.get_ref(name) for name in whole.ref_names}
    return Model(whole.name, _forward, init=whole.init, dims=dims, layers=whole.layers, refs=refs)


@dataclass
class _Stretch:
    owner: int
    start: int
    tokens: slice  # With their neighbours.
    doc: Doc
    whole: dict[tuple[str | int, ...], Any]  # The Doc's columns, which its stretches share.

    def __len__(self) -> int:
        return len(range(len(self.doc))[self.tokens])

    def to_array(self, columns: list[str | int]) -> Any:
        """All that the embedding asks of a Doc."""
        if (key := tuple(columns)) not in self.whole:
            self.whole[key] = self.doc.to_array(columns)
        return self.whole[key][self.tokens]


def _stretches(docs: list[Doc], reach: int) -> Iterator[_Stretch]:
    for owner, doc in enumerate(docs):
        whole: dict[tuple[str | int, ...], Any] = {}
        for start in range(0, len(doc), _TOKENS_AT_ONCE):
            around = slice(max(0, start - reach), start + _TOKENS_AT_ONCE + reach)
            yield _Stretch(owner, start, around, doc, whole)


def _encoded(model: Model, batches: list[list[_Stretch]]) -> Iterator[list[Any]]:
    if not Convolutions.fit(model):
        embed, encode = model.layers
        yield from (encode.predict(embed.predict(batch)) for batch in batches)
        return
    own = Convolutions(model)
    with closing(Crew(is_urgent=True)) as crew:
        for some in minibatch(batches, _BATCHES_AHEAD):
            features = ([each.to_array(own.columns) for each in batch] for batch in some)
            first, *others = map(own.work, features)
            yield from (finish() for finish in [first, *map(crew.start, others)])


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[Any, Callable[..., Any]]:
    embed, encode = model.layers
    if is_train:
        embedded, back_embed = embed(docs, is_train)
        encoded, back_encode = encode(embedded, is_train)
        return encoded, lambda gradients: back_embed(back_encode(gradients))
    reach = encode.attrs["pad"]  # No token sees farther.
    outputs = [model.ops.alloc2f(len(doc), model.get_dim("nO")) for doc in docs]
    batches = list(token_batches(_stretches(docs, reach), _TOKENS_AT_ONCE))
    for batch, encoded in zip(batches, _encoded(model, batches), strict=True):
        for each, rows in zip(batch, encoded, strict=True):
            own = rows[min(each.start, reach) :][:_TOKENS_AT_ONCE]
            outputs[each.owner][each.start : each.start + len(own)] = own
    return outputs, lambda _: []
