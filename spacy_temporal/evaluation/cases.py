"""Score a model from raw text, on cases that quote their words, or on mobility-books."""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.storage import ANCHORS, INVERSES, VAGUE, Answer
from ..corpora.conllu import Offsets
from ..encoder.pipe import cache_states
from ..errors import TemporalError
from ..pretrained.loading import load
from .mobility import mobility_figures, touches

Case = dict[str, Any]


def _quoted(case: Case, field: str) -> Offsets:
    quote = case[field]
    if isinstance(quote, list):  # Offsets, for a word that occurs twice.
        return quote[0], quote[1]
    start = case["text"].index(quote)
    return start, start + len(quote)


def _start_relation(doc: Doc, first: Offsets, then: Offsets) -> str:
    for relation in doc._.temporal.relations:
        if relation.scheme == "start":
            source, target = relation.source.span, relation.target.span
            if touches(source, first) and touches(target, then):
                return relation.label
            if touches(source, then) and touches(target, first):
                return INVERSES.get(relation.label, relation.label)
    return VAGUE


def _check_time(doc: Doc, case: Case, tally: Counter[str]) -> list[str]:
    wanted = case.get("time") or {"text": case["no_time"]}
    at = _quoted({**case, "quote": wanted["text"]}, "quote")
    values = [time.value for time in doc._.temporal.times if touches(time.span, at)]
    is_right = wanted["value"] in values if "time" in case else not values
    tally.update(times=1, times_right=is_right)
    return [] if is_right else [f"{wanted['text']}: {values}, not {wanted.get('value')}"]


def _check_date(doc: Doc, case: Case, tally: Counter[str]) -> list[str]:
    found = (e.when for e in doc._.temporal.events if touches(e.span, _quoted(case, "event")))
    when = next(found, None)
    days = [str(day or "") for day in ((when.earliest, when.latest) if when else (None, None))]
    if "earliest" in case:
        is_right = days == [case["earliest"] or "", case["latest"] or ""]
        tally.update(dated=1, dated_right=is_right)
    else:
        is_right = not (all(days) and days[0][:4] == days[1][:4])
        tally.update(undated=1, guessed=not is_right)
    return [] if is_right else [f"{case['event']}: {days if when else 'no event'}"]


def _check_case(doc: Doc, case: Case, tally: Counter[str]) -> list[str]:
    """Count the case's labels, and describe those that are wrong."""
    if "time" in case or "no_time" in case:
        return _check_time(doc, case, tally)
    if "event" in case:
        return _check_date(doc, case, tally)
    if "first" in case:
        label = _start_relation(doc, _quoted(case, "first"), _quoted(case, "then"))
        tally.update(order=1, order_right=label == "BEFORE")
        return [] if label == "BEFORE" else [f"{case['first']} {label} {case['then']}"]
    heads = {field: _quoted(case, field) for field in ("entity", "place", "verb")}
    records = doc._.temporal.whereabouts
    found = (r for r in records if all(touches(getattr(r, f), heads[f]) for f in heads))
    record, misses = next(found, None), []
    for anchor in (anchor for anchor in ANCHORS if case.get(anchor)):
        answer, gold = getattr(record, anchor, Answer("unk")), case[anchor]
        tally.update(labels=1, right=answer.located == gold)
        if gold != "yes":
            tally.update(not_yes=1, false_yes=answer.located == "yes")
        if answer.located != gold:
            misses.append(f"{anchor} {answer.located if record else 'missing'}, not {gold}")
        elif durations := case.get(f"{anchor}_for"):
            tally.update(durations=1, durations_right=answer.duration in durations)
    return misses


def _shares(tally: Counter[str], names: dict[str, tuple[str, str]]) -> dict[str, str]:
    return {
        name: f"{tally[part]}/{tally[whole]} = {tally[part] / tally[whole]:.1%}"
        for name, (part, whole) in names.items()
        if tally[whole]
    }


def _check_cases(nlp: Language, path: Path) -> dict[str, str]:
    tally: Counter[str] = Counter()
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").split("\n"), start=1):
        if line.strip():
            try:
                case = json.loads(line)
                doc = nlp.make_doc(case["text"])
                doc._.document_date = case.get("date")
                misses = _check_case(nlp(doc), case, tally)
            except TemporalError:
                raise
            except (KeyError, TypeError, ValueError) as error:
                raise TemporalError(
                    f"{path}:{number} is no case ({error!r}). It needs a text, and quotations "
                    "from it as docs/results.md describes."
                ) from error
            if misses:
                print(f"{path}:{number}: {'; '.join(misses)}", file=sys.stderr)
    names = {
        "Pairs in the right order": ("order_right", "order"),
        "Times right": ("times_right", "times"),
        "Events dated right": ("dated_right", "dated"),
        "Undated events given a date": ("guessed", "undated"),
        "Whereabouts labels right": ("right", "labels"),
        "No and unk labels answered yes": ("false_yes", "not_yes"),
        "Durations right, where yes is": ("durations_right", "durations"),
    }
    return _shares(tally, names)


def check_model(model: str, path: Path, cache: Path | None) -> dict[str, str]:
    if not (path.is_file() or (path / "data/annotations").is_dir()):
        raise TemporalError(f"{path} is neither a file of cases nor mobility-books' folder.")
    nlp = cache_states(load(model), cache)
    return _check_cases(nlp, path) if path.is_file() else mobility_figures(nlp, path)
