"""Measure pipelines side by side: words a second, load time, peak memory and components' shares.

Run it from the project's root, after `spacy project run convert`, with nothing else running. Each
pipeline gets a process, and all are in memory at once. docs/speed.md says how to install spaCy's
transformer pipeline.
"""

import argparse
import gc
import json
import os
import re
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, redirect_stdout
from itertools import product
from pathlib import Path
from subprocess import PIPE, Popen, check_call
from typing import Any

MODELS = ["base", "fast"]
PIPELINES = [*MODELS, "en_core_web_trf", "en_core_web_sm"]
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


def serve(name: str, gpu_id: int) -> None:
    """Load a pipeline, and then time it on each line of texts that is sent."""
    start = time.perf_counter()
    if name.startswith("en_core_"):
        import torch  # noqa: F401  # Before our package can change how its threads wait.
    from spacy_temporal.devices import use_gpu

    with redirect_stdout(sys.stderr):
        use_gpu(gpu_id)
        nlp = load(name)
    nlp("Ada sailed to Oslo on 1 May 1850.")
    seconds = time.perf_counter() - start
    gc.collect()  # Or the one full collection after loading would fall on any of the passes.
    print(round(seconds, 1), flush=True)
    for line in sys.stdin:
        print(json.dumps([run(nlp, json.loads(line)), peak_megabytes()]), flush=True)


def measure(
    servers: dict[str, Any], kinds: dict[str, list[str]], n_repeats: int
) -> Iterator[tuple[str, str, float]]:
    """Yield each pipeline's figures. They take turns, so a machine's slow spells fall on all."""
    for kind, texts in kinds.items():
        runs: dict[str, list[Counter[str]]] = {label: [] for label in servers}
        for _, (label, server) in product(range(n_repeats), servers.items()):
            print(json.dumps(texts), file=server.stdin, flush=True)
            seconds, peak = json.loads(server.stdout.readline())
            runs[label].append(Counter(seconds))
            yield label, f"{kind}, peak MB so far", peak
        for label, own in runs.items():
            rates = [round(len(" ".join(texts).split()) / each.total()) for each in own]
            print(f"{label}, {kind}, words a second: {rates}", file=sys.stderr)
            yield label, f"{kind}, words a second", round(statistics.median(rates))
            spent = sum(own, Counter[str]())
            for name in spent if kind == "news" else ():
                yield label, f"news, % in {name}", round(100 * spent[name] / spent.total(), 1)


def time_command(command: list[str], texts: list[str], environment: dict[str, str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        lines = (json.dumps({"text": text}) + "\n" for text in texts)
        Path(folder, "in.jsonl").write_text("".join(lines))
        whole = [sys.executable, "-m", "spacy_temporal", *command, "in.jsonl", "-o", "out.jsonl"]
        start = time.perf_counter()
        check_call(whole, cwd=folder, env=environment)
        return time.perf_counter() - start


def measure_workers(
    name: str, n_workers: int, texts: list[str], environment: dict[str, str]
) -> dict[str, Any]:
    """Time `analyze` on the texts, and on a sentence for each worker, which is its start-up."""
    command = ["analyze", "--model", name, "--no-cache", "--format=jsonl", f"--workers={n_workers}"]
    # The spaces fill a batch, so that every worker is started.
    first = ["Ada sailed to Oslo on 1 May 1850." + " " * 10_000] * n_workers
    start_up, whole = (time_command(command, each, environment) for each in (first, texts))
    n_words = len(" ".join(texts).split())
    return {
        f"--workers {n_workers}, seconds for {n_words:,} words": round(whole, 1),
        f"--workers {n_workers}, words a second once started": round(n_words / (whole - start_up)),
    }


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipelines", nargs="*", default=PIPELINES)
    parser.add_argument("--release", type=Path, help="another checkout, whose models to add")
    parser.add_argument("--workers", type=int, help="also time `analyze` with one, and this many")
    parser.add_argument("--threads", type=int, help="for torch; the default is one for each core")
    parser.add_argument("--repeats", type=int, default=5, help="passes over each kind of text")
    parser.add_argument("--gpu-id", type=int, default=-1)
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.release and not (arguments.release / "spacy_temporal.egg-info").is_dir():
        parser.error(
            f"spaCy needs its entry points. In {arguments.release}: python setup.py egg_info"
        )
    return arguments


def main() -> None:
    arguments = parse_arguments()
    if arguments.here:
        serve(arguments.pipelines[0], arguments.gpu_id)
        return
    kinds, own = read_texts(), dict(os.environ)
    for setting in ("OMP_NUM_THREADS", "OMP_WAIT_POLICY"):  # Each gets its own defaults.
        own.pop(setting, None)
    own |= {"OMP_NUM_THREADS": str(arguments.threads)} if arguments.threads else {}
    runs = [(name, name, own) for name in arguments.pipelines]
    if arguments.release:
        paths = [str(arguments.release.resolve()), *filter(None, [own.get("PYTHONPATH")])]
        theirs = own | {"PYTHONPATH": os.pathsep.join(paths)}
        runs += ((f"release's {n}", n, theirs) for n in arguments.pipelines if n in MODELS)
    columns: dict[str, dict[str, Any]] = {}
    with ExitStack() as stack:
        servers = {}
        for label, name, environment in runs:
            command = [sys.executable, __file__, name, "--here", f"--gpu-id={arguments.gpu_id}"]
            server: Any = Popen(command, stdin=PIPE, stdout=PIPE, env=environment, text=True)
            if loaded := stack.enter_context(server).stdout.readline():
                servers[label] = server
                columns[label] = {"seconds to the first result": float(loaded)}
            else:
                print(f"{label} is left out, as it could not be loaded.", file=sys.stderr)
        for label, row, figure in measure(servers, kinds, arguments.repeats):
            columns[label][row] = figure
    for name in (each for each in MODELS if each in columns and arguments.workers):
        for n_workers in (1, arguments.workers):
            columns[name] |= measure_workers(
                name, n_workers, kinds["news"] * arguments.repeats, own
            )
    print("| |", " | ".join(columns), "|\n" + "|---" * (len(columns) + 1) + "|")
    for row in dict.fromkeys(row for column in columns.values() for row in column):
        print("|", row, "|", " | ".join(str(each.get(row, "")) for each in columns.values()), "|")


if __name__ == "__main__":
    main()
