"""Choose the words of the source that tell an event, in the order of a plain statement."""

from typing import NamedTuple

from spacy.tokens import Span, Token

from ...annotations.storage import HAPPENED
from ...annotations.whens import OPEN, Bounds
from ...grammar.clauses import is_verb, lemma
from ...grammar.status import status_of
from ..lives import BIRTH, DEATH
from .context import Context
from .cutting import Words, is_stop, n_words
from .fronted import circumstances, fronted_object, lacks_object
from .governors import is_finite, path_up
from .subjects import find_subject, shorten, unspoken_subject
from .tails import find_tail, is_shown
from .verbs import opening, participle, verb_group
from .words import COMPLEMENTS, FINITE, LIFE_EVENTS, LINKERS, MOVES, RELATIVES, SAYING

_NEAR, _FAR = 14, 26
_LIVES = {BIRTH: "was born", DEATH: "died"}
_NO_SUBJECTS = {"me", "him", "us", "them", *RELATIVES - {"that"}}

# A passage is the source's words in their own order, where no plain statement could be made.
CLAUSE, PASSAGE, NOUN = "clause", "passage", "noun"


class Wording(NamedTuple):
    head: Token  # The main verb, or the noun of a row that has none.
    opening: Words  # Such as "if" or "perhaps".
    subject: Words
    rest: Words
    form: str = CLAUSE
    participle: Token | None = None  # The word to put in the past tense.
    implied: str = ""  # A verb that the text leaves to its reader.

    @property
    def is_clause(self) -> bool:
        return self.form != NOUN

    @property
    def words(self) -> Words:
        return [*self.opening, *self.subject, *self.rest]


def _passage(path: Words, tail: Words, when: Bounds, context: Context) -> Wording:
    """Start where a reader would: after the last stop, or failing that at a comma."""
    verb, first = path[-1], min(path)
    start = max(context.reach(verb).start, first.i - _FAR)
    before = verb.doc[start : first.i]
    breaks = [w.i + 1 for w in before if is_stop(w) or w.i in context.headings]
    if not breaks and start > context.reach(verb).start:
        breaks = [w.i + 1 for w in before if w.text == ","][:1]
    own = context.brackets.get(verb.i)
    words = [
        w
        for w in verb.doc[max(breaks, default=start) : verb.i + 1]
        if not w.is_space and context.brackets.get(w.i, own) == own
        if not (w.i in context.dates and is_shown(context.dates[w.i], verb, when))
    ]
    while words[1:] and (words[0].lower_ in LINKERS or words[0].pos_ in ("CCONJ", "PUNCT")):
        del words[0]
    return Wording(verb, [], [], words + tail, PASSAGE)


def _is_tensed(group: Words, verb: Token) -> bool:
    """A tagger takes many a past tense for a participle, or a present for an infinitive."""
    verbs = [word for word in group if word.pos_ == "AUX" or word == verb]
    is_participle = verb.tag_ == "VBN" and verb.lower_.endswith(("en", "wn", "ne", "rn"))
    is_plain = verbs == [verb] and verb.tag_ not in ("VBG", "VB") and not is_participle
    return is_plain or (verbs[0].tag_ in FINITE and not any(w.tag_ == "VBD" for w in verbs[1:-1]))


def _is_subject(span: Span, verb: Token, context: Context) -> bool:
    is_when = all(word.i in context.times or word.is_punct for word in span)
    return not (is_when or span[0].lower_ in _NO_SUBJECTS or span.start <= verb.i < span.end)


def _clause(path: Words, when: Bounds, context: Context) -> Wording:
    """`path` runs from the event's word up to the verb that the row starts from."""
    verb = path[-1]
    if any(is_verb(word) and word.i < verb.i for word in path):
        return _passage(path, find_tail(verb, [verb], set(), when, context), when, context)
    subject = find_subject(verb, context)
    left_out = set(range(subject.start, subject.end)) if subject is not None else set()
    told = [word for word in path if word.i >= verb.i]
    tail = find_tail(verb, told, left_out, when, context)
    group = verb_group(verb, subject, context)
    moved = fronted_object(verb, subject, tail, context)
    about = shorten(subject, context) if subject is not None else []
    n_particles = sum(word.dep_ == "prt" for word in tail[:1])
    rest = [*group, *tail[:n_particles], *moved, *tail[n_particles:]]
    added = circumstances(verb, subject, about + rest, context)
    if subject is None:
        changed, is_sound = None, unspoken_subject(verb, rest, context) is not None
    else:
        changed = participle(verb, subject, group, context)
        is_tensed = changed is not None or _is_tensed(group, verb)
        is_sound = is_tensed and _is_subject(subject, verb, context)
        is_sound = is_sound and bool(moved or added or not lacks_object(verb, subject, context))
    if not is_sound:
        above = next(filter(is_verb, verb.ancestors), verb)
        if not is_finite(verb) and 0 < above.i - verb.i < _FAR:  # "On reaching it, we sat down"
            tail = find_tail(above, [above], set(), when, context)
            return _passage([*path, above], tail, when, context)._replace(head=verb)
        when = when if n_words(about + rest) > 2 else OPEN  # "Checked in 3 May" needs its date.
        return _passage(path, find_tail(verb, told, set(), when, context), when, context)
    is_first = not moved and tail and tail[0].dep_ in ("prep", "mark")
    if is_first and added and added[0].pos_ == "ADP":  # "Stayed in Paris until May"
        rest, added = group + added, tail
    return Wording(verb, opening(verb, group), about, rest + added, CLAUSE, changed)


def _noun_phrase(noun: Token, when: Bounds, context: Context) -> Wording:
    modifiers = [
        w for w in noun.lefts if w.dep_ in ("det", "poss", "amod", "compound", "nummod", "nmod")
    ]
    start = max(min((w.left_edge.i for w in modifiers), default=noun.i), noun.i - 8)
    words = [word for word in noun.doc[start : noun.i + 1] if not word.is_space]
    tail = find_tail(noun, [noun], set(), when, context)
    is_own = bool(tail) and (tail[0].pos_ == "ADP" or noun.is_ancestor(tail[0]))
    is_own = is_own and tail[0].lower_ not in ("as", "than")
    return Wording(noun, [], [], words + tail if is_own else words, NOUN)


def is_bare(words: Words, context: Context) -> bool:
    """Say whether a noun's phrase names no one and no place: "the visit" tells nothing."""
    is_named = any(map(context.is_name, words))
    is_life_event = any(w.i in context.people for w in words) and lemma(words[-1]) in LIFE_EVENTS
    return n_words(words) < 2 or not (is_named or is_life_event or n_words(words) > 5)


def _verb_wording(word: Token, when: Bounds, context: Context) -> Wording:
    """A verb that needs the one before it keeps that: "wrote a note and sent it"."""
    wording = _clause(path_up(word), when, context)
    is_vague = any(w.lower_ in ("it", "them") and w.i not in context.people for w in wording.rest)
    first = wording.head.head
    is_near = wording.head.dep_ == "conj" and 0 < word.i - first.i <= _NEAR and is_verb(first)
    is_near = is_near and status_of(first) == status_of(word)
    is_aimless = wording.rest[-1] == word and lemma(word) in MOVES
    if (is_vague or is_aimless) and is_near and not any(map(is_stop, word.doc[first.i : word.i])):
        return _clause([word, *path_up(first)], when, context)._replace(head=word)
    return wording


def _bearer(dates: Span, context: Context) -> Words:
    """Return the name before the bracket that holds life dates."""
    doc = dates.doc
    before = doc[max(0, dates.start - 2 * _NEAR) : dates.start]
    end = max((word.i for word in before if word.text == "("), default=dates.start)
    start = end - 1
    while start and (start in context.unbreakable or doc[start - 1].pos_ == "PROPN"):
        start -= 1
    return [word for word in doc[max(start, 0) : end] if not word.is_space] or list(dates)


def _is_prefix(words: Span) -> bool:
    """Say whether these open with the "re" or the hyphen of "re-entered"."""
    is_hyphen = words[0].text == "-" and len(words) > 1
    return not words[0].whitespace_ and (is_hyphen or words.text.lower() in ("re-", "co-"))


def find_wording(event: Span, when: Bounds, context: Context) -> Wording:
    """A row leaves out the words that give its date, `when`."""
    word = event.root
    if event.kb_id_ in _LIVES:
        return Wording(word, [], _bearer(event, context), [], implied=_LIVES[event.kb_id_])
    while _is_prefix(word.doc[word.i : word.i + 2]):
        word = word.nbor()
    if is_verb(word) or (word.i in context.roles and word.dep_ != "amod"):
        return _verb_wording(word, when, context)
    noun = word.head if word.dep_ in ("amod", "compound") else word
    phrase = _noun_phrase(noun, when, context)
    verb = next((each for each in noun.ancestors if is_verb(each)), None)
    if verb is None or abs(verb.i - noun.i) > _NEAR:
        return phrase
    is_argument = noun.head == verb and not (noun.dep_ == "nsubj" and lemma(verb) in SAYING)
    is_argument = is_argument and noun.dep_ in (*COMPLEMENTS, "nsubj", "nsubjpass")
    is_after = noun.i > verb.i and not any(map(is_stop, noun.doc[verb.i : noun.i]))
    needs_verb = status_of(word) != HAPPENED or (
        is_bare(phrase.words, context) and lemma(verb) not in SAYING
    )
    if is_argument or (is_after and needs_verb):
        return _clause([noun, *path_up(verb)], when, context)
    return phrase
