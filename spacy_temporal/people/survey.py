"""All that can be read off a Doc before anyone is joined to anyone."""

import re
from bisect import bisect
from functools import cached_property

from spacy.tokens import Doc, Span, Token

from ..annotations.sentences import paragraph_numbers, sentence_numbers
from ..grammar.lexicon import BEING, is_a
from .mentions import NAME, NOUN, PAIR, Mention, find_mentions
from .naming import Name, read_name
from .parties import listed_members
from .quotations import Quotation, find_quotations
from .reports import find_reports
from .transcripts import find_turns
from .words import FIRST, WE, YOU
from .writers import Stretch, find_stretches

Voice = Stretch | Quotation  # What "I" depends on.
_MOSTLY, _MIN_LETTER_TOKENS = 0.7, 40
_YEAR = re.compile(r"1[0-9]{3}|20[0-9]{2}")


def _not_the_authors(doc: Doc, quotations: list[Quotation]) -> list[Quotation]:
    """If an author's text is nearly all in marks that credit no one, they are an editor's marks."""
    credited = {each for each in quotations if (each.opening or each).source is not None}
    own = sum(len(each.span) for each in quotations if each not in credited)
    is_edited = doc._.document_author and own > _MOSTLY * len(doc) > _MIN_LETTER_TOKENS
    return [each for each in quotations if each in credited] if is_edited else quotations


class Survey:
    def __init__(self, doc: Doc) -> None:
        self.doc, self.mentions = doc, find_mentions(doc)
        self.sentence = sentence_numbers(doc)
        self.paragraph = paragraph_numbers(doc)
        self.quotations = _not_the_authors(doc, find_quotations(doc))
        self.quoted = [False] * len(doc)
        for quotation in self.quotations:
            self.quoted[quotation.span.start : quotation.span.end] = [True] * len(quotation.span)
        self.stretches = find_stretches(doc, self.mentions, self.quoted)
        self.stretch = [each for each in self.stretches for _ in range(len(each.span))]
        self.voice: list[Voice] = [*self.stretch]
        turns = [each for each in find_turns(doc, self.mentions) if not self._is_signed(each)]
        for turn in turns:
            self.quoted[turn.span.start : turn.span.end] = [True] * len(turn.span)
        self.quotations = sorted([*turns, *self.quotations], key=lambda each: each.span.start)
        for quotation in self.quotations:
            self.voice[quotation.span.start : quotation.span.end] = [
                quotation.opening or quotation
            ] * len(quotation.span)
        self._at = {m.at: m for m in self.mentions if m.form != PAIR}
        names = (m for m in self.mentions if m.form == NAME)
        self._at |= {i: m for m in names for i in range(m.span.start, m.span.end)}
        self._apposed = {m: self._find_apposed(m) for m in self.mentions if m.form in (NAME, NOUN)}
        self._beside = {part: m.parts for m in self.mentions for part in m.parts}
        self.listed_in = dict(listed_members(self.mentions))
        turns = [each for each in self.quotations if each.opening is None]
        self._turn_starts = [each.span.start for each in turns]
        sources = ((self.at(each.source), n) for n, each in enumerate(turns, 1))
        self.speakers = {mention: n for mention, n in sources if mention}

    def _is_signed(self, turn: Quotation) -> bool:
        """Say whether a turn is a chat's message, and so a section with its own writer."""
        stretch = self.stretch[turn.span.start]
        is_named = stretch.signed is not None and stretch.signed.head == turn.source
        return is_named or (
            stretch.author is not None
            and turn.span.start - stretch.span.start < 16
            and stretch.span.end - turn.span.end < 3
        )

    def turn_of(self, mention: Mention) -> int:
        """Return the number of the turn of speech that it speaks, stands in or follows."""
        return self.speakers.get(mention) or bisect(self._turn_starts, mention.at)

    def at(self, token: Token | None) -> Mention | None:
        """Return the mention that this word heads, or the name that holds it."""
        return None if token is None else self._at.get(token.i)

    @cached_property
    def reports(self) -> list[tuple[Span, Token]]:
        """What is reported, but for the words that a quotation holds already."""
        reports = find_reports(self.doc)
        return [(s, by) for s, by in reports if self.quoted[by.i] or not self.quoted[s.start]]

    @cached_property
    def certain(self) -> set[Mention]:
        """The mentions that mean someone, whatever else is thought of them."""
        sources = [*(q.source for q in self.quotations), *(source for _, source in self.reports)]
        parties = (each for s in self.stretches for each in (s.signed, s.addressee))
        own = (m for m in self.mentions if m.form == FIRST)
        aliases = (each for m in self.mentions if m.alias_of for each in (m, m.alias_of))
        return set(filter(None, (*map(self.at, sources), *parties, *own, *aliases)))

    def names(self, kept: list[Mention]) -> list[Name]:
        authors = (read_name(each.author) for each in self.stretches if each.author)
        return [*dict.fromkeys(authors), *(m.name for m in kept if m.name)]

    def apposed(self, mention: Mention) -> Mention | None:
        """Return the name beside "her son" in "her son, Tom", or that noun beside the name."""
        return self._apposed.get(mention)

    def _find_apposed(self, mention: Mention) -> Mention | None:
        head = mention.head
        near = (
            [child for child in head.rights if child.dep_ == "appos"][:1] if head.n_rights else []
        )
        near += [head.head] * (head.dep_ in ("appos", "compound", "nmod"))
        beside = mention.span.start - 1 if mention.form == NAME else head.i + 1
        if beside in self._at and is_a(self.doc[min(beside, head.i)], BEING):
            near.append(self.doc[beside])  # "her friend Tom", whatever the parse
        for other in filter(None, map(self.at, near)):
            noun = other if mention.form == NAME else mention
            gap = max(other.span.start - mention.span.end, mention.span.start - other.span.end)
            if (
                {mention.form, other.form} == {NAME, NOUN}
                and noun.head.tag_ == "NN"
                and 0 <= gap <= 2
            ):
                return other
        return None

    def set_against(self, mention: Mention) -> list[Mention]:
        """Return who it cannot be: Ann, in "Ann's niece", "Ann and Tom" and "Ann saw her"."""
        head = mention.head
        noun = (self.apposed(mention) if mention.form == NAME else None) or mention
        others = [child for child in noun.head.lefts if child.dep_ == "poss"]
        if head.dep_ in ("dobj", "dative") and not head.lower_.endswith(("self", "selves")):
            others += (child for child in head.head.lefts if child.dep_ == "nsubj")
        return list(filter(None, [*map(self.at, others), *self._beside.get(mention, ())]))

    def year_of_deed(self, mention: Mention) -> int | None:
        """Return 1880 for Ann in "Ann sailed in 1880"."""
        verb = mention.head.head
        if mention.head.dep_ != "nsubj" or verb.tag_ != "VBD" or verb.pos_ != "VERB":
            return None
        phrases = (child for child in verb.children if child.lower_ in ("in", "on"))
        words = (word.text for phrase in phrases for word in self.doc[phrase.i : phrase.i + 5])
        return next((int(word) for word in words if _YEAR.fullmatch(word)), None)

    def in_reading_order(self, kept: list[Mention]) -> list[Mention]:
        """Put a quotation's "I" after its speaker, and a description after the name beside it."""

        def place(mention: Mention) -> tuple[int, bool]:
            voice = self.voice[mention.head.i]
            awaited = self.apposed(mention) if mention.form == NOUN else None
            if mention.form in (FIRST, WE, YOU) and isinstance(voice, Quotation):
                awaited = self.at(voice.source)
            if awaited is not None and awaited.span.end > mention.span.end:
                return place(awaited)[0], True
            return mention.span.end, False

        return sorted(kept, key=place)
