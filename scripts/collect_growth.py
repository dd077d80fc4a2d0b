"""Measure the time and memory of `collect` on a large collection of results.

The results are made from a file of real ones, such as `analyze --format jsonl` writes for twenty
articles on one story. Each copy of that story gets other names, so it has as much to join as the
original, and shares all its common words with the other copies.
"""

import argparse
import json
import re
import tempfile
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from random import Random
from string import ascii_lowercase

from benchmark import peak_megabytes

from spacy_temporal import collect


def copies(lines: list[str]) -> Iterator[str]:
    named = (each for x in map(json.loads, lines) for each in (*x["people"], *x["places"]))
    names = {word for each in named for word in re.findall(r"\b[A-Z][a-z]{3,}\b", each["name"])}
    pieces = [re.split(rf"({'|'.join(sorted(names))})\b", line) for line in lines]
    chance = Random(0)
    for number in count():
        # Names keep their lengths, so that offsets hold.
        new = {
            x: x[0] + "".join(chance.choices(ascii_lowercase, k=len(x) - 1)) for x in sorted(names)
        }
        for own in pieces:
            line = "".join(new[x] if n % 2 else x for n, x in enumerate(own))
            yield line.replace('"id": "', f'"id": "{number}/', 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("--documents", type=int, default=10_000)
    arguments = parser.parse_args()
    with arguments.results.open(encoding="utf-8") as file:
        lines = [json.dumps({"id": str(x.pop("id"))} | x) for x in map(json.loads, file)]
    with tempfile.TemporaryFile("w+", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in islice(copies(lines), arguments.documents))
        file.seek(0)
        start, cpu_start = time.perf_counter(), time.process_time()
        merged = collect(file)
    figures = {
        "seconds": round(time.perf_counter() - start, 1),
        "CPU seconds": round(time.process_time() - cpu_start, 1),
        "peak MB": peak_megabytes(),
        "words": sum(len(text.split()) for text in merged.texts),
        **{key: len(merged[key]) for key in ("documents", "entries", "minor_entries", "conflicts")},
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
