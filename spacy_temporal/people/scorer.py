"""Scores for who is who."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from spacy.scorer import PRFScore
from spacy.tokens import Span
from spacy.training import Example

from ..annotations.people import PEOPLE, Person, get_people, person_key
from ..annotations.tables import ends
from ..heads.clusters import Clusters, conll_f1
from ..heads.scoring import meet, prf
from .gold import ASKED, MEMBERS, match_labels
from .mentions import NAME, Mention, find_mentions
from .words import HE, SHE


def _clusters(example: Example, mentions: list[Mention]) -> tuple[Clusters, Clusters]:
    """A labelled mention counts as the candidate that has its head, whatever their bounds."""
    matched, missed = match_labels(example.reference, example.predicted, mentions)
    gold = defaultdict(set)
    for mention, person in matched.items():
        gold[person].add(ends(mention.span))
    for span, person in missed:
        gold[person].add((*ends(span), "missed"))  # type: ignore[arg-type]
    found = [set(map(ends, person.mentions)) for person in get_people(example.predicted)]
    return list(filter(None, found)), list(gold.values())


def _holder(word: int, people: list[Person]) -> Person | None:
    """Return the person of the shortest mention that holds a character."""
    spans = ((s, p) for p in people for s in p.mentions if s.start_char <= word < s.end_char)
    return min(spans, key=lambda pair: len(pair[0]), default=(None, None))[1]


def _pronouns(example: Example, mentions: list[Mention]) -> Counter[str]:
    """A join is right if the pronoun and its person's last name before it are one entity."""
    gold, by_ends = get_people(example.reference), {ends(m.span): m for m in mentions}
    counts = Counter(all=sum(mention.form in (HE, SHE) for mention in mentions))
    for person in get_people(example.predicted):
        own = [by_ends[ends(span)] for span in person.mentions if ends(span) in by_ends]
        name = next((mention for mention in own if mention.form == NAME), None)
        for mention in own if name else ():
            if mention.form == NAME:
                name = mention
            elif name and mention.form in (HE, SHE):
                true = _holder(name.head.idx, gold)
                counts["joined"] += 1
                counts["right"] += true is not None and true is _holder(mention.head.idx, gold)
    return counts


def _answers(example: Example) -> Iterator[tuple[bool, bool]]:
    """For GAP's two names, yield whether the pronoun is joined to it, and whether it should be."""
    pronoun, *names = example.reference.spans[ASKED]
    found = _holder(pronoun.start_char, get_people(example.predicted))
    for name in names:
        own: Iterable[Span] = found.mentions if found else ()
        is_joined = any(meet(name, span) and _is_head(name, span) for span in own)
        yield is_joined, name.label_ == pronoun.label_


def _is_head(name: Span, mention: Span) -> bool:
    """Rule out "Ann" in the mention "Ann's sister"."""
    return mention[-1].text[0].isupper() or mention.end_char <= name.end_char


def _memberships(example: Example) -> list[set[tuple[int, object]]]:
    """Return the found and the gold pairs of a group's pronoun and a member of that group."""
    gold, sides = get_people(example.reference), []
    for people in (get_people(example.predicted), gold):
        known = {person_key(person.reference): person for person in people}

        def identity(member: Person) -> object:
            votes = Counter(_holder(span[-1].idx, gold) for span in member.mentions)
            return votes.most_common(1)[0][0] if votes else member.name

        sides.append(
            {
                (span.start_char, identity(known[person_key(member)]))
                for group in people
                for member in group.members
                for span in group.mentions
                if span[-1].tag_.startswith("PRP")
            }
        )
    return sides


def score_people(examples: Iterable[Example], **_: Any) -> dict[str, float | None]:
    clusters, pronouns, asked, members = [], Counter[str](), PRFScore(), PRFScore()
    for example in examples:
        if ASKED in example.reference.spans:
            for is_joined, is_true in _answers(example):
                asked.score_set({1} if is_joined else set(), {1} if is_true else set())
        elif PEOPLE.is_set(example.reference):
            mentions = find_mentions(example.predicted)
            clusters.append(_clusters(example, mentions))
            pronouns += _pronouns(example, mentions)
            if MEMBERS in example.reference.cats:
                members.score_set(*_memberships(example))
    return {
        "people_conll_f": conll_f1(clusters),
        "pronouns_p": pronouns["right"] / pronouns["joined"] if pronouns["joined"] else None,
        "pronouns_r": pronouns["right"] / pronouns["all"] if pronouns["all"] else None,
        **prf("people_asked", asked),
        **prf("people_members", members),
    }
