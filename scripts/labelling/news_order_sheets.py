"""Hand out tdg's articles to be ranked by assets/orders/GUIDELINE.md, and check the answers."""

import re
from pathlib import Path

import typer
from spacy.tokens import Doc
from spacy.util import minibatch

import spacy_temporal
from spacy_temporal.annotations.storage import HAPPENED, SCHEDULED, get_events
from spacy_temporal.corpora.ranks import read_news_ranks
from spacy_temporal.corpora.tdg import read_tdg
from spacy_temporal.encoder.pipe import cache_states
from spacy_temporal.grammar.status import status_of

app = typer.Typer()


def _sheet(doc: Doc, name: str, date: str | None) -> str:
    text = doc.text
    for event in reversed(get_events(doc)):
        if status_of(event.root) in (HAPPENED, SCHEDULED):
            text = f"{text[: event.end_char]}[{event.start_char}]{text[event.end_char :]}"
    return f"=== {name} (written {date or 'at no known date'})\n{text.strip()}\n\n"


@app.command()
def write(folder: Path, per_sheet: int = 10) -> None:
    """Write sheets to FOLDER. `base` finds the events, and each is numbered by its offset."""
    nlp = cache_states(spacy_temporal.load(only=["events"]), Path("work/states"))
    articles = ((each.text, each) for each in read_tdg(Path("work/raw")))
    sheets = (_sheet(doc, x.name, x.date) for doc, x in nlp.pipe(articles, as_tuples=True))
    folder.mkdir(parents=True, exist_ok=True)
    for number, batch in enumerate(minibatch(sheets, per_sheet), start=1):
        (folder / f"{number:02}.txt").write_text("".join(batch), encoding="utf-8")


@app.command()
def check(sheet: Path, answers: Path) -> None:
    """Name the events of SHEET that ANSWERS lacks or adds."""
    ranks = read_news_ranks(answers)
    for article in sheet.read_text(encoding="utf-8").split("=== ")[1:]:
        name = article.partition(" (written ")[0]
        asked = set(map(int, re.findall(r"(?<=\S)\[(\d+)\]", article)))
        wrong = sorted(asked ^ ranks.get(name, {}).keys())
        print(f"{name}: {f'correct {wrong}' if wrong else 'whole'}")


if __name__ == "__main__":
    app()
