"""Hand out passages and take answers: label.py next|submit|status NAME.

`submit` reads answers from standard input, each under a line `# ID`. Under `# ID fix`, a line
`OLD => NEW` changes the saved answer, and any other line is added to it.
"""

import argparse
import fcntl
import json
import re
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from candidates import Candidates, find_candidates, write_sheet
from form import Form

FOLDER = Path("work/labelling")
_MAX_BATCH, _MAX_LETTERS = 5, 27_000
_FIELDS = ("id", "work", "split", "genre", "date", "author", "text")

Row = dict[str, Any]


def _read(name: str) -> Any:
    return json.loads((FOLDER / name).read_text(encoding="utf-8"))


def _write(name: str, text: str) -> None:
    path = FOLDER / name
    path.parent.mkdir(exist_ok=True)
    path.with_suffix(".partial").write_text(text, encoding="utf-8")
    path.with_suffix(".partial").replace(path)


def _candidates(passage: Row) -> Candidates:
    return find_candidates(passage["text"], _read(f"parses/{passage['id']}.json"))


def _jobs() -> dict[str, Row]:
    """Every passage, and then every tenth real one again."""
    queue = _read("queue.json")
    twice = sorted((each for each in queue if each["work"] != "invented"), key=lambda p: p["id"])
    return {f"{p['id']}.{n}": p for n, some in ((1, queue), (2, twice[::10])) for p in some}


def _is_done(job: str) -> bool:
    return (FOLDER / f"labels/{job}.json").exists()


def hand_out(name: str, claims: dict[str, str], most: int, only_new: bool) -> None:
    jobs, sheets = _jobs(), []
    own = [job for job in jobs if claims.get(job) == name and not _is_done(job)]
    free = [job for job in jobs if job not in claims]
    for job in free if only_new else own + free:
        passage = jobs[job]
        is_barred = job.endswith(".2") and claims.get(f"{passage['id']}.1", name) == name
        if is_barred or not (FOLDER / f"parses/{passage['id']}.json").exists():
            continue
        is_early = any(each.endswith(".1") and each not in claims for each in free)
        if job.endswith(".2") and job not in own and is_early:
            break
        facts = (f"{key}={passage[key]}" for key in ("genre", "date", "author") if passage[key])
        sheet = f"# {passage['id']} | {' | '.join(facts)}\n{write_sheet(_candidates(passage))}"
        if len(sheets) == most or sum(map(len, [*sheets, sheet])) > _MAX_LETTERS:
            break
        claims[job] = name
        sheets.append(sheet)
    is_waiting = any(job.endswith(".1") for job in free)
    print("\n".join(sheets) or ("Nothing is parsed yet: try again." if is_waiting else "All done."))


def _fixed(answer: str, fixes: str) -> str:
    for fix in filter(str.strip, fixes.splitlines()):
        old, arrow, new = (part.strip() for part in fix.partition("=>"))
        if arrow and answer.count(old) != 1:
            raise ValueError(f"'{old}' occurs {answer.count(old)} times in your answer")
        answer = answer.replace(old, new) if arrow else f"{answer}\n{fix}"
    return answer


def submit(name: str, claims: dict[str, str], answers: str) -> None:
    jobs = _jobs()
    own = {jobs[job]["id"]: job for job in jobs if claims.get(job) == name}
    for heading, answer in re.findall(r"^# *(.*)\n((?:(?!#).*\n?)*)", answers, re.MULTILINE):
        key, *rest = heading.split()
        try:
            if key not in own:
                raise ValueError("it was not handed to you")
            job, passage = own[key], jobs[own[key]]
            if rest == ["fix"]:
                answer = _fixed((FOLDER / f"answers/{job}.txt").read_text("utf-8"), answer)
        except (ValueError, OSError) as error:
            print(f"{key}: REFUSED: {error}")
            continue
        _write(f"answers/{job}.txt", answer)
        form = Form(answer, _candidates(passage), passage["date"], passage["author"])
        if form.faults:
            print(f"{key}: REFUSED", *dict.fromkeys(form.faults), sep="\n  ")
            continue
        row = {**{each: passage[each] for each in _FIELDS}, "labels": asdict(form.labels)}
        _write(f"labels/{job}.json", json.dumps(row, ensure_ascii=False) + "\n")
        print(f"{key}: ok")
    done = sorted(FOLDER.glob("labels/*.1.json"))
    _write("passages.jsonl", "".join(path.read_text(encoding="utf-8") for path in done))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["next", "submit", "status"])
    parser.add_argument("name")
    parser.add_argument("--most", type=int, default=_MAX_BATCH)
    parser.add_argument("--new", action="store_true", help="Skip what you already hold.")
    args = parser.parse_args()
    with (FOLDER / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        claims = _read("claims.json") if (FOLDER / "claims.json").exists() else {}
        if args.action == "next":
            hand_out(args.name, claims, args.most, args.new)
            _write("claims.json", json.dumps(claims))
        elif args.action == "submit":
            submit(args.name, claims, sys.stdin.read())
        print(f"{sum(map(_is_done, claims))} of {len(_jobs())} are done.")


if __name__ == "__main__":
    main()
