"""Split an answer into lines, and gather the faults of all of them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

_WORD = re.compile(r'(?:"[^"]*"|[^\s"])+')
_DAY = re.compile(r'"[^"]*"|(?<![\w:+@&<-])((?:0[1-9]|1[0-2])(?:-[0-3]\d|\b))(?![\d-])')
_KINDS = "PGBLSTEXNHFQVC"


@dataclass
class Line:
    """`KIND head key=value: body`."""

    source: str
    kind: str
    head: list[str]
    options: dict[str, str]
    body: list[str]


class Faults(list[str]):
    @contextmanager
    def of(self, line: Line) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            self.append(f"{line.source[:70]}  <-- {error}")
        except KeyError as error:
            self.append(f"{line.source[:70]}  <-- {error} is not defined")


def _add_year(word: str, year: str) -> str:
    return _DAY.sub(lambda found: f"{year}-{found[1]}" if found[1] else found[0], word)


def read_lines(answer: str, faults: Faults) -> list[Line]:
    lines, year = [], "(no-Y-line)"
    for source in filter(None, map(str.strip, answer.splitlines())):
        if re.fullmatch(r"Y:? [\dX]{4}", source):
            year = source[-4:]
            continue
        words = _WORD.findall(source)
        cut = next((n + 1 for n, word in enumerate(words) if word.endswith(":")), None)
        head, body = words[: cut or 1], words[cut or 1 :]
        kind, *head = [*head[:-1], head[-1].removesuffix(":")]
        if len(kind) != 1 or kind not in _KINDS:
            faults.append(f"{source[:70]}  <-- a line starts with one of {_KINDS}")
            continue
        if kind == "S":
            head, body = head + body, []
        if kind in "SEV":
            head[1:] = [_add_year(word, year) for word in head[1:]]
        elif kind == "T":
            pairs = (word.rpartition("=") for word in body)
            body = [f"{ref}={_add_year(value, year)}" for ref, _, value in pairs]
        pairs = [word.split("=", 1) for word in head if re.match(r"[a-z]+=.", word)]
        head = [word for word in head if word and not re.match(r"[a-z]+=.", word)]
        line = Line(source, kind, head, dict(pairs), body)
        if unknown := set(line.options) - {"by", "to", "at", "in", "has", "name"}:
            faults.append(f"{source[:70]}  <-- there is no option {unknown.pop()}=")
        lines.append(line)
    return lines
