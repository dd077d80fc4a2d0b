"""The runs of words that may be names. The recogniser's entities are only a hint."""

import re
from collections import Counter
from collections.abc import Iterator

from spacy.tokens import Doc, Span, Token

from ..grammar.fronting import INVERTING, verb_without_subject
from ..grammar.lexicon import BEING, TIME_OR_NUMBER, is_a
from .headlines import common_words
from .naming import is_given_name, leads_a_name
from .words import CALENDAR, CLIPPED, GREETINGS, PARTICLES, PRONOUNS, SHORT_TITLES, SUFFIXES, TITLES

_NAMED = {"PERSON", "GPE", "LOC", "FAC", "ORG"}
_MAX_WORDS = 8
_BLANKED = re.compile(r"[A-Z][a-z]?(-{3,}|\u2014{2,})")  # "Mr. K----"
# A diary leaves out its subjects: "Visited Ann Lee".
_PAST = re.compile(r"(?!united)[a-z]{3,}[^aehmr]ed|reached|entered|met|saw|left|rang|told|wrote")
_OPENERS = set(
    "accordingly afterwards dear finally later meanwhile next now old poor presently soon then "
    "today tomorrow tonight yesterday young".split()
)
_MIN_ALONE, _MIN_LINE = 4, 50


def _bare(token: Token) -> str:
    return token.lower_.rstrip(".")


def is_closing_i(token: Token) -> bool:
    """The tokenizer leaves the full stop on "said I.", as it does on an initial."""
    return token.text == "I." and token.i > 0 and token.nbor(-1).is_lower


def _is_name_word(token: Token) -> bool:
    if token.lower_ in ("the", "a", *GREETINGS):
        return False
    if token.lower_ in ("thanks", "regards", "cheers", "yours") or is_closing_i(token):
        return False
    if token.lower_ in PRONOUNS and token.text != "US":
        return False
    if _BLANKED.fullmatch(token.text):
        return True
    if _bare(token) in TITLES:
        return token.tag_.startswith("N") or not token.is_sent_start
    if token.ent_type_ in TIME_OR_NUMBER and _bare(token) not in SUFFIXES:
        # The recogniser often takes in the name that follows a date.
        is_proper = token.tag_ == "NNP" or is_given_name(token.lower_)
        return is_proper and token.is_alpha and not CALENDAR.fullmatch(token.lower_)
    before = token.doc[token.i - 1]
    is_dated = before.like_num or before.lower_ in ("of", "on", "in", "following", "next", "last")
    if is_dated and CALENDAR.fullmatch(token.lower_) and token.ent_type_ != "GPE":
        return len(token) < 3 or (token.lower_ in ("april", "june") and not before.like_num)
    is_inside = token.i > 0 and (before.is_alpha or before.text == ",") and not token.is_sent_start
    # No sentence ends between a given name and a surname, whatever the parser says.
    is_inside |= token.i > 0 and before.is_title and is_given_name(before.lower_)
    is_line = "\n" in before.text and not token.doc[token.i + 1 : token.i + 2].text.strip(" \n,")
    # The tagger makes little of a heading in capitals.
    is_line |= token.is_upper and len(token) > 2 and before.is_upper and not token.is_stop
    is_line |= (
        token.is_upper
        and token.i > 1
        and before.text == ","
        and before.nbor(-1).is_upper
        and len(token) > 2
    )
    # The label of a message, after its time.
    is_line |= before.text in ("]", "-") and token.doc[token.i + 1 : token.i + 2].text == ":"
    is_named = (
        token.tag_.startswith("NNP") or is_line or (token.ent_type_ in _NAMED and not token.is_stop)
    )
    return is_named or (is_inside and token.tag_[:1] in ("N", "V"))


def _is_clipped(word: Token, after: Token) -> bool:
    """Tell "Wm. Lee" and "Ed. Lee" from "I met Ed. Ann came later"."""
    may_end = is_given_name(word.lower_) and is_given_name(after.lower_)
    return word.lower_ in CLIPPED and after.tag_ == "NNP" and not may_end


def _is_wrapped(name: Span, token: Token) -> bool:
    """Say whether a name that ends a long line of prose goes on after the break."""
    line = name.doc[max(0, name.end - _MIN_LINE) : name.end].text.rpartition("\n")[2]
    is_prose = len(line) > _MIN_LINE and name.start > 0 and name[0].nbor(-1).is_lower
    return is_prose and (token.ent_iob_ == "I" or leads_a_name(name[-1].lower_))


def _continues(name: Span, token: Token) -> bool:
    """Say whether a capitalised word belongs to the name that ends shortly before it."""
    last, gap = name[-1], [each.text for each in token.doc[name.end : token.i]]
    is_titled = _bare(last) in TITLES
    if not gap:
        is_new = token.ent_iob_ == "B" and last.ent_type_ in ("GPE", "LOC", "ORG", "NORP")
        is_office = _bare(token) in TITLES and last.ent_type_ in ("GPE", "ORG", "NORP")
        is_apart = (is_new and token.ent_type_ == "PERSON") or is_office
        return is_titled or not is_apart
    if gap in (["\n"], ["\r\n"]):
        return _is_wrapped(name, token)
    if gap == ["."]:
        return _bare(last) in SHORT_TITLES or len(last) == 1 or _is_clipped(last, token)
    if gap == [","]:
        return SUFFIXES.get(_bare(token)) in ("jr", "sr")
    if gap == ["-"]:
        return not last.whitespace_
    if gap in (["of"], ["of", "the"], ["the"], ["&"]):
        # "Judge Ann Lee of the High Court"
        is_whole = len(name) > 2 and (_bare(name[0]) in TITLES or is_given_name(name[-2].lower_))
        is_inside = token.ent_iob_ == "I" and not is_whole
        return is_inside or (gap == ["of"] and is_titled and len(name) == 1)
    return PARTICLES.issuperset(gap)


def name_spans(doc: Doc) -> list[Span]:
    names: list[Span] = []
    common = common_words(doc)
    for token in (t for t in doc if t.text[0].isupper() and t.i not in common and _is_name_word(t)):
        is_near = names and token.i - names[-1].end <= 2 and len(names[-1]) < _MAX_WORDS
        if is_near and _continues(names[-1], token):
            names[-1] = doc[names[-1].start : token.i + 1]
        else:
            names.append(doc[token.i : token.i + 1])
        if len(names) > 1 and _is_inverted(names[-2], names[-1]):
            names[-2:] = [doc[names[-2].start : token.i + 1]]
    names = [part for name in names for part in _place_and_subject(name)]
    return [name[1:] if _opens_with_another_word(name) else name for name in _without_strays(names)]


def _person_starts(name: Span) -> list[int]:
    return [token.i for token in name[1:-1] if leads_a_name(token.lower_)]


def _ends_in_subject(name: Span) -> bool:
    if (verb := verb_without_subject(name)) is None:
        return False
    # As in "To Ann Lee fell the task".
    is_whole = leads_a_name(name[0].lower_) and name[0].nbor(-1).lower_ in ("from", "to")
    return not (is_whole or (verb.lemma_ in INVERTING and not _person_starts(name)))


def _place_and_subject(name: Span) -> list[Span]:
    if not _ends_in_subject(name):
        return [name]
    start = min(_person_starts(name), default=name.end - 1)
    return [name.doc[name.start : start], name.doc[start : name.end]]


def _without_strays(names: list[Span]) -> Iterator[Span]:
    """Part "at the Society Lee spoke" and "from noisy Rome Lee fled", if "Lee" is common alone."""
    uses = Counter(name.text for name in names)
    towns = {name.text for name in names if name[-1].ent_type_ == "GPE"}
    for name in names:
        first, last = name[0], name[-1]
        is_odd = len(name) > 1 and uses[name.text] == 1 and uses[last.text] >= _MIN_ALONE
        if is_odd and name[-2].is_alpha and not any(leads_a_name(t.lower_) for t in name[:-1]):
            is_common = first.i > 0 and first.nbor(-1).lower_ == "the"
            if name[-2].is_title and (is_common or name[:-1].text in towns):
                yield name[:-1]
                name = name[-1:]
        yield name


def _opens_with_another_word(name: Span) -> bool:
    """Say whether this is like "Manager Ann Lee", "Poor Ann" or "Meeting Mrs Lee"."""
    if len(name) > 1 and name[0].is_sent_start and name[1].text[0].isupper():
        is_before_title = len(name) > 2 and _bare(name[1]) in ("mr", "mrs", "miss", "dr")
        is_verb = _PAST.fullmatch(name[0].lower_) and not is_given_name(name[0].lower_)
        if (
            is_verb
            or name[0].lower_ in _OPENERS
            or (is_before_title and _bare(name[0]) not in TITLES)
        ):
            return True
    if len(name) > 1 and name[0].lower_ == "poor":
        return True
    if len(name) < 3 or _bare(name[0]) in TITLES or is_given_name(name[0].lower_):
        return False
    return is_a(name[0], BEING) and is_given_name(name[1].lower_)


def _is_inverted(surname: Span, given: Span) -> bool:
    """Say whether this is "Vik, Nils, Jr.", or "VIK, Nils" at the head of a notice."""
    if len(surname) > 1 or surname.doc[surname.end : given.start].text != ",":
        return False
    is_heading = surname.text.isupper() and len(surname.text) > 2 and surname[0].ent_type_ != "GPE"
    opens_line = surname.start == 0 or "\n" in surname[0].nbor(-1).text
    is_given = given[0].ent_type_ == "PERSON" or is_given_name(given[0].lower_)
    is_given |= opens_line and len(given) > 1 and given.text.isupper()
    is_inverted = (is_heading and is_given) or given[1:2].text == ","
    return is_inverted and (opens_line or bool(surname[0].is_sent_start))
