"""Choose the words of the source that tell an event, in the order of a plain statement."""

from collections.abc import Iterator
from typing import NamedTuple

from spacy.tokens import Span, Token

from ...annotations.storage import HAPPENED
from ...annotations.whens import Bounds
from ...grammar.clauses import auxiliaries, is_verb, lemma, shares_auxiliaries
from ...grammar.status import has_until, is_denied, status_of
from .context import Context
from .cutting import Words, cut, is_stop, n_words
from .governors import path_up
from .subjects import CORE_ROLES, antecedent, find_subject, fronted_roles, shorten
from .words import CLOCK, CONDITIONS, FALSELY, HEDGES, LINKERS, RELATIVES, SAYING

_ROOM = 13  # For the words after the verb.
_NEAR = 14
_COMPLEMENTS = {"acomp", "agent", "attr", "dative", "dobj", "oprd", "prt", "xcomp"}


class Wording(NamedTuple):
    head: Token  # The main verb, or the noun of a row that has none.
    opening: Words  # Such as "if" or "perhaps".
    subject: Words
    rest: Words

    is_clause: bool = True

    @property
    def words(self) -> Words:
        return [*self.opening, *self.subject, *self.rest]


def _needed(verb: Token, context: Context, depth: int = 0) -> Iterator[int]:
    """Yield the heads of the verb's complements, and of theirs."""
    roles = [r for r in context.roles.get(verb.i, ()) if r.start > verb.i]
    heads = [role.root for role in roles if role.label_ in (*CORE_ROLES, "ARGM-PRR")]
    first_comma = next((w.i for w in verb.doc[verb.i : verb.i + _NEAR] if w.text == ","), None)
    for child in verb.rights:
        is_before_comma = first_comma is None or child.i < first_comma
        if is_before_comma and (child.dep_ in _COMPLEMENTS or child.dep_ == "ccomp"):
            heads.append(child)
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
        if (is_stop(w) and w.i not in context.unbreakable and w.i not in context.brackets)
        or (is_inside and w.text in (")", "]"))
    )
    return next(stops, end)


def _is_shown(phrase: Span, word: Token, when: Bounds) -> bool:
    """Say whether the row's date says what this phrase does."""
    if not (when.earliest and when.latest) or phrase.start <= word.i < phrase.end:
        return False
    is_clock = any(CLOCK.search(each.text) for each in phrase) and not when.clock
    if when.time is not None and phrase.start <= when.time.start < phrase.end:
        return not is_clock
    is_own = not any(map(is_verb, word.doc[word.i + 1 : phrase.start]))
    has_figure = any(character.isdigit() for character in phrase.text)
    return is_own and not is_clock and (not has_figure or bool(when.clock))


def _tail(head: Token, path: Words, left_out: set[int], when: Bounds, context: Context) -> Words:
    """Return the words after `head`, through each word of `path` and its complements."""
    word, end = path[0], _end(path[0], context)
    needed = {each.i for each in path if each.i > head.i}
    needed.update(i for i in _needed(word, context) if i < end)
    if is_verb(word) and is_denied(word) and has_until(word):
        needed.update(w.i + 1 for w in word.doc[word.i : end] if w.lower_ in ("until", "till"))
    own = context.brackets.get(word.i)
    words = [
        w
        for w in head.doc[head.i + 1 : end]
        if not (w.is_space or w.i in left_out or context.brackets.get(w.i, own) != own)
        and not (w.i in context.dates and _is_shown(context.dates[w.i], word, when))
    ]
    return cut(words, needed - left_out, _ROOM, context)


def _verb_group(verb: Token, subject: Span | None) -> Words:
    """Return the verb after its auxiliaries, negation and adverbs, shared ones included."""
    group = {verb, *auxiliaries(verb)}
    for word in reversed(verb.doc[max(0, verb.i - 5) : verb.i]):
        is_hyphenated = word.text == "-" or word.nbor().text == "-"
        if word.pos_ not in ("AUX", "ADV", "SPACE") and word.dep_ != "neg" and not is_hyphenated:
            break
        if word.pos_ != "AUX" and word.head not in (verb, *verb.lefts) and not is_hyphenated:
            break
        group.add(word)
    group.update(w for w in verb.lefts if w.dep_ == "neg" or w.lower_ in HEDGES | FALSELY)
    first = verb
    while shares_auxiliaries(first):
        first = first.head
    if first != verb and is_denied(verb):
        group.update(w for w in first.lefts if w.dep_ == "neg")
    kept = (w for w in group if w == verb or not (w.is_space or w.lower_ in LINKERS))
    start = (
        subject.end
        if subject is not None and subject.end <= min(auxiliaries(verb) or [verb]).i
        else 0
    )
    return sorted(w for w in kept if w.i >= start and (w.tag_ != "WRB" or w == verb))


def _opening(verb: Token, group: Words) -> Words:
    found = (w for w in verb.lefts if w.dep_ in ("mark", "advmod", "neg", "cc", "preconj"))
    return [w for w in found if w.lower_ in CONDITIONS | HEDGES and w not in group]


def _fronted(verb: Token, subject: Span | None, tail: Words, context: Context) -> Words:
    """Return what stands before the verb, and belongs after it: an object, a place, a condition."""
    found: list[Span] = []
    if any(w.lower_ in RELATIVES and w.dep_ == "dobj" for w in verb.lefts) or (
        verb.dep_ == "relcl" and not n_words(tail)
    ):
        found += filter(None, [antecedent(verb)])
    found = [role for role in fronted_roles(verb, context) if role.label_ == "ARG1"] or found
    found = [
        each
        for each in found[:1]
        if subject is not None and each.end <= subject.start and each.text.lower() not in RELATIVES
        if not any(child.dep_ == "dobj" for child in verb.rights)
    ]
    return [word for each in found for word in shorten(each, context)]


def _circumstances(verb: Token, tail: Words, context: Context) -> Iterator[Token]:
    for child in verb.lefts:
        phrase = verb.doc[child.left_edge.i : child.right_edge.i + 1]
        is_place = child.lower_ in ("at", "in", "from", "near", "off") and len(phrase) <= 7
        if is_place and not any(w.i in context.places for w in tail):
            own = {word.i for word in phrase}
            if own & context.places.keys() and not own & context.times:
                yield from shorten(phrase, context)
        elif child.dep_ == "advcl" and phrase[0].lower_ in CONDITIONS and len(phrase) <= _NEAR:
            yield from (word for word in phrase if not word.is_space)


def _clause(path: Words, when: Bounds, context: Context) -> Wording:
    """`path` runs from the event's word up to the verb that the row starts from."""
    verb = path[-1]
    subject = find_subject(verb, context)
    left_out = set(range(subject.start, subject.end)) if subject is not None else set()
    told = [word for word in path if word.i >= verb.i]
    tail = _tail(verb, told, left_out, when, context)
    group = _verb_group(verb, subject)
    moved = _fronted(verb, subject, tail, context)
    n_particles = sum(word.dep_ == "prt" for word in tail[:1])
    while tail and tail[-1].text in (".", ","):
        tail.pop()
    rest = [*group, *tail[:n_particles], *moved, *tail[n_particles:]]
    rest += _circumstances(verb, tail, context)
    about = shorten(subject, context) if subject is not None else []
    return Wording(verb, _opening(verb, group), about, rest)


def _noun_phrase(noun: Token, when: Bounds, context: Context) -> Wording:
    modifiers = [
        w for w in noun.lefts if w.dep_ in ("det", "poss", "amod", "compound", "nummod", "nmod")
    ]
    start = max(min((w.left_edge.i for w in modifiers), default=noun.i), noun.i - 8)
    words = [word for word in noun.doc[start : noun.i + 1] if not word.is_space]
    tail = _tail(noun, [noun], set(), when, context)
    is_own = bool(tail) and (tail[0].pos_ == "ADP" or noun.is_ancestor(tail[0]))
    return Wording(noun, [], [], words + tail if is_own else words, is_clause=False)


def find_wording(event: Span, when: Bounds, context: Context) -> Wording:
    """A row leaves out the words that give its date, `when`."""
    word = event.root
    if is_verb(word) or (word.i in context.roles and word.dep_ != "amod"):
        wording = _clause(path_up(word), when, context)
        is_vague = any(
            w.lower_ in ("it", "them") and w.i not in context.people for w in wording.rest
        )
        first = wording.head.head
        is_near = wording.head.dep_ == "conj" and 0 < word.i - first.i <= _NEAR and is_verb(first)
        if is_vague and is_near and not any(map(is_stop, word.doc[first.i : word.i])):
            return _clause([word, *path_up(first)], when, context)  # "wrote a note and sent it"
        return wording
    noun = word.head if word.dep_ in ("amod", "compound") else word
    verb = next((each for each in noun.ancestors if is_verb(each)), None)
    if verb is not None and abs(verb.i - noun.i) <= _NEAR:
        is_argument = noun.head == verb and not (noun.dep_ == "nsubj" and lemma(verb) in SAYING)
        is_argument = is_argument and noun.dep_ in (*_COMPLEMENTS, "nsubj", "nsubjpass")
        if is_argument or (noun.i > verb.i and status_of(word) != HAPPENED):
            return _clause([noun, *path_up(verb)], when, context)
    return _noun_phrase(noun, when, context)
