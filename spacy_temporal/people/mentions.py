"""Every name, noun and pronoun that might mean someone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from spacy.tokens import Doc, Span, Token

from ..grammar.lexicon import BEING, is_a
from ..grammar.synopses import synopsis_tokens
from ..ligatures import spelt_out
from .naming import Name, read_name
from .spans import is_closing_i, name_spans
from .words import (
    DIVISIONS,
    FIRST,
    GENDERED_NOUNS,
    HE,
    INTRODUCING,
    KIN,
    MAIDEN,
    PRONOUNS,
    QUANTIFIERS,
    RENAMING,
    SHE,
    TITLES,
)

NAME, NOUN, PAIR = "name", "noun", "pair"  # The other forms are the pronouns'.
_SEPARATORS = {"|", "\u2022", "\u00b7"}  # As in a signature: "Ann Lee | Manager".
_MODIFIERS = {"det", "amod", "compound", "poss", "nummod"}
_ARGUMENTS = {"nsubj", "nsubjpass", "dobj", "pobj", "attr", "conj", "appos", "dative"}
_FOOTNOTE = re.compile(r"[,.]?\[\d+$")
_AFTER_NUMERAL = ("of", "'s", "\u2019s", ",", "(", ")")
_MAX_WORDS = 8
_ROLES = {"nsubj": 1, "nsubjpass": 1, "dobj": 2, "dative": 2, "poss": 3, "appos": 4, "conj": 5}
_ROLES |= {"pobj": 6, "attr": 7, "oprd": 7, "compound": 8, "nmod": 8}
_MAIN_SUBJECT, _COMPANION, _CALLED = 9, 10, 11


@dataclass(eq=False)
class Mention:
    span: Span
    head: Token
    form: str
    name: Name | None = None
    text: str = ""  # A name as it should be shown.
    parts: list["Mention"] = field(default_factory=list)  # Those of "Ann and Tom".
    alias_of: "Mention | None" = None  # "Ann Lee" for "Hart" in "Ann Lee, nee Hart".

    def __post_init__(self) -> None:
        head = self.head
        self.at, self.first = head.i, head.doc[self.span.start]
        self.is_plural, self.is_subject = (
            head.tag_ in ("NNS", "NNPS"),
            head.dep_.startswith("nsubj"),
        )

    @cached_property
    def role(self) -> int:
        """Its part in its clause, as a number."""
        if self.is_called:
            return _CALLED
        head = (self.parts[0] if self.parts else self).head
        if head.dep_ in ("appos", "conj") and head.head.dep_.startswith("nsubj"):
            head = head.head
        if head.dep_.startswith("nsubj") and head.head.dep_ in ("ROOT", "conj"):
            return _MAIN_SUBJECT
        return _COMPANION if head.head.lower_ == "with" else _ROLES.get(head.dep_, 0)

    @cached_property
    def is_called(self) -> bool:
        """Say whether it is set off like the name in "Come in, Tom!"."""
        doc, (start, end) = self.span.doc, (self.span.start, self.span.end)
        if self.form not in (NAME, NOUN) or not start or end == len(doc) or self.first.tag_ == "DT":
            return False
        start -= doc[start - 1].lower_ == "dear"
        is_set_off = doc[end].text[0] in ",.!?;" and doc[start - 1].text[-1] in ",\"'\u201c\u2018"
        return is_set_off and not any(child.dep_ == "conj" for child in self.head.rights)

    @cached_property
    def noun(self) -> str | None:
        """The word by which "the Duke" or "the old clerk" may be called again."""
        if self.name is not None:
            return self.name.titles[-1] if self.name.titles else None
        return self.head.lower_ if self.form == NOUN else None

    @cached_property
    def gender(self) -> str | None:
        if self.alias_of is not None:
            return SHE
        if self.name is not None:
            return self.name.gender
        return self.form if self.form in (HE, SHE) else GENDERED_NOUNS.get(self.head.lower_)

    @cached_property
    def is_introduced(self) -> bool:
        """Say whether it is worded like "a clerk" or "the new clerk"."""
        own = (child.lower_ for child in self.head.lefts if child.dep_ in ("det", "amod"))
        return self.form == NOUN and not INTRODUCING.isdisjoint(own)

    @cached_property
    def is_kin(self) -> bool:
        """Say whether it is "Mother" or "Uncle" alone, which serves a family as a name."""
        return len(self.span) == 1 and self.head.lower_ in KIN

    @cached_property
    def is_role(self) -> bool:
        """Say whether a name is only an office or a kind: "Sir", "the Consul", "Mayor of Hull"."""
        if self.name is None or not self.name.words:
            return self.name is not None and not self.is_kin
        first, start = self.span[0], self.span.start
        if len(self.span) > 1:
            return self.span[1].lower_ == "of" and (first.lower_ in TITLES or is_a(first, BEING))
        return start > 0 and first.nbor(-1).lower_ in ("the", "this") and is_a(first, BEING)

    def renames(self, before: "Mention") -> bool:
        """Say whether it follows as in "Ann Lee, known as Nan" or "Ann Lee (Nan)"."""
        if self.span.start - before.span.end > 12:
            return False
        gap = self.span.doc[max(before.span.end, self.span.start - 8) : self.span.start]
        words = [token.lower_ for token in gap if not token.is_quote and token.lower_ != "the"]
        is_apposed = words == [","] and self.head.dep_ == "appos" and before.form != NAME
        return words in ([], ["("]) or is_apposed or not RENAMING.isdisjoint(words[-4:])

    @cached_property
    def is_main_subject(self) -> bool:
        head = self.head.head if self.head.dep_ == "appos" else self.head
        return head.dep_.startswith("nsubj") and head.head.dep_ == "ROOT"

    @property
    def follows_i_am(self) -> bool:
        before = self.span.doc[max(0, self.span.start - 3) : self.span.start]
        return self.head.dep_ == "attr" and before.text.endswith(("I am", "I am the"))


def _is_indefinite(head: Token) -> bool:
    return any(child.lower_ in ("a", "an") and child.dep_ == "det" for child in head.lefts)


def _names(doc: Doc) -> list[Mention]:
    names = []
    for span in name_spans(doc):
        head = span.root if span.root.is_alpha or span.root.text[0].isupper() else span[-1]
        if len(span) == 1 and head.dep_ != "compound" and _is_indefinite(head):  # "an American"
            names.append(Mention(_noun_phrase(head), head, NOUN))
            continue
        text = " ".join(_FOOTNOTE.sub("", spelt_out(span.text)).split())
        names.append(Mention(span, head, NAME, read_name(text), text))
    for first, second in pairwise(names):
        if first.name is None or second.name is None or second.span.start - first.span.end > 3:
            continue
        gap = [token.lower_ for token in doc[first.span.end : second.span.start] if token.is_alpha]
        if gap == ["and"] and not first.name.words and second.name.titles and second.name.words:
            first.name = first.name._replace(words=second.name.words[-1:])  # "Mr. and Mrs. Vik"
            first.text += f" {second.span[-1].text}"
        elif gap and gap[-1] in MAIDEN and len(second.name.words) == 1:
            second.name = Name((*first.name.words[:-1], *second.name.words))
            second.alias_of, second.text = first, ""
    return names


def _noun_phrase(noun: Token) -> Span:
    def modifies(word: Token) -> bool:
        return word.dep_ in _MODIFIERS and word.text not in _SEPARATORS

    first = noun
    while first.n_lefts and (word := next(filter(modifies, first.lefts), None)):
        first = word
    if first is noun:
        return noun.doc[noun.i : noun.i + 1]
    phrase = noun.doc[first.i : noun.i + 1]
    is_sound = len(phrase) <= _MAX_WORDS and not any(token.is_space for token in phrase)
    return phrase if is_sound else noun.doc[noun.i : noun.i + 1]


def _is_first_person(token: Token) -> bool:
    """Tell the pronouns from "Chapter I", "Charles I of Spain" and "a coal mine"."""
    before = token.nbor(-1).text if token.i else ""
    if before.lower() in DIVISIONS and not before.islower():
        return False
    after = token.doc[token.i + 1 : token.i + 2].text
    if token.text == "I" and after in _AFTER_NUMERAL and token.i and token.nbor(-1).tag_ == "NNP":
        titles = token.doc[max(0, token.i - 2) : token.i - 1]
        if after != "," or titles.text.lower() in TITLES:
            return False
    return token.tag_.startswith("PRP") or (token.text, before) == ("mine", "of")


def _is_nominal(token: Token) -> bool:
    """Take nouns, and what stands for one in "both left", "one of them" and "the wounded"."""
    if token.tag_.startswith("NN"):
        is_last = token.i + 1 == len(token.doc) or token.nbor().pos_ in ("AUX", "VERB", "ADP")
        return token.dep_ != "compound" or is_last
    if token.dep_ not in _ARGUMENTS:
        return False
    is_described = token.pos_ == "ADJ" and any(child.dep_ == "det" for child in token.lefts)
    return is_described or token.lower_ in QUANTIFIERS


def _others(doc: Doc, taken: set[int]) -> Iterator[Mention]:
    for token in doc:
        if token.i in taken:
            continue
        if is_closing_i(token):
            yield Mention(doc[token.i : token.i + 1], token, FIRST)
        elif form := PRONOUNS.get(token.lower_):
            if token.lower_ not in ("i", "mine") or _is_first_person(token):
                yield Mention(doc[token.i : token.i + 1], token, form)
        elif token.is_alpha and _is_nominal(token):
            yield Mention(_noun_phrase(token), token, NOUN)


def _pairs(mentions: list[Mention]) -> Iterator[Mention]:
    """Yield each run of mentions that "and" joins. Its head is the "and"."""
    outer: list[Mention] = []
    for mention in mentions:
        while outer and outer[-1].span.start >= mention.span.start:
            outer.pop()
        outer.append(mention)
    run: list[Mention] = []
    for before, after in pairwise(outer):
        doc = before.span.doc
        gap = doc[before.span.end : min(after.span.start, before.span.end + 4)]
        is_near = len(gap) and doc[gap.start].lower_ in ("and", ",", ".")
        words = [token.lower_ for token in gap if token.text != "."] if is_near else []
        run = [*run[-5:], before]
        is_joined = words in (["and"], ["and", "the"]) or (words == [",", "and"] and len(run) > 1)
        if is_joined and not _starts_clause(before, after):
            joiner = next(token for token in gap if token.lower_ == "and")
            span = doc[run[0].span.start : after.span.end]
            yield Mention(span, joiner, PAIR, parts=[*run, after])
        if words != [","] or after.head.dep_ not in ("conj", "appos"):
            run = []


def _starts_clause(before: Mention, after: Mention) -> bool:
    """In "we met Ann and he left", the "and" joins clauses."""
    is_subject = after.head.dep_.startswith("nsubj") and not before.head.dep_.startswith("nsubj")
    is_object = before.head.dep_ in ("dobj", "pobj", "attr", "dative")
    return (is_subject and is_object) or after.head.tag_ == "PRP$"


def find_mentions(doc: Doc) -> list[Mention]:
    """Return the candidates in the order in which they end, the shorter first."""

    def order(mention: Mention) -> tuple[int, int]:
        return mention.span.end, -mention.span.start

    topics = synopsis_tokens(doc)
    names = [name for name in _names(doc) if name.at not in topics]
    taken = {*topics, *(token.i for m in names for token in (m.span if m.name else [m.head]))}
    single = sorted([*names, *_others(doc, taken)], key=order)
    return sorted([*single, *_pairs(single)], key=order)
