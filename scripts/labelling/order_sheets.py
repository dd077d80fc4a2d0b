"""Hand out the passages to be ranked by assets/orders/GUIDELINE.md, and check the answers."""

from collections import Counter
from itertools import combinations
from pathlib import Path

import typer

from spacy_temporal.corpora.passages import Passage, read_passages
from spacy_temporal.corpora.ranks import RANKS, ranked_events, read_ranks
from spacy_temporal.errors import TemporalError

app = typer.Typer()
_RAW, _ASSETS = Path("work/raw"), Path("assets")


def _sheet(passage: Passage) -> str:
    text = passage.text
    for number, event in reversed(list(enumerate(ranked_events(passage), start=1))):
        text = f"{text[: event.end]}[{number}]{text[event.end :]}"
    return f"=== {passage.id} (written {passage.date or 'at no known date'})\n{text.strip()}\n\n"


@app.command()
def write(folder: Path, per_sheet: int = 10) -> None:
    """Write the real passages that have no ranks yet to numbered sheets in FOLDER."""
    passages = [each for each in read_passages(_RAW, _ASSETS) if not each.is_invented]
    ranked = read_ranks(_ASSETS / RANKS, passages)
    passages = [each for each in passages if each.id not in ranked]
    folder.mkdir(parents=True, exist_ok=True)
    for number, first in enumerate(range(0, len(passages), per_sheet), start=1):
        sheets = map(_sheet, passages[first : first + per_sheet])
        (folder / f"{number:02}.txt").write_text("".join(sheets), encoding="utf-8")


@app.command()
def check(answers: list[Path]) -> None:
    """Say of each file of answers whether it ranks each of its passages' events once."""
    passages = read_passages(_RAW, _ASSETS)
    for path in answers:
        try:
            print(f"{path}: {len(read_ranks(path, passages))} passages are whole.")
        except TemporalError as error:
            print(error)


@app.command()
def agreement() -> None:
    """Compare the two labellings, on the pairs of events that are at most three apart."""
    passages = read_passages(_RAW, _ASSETS)
    first, second = (read_ranks(_ASSETS / x, passages) for x in (RANKS, "orders/second_ranks.txt"))
    pairs = [
        (first[name][a].relation(first[name][b]), ranks[a].relation(ranks[b]))
        for name, ranks in second.items()
        for a, b in combinations(range(len(ranks)), 2)
        if b - a <= 3
    ]
    ours, theirs = map(Counter, zip(*pairs, strict=True))
    same = sum(a == b for a, b in pairs) / len(pairs)
    chance = sum(ours[label] * theirs[label] for label in ours) / len(pairs) ** 2
    opposed = sum({a, b} == {"BEFORE", "AFTER"} for a, b in pairs) / len(pairs)
    print(f"{len(pairs)} pairs: {same:.1%} the same, {opposed:.1%} opposed")
    print(f"Cohen's kappa {(same - chance) / (1 - chance):.2f}")


if __name__ == "__main__":
    app()
