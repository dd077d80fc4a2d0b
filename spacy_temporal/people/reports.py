"""Claims that are reported without quotation marks, and the word that names their source."""

from collections.abc import Iterator
from itertools import chain, takewhile

from spacy.tokens import Doc, Span, Token

from ..grammar.clauses import lemma
from .words import DOCUMENTS, REPORTING, REPORTING_THAT, RETELLING, RETELLING_OF, TIDINGS

_SUBJECTS = ("nsubj", "nsubjpass")
_OBJECTS = ("dobj", "xcomp", "ccomp")
_NORMS = set(
    "plan custom schedule order rule law habit agreement promise advice instruction".split()
)
_OF_OWN_DEEDS = RETELLING | set("admit claim confess deny pretend promise vow".split())
_BRINGING = set("bring give issue make release send".split())
_IN_NOTES = set("Admits Agrees Claims Denies Reports Said Says Stated States Told".split())
_MAX_ASIDE = 8  # In tokens, from a claim to the "she said" after it.


def _behind(source: Token | None) -> Token | None:
    """Return Ann for "Ann's letter" and "a letter from Ann"."""
    if source is None or source.lemma_.lower() not in DOCUMENTS:
        return source
    after = source.doc[source.i + 1 : source.i + 2]  # The parser may hang it on the verb.
    senders = (next(c.rights, None) for c in after if c.lower_ in ("from", "by"))
    owners = (c for c in source.lefts if c.dep_ == "poss")
    return next((each for each in chain(senders, owners) if each is not None), source)


def _subject(verb: Token) -> Token | None:
    for _ in range(4):
        children = {child.dep_: child for child in verb.children}
        if "nsubjpass" in children or "auxpass" in children:
            return next(children["agent"].rights, None) if "agent" in children else None
        subject = children.get("nsubj")
        if verb.dep_ == "relcl" and (subject is None or subject.tag_ in ("WP", "WDT")):
            return verb.head if subject is not None else None
        if subject is not None:
            return subject
        if verb.dep_ == "pcomp" and verb.head.lower_ == "as":  # "Ann was quoted as saying"
            return next((c for c in verb.head.head.children if c.dep_ in _SUBJECTS), None)
        if verb.dep_ == "acl":
            return verb.head if verb.tag_ == "VBG" else None
        if verb.dep_ not in ("conj", "advcl", "xcomp"):
            return None
        verb = verb.head
    return None


def subject_of(verb: Token) -> Token | None:
    """Return whoever does the saying: in "rose and said", "was told by Ann", "her note, saying"."""
    if verb.tag_ == "VBG" and not any(child.dep_ in _SUBJECTS for child in verb.lefts):
        before = verb.doc[max(0, verb.i - 14) : verb.i]
        for paper in takewhile(lambda t: t.pos_ != "VERB" and t.text != ".", reversed(before)):
            if (sender := _behind(paper)) != paper:
                return sender
    return _behind(_subject(verb))


def credited(according: Token) -> Token | None:
    objects = (t for t in according.doc[according.i : according.i + 12] if t.dep_ == "pobj")
    source = next(objects, None)
    # The parser may stop at "Ohio" in "according to Ohio Senator Ann Lee".
    while source is not None and source.tag_ == "NNP" and source.i + 1 < len(source.doc):
        if source.nbor().tag_ != "NNP":
            break
        source = source.nbor()
    return _behind(source)


def _extent(head: Token) -> Span:
    return head.doc[head.left_edge.i : head.right_edge.i + 1]


def _is_tag(verb: Token, clause: Token) -> bool:
    """Tell "It sank, she said" from "It sank; she wrote a book", which the parser joins alike."""
    between = verb.doc[clause.right_edge.i + 1 : verb.i]
    has_object = lemma(verb) not in ("tell", "inform", "assure") and any(
        child.dep_ == "dobj" and child.pos_ != "PROPN" for child in verb.rights
    )
    has_other_verb = any(t.pos_ == "VERB" for t in between[:_MAX_ASIDE] if t.dep_ != "acl")
    return not (has_object or has_other_verb or ";" in verb.doc[clause.i : verb.i].text)


def _claimed(verb: Token) -> Iterator[Span]:
    if verb.dep_ == "parataxis":  # "The boat, he said, had sunk."
        yield from _around(_extent(verb.head), _extent(verb))
    for child in verb.children:
        is_own_deed = child.dep_ == "xcomp" and lemma(verb) in _OF_OWN_DEEDS
        is_charge = child.lower_ == "of" and lemma(verb) == "accuse"
        is_further = child.dep_ == "conj" and any(c.lower_ == "that" for c in child.lefts)
        is_spliced = child.i < verb.i and not _is_tag(verb, child)
        if (child.dep_ == "ccomp" and not is_spliced) or is_own_deed or is_charge or is_further:
            yield _extent(child)


def _has_that(clause: Token) -> bool:
    return any(child.lower_ == "that" and child.dep_ == "mark" for child in clause.lefts)


def _told_otherwise(verb: Token, word: str) -> Iterator[Span]:
    """Read "observed that", "described the voyage", "spoke of sailing" and "sent word that"."""
    for child in verb.rights:
        is_clause = word in REPORTING_THAT and child.dep_ == "ccomp" and _has_that(child)
        is_story = word in RETELLING and child.dep_ in _OBJECTS and child.pos_ != "PRON"
        is_topic = word in RETELLING_OF and child.lower_ == "of" and child.i - verb.i < 3
        if is_clause or is_story or is_topic:
            yield _extent(child)
        elif word in _BRINGING and child.dep_ == "dobj" and child.lower_ in TIDINGS:
            yield from map(_extent, filter(_has_that, chain(child.rights, verb.rights)))


def _is_unsaid(verb: Token) -> bool:
    if verb.lower_ == "told" and verb.i and verb.nbor(-1).lower_ == "all":
        return True
    helpers = chain(verb.lefts, verb.head.lefts if verb.dep_ == "xcomp" else ())
    return any(t.dep_ == "neg" or t.tag_ == "MD" or t.lower_ == "if" for t in helpers)


def _around(clause: Span, aside: Span) -> Iterator[Span]:
    yield from filter(
        len, (clause.doc[clause.start : aside.start], clause.doc[aside.end : clause.end])
    )


def _between_semicolons(clause: Span, word: Token) -> Span:
    marks = [token.i for token in clause if token.text == ";"]
    start = max((i + 1 for i in marks if i < word.i), default=clause.start)
    return clause.doc[start : min((i for i in marks if i > word.i), default=clause.end)]


def find_reports(doc: Doc) -> Iterator[tuple[Span, Token]]:
    """Yield what is said without quotation marks, with its source."""
    for token in doc:
        if token.lower_ == "according" and (source := credited(token)) is not None:
            clause = next((t for t in token.ancestors if t.pos_ in ("VERB", "AUX")), None)
            if clause is not None and source.lemma_ not in _NORMS:
                words = _between_semicolons(_extent(clause), token)
                yield from ((s, source) for s in _around(words, doc[token.i : token.i + 1]))
        elif token.pos_ == "VERB":
            word = lemma(token)
            claimed = list(_claimed(token)) if word in REPORTING else []
            claimed = claimed or list(_told_otherwise(token, word))
            if claimed and not _is_unsaid(token) and (source := subject_of(token)) is not None:
                yield from ((span, source) for span in claimed if len(span))


def subjectless_reports(doc: Doc) -> Iterator[tuple[Span, Token]]:
    """Yield the claim and the verb of each sentence like "Says he left at six"."""
    for token in doc[:-2]:
        if token.is_sent_start and token.text in _IN_NOTES:
            words = doc[token.i + 1 : token.sent.end]
            if any(word.lower_ in ("he", "she") for word in words[:8]) and words[0].text not in (
                "I",
                "to",
            ):
                yield words, token
