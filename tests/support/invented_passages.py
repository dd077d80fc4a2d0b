"""A few of the project's invented passages, standing for all three splits."""

from spacy_temporal.corpora.passages import read_passages
from spacy_temporal.corpora.passages.reading import FILES, read_rows, write_rows
from spacy_temporal.corpora.ranks import NEWS_RANKS, RANKS, ranked_events
from support import ROOT

_KINDS = ("email", "statement", "report")
_SPLITS = {
    **{f"invented-{kind}-01": "train" for kind in _KINDS},
    "invented-statement-02": "dev",
    "invented-report-02": "test",
}


def write_passages(assets):
    for name in FILES:
        shipped = read_rows(ROOT / "assets/passages" / name)
        rows = [row for key, row in shipped.items() if key in _SPLITS]
        if name == "passages.jsonl":
            rows = [row | {"split": _SPLITS[row["id"]]} for row in rows]
        write_rows(assets / "passages" / name, rows)
    (assets / RANKS).parent.mkdir()
    (assets / RANKS).write_text("".join(map(_ranked_as_told, read_passages(assets, assets)[1:])))
    news = (f"{split}: 10=2 34=1\n" for split in ("train", "dev", "test"))  # "sang" and "flown".
    (assets / NEWS_RANKS).write_text("".join(news))


def _ranked_as_told(passage):
    numbers = range(1, len(ranked_events(passage)) + 1)
    return f"{passage.id}: {' '.join(f'{n}={n}' for n in numbers)}\n"
