"""Measure how time and memory grow with a document's length, and with the number of documents.

Run it from the project's root, after `spacy project run fetch`. Each row is a fresh process.
"""

import argparse
import json
import re
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path

from benchmark import peak_megabytes

from spacy_temporal.batch.analysing import Model
from spacy_temporal.batch.workers import Workers, analyse_all
from spacy_temporal.corpora.texts import TEXT_READERS
from spacy_temporal.formats.reading.records import Record


def measure(model: Model, n_words: int, n_documents: int) -> dict[str, float]:
    book = "\n\n".join(each.text for each in TEXT_READERS["strachey"](Path("work/raw")))
    words = cycle(re.findall(r"\S+\s*", book))
    list(analyse_all([Record(0, "Ada sailed to Oslo on 1 May 1850.")], model, Workers()))
    loaded, start = peak_megabytes(), time.perf_counter()
    records = (Record(number, "".join(islice(words, n_words))) for number in range(n_documents))
    for result in analyse_all(records, model, Workers()):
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
    arguments = parser.parse_args()
    if len(arguments.sizes) > 1:
        for size in arguments.sizes:
            subprocess.run([sys.executable, __file__, size, "--model", arguments.model], check=True)
    else:
        n_documents, n_words = map(int, arguments.sizes[0].split("x"))
        print(json.dumps(measure(Model(arguments.model), n_words, n_documents)))


if __name__ == "__main__":
    main()
