"""Take answers to the sheets of `pair_sheets.py`, and export them.

Usage: python scripts/labelling/pair_labels.py submit SHEET LABELLER < ANSWERS
       python scripts/labelling/pair_labels.py export

An answer is an item's number, then `x` if it is invalid, or else a letter for each of before,
during and after: `n` no, `u` unk, and for yes the letter of its duration.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

FOLDER, ASSETS = Path("work/pair-labelling"), Path("assets/whereabouts")
_NOT_YES = {"n": "no", "u": "unk"}
_UNITS = dict(zip("smhdwoyi", "secs mins hours days weeks months years inf".split(), strict=True))
_AROUND = _NOT_YES | {letter: f"yes:{unit}" for letter, unit in _UNITS.items()}
_LETTERS = {
    "before": _AROUND,
    "during": _NOT_YES | {"E": "yes:entire", "S": "yes:some"},
    "after": _AROUND,
}
_ANSWER = re.compile(r"(\d+)[ =:]*(x|[nusmhdwoyi][nuES][nusmhdwoyi])\b")


def _labels(code: str) -> dict[str, str]:
    if code == "x":
        return dict.fromkeys(_LETTERS, "inv")
    return {anchor: _LETTERS[anchor][letter] for anchor, letter in zip(_LETTERS, code, strict=True)}


def submit(sheet: str, labeller: str, answer: str) -> str:
    path = FOLDER / f"sheets/{sheet}.json"
    if not path.is_file():
        return f"REFUSED: there is no sheet {sheet}"
    items = json.loads(path.read_text(encoding="utf-8"))
    found = [(int(number), code) for number, code in _ANSWER.findall(answer)]
    numbers, wanted = [number for number, _ in found], range(1, len(items) + 1)
    faults = {
        "malformed": _ANSWER.sub(" ", answer).replace(",", " ").split(),
        "not answered": [n for n in wanted if n not in numbers],
        "answered twice": sorted({n for n in numbers if numbers.count(n) > 1}),
        "not on the sheet": [n for n in numbers if n not in wanted],
    }
    if any(faults.values()):
        return "REFUSED: " + "; ".join(f"{name}: {own}" for name, own in faults.items() if own)
    rows = [item | _labels(code) for item, (_, code) in zip(items, sorted(found), strict=True)]
    (FOLDER / "labels").mkdir(exist_ok=True)
    (FOLDER / f"labels/{sheet}.{labeller}.json").write_text(json.dumps(rows), encoding="utf-8")
    return f"{sheet}: ok"


def _merge(path: Path, rows: list[dict[str, Any]]) -> None:
    """Add the rows to the file. A new label takes the place of its pair's old one."""
    old = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    by_pair = {
        (row["passage"], *row["verb"], *row["place"], *row["entity"]): row
        for row in (*map(json.loads, old), *rows)
    }
    lines = (
        json.dumps(by_pair[pair], ensure_ascii=False, separators=(",", ":")) + "\n"
        for pair in sorted(by_pair)
    )
    path.write_text("".join(lines), encoding="utf-8")


def export() -> str:
    """A sheet's second labelling is that of the labeller whose name comes later."""
    firsts: list[dict[str, Any]] = []
    seconds: list[dict[str, Any]] = []
    seen = set()
    for path in sorted(FOLDER.glob("labels/*.json")):
        sheet = path.name.partition(".")[0]
        (seconds if sheet in seen else firsts).extend(json.loads(path.read_text(encoding="utf-8")))
        seen.add(sheet)
    _merge(ASSETS / "passages.jsonl", firsts)
    _merge(ASSETS / "second_passages.jsonl", seconds)
    return f"{len(firsts)} pairs, {len(seconds)} of them labelled twice"


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["submit", sheet, labeller]:
            print(submit(sheet, labeller, sys.stdin.read()))
        case ["export"]:
            print(export())
        case _:
            sys.exit(__doc__)
