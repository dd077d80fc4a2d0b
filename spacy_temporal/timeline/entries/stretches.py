"""The source's own sentence, for a row that cannot safely be cut from it."""

from collections.abc import Iterator

from spacy.tokens import Token

from ...grammar.clauses import is_verb
from .context import Context
from .cutting import Words, is_stop, n_words
from .soundness import is_statement
from .wording import PASSAGE, Wording
from .words import LINKERS

_MAX_WORDS = 34


def _extents(word: Token, context: Context) -> Iterator[tuple[int, int]]:
    """Yield the stretch between the nearest stops, such as semicolons, then the whole sentence."""
    reach = context.reach(word)
    stops = [i for i in reach if is_stop(word.doc[i]) and i not in context.unbreakable]
    start = max((i + 1 for i in stops if i < word.i), default=reach.start)
    yield (
        start,
        min((i + (word.doc[i].text == "?") for i in stops if i > word.i), default=reach.stop),
    )
    if stops:
        yield reach.start, reach.stop


def _words(word: Token, start: int, end: int, context: Context) -> Words:
    own = context.brackets.get(word.i)
    words = [
        each
        for each in word.doc[start:end]
        if not each.is_space and context.brackets.get(each.i, own) == own
        if each.i not in context.headings
    ]
    while words and (words[0].lower_ in LINKERS or words[0].pos_ in ("CCONJ", "PUNCT")):
        del words[0]
    return words[:-1] if words and words[-1].text == "." else words


def _is_setting(word: Token) -> bool:
    """The noun of "After the trial, Voss left" would only repeat another row."""
    verb = next(filter(is_verb, word.ancestors), word)
    return not is_verb(word) and word.i < verb.i and not word.dep_.startswith("nsubj")


def find_stretch(word: Token, context: Context) -> Wording | None:
    """Return the shortest whole statement around the word, if it is short enough for a row."""
    if _is_setting(word):
        return None
    for start, end in _extents(word, context):
        words = _words(word, start, end, context)
        if word in words and n_words(words) <= _MAX_WORDS and words[-1].text != "?":
            wording = Wording(word, [], [], words, PASSAGE)
            if is_statement(wording):
                return wording
    return None
