"""Score `order` on pairs that are labelled BEFORE or AFTER."""

from collections.abc import Iterable
from statistics import mean
from typing import Any

from spacy.training import Example

from ...annotations.storage import get_links
from ...heads.pipe import align

ORDERS = "gold_order"


def judge_orders(example: Example) -> list[bool]:
    """Say of each labelled pair whether `order` has it right. UNKNOWN is wrong."""
    view = example.predicted._.temporal
    return [
        view.order(align(a, example.predicted), align(b, example.predicted)) == label
        for a, b, label, _ in get_links(example.reference, ORDERS)
    ]


def score_orders(examples: Iterable[Example], **_: Any) -> dict[str, float | None]:
    """Each document counts the same, since the pairs of one are far from independent."""
    shares = [mean(found) for found in map(judge_orders, examples) if found]
    return {"order_accuracy": mean(shares) if shares else None}
