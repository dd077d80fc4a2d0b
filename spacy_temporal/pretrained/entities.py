"""spaCy's entity recogniser, with its weights and its results, but many words at a time."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy
from spacy.attrs import ENT_IOB, IS_SPACE, SENT_START
from spacy.pipeline import EntityRecognizer
from spacy.tokens import Doc, Span

from ..encoder.saving import token_batches
from ..heads.pipe import BATCH_TOKENS

_N_FEATURES = 3  # The next word, and the open entity's first and last.


class _Entity(NamedTuple):
    start: int
    end: int
    label: str


class _Found(list[list[_Entity]]):
    """Each Doc's entities, where spaCy's own `predict` gives its parser's states."""


class BatchedRecognizer(EntityRecognizer):
    """spaCy takes one step for each word. But outside an entity a step depends on its word alone.

    So all of those are taken at once, and then every entity that may begin grows side by side.
    """

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for batch in token_batches(docs, BATCH_TOKENS):
            yield from super().pipe(batch, batch_size=4 * len(batch))  # It predicts a quarter.

    def _is_usual(self, docs: list[Doc]) -> bool:
        """A user's entities, new labels, a beam or a GPU are left to spaCy."""
        model = self.model
        return (
            self.cfg["beam_width"] == 1
            and model.ops.device_type == "cpu"
            and model.attrs["has_upper"]
            and not model.attrs["unseen_classes"]
            and model.get_ref("lower").get_dim("nF") == _N_FEATURES
            and any(map(len, docs))
            and not any(doc.to_array(ENT_IOB).any() for doc in docs)
        )

    def predict(self, docs: Any) -> Any:
        docs = [docs] if isinstance(docs, Doc) else list(docs)
        if not self._is_usual(docs):
            return super().predict(docs)
        columns = [doc.to_array([SENT_START, IS_SPACE]).reshape(-1, 2) for doc in docs]
        offsets = numpy.cumsum([0, *map(len, docs)])
        starts, is_space = (numpy.concatenate(columns) == 1).T
        is_last = numpy.roll(starts, -1)
        is_last[offsets - 1] = True
        found, reached = _Found([] for _ in docs), 0
        for start, end, label in sorted(self._possible(docs, is_last, is_space)):
            if start >= reached:
                owner, reached = offsets.searchsorted(start, "right") - 1, end
                found[owner].append(_Entity(start - offsets[owner], end - offsets[owner], label))
        return found

    def _possible(self, docs: list[Doc], is_last: Any, is_space: Any) -> Iterator[_Entity]:
        """Yield the entity that each word would begin, if no earlier one held it."""
        tok2vec, lower, upper = self.model.layers
        table = lower.predict(tok2vec.predict(docs))  # Row 0 stands for no word.
        names = [self.moves.get_class_name(n).partition("-") for n in range(self.moves.n_moves)]
        moves, _, labels = numpy.array(names).T
        is_begin, is_inside = moves == "B", moves == "I"
        goes_on, is_within = is_begin | is_inside, is_inside | (moves == "L")

        def choose(words: Any, firsts: Any, lasts: Any, is_valid: Any) -> Any:
            summed = table[words + 1, 0] + table[firsts + 1, 1] + table[lasts + 1, 2]
            hidden, _ = self.model.ops.maxout(summed + lower.get_param("b"))
            is_valid = is_valid & ~(goes_on & is_last[words, None])
            return numpy.where(is_valid, upper.predict(hidden), -numpy.inf).argmax(axis=1)

        opens = (is_begin | (moves == "U")) & (labels != "")
        is_valid = (moves == "O") | (opens & ~is_space[:, None])
        chosen = choose(numpy.arange(len(is_last)), -1, -1, is_valid)
        firsts = opens[chosen].nonzero()[0]
        chosen, length = chosen[firsts], 1
        while True:
            is_open = goes_on[chosen]
            for first, move in zip(firsts[~is_open].tolist(), chosen[~is_open], strict=True):
                yield _Entity(first, first + length, str(labels[move]))
            if not is_open.any():
                return
            firsts, is_valid = (
                firsts[is_open],
                is_within & (labels[chosen[is_open], None] == labels),
            )
            chosen = choose(firsts + length, firsts, firsts + length - 1, is_valid)
            length += 1

    def set_annotations(self, docs: Iterable[Doc], found: Any) -> None:
        if not isinstance(found, _Found):
            super().set_annotations(docs, found)
            return
        for doc, entities in zip(docs, found, strict=True):
            doc.set_ents([Span(doc, *each) for each in entities], default="outside")
