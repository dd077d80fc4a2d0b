"""The numbered candidates of a passage, and the sheet that shows them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import spacy_temporal
from spacy_temporal.corpora.passages.labels import Span

PRONOUNS = {
    "I": "i me my mine myself".split(),
    "WE": "we us our ours ourselves".split(),
    "YOU": "you your yours yourself yourselves thee thou thy".split(),
    "HE": "he him his himself".split(),
    "SHE": "she her hers herself".split(),
    "THEY": "they them their theirs themselves".split(),
}
ANY_PRONOUN = {word for words in PRONOUNS.values() for word in words}
PLACE_WORDS = set("there here thence thither hither home".split())
_PARTICLES = set("de di da du del della von van der la le el al d'".split())
_MODIFIERS = {"det", "amod", "compound", "poss", "nummod"}
_NAMED = {"PERSON", "GPE", "LOC", "FAC", "ORG"}
_COLLECTIVES = set(
    "party army family troops force brigade regiment corps division company crew police people "
    "ship vessel boat steamer schooner brig fleet government enemy column cavalry infantry".split()
)
_CAPITALISED = re.compile(r"(?<![^\W_])[^\W\d_a-z](?:[^\W_]|['\u2019](?![sS]\b)(?=\w)|-(?=\w))*")
_SHORT_TITLE = re.compile(r"[A-Z]|Mrs?|Ms|Dr|St|Ste|Mt|Col|Gen|Capt|Lieut|Lt|Sgt|Rev|Mme|Mlle|Prof")


class Token(NamedTuple):
    start: int
    text: str
    lemma: str
    tag: str
    dep: str
    head: int
    iob: str
    entity: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass
class Candidates:
    """Each list is in the text's order, and is numbered from 1 on the sheet."""

    text: str
    mentions: list[Span]
    events: list[Span]
    times: list[Span]
    paragraphs: list[Span]


def fold(words: str) -> str:
    """Lower the case, but keep the country apart from the pronoun."""
    return words if words == "US" else words.lower()


@cache
def _nouns() -> set[str]:
    # Read as a file, because the lexicon's module imports spaCy, which takes seconds.
    path = Path(spacy_temporal.__file__).parent / "grammar/nouns.txt"
    rows = (line.split() for line in path.read_text(encoding="utf-8").splitlines())
    return _COLLECTIVES.union(*(row[1:] for row in rows if row[0] in ("place", "being")))


def _names(text: str, tokens: list[Token], times: list[Span]) -> list[Span]:
    index_at = {at: i for i, each in enumerate(tokens) for at in range(each.start, each.end)}
    names: list[Span] = []
    for word in _CAPITALISED.finditer(text):
        token = tokens[index_at[word.start()]]
        is_inside = bool(re.search(r"[a-z,] $", text[max(0, word.start() - 2) : word.start()]))
        is_name = token.tag.startswith("NNP") or token.entity in _NAMED
        is_name = is_name or (is_inside and token.tag[0] in "NV") or token.start < word.start()
        if not is_name or fold(re.split("['\u2019]", word[0])[0]) in (*ANY_PRONOUN, "the"):
            continue
        if any(start <= word.start() < end for start, end in times):
            continue
        if names:
            gap, last = text[names[-1].end : word.start()], text[slice(*names[-1])]
            is_titled = gap in (". ", ".") and _SHORT_TITLE.fullmatch(re.split("[ .]", last)[-1])
            is_linked = gap in (" of ", " of the ", "'s ") and token.iob == "I"
            if gap == " " or gap.strip(" ") in _PARTICLES or is_titled or is_linked:
                names[-1] = Span(names[-1].start, word.end())
                continue
        names.append(Span(*word.span()))
    return names


def _phrases(text: str, tokens: list[Token], taken: list[Span]) -> Iterator[Span]:
    for word in re.finditer(r"[A-Za-z]+", text):
        if fold(word[0]) in ANY_PRONOUN:
            yield Span(*word.span())
    left_edges = list(range(len(tokens)))
    for i, token in enumerate(tokens):
        if token.dep in _MODIFIERS and token.head > i:
            left_edges[token.head] = min(left_edges[token.head], left_edges[i])
        if any(start <= token.start < end for start, end in taken):
            continue
        if token.tag in ("NN", "NNS") and token.dep != "compound" and token.text[0].isalpha():
            if {token.lemma.lower(), token.text.lower()} & _nouns():
                first = tokens[left_edges[i]]
                is_sound = i - left_edges[i] < 8 and "\n" not in text[first.start : token.end]
                yield Span((first if is_sound else token).start, token.end)
        elif token.text.lower() in PLACE_WORDS and token.tag != "EX":
            yield Span(token.start, token.end)


def find_candidates(text: str, parse: dict[str, list]) -> Candidates:
    tokens = [Token(*row) for row in parse["tokens"]]
    events, times = ([Span(*each) for each in parse[key]] for key in ("events", "times"))
    names = _names(text, tokens, times)
    mentions = {*names, *_phrases(text, tokens, [*names, *times, *events])}
    paragraphs = [Span(*line.span()) for line in re.finditer(r"\S.*", text)]
    ordered = sorted(mentions, key=lambda span: (span.end, -span.start))
    return Candidates(text, ordered, sorted(events), sorted(times), paragraphs)


def write_sheet(candidates: Candidates) -> str:
    text = candidates.text
    before: dict[int, str] = defaultdict(str)
    after: dict[int, str] = defaultdict(str)
    for n, (start, _) in enumerate(candidates.paragraphs, 1):
        before[start] += f"p{n}| "
    for n, (_, end) in enumerate(candidates.events, 1):
        after[end] += f"/e{n}"
    for n, (start, end) in enumerate(candidates.times, 1):
        before[start] += "{"
        after[end] += f"}}t{n}"
    for n, (start, end) in enumerate(candidates.mentions, 1):
        is_word = text[start:end].isalpha()
        before[start] += "" if is_word else "<"
        after[end] += f"/{n}" if is_word else f">{n}"
    marked = "".join(after[at] + before[at] + letter for at, letter in enumerate(text + "\n"))
    return re.sub(r"\n\s*\n", "\n", marked)
