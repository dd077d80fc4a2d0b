"""The figures of the whereabouts labels' data card."""

from collections import Counter
from pathlib import Path
from typing import Any

from ..annotations.storage import ANCHORS
from ..corpora.splits import SPLITS
from ..corpora.whereabouts import read_invented, read_label_lines, read_labelled
from ..spatial.questions import INVALID


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {n}" for name, n in counts.most_common())


def _agreement(folder: Path) -> dict[str, str]:
    from sklearn.metrics import cohen_kappa_score

    def key(line: dict[str, Any]) -> str:
        return repr([value for name, value in line.items() if name not in ANCHORS])

    first = {key(line): line for line in read_label_lines(folder / "labels.jsonl")}
    both = [(first[key(line)], line) for line in read_label_lines(folder / "second_labels.jsonl")]
    fine = [(a[at], b[at]) for a, b in both for at in ANCHORS if INVALID not in (a[at], b[at])]
    kinds = {
        "valid or not": [(a["before"] == INVALID, b["before"] == INVALID) for a, b in both],
        "coarse": [(a.partition(":")[0], b.partition(":")[0]) for a, b in fine],
        "fine": fine,
    }
    return {
        f"Agreement, {name}": f"{sum(a == b for a, b in pairs) / len(pairs):.3f} of {len(pairs)}, "
        f"Cohen's kappa {cohen_kappa_score(*zip(*pairs, strict=True)):.3f}"
        for name, pairs in kinds.items()
    }


def describe_labels(raw: Path, assets: Path) -> dict[str, str]:
    folder = assets / "whereabouts"
    real = [
        (each, pair) for each in read_labelled(folder / "labels.jsonl", raw) for pair in each.pairs
    ]
    figures = {
        "Pairs by corpus": _listed(Counter(each.document.split("/")[0] for each, _ in real)),
        **{
            f"Pairs by rule, {split}": _listed(Counter(p.rule for e, p in real if e.split == split))
            for split in SPLITS
        },
        "Invented pairs": str(sum(len(each.pairs) for each in read_invented(folder / "invented"))),
    }
    for index, anchor in enumerate(ANCHORS):
        figures[f"Labels, {anchor}"] = _listed(Counter(pair.labels[index] for _, pair in real))
    return figures | _agreement(folder)
