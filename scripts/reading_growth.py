"""Time and memory of each reader, at a usual size and at ten times that. No model is loaded."""

import json
import resource
import subprocess
import sys
import tempfile
import textwrap
import time
from collections.abc import Callable
from datetime import date
from pathlib import Path

from spacy_temporal.formats.reading.kinds.table import KINDS
from spacy_temporal.formats.reading.records import Fault, Options
from spacy_temporal.formats.reading.sources import Source

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support import files

N_PARAGRAPHS = 200  # Of 45 words.
TEXT = "The ferry left the quay at dawn, and it was seen no more until June. " * 3 + "So it went."
LINES = textwrap.wrap(TEXT, 70)
PAGE = [(72, 700 - 70 * n - 12 * k, line) for n in range(10) for k, line in enumerate(LINES)]
REPLY = f"On 1 Jun 2022 10:02, Olaf wrote:\n> {TEXT}\n\n"


def _sheet(suffix: str) -> Callable[[int], bytes]:
    row = [date(2021, 4, 3), TEXT]
    return lambda n: files.workbook(suffix, {"Log": [["date", "text"], *[row] * n]})


MAKERS: dict[str, Callable[[int], str | bytes]] = {
    "txt": lambda n: ("\n".join(LINES) + "\n\n") * n,
    "chat.txt": lambda n: f"14/06/2022, 21:05 - Ida: {TEXT}\n" * n,
    "md": lambda n: f"## Log\n{TEXT}\n\n" * n,
    "pdf": lambda n: files.pdf([PAGE] * (n // 10)),
    "docx": lambda n: files.word(f"<w:p>{files.run(TEXT)}</w:p>" * n),
    "odt": lambda n: files.opendocument("text", f"<text:p>{TEXT}</text:p>" * n),
    "rtf": lambda n: "{\\rtf1 " + f"{{\\i {TEXT}}}\\par " * n + "}",
    "html": lambda n: "".join(f"<p>{k}. {TEXT}</p>" for k in range(n)),
    "eml": lambda n: bytes(files.letter(REPLY * n)),
    "mbox": lambda n: (b"From a Tue Jun 7 23:30:00 2022\n" + bytes(files.letter(TEXT))) * n,
    **{suffix: _sheet(suffix) for suffix in ("xlsx", "xls", "ods")},
    "json": lambda n: json.dumps([{"text": TEXT}] * n),
    "slack.json": lambda n: json.dumps([{"type": "message", "ts": "1", "text": TEXT}] * n),
    "zip": lambda n: files.archive({f"{k}.txt": TEXT for k in range(n)}),
}


def read(source: Source) -> None:
    """Read in this process, so that its own time and memory are the reader's."""
    for item in KINDS[source.suffix].reader(source, Options()):
        if isinstance(item, Fault):
            sys.exit(item.message)
        if isinstance(item, Source):
            read(item)


def measure(warming: str, path: str) -> None:
    read(Source(warming, Path(warming).suffix))
    start = time.process_time()
    read(Source(path, Path(path).suffix))
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{time.process_time() - start:.2f} s, {megabytes:.0f} MB")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for suffix, make in MAKERS.items():
            paths = []
            for size in (10, N_PARAGRAPHS, 10 * N_PARAGRAPHS):
                paths.append(path := Path(folder, f"{size}.{suffix}"))
                content = make(size)
                path.write_bytes(content.encode() if isinstance(content, str) else content)
            commands = ([sys.executable, __file__, paths[0], path] for path in paths[1:])
            figures = (subprocess.check_output(command, text=True).strip() for command in commands)
            print(f"| {suffix} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    measure(*sys.argv[1:]) if sys.argv[1:] else main()
