"""The words of a row that follow its verb."""

from collections.abc import Iterator

from spacy.tokens import Span, Token

from ...annotations.whens import Bounds
from ...grammar.clauses import is_verb, lemma
from ...grammar.status import has_until, is_denied
from .context import Context
from .cutting import Words, cut, is_stop
from .subjects import CORE_ROLES
from .words import CLOCK, COMPLEMENTS

_ROOM = 20
_NEAR = 14
_NEW_CLAUSE = (["CCONJ", "ADP"], ["CCONJ", "SCONJ"])


def _needed(verb: Token, context: Context, depth: int = 0) -> Iterator[int]:
    """Yield the heads of the verb's complements, and of theirs."""
    roles = [r for r in context.roles.get(verb.i, ()) if r.start > verb.i]
    heads = [role.root for role in roles if role.label_ in (*CORE_ROLES, "ARGM-PRR")]
    for child in verb.rights:
        if child.dep_ in COMPLEMENTS or child.dep_ == "ccomp":
            between = verb.doc[verb.i : min(child.i + 1, verb.i + _NEAR)]
            heads += [] if any(word.text == "," for word in between) else [child]
    for head in heads:
        if head.i - verb.i <= _NEAR + 6:
            yield head.i
            if head.pos_ == "ADP":
                yield from (c.i for c in head.rights if c.dep_ in ("pobj", "pcomp"))
            elif is_verb(head) and depth < 2:
                yield from _needed(head, context, depth + 1)


def _end(word: Token, context: Context) -> int:
    """Return where the clause must end: at a stop, or where the one that holds it goes on."""
    end = context.reach(word).stop
    for above in word.ancestors:
        if above.i > word.i and is_verb(above):
            own = [each.left_edge.i for each in above.lefts if each.left_edge.i > word.i]
            end = min(end, above.i, *own)
    is_inside = word.i in context.brackets
    stops = (
        w.i
        for w in word.doc[word.i + 1 : end]
        if not (w.is_alpha and w.is_lower)
        if (is_stop(w) and w.i not in context.unbreakable and w.i not in context.brackets)
        or (w.is_title and w.i not in context.times and w.nbor(-1).lower_.endswith(".m."))
        or (is_inside and w.text in (")", "]"))
    )
    return next(stops, end)


def is_shown(phrase: Span, word: Token, when: Bounds) -> bool:
    """Say whether the row's date says what this phrase does."""
    if not (when.earliest and when.latest) or phrase.start <= word.i < phrase.end:
        return False
    if lemma(word) in ("spend", "pass") and phrase.start == word.i + 1 and phrase[0].pos_ != "ADP":
        return False
    if phrase.start and phrase[0].nbor(-1).lower_ in ("the", "of"):
        return False
    is_clock = any(CLOCK.search(each.text) for each in phrase) and not when.clock
    if when.time is not None and phrase.start <= when.time.start < phrase.end:
        return not is_clock
    is_own = not any(map(is_verb, word.doc[word.i + 1 : phrase.start]))
    has_figure = any(character.isdigit() for character in phrase.text)
    return is_own and not is_clock and (not has_figure or bool(when.clock))


def _has_lost_its_object(word: Token, context: Context) -> bool:
    goes_on = (
        word.doc[word.i + 1 : word.i + 2].text[:1].isalnum() and word.i + 1 not in context.times
    )
    following = word.doc[word.i + 1 : word.i + 2].text
    is_loose = word.lower_ in ("for", "to") and word.nbor(-1).text == ","
    is_loose = is_loose or (word.pos_ in ("ADP", "PART") and following in ("which", "whom"))
    is_loose = is_loose or (word.lower_ == "just" and following in ("after", "as", "before"))
    return is_loose or (word.pos_ == "ADP" and word.dep_ != "prt" and word.n_rights > 0 and goes_on)


def find_tail(
    head: Token, path: Words, left_out: set[int], when: Bounds, context: Context
) -> Words:
    """Return the words after `head`, through each word of `path` and its complements."""
    word, end = path[0], _end(path[0], context)
    needed = {each.i for each in path if each.i > head.i}
    needed.update(i for i in _needed(word, context) if i < end)
    if is_verb(word) and is_denied(word) and has_until(word):
        needed.update(w.i + 1 for w in word.doc[word.i : end] if w.lower_ in ("until", "till"))
    if word.doc[word.i + 1 : word.i + 2].text == "not" and word.pos_ == "VERB":  # "not A but B"
        needed.update(
            w.i + 1 for w in word.doc[word.i : min(end, word.i + _NEAR)] if w.text == "but"
        )
    own = context.brackets.get(word.i)
    words = [
        w
        for w in head.doc[head.i + 1 : end]
        if not (w.is_space or w.i in left_out or context.brackets.get(w.i, own) != own)
        and not (w.i in context.dates and is_shown(context.dates[w.i], word, when))
    ]
    words = cut(words, needed - left_out, _ROOM, context)
    if word == head and [w.pos_ for w in words if not w.is_punct][:2] in _NEW_CLAUSE:
        return []  # "Recovered, and on hearing this" opens another clause.
    while words and (words[-1].text in (".", ",") or _has_lost_its_object(words[-1], context)):
        words.pop()
    return words
