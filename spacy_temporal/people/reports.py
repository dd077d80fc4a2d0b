"""Claims that are reported without quotation marks, and the word that names their source."""

from collections.abc import Iterator
from itertools import chain, takewhile

from spacy.tokens import Doc, Span, Token

from ..grammar.clauses import lemma
from .words import DOCUMENTS, REPORTING

_SUBJECTS = ("nsubj", "nsubjpass")
_NORMS = set("plan custom schedule order rule law habit agreement promise".split())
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
    doc = verb.doc
    if verb.dep_ == "parataxis":  # "The boat, he said, had sunk."
        whole, aside = _extent(verb.head), _extent(verb)
        yield from (doc[whole.start : aside.start], doc[aside.end : whole.end])
    for child in verb.children:
        is_own_deed = child.dep_ == "xcomp" and lemma(verb) in ("admit", "claim", "deny", "recall")
        is_charge = child.lower_ == "of" and lemma(verb) == "accuse"
        is_further = child.dep_ == "conj" and any(c.lower_ == "that" for c in child.lefts)
        is_spliced = child.i < verb.i and not _is_tag(verb, child)
        if (child.dep_ == "ccomp" and not is_spliced) or is_own_deed or is_charge or is_further:
            yield _extent(child)


def find_reports(doc: Doc) -> Iterator[tuple[Span, Token]]:
    """Yield what is said without quotation marks, with its source."""
    for token in doc:
        if token.lower_ == "according" and (source := credited(token)) is not None:
            clause = next((t for t in token.ancestors if t.pos_ in ("VERB", "AUX")), None)
            if clause is not None and source.lemma_ not in _NORMS:
                yield _extent(clause), source
        elif token.pos_ == "VERB" and lemma(token) in REPORTING:
            helpers = chain(token.lefts, token.head.lefts if token.dep_ == "xcomp" else ())
            is_unsaid = any(t.dep_ == "neg" or t.tag_ == "MD" or t.lower_ == "if" for t in helpers)
            if not is_unsaid and (source := subject_of(token)) is not None:
                yield from ((span, source) for span in _claimed(token) if len(span))
