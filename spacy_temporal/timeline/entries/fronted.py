"""What stands before a verb, and belongs after it in a row: an object, a place, a condition."""

from collections.abc import Iterator

from spacy.tokens import Span, Token

from .context import Context
from .cutting import Words, is_stop, n_words
from .subjects import antecedent, fronted_roles, shorten
from .words import CONDITIONS, RELATIVES

_LOCATING = ("at", "in", "from", "near", "off", "to", "on", "aboard", "outside")
_MAX_PLACE, _MAX_CONDITION = 8, 20


def _follows_preposition(subject: Span) -> bool:
    return subject.start > 2 and subject[0].nbor(-2).pos_ == "ADP"


def fronted_object(verb: Token, subject: Span | None, tail: Words, context: Context) -> Words:
    """Return "the mill" for "the mill, which Voss bought"."""
    if subject is None or any(child.dep_ == "dobj" for child in verb.rights):
        return []
    if _link(subject, context) in ("which", "whom") and _follows_preposition(subject):
        return []
    found = [
        role
        for role in fronted_roles(verb, context)
        if role.label_ == "ARG1"
        if len(gap := verb.doc[role.end : subject.start]) < 2
        or any(word.lower_ in RELATIVES for word in gap)
    ]
    has_relative = any(w.lower_ in RELATIVES and w.dep_ == "dobj" for w in verb.lefts)
    if not found and (has_relative or (verb.dep_ == "relcl" and not n_words(tail))):
        found += filter(None, [None if _link(subject, context) == "where" else antecedent(verb)])
    if found and found[0].end <= subject.start and found[0].text.lower() not in RELATIVES:
        return shorten(found[0], context)
    return []


def _link(subject: Span, context: Context) -> str:
    """Return the word just before the subject, which may tie its clause to a noun."""
    before = subject.doc[max(subject.start - 2, context.reach(subject.root).start) : subject.start]
    return next((word.lower_ for word in reversed(before) if not word.is_space), "")


def lacks_object(verb: Token, subject: Span, context: Context) -> bool:
    """Say whether the object seems to stand before the subject: "This house Voss took"."""
    if not 0 <= verb.i - subject.end < 4 or not (word := _link(subject, context)):
        return False
    before = subject[0].nbor(-1)
    is_noun = before.pos_ == "NOUN" and before.i not in context.times and before.dep_ != "pobj"
    has_own = any(child.dep_ in ("dobj", "ccomp", "attr", "acomp") for child in verb.rights)
    return word in ("which", "whom") or (is_noun and not has_own)


def _place_before(at: int, context: Context) -> Words:
    """Return the preposition and the place that end just before token `at`."""
    doc = context.doc
    while at and (doc[at - 1].text == "," or doc[at - 1].is_space):
        at -= 1
    if not at or at - 1 not in context.places or at - 1 in context.headings:
        return []
    words: Words = []
    for word in reversed(doc[max(0, at - _MAX_PLACE) : at]):
        if word.pos_ == "VERB" or is_stop(word) or word.i in context.times:
            break
        words.insert(0, word)
        if word.lower_ in _LOCATING:
            return [each for each in words if not each.is_space]
    return []


def _relative(verb: Token, subject: Span, context: Context) -> Words:
    """Return "in Paris" for "in Paris, where he stayed", and "for Ann" for "Ann, for whom"."""
    doc, word = verb.doc, _link(subject, context)
    if word == "where" and subject.start > 1:
        place = _place_before(subject.start - 1, context)
        if place and place[0].lower_ in ("at", "in", "near", "off", "on"):
            return place
        return [doc[subject.start - 1]] if context.place_meant(doc[subject.start - 1]) else []
    if word in ("which", "whom") and _follows_preposition(subject):
        noun = antecedent(verb)
        return [doc[subject.start - 2], *shorten(noun, context)] if noun is not None else []
    return []


def _places(verb: Token, subject: Span | None, context: Context) -> Iterator[Words]:
    if subject is not None and subject.end <= verb.i:
        yield _relative(verb, subject, context)
    for child in verb.lefts:
        phrase = verb.doc[child.left_edge.i : child.right_edge.i + 1]
        own = range(phrase.start, phrase.end)
        is_dated = any(i in context.times or i in context.headings for i in own)
        if not is_dated and any(i in context.places for i in own):
            if child.lower_ in _LOCATING and len(phrase) <= _MAX_PLACE:
                yield shorten(phrase, context)
            elif child.lower_ in ("here", "there") and child.dep_ == "advmod":
                yield [child]
    if subject is not None and subject.end <= verb.i <= subject.end + 3:
        place = _place_before(subject.start, context)
        opener = place[0].i - 1 if place else 0
        if opener not in context.reach(verb) or verb.doc[opener].pos_ in ("ADV", "CCONJ", "PUNCT"):
            yield place


def circumstances(verb: Token, subject: Span | None, told: Words, context: Context) -> Words:
    """Return the place and the condition that stand before the verb, and are not yet `told`."""
    known = {context.places.get(word.i, word.i) for word in told}
    places = (
        each
        for each in _places(verb, subject, context)
        if not any(context.places.get(word.i, word.i) in known for word in each)
    )
    words = next(filter(None, places), [])
    for child in verb.lefts:
        if child.dep_ == "advcl" and child.left_edge.lower_ in CONDITIONS:
            phrase = verb.doc[child.left_edge.i : child.right_edge.i + 1]
            if len(phrase) <= _MAX_CONDITION:
                words += (word for word in phrase if not word.is_space)
    return words
