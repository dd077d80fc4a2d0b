"""Who is in a group: in "a party consisting of Ann and me", in "the Lees", and in "we"."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile

from spacy.tokens import Token

from .entity import Entity
from .mentions import NAME, NOUN, PAIR, Mention
from .words import COLLECTIVES, FIRST

_LISTING = set("consist comprise compose include".split())
_COMPANY_TOKENS = 1500  # How far from the words that show it a member stays in a group.
_REACH, _MAX_ASIDE, _MAX_TOKENS = 3, 50, 100


def _listing_word(group: Mention) -> Token | None:
    head = group.head
    following = head.doc[head.i + 1 : head.i + 1 + _REACH]
    near = takewhile(
        lambda token: token.pos_ not in ("NOUN", "PROPN") and token.text != ".", following
    )
    verbs = [*near, *([head.head] if group.is_subject and head.head.i > head.i else [])]
    if head.lower_ in COLLECTIVES and group.span[0].is_sent_start:
        # The parser loses the subject of "The party that set out ..., consisted of".
        words = head.doc[head.i : head.i + _MAX_ASIDE]
        rest = takewhile(lambda token: token.text not in (".", ";"), words)
        verbs += (token for token in rest if token.lower_ in ("consisted", "consists", "comprised"))
    return next((verb for verb in verbs if verb.lemma_ in _LISTING), None)


def _is_item(mention: Mention) -> bool:
    """An item follows the list's opening or a separator. Ann is none in "Tom, who met Ann"."""
    if mention.form not in (NAME, NOUN, FIRST) or mention.head.dep_ == "poss":
        return False
    doc, start = mention.span.doc, mention.span.start
    before = next((t for t in reversed(doc[max(0, start - 4) : start]) if _is_word(t)), doc[start])
    is_opened = before.lemma_ in _LISTING or (
        before.lower_ == "of" and before.nbor(-1).lemma_ in _LISTING
    )
    return is_opened or before.lower_ in (",", ";", ":", "and")


def _is_word(token: Token) -> bool:
    return not (token.is_space or token.is_quote or token.lower_ == "the")


def _is_near(shown: list[int], at: int) -> bool:
    n = bisect_left(shown, at - _COMPANY_TOKENS)
    return n < len(shown) and shown[n] <= at + _COMPANY_TOKENS


def _part_by_company(group: Entity) -> dict[Mention, Entity]:
    """Part a long text's "we" or "they", so that a week's companion does not share every trip."""
    nearby: dict[int, dict[Entity, list[int]]] = defaultdict(dict)
    for member, shown in group.members.items():
        shown.sort()
        for stretch in {at // _COMPANY_TOKENS + step for at in shown for step in (-1, 0, 1)}:
            nearby[stretch][member] = shown
    parts: dict[tuple[Entity, ...], Entity] = {}
    found = {}
    for mention in group.mentions:
        known = nearby[mention.at // _COMPANY_TOKENS]
        own = {member: shown for member, shown in known.items() if _is_near(shown, mention.at)}
        found[mention] = parts.setdefault(tuple(own), Entity(members=own))
        found[mention].add(mention, None)
    return found if len(parts) > 1 else {}


def settle_members(entity_of: dict[Mention, Entity]) -> None:
    """Do what needs the whole text read first."""
    entities = dict.fromkeys(entity_of.values())
    _add_families(entities)
    for entity in entities:
        if entity.members and entity.is_plural and not (entity.names or entity.is_writer):
            entity_of.update(_part_by_company(entity))


def _add_families(entities: Iterable[Entity]) -> None:
    """Give "the Lees" the two Lees who are spoken of most, and no one of another name."""
    bearers: dict[str, list[Entity]] = defaultdict(list)
    families = []
    for entity in sorted(entities, key=lambda each: -len(each.mentions)):
        first = next((m for m in entity.mentions if m.name and m.name.words), None)
        if first and first.name and is_family(first):
            families.append((entity, first.name.words[-1]))
        elif not entity.is_plural:
            for surname in {name.words[-1] for name in entity.names}:
                bearers[surname].append(entity)
    for family, plural in families:
        members = bearers.get(plural[:-1]) or bearers.get(plural.removesuffix("es"), [])
        strangers = [m for m in family.members if m.names and m not in members and not m.is_writer]
        for stranger in strangers:
            del family.members[stranger]
        for member in members[:2]:
            family.admit(member, family.mentions[0].at)


def is_family(name: Mention) -> bool:
    """Say whether it is worded like "the Lees"."""
    span = name.span
    return (
        len(span) == 1
        and span.text.endswith("s")
        and span.start > 0
        and span[0].nbor(-1).lower_ == "the"
    )


def listed_members(mentions: list[Mention]) -> Iterator[tuple[Mention, Mention]]:
    """Yield each mention that is listed, and the mention of its group."""
    used: set[Token] = set()  # A list is the first group's, whatever nouns come between.
    for n, group in enumerate(mentions):
        if group.form != NOUN or not (group.is_plural or group.head.lower_ in COLLECTIVES):
            continue
        later = (mentions[m] for m in range(n + 1, len(mentions)))
        if (verb := _listing_word(group)) is not None and verb not in used:
            used.add(verb)
            words = verb.doc[verb.i : verb.i + _MAX_TOKENS]
            end = next(
                (t.i for t in words if t.text in (".", "!", "?") and len(t.nbor(-1)) > 2), words.end
            )
            own = takewhile(lambda m, end=end: m.span.end <= end, later)  # type: ignore[misc]
            yield from ((m, group) for m in own if m.span.start > verb.i and _is_item(m))
        elif group.is_plural:  # "our friends, Ann and Tom"
            pair = next((m for m in islice(later, 8) if m.form == PAIR), None)
            gap = group.span.doc[group.span.end : pair.span.start].text if pair else None
            if pair and gap in ("", ",", "(", ":") and all(p.form == NAME for p in pair.parts):
                yield from ((part, group) for part in pair.parts)
