"""The figures of the whereabouts labels' data card."""

from collections import Counter
from pathlib import Path
from typing import Any

from ..annotations.storage import ANCHORS
from ..corpora.splits import SPLITS
from ..corpora.whereabouts import read_in_passages, read_invented, read_label_lines, read_labelled
from ..spatial.questions import INVALID


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {n}" for name, n in counts.most_common())


def _agreement(path: Path, where: str) -> dict[str, str]:
    from sklearn.metrics import cohen_kappa_score

    def key(line: dict[str, Any]) -> str:
        return repr([value for name, value in line.items() if name not in ANCHORS])

    first = {key(line): line for line in read_label_lines(path)}
    seconds = read_label_lines(path.with_name(f"second_{path.name}"))
    both = [(first[key(line)], line) for line in seconds]
    fine = [(a[at], b[at]) for a, b in both for at in ANCHORS if INVALID not in (a[at], b[at])]
    kinds = {
        "valid or not": [(a["before"] == INVALID, b["before"] == INVALID) for a, b in both],
        "coarse": [(a.partition(":")[0], b.partition(":")[0]) for a, b in fine],
        "fine": fine,
    }
    return {
        f"Agreement{where}, {name}": f"{sum(a == b for a, b in pairs) / len(pairs):.3f} "
        f"of {len(pairs)}, "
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
    inside = [(each, pair) for each in read_in_passages(raw, assets) for pair in each.pairs]
    figures["Pairs in passages"] = _listed(Counter(each.split for each, _ in inside))
    for where, name, pairs in (("", "labels", real), (" in passages", "passages", inside)):
        for n, anchor in enumerate(ANCHORS):
            figures[f"Labels{where}, {anchor}"] = _listed(Counter(p.labels[n] for _, p in pairs))
        figures |= _agreement(folder / f"{name}.jsonl", where)
    return figures
