"""Queue more passages of a book that already has some: choose.py WORK COUNT.

It takes the unlabelled stretches that are densest in dates, travel and names of places. Each
`date` is the last year named before the passage, so check it and `author` before labelling.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from spacy_temporal.corpora.books import read_book

QUEUE, LABELLED = Path("work/labelling/queue.json"), Path("assets/passages/passages.jsonl")
_MIN_WORDS, _MAX_WORDS, _OPENING = 450, 850, 200

_YEAR = re.compile(r"\b1[5-9]\d\d\b")
_DATE = re.compile(
    r"\b(1[5-9]\d\d|\d\d?(st|nd|rd|d|th)|Jan|Feb|March|April|May|June|July|Aug|Sept|Oct|Nov|Dec"
    r"|(Mon|Tues|Wednes|Thurs|Fri|Satur|Sun|yester|to-?)day|(next|last|following) (day|morning))"
)
_TRAVEL = re.compile(
    r"\b(arriv|reach|left\b|went|came|return|sail|land(ed|ing)|visit|travel|march|stay|born|died"
    r"|settled|lived|rode|started|anchor)|\b(at|in|to|from) [A-Z]"
)


def _stretches(text: str) -> Iterator[tuple[float, int, int]]:
    """Whole paragraphs that open with a date, and their density."""
    paragraphs = [match.span() for match in re.finditer(r".+", text)]
    for first, (start, _) in enumerate(paragraphs):
        ends = (end for _, end in paragraphs[first:] if text.count(" ", start, end) >= _MIN_WORDS)
        part = text[start : next(ends, start)]
        n_words = len(part.split())
        if n_words <= _MAX_WORDS and _DATE.search(part[:_OPENING].partition("\n")[0]):
            dates, moves = _DATE.findall(part), _TRAVEL.findall(part)
            weight = len(set(dates)) + len(set(moves)) + len(moves) / 2
            yield weight / n_words, start, start + len(part)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work")
    parser.add_argument("count", type=int)
    args = parser.parse_args()
    queue = json.loads(QUEUE.read_text(encoding="utf-8")) if QUEUE.exists() else []
    known = [*map(json.loads, LABELLED.read_text(encoding="utf-8").splitlines()), *queue]
    taken = list({each["id"]: each for each in known if each["work"] == args.work}.values())
    if not taken:
        parser.error(f"{args.work} has no passage yet. Put its first in {QUEUE} yourself.")
    facts = {
        name: Counter(each[name] for each in taken).most_common(1)[0][0]
        for name in ("work", "split", "genre", "author", "document")
    }
    text, wanted = read_book(Path("work/raw") / args.work), len(taken) + args.count
    for _, start, end in sorted(_stretches(text), reverse=True):
        if len(taken) < wanted and all(end <= x["start"] or x["end"] <= start for x in taken):
            years = (
                [] if _YEAR.search(text, start, start + _OPENING) else _YEAR.findall(text[:start])
            )
            name = f"{taken[0]['id'].rpartition('-')[0]}-{len(taken) + 1:02}"
            place = {"start": start, "end": end, "text": text[start:end]}
            taken.append({"id": name, **facts, "date": years[-1] if years else None, **place})
            queue.append(taken[-1])
    QUEUE.parent.mkdir(parents=True, exist_ok=True)
    QUEUE.write_text(json.dumps(queue, ensure_ascii=False), encoding="utf-8")


if __name__ == "__main__":
    main()
