"""Which word a time expression modifies, and by which preposition."""

from collections.abc import Iterator
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ..annotations.storage import get_events, get_frames, get_times
from ..grammar import clauses
from ..grammar.clauses import is_verb, lemma
from ..timex.asides import is_yardstick
from ..timex.reading import RANGE_LINK, link_between
from .comparisons import only_compares

_HEDGES = set(
    "the early late mid about around approximately roughly exactly nearly almost either at least "
    "more less than over some only just of end start beginning middle a whole".split()
) - {"at"}
_SIGNALS = set(
    "on in at during since from until till to through by before after between for within "
    "throughout".split()
)
ENDINGS = {"until", "till", "to", "through", "thru"}
# These verbs only say when their subject or object is: "the wedding took place in May".
_STAGING = set("be begin come continue fall happen hold last occur run start take".split())
_SEQUEL_WORDS = 5


class Attachment(NamedTuple):
    time: Span
    signal: str  # The preposition, or nothing.
    partner: Span | None  # The far end of a range.
    link: str  # The word between the two ends.


def signal_of(time: Span) -> str:
    doc, word = time.doc, time.start - 1
    while (
        word >= 0
        and time.start - word < 6
        and (doc[word].lower_ in _HEDGES or doc[word].is_space or doc[word].text == "-")
    ):
        word -= 1
    if word >= 1 and doc[word - 1 : word + 1].text.lower() == "prior to":
        return "before"
    return doc[word].lower_ if word >= 0 and doc[word].lower_ in _SIGNALS else ""


def _by_parse(time: Span, signal: str, events: set[int]) -> Token | None:
    token = time.root
    for head in token.ancestors:
        if not time.start <= head.i < time.end:
            if is_verb(head) or head.i in events:
                return head
            # A parser often hangs "on Monday" on the nearest noun, but "the 1990 census" and "the
            # order of 30 April" do date their noun.
            is_noun = head.pos_ in ("NOUN", "PROPN") and head.lower_ not in _HEDGES
            is_modifier = token.dep_ in ("nummod", "compound", "nmod", "poss") and token.i < head.i
            if is_noun and (is_modifier or not (signal or token.dep_ == "npadvmod")):
                return None
        token = head
    return None


def _staged(verb: Token, signal: str, events: set[int]) -> list[Token]:
    """Return the words that a verb's time dates: the verb, an event that goes with it, or both."""
    if verb.tag_ == "VBG" and verb.dep_ == "advcl" and verb.is_sent_start:
        is_simple = not clauses.auxiliaries(verb)  # An opening participle is of the same occasion.
        return [verb, verb.head] if is_simple and signal in ("", "on", "in", "at") else [verb]
    is_arranged = lemma(verb) in clauses.ARRANGED and signal in ("for", "until", "till", "to")
    if not (is_arranged or lemma(verb) in _STAGING):
        return [verb]
    roles = ("nsubj", "nsubjpass", "attr") + ("dobj",) * (is_arranged or lemma(verb) == "hold")
    staged = [child for child in verb.children if child.dep_ in roles and child.i in events]
    return staged if is_arranged else [verb, *staged]


def _sequel(time: Span) -> Token | None:
    """Return "sailed" in "we stayed until 4 May, and then sailed" or ", when we sailed"."""
    words = [t for t in time.doc[time.end : time.end + _SEQUEL_WORDS] if not t.is_space]
    link = next((t for t in words if t.lower_ not in (",", "and")), None)
    if link is None or link.lower_ not in ("then", "when") or link.is_sent_start:
        return None
    return link.head if is_verb(link.head) and link.head.i > link.i else None


def _closes_a_clause(time: Span, verb: Token) -> bool:
    """In "came to Pisa, where he stayed until May", the time does not reach back to "came"."""
    is_relative = verb.dep_ == "relcl" or any(each.tag_ in ("WDT", "WP") for each in verb.lefts)
    return is_relative and verb.i < time.start


def _role_owners(doc: Doc) -> dict[int, list[Token]]:
    """Map each word to the verbs whose ARGM-TMP holds it, with no clause of its own in between."""
    owners: dict[int, list[Token]] = {}
    for predicate, roles in get_frames(doc):
        for role in roles:
            if role.label_ == "ARGM-TMP":
                for token in role:
                    if is_verb(token):
                        break
                    owners.setdefault(token.i, []).append(predicate[0])
    return owners


def time_phrases(doc: Doc) -> Iterator[Attachment]:
    """Yield each time with its preposition, and the two ends of a range as one."""
    times, partner = get_times(doc), None
    for time, following in zip(times, [*times[1:], None], strict=False):
        if partner is not None and time == partner:
            continue
        signal, partner, word = signal_of(time), None, ""
        link = RANGE_LINK.fullmatch(link_between(time, following)) if following else None
        if link and following and following.label_ == time.label_ != "DURATION":
            verbs = [clauses.governing_verb(each.root) for each in (time, following)]
            is_one_phrase = signal == "between" or (signal and verbs[0] == verbs[1])
            if link[1] != "and" or is_one_phrase:
                partner, word = following, link[1].lower()
        yield Attachment(time, signal, partner, word)


def attach_times(doc: Doc, by_roles: bool = True) -> dict[int, list[Attachment]]:
    """Return the times of each word that has any, by the roles or else by the parse."""
    events = {token.i for event in get_events(doc) for token in event}
    owners = _role_owners(doc) if by_roles else {}
    attached: dict[int, list[Attachment]] = {}
    for attachment in time_phrases(doc):
        time, signal = attachment[:2]
        if is_yardstick(time):
            continue
        parsed, heads = _by_parse(time, signal, events), owners.get(time.start, [])
        # An event inside another's role keeps its own time.
        if parsed is not None and (not heads or parsed.i in owners):
            heads = [parsed]
        elif parsed is not None and parsed in heads and _closes_a_clause(time, parsed):
            heads = [head for head in heads if head.i >= parsed.i]
        for head in heads:
            if head.i < time.start and only_compares(time, head.i):
                continue
            for word in _staged(head, signal, events) if is_verb(head) else [head]:
                attached.setdefault(word.i, []).append(attachment)
        if signal in ("until", "till") and (sequel := _sequel(time)) and sequel not in heads:
            attached.setdefault(sequel.i, []).append(attachment._replace(signal="on"))
    return attached
