"""Read one passage's answer, in the form that assets/passages/GUIDELINE.md gives."""

import re

from candidates import Candidates
from entities import Keys, read_entities
from lines import Faults, Line, read_lines
from references import find_spans
from windows import read_window, window_of

from spacy_temporal.corpora.passages.labels import (
    Anchor,
    Event,
    Labels,
    Section,
    Span,
    Stay,
    Support,
    Time,
    Window,
)

_STATUSES = {"N": "negated", "H": "hypothetical", "F": "scheduled"}
_ROLES = {"+": "arrival", "-": "departure"}
_VALUE = re.compile(r"(BC)?[\dX]{2,4}([-/T][-/+:\dA-Z]+)?|P[\dXTYMWDHSECNIVOAQ.]+|[A-Z]+_REF")
_ITEM = re.compile(r'(?:"[^"]*"|[^,"])+')


class Form:
    """`labels` is sound only if `faults` is empty."""

    def __init__(self, answer: str, candidates: Candidates, date: str | None, author: str | None):
        self.candidates, self.date = candidates, window_of(date or "")
        self.labels, self.faults = Labels(), Faults()
        self.lines = read_lines(answer, self.faults)
        self.keys: Keys = read_entities(self.lines, candidates, author, self.labels, self.faults)
        self.times = self._answered_times()
        self.events = self._answered_events()
        self.time_at = {span: n for n, span in enumerate(sorted(self.times))}
        self.event_at = {span: n for n, span in enumerate(sorted(self.events))}
        self._read_sections()
        self._read_times()
        if len(self.labels.times) == len(self.times):
            self._read_events()
        if not self.faults:
            self._read_stays()
            self._read_entries()

    def _of(self, kinds: str) -> list[Line]:
        return [line for line in self.lines if line.kind in kinds]

    def _spans(self, word: str, kind: str) -> list[Span]:
        return find_spans(self.candidates, word, kind)

    def _index(self, word: str, kind: str) -> int:
        span, known = self._spans(word, kind)[0], self.event_at if kind == "e" else self.time_at
        if span not in known:
            raise ValueError(f"{word} is in no {kind.upper()} line, or is struck out")
        return known[span]

    def _require(self, spans: list[Span], answered: set[Span], kind: str) -> None:
        if missing := [f"{kind}{n}" for n, span in enumerate(spans, 1) if span not in answered]:
            self.faults.append(f"not answered: {' '.join(missing)}")

    def _answered_times(self) -> dict[Span, tuple[Line, str]]:
        answers = {}
        for line in self._of("T"):
            for word in line.body:
                with self.faults.of(line):
                    ref, _, value = word.rpartition("=")
                    answers.update(dict.fromkeys(self._spans(ref or word, "t"), (line, value)))
        # A longer time that the labeller joined or quoted replaces the candidates in it.
        added = answers.keys() - set(self.candidates.times)
        replaced = {
            each
            for each in self.candidates.times
            if any(each.start < end and start < each.end for start, end in added)
        }
        self._require(self.candidates.times, answers.keys() | replaced, "t")
        return {s: each for s, each in answers.items() if each[1] != "x" and s not in replaced}

    def _answered_events(self) -> dict[Span, tuple[Line, bool]]:
        answers, struck = {}, set()
        for line in self._of("EX"):
            for word in line.body:
                with self.faults.of(line):
                    spans = self._spans(word.removesuffix("!"), "e")
                    if line.kind == "X":
                        struck.update(spans)
                    else:
                        answers.update(dict.fromkeys(spans, (line, word.endswith("!"))))
        self._require(self.candidates.events, answers.keys() | struck, "e")
        return {span: each for span, each in answers.items() if span not in struck}

    def _time(self, word: str) -> int:
        """A candidate's number also names the longer time that replaced it."""
        start, end = self._spans(word, "t")[0]
        for span, n in self.time_at.items():
            if span.start < end and start < span.end:
                return n
        raise ValueError(f"{word} is in no T line, or is struck out")

    def _person(self, key: str | None) -> int | None:
        return None if key in (None, "?") else self.keys.people[key]

    def _section_at(self, at: int) -> int | None:
        sections = enumerate(self.labels.sections)
        return next((n for n, each in sections if each.start <= at < each.end), None)

    def _read_sections(self) -> None:
        starts = []
        for line in self._of("S"):
            with self.faults.of(line):
                if not 2 <= len(line.head) <= 3:
                    raise ValueError("write S START DATE, and at most one time")
                starts.append((self._spans(line.head[0], "p")[0].start, line))
        starts.sort(key=lambda each: each[0])
        ends = [start for start, _ in starts[1:]] + [len(self.candidates.text)]
        for (start, line), end in zip(starts, ends, strict=False):
            with self.faults.of(line):
                if start == end:
                    raise ValueError("two sections start here")
                if line.head[1] == "end":
                    continue
                heading = line.head[2:] or [w for w in line.head[:1] if re.match(r"t\d", w)]
                time = self._time(heading[0]) if heading else None
                writer = line.options.get("by", "me" if "me" in self.keys.people else None)
                people = self._person(writer), self._person(line.options.get("to"))
                place = self.keys.places[line.options["at"]] if "at" in line.options else None
                window = read_window(line.head[1], self.date)
                self.labels.sections.append(Section(start, end, window, time, *people, place))

    def _anchor(self, word: str, at: int) -> Anchor:
        if word == "S":
            if (section := self._section_at(at)) is None:
                raise ValueError(f"'{self.candidates.text[at : at + 20]}' is in no section")
            return Anchor("section", section)
        if word == "D" and not self.date.is_closed:
            raise ValueError("the document has no date")
        if word in ("D", "-", ""):
            return Anchor("document" if word == "D" else "none")
        if word.startswith("e"):
            return Anchor("event", self._index(word[1:], "e"))
        return Anchor("time", self._time(word))

    def _read_times(self) -> None:
        for span, (line, answer) in sorted(self.times.items()):
            with self.faults.of(line):
                value, _, source = answer.partition("<")
                anchor = self._anchor(source, span.start)
                if value == "S":
                    section = self.labels.sections[self._anchor("S", span.start).target]
                    first, last = (day or "?" for day in section.window)
                    if first != last or first == "?":
                        raise ValueError("=S needs a section of one known day")
                    value = first
                if value != "?" and not _VALUE.fullmatch(value):
                    raise ValueError(f"{value} is not a value")
                if anchor == ("time", len(self.labels.times)):
                    raise ValueError(f"{answer} counts from itself")
                known = None if value == "?" else value
                self.labels.times.append(Time(*span, known, window_of(value), anchor))

    def _event(self, span: Span, depth: int = 0) -> Event:
        line, is_own = self.events[span]
        if not 1 <= len(line.head) <= 2 or depth > 40:
            raise ValueError("write E ANCHOR WINDOW: EVENTS, and let no event hang on itself")
        anchor, same = self._anchor(line.head[0], span.start), Window()
        if anchor.kind == "event":
            same = self._event(sorted(self.events)[anchor.target], depth + 1).window
        elif anchor.kind in ("time", "section"):
            targets = self.labels.times if anchor.kind == "time" else self.labels.sections
            same = targets[anchor.target].window
        elif anchor.kind == "document":
            same = self.date
        if is_own and anchor.kind != "time":
            raise ValueError("! needs a time as the anchor")
        anchor = Anchor("own", anchor.target) if is_own else anchor
        return Event(*span, read_window([*line.head, "="][1], same), anchor, "happened", None)

    def _read_events(self) -> None:
        events = {}
        for span, (line, _) in sorted(self.events.items()):
            with self.faults.of(line):
                events[span] = self._event(span)
        for line in self._of("NHFQ"):
            with self.faults.of(line):
                for span in (span for word in line.body for span in self._spans(word, "e")):
                    if span not in events and span not in self.candidates.events:
                        raise ValueError("a quoted event must be in an E line too")
                    if span in events and line.kind == "Q":
                        events[span].said_by = self.keys.people["".join(line.head)]
                    elif span in events:
                        events[span].status = _STATUSES[line.kind]
        self.labels.events = list(events.values())

    def _support(self, word: str) -> list[Support]:
        role = _ROLES.get(word[0], "presence")
        spans = self._spans(word.lstrip("+-"), "m")
        return [Support(*span, role, self.event_at.get(span)) for span in spans]

    def _window_of(self, support: list[Support]) -> Window:
        windows = []
        for each in support:
            if each.event is not None:
                windows.append(self.labels.events[each.event].window)
            elif (section := self._section_at(each.start)) is not None:
                windows.append(self.labels.sections[section].window)
        firsts, lasts = [w.earliest for w in windows], [w.latest for w in windows]
        return Window(
            min(firsts) if firsts and all(firsts) else None,
            max(lasts) if lasts and all(lasts) else None,
        )

    def _read_stays(self) -> None:
        for line in self._of("V"):
            with self.faults.of(line):
                if len(line.head) < 3 or set(line.head[3:]) - {"minor", "not"} or not line.body:
                    raise ValueError("write V WHO PLACE WINDOW [minor] [not] [by=KEY]: SUPPORT")
                who, key, dates, *flags = line.head
                support = sorted(each for word in line.body for each in self._support(word))
                window, place = read_window(dates, self._window_of(support)), self.keys.places[key]
                people = []
                for each in who.split(","):
                    people.append(self.keys.people[each.removesuffix("+")])
                    people += self.labels.people[people[-1]].members if each.endswith("+") else []
                said_by = self._person(line.options.get("by"))
                for n in dict.fromkeys(people):
                    person = self.labels.people[n]
                    is_main = person.kind == "person" and (person.is_named or person.is_narrator)
                    is_main = is_main and self.labels.places[place].is_named and not flags
                    stay = Stay(n, place, window, is_main, "not" in flags, said_by, support)
                    self.labels.stays.append(stay)

    def _read_entries(self) -> None:
        for line in self._of("C"):
            with self.faults.of(line):
                for word in line.body:
                    self.labels.entries.append([self._index(e, "e") for e in _ITEM.findall(word)])
        listed = [event for entry in self.labels.entries for event in entry]
        if len(set(listed)) < len(listed):
            self.faults.append("an event is in two entries")
        if not 1 <= len(self.labels.entries) <= 15 and not self.faults:
            self.faults.append(f"C lists {len(self.labels.entries)} entries; give 1 to 15")
