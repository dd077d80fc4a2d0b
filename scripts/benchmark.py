"""Measure pipelines side by side: words a second, load time, peak memory and components' shares.

Run it from the project's root, after `spacy project run convert`, with nothing else running. Each
pipeline gets a fresh process. docs/speed.md says how to install spaCy's transformer pipeline.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

PIPELINES = ["base", "fast", "en_core_web_trf", "en_core_web_sm"]
N_SHORT_TEXTS, N_BOOK_WORDS = 300, 10_000


def peak_megabytes() -> int:
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset // 2**20
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak // (2**20 if sys.platform == "darwin" else 2**10)


def read_texts() -> dict[str, list[str]]:
    from spacy.vocab import Vocab

    from spacy_temporal.corpora.docbins import read_docs
    from spacy_temporal.corpora.texts import TEXT_READERS

    platinum = read_docs(Path("work/corpus/temporal/test/matres.spacy"), Vocab())
    articles = read_docs(Path("work/corpus/temporal/dev/matres.spacy"), Vocab())
    sentences = (sentence.text.strip() for doc in articles for sentence in doc.sents)
    book = "\n\n".join(each.text for each in TEXT_READERS["strachey"](Path("work/raw")))
    return {
        "news": [doc.text for doc in platinum],
        "short": list(filter(None, sentences))[:N_SHORT_TEXTS],
        "book": ["".join(re.findall(r"\S+\s*", book)[:N_BOOK_WORDS])],
    }


def load(name: str) -> Any:
    import spacy

    import spacy_temporal
    from spacy_temporal.pretrained.english import NAME, find_english

    if name.startswith("en_core_"):
        return spacy.load(find_english() if name == NAME else name)
    return spacy_temporal.load(name)


def run(nlp: Any, texts: list[str]) -> Counter[str]:
    """Chain the components as `nlp.pipe` does, and return the seconds that each took."""
    waited: Counter[str] = Counter()

    def timed(name: str, stream: Iterable[Any]) -> Iterator[Any]:
        start = time.perf_counter()
        for doc in stream:
            waited[name] += time.perf_counter() - start
            yield doc
            start = time.perf_counter()

    docs = timed("tokenizer", map(nlp.make_doc, texts))
    for name, pipe in nlp.pipeline:
        is_batched = hasattr(pipe, "pipe")
        docs = timed(
            name, pipe.pipe(docs, batch_size=nlp.batch_size) if is_batched else map(pipe, docs)
        )
    for _ in docs:
        pass
    names = ["tokenizer", *nlp.pipe_names]  # Each one's wait includes that of the one before.
    return Counter({b: waited[b] - waited[a] for a, b in zip(["", *names], names, strict=False)})


def measure(name: str, gpu_id: int, n_repeats: int) -> dict[str, Any]:
    start = time.perf_counter()
    from spacy_temporal.devices import use_gpu

    use_gpu(gpu_id)
    nlp = load(name)
    nlp("Ada sailed to Oslo on 1 May 1850.")
    figures: dict[str, Any] = {"seconds to the first result": round(time.perf_counter() - start, 1)}
    for kind, texts in read_texts().items():
        runs = [run(nlp, texts) for _ in range(n_repeats if kind == "news" else 1)]
        seconds = statistics.median(each.total() for each in runs)
        figures[f"{kind}, words a second"] = round(len(" ".join(texts).split()) / seconds)
        figures[f"{kind}, peak MB so far"] = peak_megabytes()
        if kind == "news":
            spent = sum(runs, Counter[str]())
            shares = {
                f"news, % in {k}": round(100 * v / spent.total(), 1) for k, v in spent.items()
            }
    return figures | shares


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipelines", nargs="*", default=PIPELINES)
    parser.add_argument("--threads", type=int, help="for torch; the default is one for each core")
    parser.add_argument("--repeats", type=int, default=3, help="passes over the news")
    parser.add_argument("--gpu-id", type=int, default=-1)
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.here:
        print(json.dumps(measure(arguments.pipelines[0], arguments.gpu_id, arguments.repeats)))
        return
    threads = {"OMP_NUM_THREADS": str(arguments.threads)} if arguments.threads else {}
    options = ["--here", f"--repeats={arguments.repeats}", f"--gpu-id={arguments.gpu_id}"]
    columns = {}
    for name in arguments.pipelines:
        print(f"Measuring {name}.", file=sys.stderr)
        command = [sys.executable, __file__, name, *options]
        done = subprocess.run(command, stdout=subprocess.PIPE, env=os.environ | threads)
        if done.returncode:
            print(f"{name} is left out, as it could not be measured.", file=sys.stderr)
        else:
            columns[name] = json.loads(done.stdout.splitlines()[-1])
    print("| |", " | ".join(columns), "|\n" + "|---" * (len(columns) + 1) + "|")
    for row in dict.fromkeys(row for column in columns.values() for row in column):
        print("|", row, "|", " | ".join(str(each.get(row, "")) for each in columns.values()), "|")


if __name__ == "__main__":
    main()
