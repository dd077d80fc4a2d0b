"""Who or what a clause is about."""

from spacy.tokens import Span, Token

from ...grammar.clauses import auxiliaries, is_verb, lemma
from .context import Context
from .cutting import Words, cut, is_stop
from .words import DOUBTING, FINITE, IMPERSONAL, MOVES, RELATIVES

CORE_ROLES = ("ARG0", "ARG1", "ARG2", "ARG3", "ARG4")

_SUBJECTS = ("nsubj", "nsubjpass", "expl", "csubj")
_LISTED = ("ADJ", "CCONJ", "DET", "NOUN", "NUM", "PRON", "PROPN", "PUNCT")
_ROOM = 12
_MAX_STEPS = 8
_MAX_INVERSION = 4  # "Then came at last a letter."


def _extent(noun: Token, verb: Token) -> Span:
    """Return a noun's phrase, without the verb's own clause."""
    start, end = max(noun.left_edge.i, noun.i - 12), min(noun.right_edge.i, noun.i + 30) + 1
    return noun.doc[
        start : max(noun.i + 1, min(end, verb.left_edge.i)) if noun.i < verb.i < end else end
    ]


def _is_nominal(span: Span) -> bool:
    is_led = span[0].pos_ in ("ADP", "SCONJ") and span[0].lower_ not in ("at", "about", "over")
    is_pointer = span[0].lower_ in RELATIVES - {"that"} or span[0].lower_.endswith("self")
    return not (is_led or is_pointer or is_verb(span.root))


def is_passive(verb: Token) -> bool:
    helpers = auxiliaries(verb)
    return verb.tag_ == "VBN" and (not helpers or helpers[-1].lemma_ in ("be", "get"))


def fronted_roles(verb: Token, context: Context) -> list[Span]:
    """Return the core roles that stand before the verb, the subject first."""
    roles = context.roles.get(verb.i, ())
    before = [r for r in roles if r.label_ in CORE_ROLES and r.end <= verb.i and _is_nominal(r)]
    return sorted(before, key=lambda role: (role.label_ != "ARG0" or is_passive(verb), -role.end))


def antecedent(verb: Token) -> Span | None:
    """Return the noun that a relative clause or a participle describes."""
    is_describing = verb.dep_ in ("relcl", "acl") and verb.head.pos_ in ("NOUN", "PROPN", "PRON")
    return _extent(verb.head, verb) if is_describing and verb.head.i < verb.i else None


def _own_subject(verb: Token, context: Context) -> Span | None:
    subjects = [child for child in verb.children if child.dep_ in _SUBJECTS]
    subjects = [each for each in subjects if not each.lower_.endswith("self")]
    above = next((each for each in verb.ancestors if is_verb(each)), verb)
    if above.i > verb.i and not subjects and verb.dep_ in ("advcl", "pcomp"):
        return None  # "After reading it, she left" has its subject still to come.
    parsed = next((each for each in reversed(subjects) if each.i < verb.i), None)
    roles = fronted_roles(verb, context)
    if parsed is not None and parsed.lower_ in RELATIVES and verb.dep_ != "ROOT":
        named = (r for r in roles if r.text.lower() not in RELATIVES and parsed.i - r.end < 12)
        return next(named, None) or antecedent(verb) or verb.doc[parsed.i : parsed.i + 1]
    if parsed is not None:
        agreed = next((role for role in roles if role.start <= parsed.i < role.end), None)
        if agreed or parsed.pos_ == "PRON" or not roles or roles[0].end <= parsed.left_edge.i:
            return agreed or _extent(parsed, verb)
    if roles:
        return roles[0]
    if subjects:  # "Then came a letter."
        return _extent(subjects[0], verb)
    return antecedent(verb) if verb.tag_ in ("VBG", "VBN") else None


def _words_before(verb: Token, context: Context) -> Span | None:
    """Return the noun phrase that opens the clause, for a verb whose subject no one found."""
    doc, first = verb.doc, min([verb, *auxiliaries(verb)])
    if first.tag_ not in FINITE or (first.head != verb and first != verb):
        return None
    start = end = first.i
    while start > context.reach(verb).start and not (
        is_stop(before := doc[start - 1]) or before.text == "," or before.pos_ == "CCONJ"
    ):
        start -= 1
    words = doc[start:end]
    if not 0 < len(words) <= 2 * _ROOM or any(word.tag_ in FINITE for word in words):
        return None
    return words if words[0].pos_ in ("DET", "NOUN", "PROPN", "PRON") else None


def _inherited(verb: Token, context: Context) -> Span | None:
    for _ in range(_MAX_STEPS):
        subject = _own_subject(verb, context) or _words_before(verb, context)
        is_when = subject and verb.dep_ == "conj" and all(w.i in context.times for w in subject)
        if subject is not None and not is_when:
            return subject
        above = next((each for each in verb.ancestors if is_verb(each)), None)
        if above is None or verb.dep_ not in ("conj", "advcl", "xcomp", "pcomp", "dep"):
            return None
        verb = above
    return None


def _thing_meant(it: Token, verb: Token, context: Context) -> Span | None:
    """Return the subject of the sentence before, for an "It" that opens one and means a thing."""
    labels = {child.dep_ for child in verb.children}
    is_empty = lemma(verb) in IMPERSONAL | DOUBTING or labels & {"ccomp", "xcomp"}
    if is_empty or it.i != context.reach(it).start or it.i < 2 or is_stop(it.nbor(-1)):
        return None
    before = context.reach(it.nbor(-2))
    main = next((w for w in it.doc[before.start : before.stop] if w.dep_ == "ROOT"), None)
    if main is None or main.i > it.i:
        return None
    subject = _own_subject(main, context)
    if subject is None or subject.root.tag_ != "NN" or subject.root.i in context.times:
        return None
    person = context.people.get(subject.root.i)
    has_rival = any(child.dep_ in ("dobj", "attr") for child in main.children)
    return None if has_rival or (person and person.kind == "person") else subject


def find_subject(verb: Token, context: Context) -> Span | None:
    """A verb with none of its own has that of the verb that it is joined to, or hangs on.

    A date that opens a line is no part of it.
    """
    subject = _inherited(verb, context)
    is_fronted = verb.dep_ in ("advcl", "pcomp")
    if subject is not None and not is_fronted and subject.start > verb.i + _MAX_INVERSION:
        return None
    if subject is not None and subject.text.lower() == "it":
        subject = _thing_meant(subject[0], verb, context) or subject
    while subject and subject.end in context.unbreakable and subject.end < verb.i:
        subject = verb.doc[subject.start : subject.end + 1]
    while subject and (
        subject.start in context.headings
        or (subject[0].is_punct and not subject[0].is_quote)
        or subject[0].is_space
    ):
        subject = subject[1:]
    is_date = subject and all(word.i in context.times or word.is_punct for word in subject)
    return None if not subject or (is_date and not any(w.is_lower for w in subject)) else subject


def unspoken_subject(verb: Token, words: Words, context: Context) -> Span | None:
    """Return the writer, for a diary's "Walked to the castle". A log's lines may be of anyone."""
    has_agent = any(role.label_ == "ARG0" for role in context.roles.get(verb.i, ()))
    if has_agent or verb.i in context.logged or any(word.lower_ in ("me", "us") for word in words):
        return None
    has_object = any(child.dep_ == "dobj" for child in verb.children)
    is_own = verb.tag_ == "VBN" and not auxiliaries(verb) and (has_object or lemma(verb) in MOVES)
    is_active = (verb.tag_ == "VBD" or is_own) and lemma(verb) not in IMPERSONAL
    return context.writers[verb.i] if is_active else None


def shorten(phrase: Span, context: Context) -> Words:
    """Return a noun phrase without its asides."""
    head, own = phrase.root, context.brackets.get(phrase.root.i)
    words = [w for w in phrase if not w.is_space and context.brackets.get(w.i, own) == own]
    start = max((w.i for w in phrase if is_stop(w) and w.i < head.i), default=-1)
    end = min((w.i for w in phrase if is_stop(w) and w.i > head.i), default=phrase.end)
    words = [word for word in words if start < word.i < end]
    is_list = any(w.pos_ == "CCONJ" for w in words) and all(w.pos_ in _LISTED for w in words)
    words = words if is_list and len(words) < 16 else cut(words, [head.i], _ROOM, context)
    return words[:-1] if words[1:] and words[-1].dep_ == "prep" else words
