"""A claim with its denial. The denial must be of the same act, by the same people."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from .conflicts import Json, conflict, ids_of, who_says
from .documents import Telling
from .kinds import CALENDAR, DENYING, EMPTY, LIGHT
from .people import is_proper
from .rows import HAPPENED, NEGATED, Row, before_word, is_denied, stance
from .wording import roots_of_telling
from .words import lexicon, roots_of, terms

# "Has not" and "will not" leave it open that it happens later.
_PLAIN_NOT = re.compile(r"\b(?:did|was|were) ?n[o'\u2019]t\b[^,;]{0,20}$")
_NEVER = re.compile(r"\b(?:never|no[ -]one|nobody|at no time)\b[^,;]{0,25}$")
_DENIER = re.compile(r".*?\bden(?:y|ies|ied|ying)\b")
_NEGATING = roots_of("never nobody one didn wasn weren ever having") | DENYING
_CONTEXT_CHARACTERS = 150  # "I reported it" leaves to the sentence before what was reported.
_MAX_CLAIMS = 200


def _people(telling: Telling) -> set[str]:
    named = (p for p in telling.people if is_proper(p.name) or p.id == telling.voice)
    return {person.id for person in named}


def _matter(denial: Telling) -> set[str]:
    """Return the terms of what is denied, but for its verb, its people and its date."""
    people = (p for p in denial.people if p.id in _people(denial))
    names = terms(" ".join(form for p in people for form in (p.name, *p.forms)))
    found = {term for term in terms(_DENIER.sub("", denial.text)) if not term[0].isdigit()}
    return found - {*names, *roots_of_telling(denial)} - _NEGATING - CALENDAR - LIGHT


def _is_same_act(denial: Telling, matter: set[str], claim: Telling) -> bool:
    theirs, people = {claim.voice, *(person.id for person in claim.people)}, _people(denial)
    # "Ada denies that the mill burnt" names her, though the claim does not.
    if len(people - theirs) > is_denied(denial) or not (matter or people & theirs):
        return False
    if people and not people & theirs and _people(claim):
        return False
    own = claim.quotations[0]
    context = claim.document.text[max(own.start - _CONTEXT_CHARACTERS, 0) : own.start]
    told = set(terms(f"{claim.text} {context if ' it ' in f'{claim.text} ' else ''}"))
    missing = [t for t in matter - told if told.isdisjoint(lexicon().kin.get(t, ()))]
    return len(missing) <= len(matter) // 4


def _is_same_time(denial: Telling, is_sweeping: bool, claim: Row) -> bool:
    own, when = denial.when, claim.when
    if not own.overlaps(when):
        return False
    if own.is_firm and not is_sweeping:
        return own.first <= when.first and when.last <= own.last
    return is_sweeping


def _denied(
    denial: Telling, claims: Sequence[tuple[Telling, Row]]
) -> Iterator[tuple[Telling, Row]]:
    before, matter = before_word(denial), _matter(denial)
    is_sweeping = is_denied(denial) or bool(_NEVER.search(before))
    if not (is_sweeping or _PLAIN_NOT.search(before)) or " yet" in before:
        return
    is_sweeping |= len(matter) > 1 and not denial.when.is_firm
    for claim, row in claims[:_MAX_CLAIMS]:
        is_other = claim.voice != denial.voice or is_denied(denial)
        is_then = is_other and _is_same_time(denial, is_sweeping, row)
        if is_then and _is_same_act(denial, matter, claim):
            yield claim, row


def _sentence(telling: Telling) -> str:
    return " ".join(telling.document.text[slice(*telling.quotations[0][:2])].split())


def _described(claims: dict[Telling, Row], denials: dict[Telling, Row], names: Json) -> Json:
    rows = dict.fromkeys([*claims.values(), *denials.values()])
    claim = min(claims, key=lambda each: (each is not claims[each].main, len(each.text)))
    text = (
        f"\u201c{claim.text}\u201d, according to {who_says(claims, names)}, is denied "
        f"by {who_says(denials, names)}: \u201c{_sentence(next(iter(denials)))}\u201d"
    )
    return conflict("denial", text, [*claims, *denials], **ids_of(*rows))


def denial_conflicts(
    rows: Sequence[Row], neighbours: Sequence[Sequence[int]], names: Json
) -> Iterator[Json]:
    """Yield one conflict for each claim that is denied, however many sources take each side."""
    claims = defaultdict(list)
    for row in rows:
        for telling in row.witnesses:
            if telling.status == stance(telling) == HAPPENED:
                for root in roots_of_telling(telling):
                    claims[telling.document.number, root].append((telling, row))
    found: dict[Row, tuple[dict[Telling, Row], dict[Telling, Row]]] = {}
    denials = {each: row for row in rows for each in row.witnesses if stance(each) == NEGATED}
    for denial, row in denials.items():
        own, roots = denial.document.number, roots_of_telling(denial)
        near = [
            claim
            for number in (own, *neighbours[own])
            for root in roots
            if root not in EMPTY or is_denied(denial)
            for claim in claims.get((number, root), ())
        ]
        if denied := {claim: x for claim, x in _denied(denial, near) if x is not row}:
            involved = (row, *denied.values())
            sides = next((found[each] for each in involved if each in found), ({}, {}))
            sides[0].update(denied)
            sides[1][denial] = row
            found.update(dict.fromkeys(involved, sides))
    for sides in {id(sides): sides for sides in found.values()}.values():
        yield _described(*sides, names)
