"""Heads whose work on a Doc stops at each call of the network, so that Docs can share the call.

A short Doc's calls cost far more than their sums do.
"""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Sequence
from itertools import chain
from typing import Any, TypeVar

import numpy
import torch
from spacy.tokens import Doc
from torch import Tensor

from .pipe import BATCH_TOKENS, Head

Result = TypeVar("Result")
Fields = TypeVar("Fields", bound=tuple[Any, ...])

# A function, and one Doc's arguments. The function takes the network and then a sequence for each
# argument, with an item for each Doc, and it returns an answer for each Doc.
Request = tuple[Callable[..., Iterable[Any]], *tuple[Any, ...]]
Steps = Generator[Request, Any, Result]

_SHORT_TOKENS = 100  # With more, double precision costs a CPU more than sharing saves.


def run_in_step(network: Any, works: Sequence[Steps[Result]]) -> list[Result]:
    results: dict[int, Result] = {}
    answers: dict[int, Any] = dict.fromkeys(range(len(works)))
    while answers:
        asked: dict[Callable[..., Iterable[Any]], dict[int, list[Any]]] = defaultdict(dict)
        for n in list(answers):
            try:
                function, *arguments = works[n].send(answers.pop(n))
                asked[function][n] = arguments
            except StopIteration as stop:
                results[n] = stop.value
        for function, own in asked.items():
            found = function(network, *zip(*own.values(), strict=True))
            answers.update(zip(own, found, strict=True))
    return [results[n] for n in range(len(works))]


def sizes(parts: Iterable[Any]) -> list[int]:
    return [len(part) for part in parts]


def end_to_end(parts: Sequence[Any], indexed: Sequence[int] | None = None) -> Any:
    """Join lists, arrays or tensors. If they hold indexes, give the sizes of what each indexes.

    A negative index means none, and stays as it is.
    """
    if len(parts) == 1:
        return parts[0]
    if isinstance(parts[0], list):
        return list(chain.from_iterable(parts))
    whole = torch.cat(list(parts)) if isinstance(parts[0], Tensor) else numpy.concatenate(parts)
    if indexed is not None:
        columns = numpy.asarray(whole).T
        columns += (numpy.cumsum(indexed) - indexed).repeat(sizes(parts)) * (columns >= 0)
    return whole


def join(parts: Sequence[Fields], **indexed: Sequence[int]) -> Fields:
    """Lay each field of some named tuples end to end."""
    kind: Any = type(parts[0])
    columns = zip(kind._fields, zip(*parts, strict=True), strict=True)
    return kind._make(end_to_end(column, indexed.get(name)) for name, column in columns)


def share_out(rows: Tensor, lengths: list[int]) -> Sequence[Tensor]:
    """Return each Doc's rows, from one copy to the CPU. Rounding keeps a tie a tie."""
    return rows.float().cpu().split_with_sizes(lengths)


class JoiningHead(Head):
    """A subclass supplies `steps` in place of `predict_doc`.

    In float32 a CPU's last bits would depend on the batch. So there a short Doc always takes double
    precision, in which the batch moves nothing that `share_out` keeps, and a long one goes alone.
    """

    widens_states = shares_batches = True

    def steps(self, doc: Doc, states: Tensor) -> Steps[Any]:
        raise NotImplementedError

    def predict_doc(self, doc: Doc, states: Tensor) -> Any:
        return run_in_step(self.packed_network, [self.steps(doc, states)])[0]

    def predict_batch(self, docs: list[Doc], states: list[Tensor]) -> list[Any]:
        is_on_cpu = next(self.network.parameters()).is_cpu
        limit = _SHORT_TOKENS if is_on_cpu else BATCH_TOKENS
        works = list(zip(docs, states, strict=True))
        short = [self.steps(doc, own) for doc, own in works if len(doc) <= limit]
        network = self._shim.on_cpu(torch.double) if is_on_cpu and short else self.network
        shared = iter(run_in_step(network, short))
        return [
            next(shared) if len(doc) <= limit else self.predict_doc(doc, own) for doc, own in works
        ]
