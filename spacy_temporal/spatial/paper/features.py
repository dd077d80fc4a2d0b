"""The 27 features of Vempala and Blanco's Table 4, in their four groups."""

from collections.abc import Callable, Iterable

from spacy.tokens import Token

from ...annotations.storage import Frame
from ..candidates.pairs import Argument, Candidate

Value = str | int


def _words_and_tags(*tokens: Token) -> list[Value]:
    return [value for token in tokens for value in (token.text, token.tag_)]


def _ends(argument: Argument) -> tuple[Token, Token]:
    """Return the first and last words. The paper's example stops x before an apposition."""
    head = argument.head
    appositions = [child.left_edge.i for child in head.rights if child.dep_ == "appos"]
    end = min([argument.role.end, *appositions])
    words = [t for t in head.doc[argument.role.start : end] if not (t.is_punct or t.is_space)]
    return (words[0], words[-1]) if words else (head, head)


def _count_times_and_places(frames: Iterable[Frame]) -> list[Value]:
    labels = [role.label_ for frame in frames for role in frame.roles]
    return [labels.count("ARGM-TMP"), labels.count("ARGM-LOC")]


def basic(candidate: Candidate) -> list[Value]:
    """Features 1 to 4: both verbs and their tags."""
    return _words_and_tags(candidate.entity.verb, candidate.place.verb)


def lexical(candidate: Candidate) -> list[Value]:
    """Features 5 to 13: the first and last words of x and y, their tags, and the order."""
    x, y, _ = candidate
    return [*_words_and_tags(*_ends(x), *_ends(y)), "before" if x.head.i < y.head.i else "after"]


def heads(candidate: Candidate) -> list[Value]:
    """Features 14 to 19: the heads of x and y, their tags and their entity types."""
    x, y = candidate.entity.head, candidate.place.head
    return [*_words_and_tags(x, y), *(head.ent_type_.lower() or "none" for head in (x, y))]


def semantic(candidate: Candidate) -> list[Value]:
    """Features 20 to 27: x's role, counts of ARGM-TMP and ARGM-LOC, and same verb or not."""
    x, y, sentence = candidate
    return [
        x.role.label_ or "none",
        *_count_times_and_places([x.frame]),
        *_count_times_and_places([y.frame]),
        *_count_times_and_places(sentence.frames),
        "yes" if x.verb.i == y.verb.i else "no",
    ]


GROUPS: dict[str, Callable[[Candidate], list[Value]]] = {
    group.__name__: group for group in (basic, lexical, heads, semantic)
}


def paper_features(candidate: Candidate, groups: Iterable[str] = GROUPS) -> list[Value]:
    return [value for group in groups for value in GROUPS[group](candidate)]
