"""Measure how time and memory grow with a document's length, and with the number of documents.

Run it from the project's root, after `spacy project run fetch`. Each row is a fresh process.
"""

import argparse
import json
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import cycle, islice, starmap
from pathlib import Path
from typing import Any

from benchmark import peak_megabytes

import spacy_temporal
from spacy_temporal.batch.analysing import Model
from spacy_temporal.batch.workers import Workers, analyse_all
from spacy_temporal.corpora.texts import TEXT_READERS
from spacy_temporal.formats.reading.records import Record

Analyse = Callable[[Iterable[str]], Iterator[Any]]


def as_the_command(model: str) -> Analyse:
    return lambda texts: analyse_all(starmap(Record, enumerate(texts)), Model(model), Workers())


def by_calling(model: str) -> Analyse:
    nlp = spacy_temporal.load(model)
    return lambda texts: (nlp(text)._.temporal.to_json() for text in texts)


def measure(analyse: Analyse, n_words: int, n_documents: int) -> dict[str, float]:
    book = "\n\n".join(each.text for each in TEXT_READERS["strachey"](Path("work/raw")))
    words = cycle(re.findall(r"\S+\s*", book))
    list(analyse(["Ada sailed to Oslo on 1 May 1850."]))
    loaded, start = peak_megabytes(), time.perf_counter()
    for result in analyse("".join(islice(words, n_words)) for _ in range(n_documents)):
        json.dumps(result)
    seconds = time.perf_counter() - start
    return {
        "documents": n_documents,
        "words each": n_words,
        "seconds": round(seconds, 1),
        "words a second": round(n_words * n_documents / seconds),
        "MB once loaded": loaded,
        "peak MB": peak_megabytes(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    sizes = ["1x10000", "1x100000", "500x20", "5000x20"]
    parser.add_argument("sizes", nargs="*", default=sizes, help="DOCUMENTSxWORDS")
    parser.add_argument("--model", default="base")
    parser.add_argument("--call", action="store_true", help="call nlp(text), as a program would")
    arguments = parser.parse_args()
    if len(arguments.sizes) > 1:
        options = ["--model", arguments.model, *["--call"] * arguments.call]
        for size in arguments.sizes:
            subprocess.run([sys.executable, __file__, size, *options], check=True)
    else:
        n_documents, n_words = map(int, arguments.sizes[0].split("x"))
        analyse = (by_calling if arguments.call else as_the_command)(arguments.model)
        print(json.dumps(measure(analyse, n_words, n_documents)))


if __name__ == "__main__":
    main()
