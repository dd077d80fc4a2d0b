"""Set the verbs of saying aside, and join the other events into happenings."""

from collections.abc import Iterable
from dataclasses import dataclass

from spacy.tokens import Doc, Span

from ...annotations.storage import HAPPENED, HYPOTHETICAL, NEGATED, get_events
from ...annotations.whens import OPEN, Bounds, get_datings
from ...grammar.clauses import is_verb, lemma
from ...grammar.status import status_of
from ..lives import BIRTH, DEATH
from ..presences import PRESENCE
from .context import Context
from .cues import stem
from .governors import is_finite, withholds
from .plain import Judgement
from .wording import Wording, find_wording
from .words import HEARING, SAYING

_MIN_JOIN, _MIN_SURE_JOIN = 0.5, 0.85
_MAX_MENTIONS = 30
_ADDED, _ADDED_DATED = 0.15, 0.5  # For the events that the timeline adds, which no head has seen.
_CREDITING = SAYING | HEARING
_ALSO_DEEDS = ("continue", "cry", "respond", "testify")
_NEWS = 0.5  # With this score, a saying is itself the news.


@dataclass(eq=False)
class Telling:
    """One event, and the row that would tell it."""

    event: Span
    score: float
    status: str
    when: Bounds
    until: Bounds
    wording: Wording

    @property
    def is_own(self) -> bool:
        """Say whether the row starts from the event's own word, and not from a verb above it."""
        return self.wording.head == self.event.root


def plainest(group: Iterable[Telling]) -> Telling:
    """A clause of the event's own tells it better than a noun does."""

    def plainness(each: Telling) -> float:
        return each.score * (1 if each.is_own else 0.3) * (1 if each.wording.is_clause else 0.15)

    return max(group, key=plainness)


def _tellings(doc: Doc, scores: list[float], context: Context) -> list[Telling]:
    datings = {dating.event.start: dating for dating in get_datings(doc)}
    found = []
    for event, score in zip(get_events(doc), scores, strict=True):
        word, dating = event.root, datings.get(event.start)
        status, when, until = dating[1:4] if dating else (status_of(word), OPEN, OPEN)
        wording = find_wording(event, when, context)
        if event.kb_id_ in (BIRTH, DEATH, PRESENCE):
            is_pointed = when.basis == "stated" or status == NEGATED
            score = max(score, _ADDED_DATED if is_pointed else _ADDED)
        is_doubted = word != wording.head and is_verb(word) and is_finite(word)
        if status == HAPPENED and is_doubted and withholds(wording.head):
            status = HYPOTHETICAL
        found.append(Telling(event, score, status, when, until, wording))
    return found


def _is_mere_saying(telling: Telling, events: set[int], context: Context) -> bool:
    """Say whether the event only credits someone with other events, which have their own rows."""
    verb, score = telling.event.root, telling.score
    if lemma(verb) not in _CREDITING or not is_verb(verb) or withholds(verb):
        return False
    if telling.wording.words[-1] == verb and telling.is_own and lemma(verb) not in _ALSO_DEEDS:
        return True  # "Ann wrote:"
    if score >= _NEWS and lemma(verb) not in ("say", *HEARING):
        return False
    said = [role.root for role in context.roles.get(verb.i, ()) if role.label_ == "ARG1"]
    said += (child for child in verb.children if child.dep_ in ("ccomp", "dobj", "xcomp"))
    clauses = [each for each in said if is_verb(each) and is_finite(each)]
    if verb.dep_ == "parataxis" or any(c.i < verb.i and c.i in context.speakers for c in clauses):
        return True
    if not said and lemma(verb) in SAYING:  # It introduces a quotation.
        speakers = {context.speakers.get(i) for i in context.reach(verb)}
        return lemma(verb) == "say" or (len(speakers) > 1 and verb.i not in context.speakers)
    near = events.intersection(context.reach(verb)) - {verb.i}
    after = [each for each in clauses if each.i > verb.i or lemma(verb) == "say"]
    return any(c.left_edge.i <= i <= c.right_edge.i for c in after for i in near)


def _particulars(telling: Telling) -> set[str]:
    """Return the words that tell "Ann's death" from "Tom's", and a first trip from a third."""
    named = (w for w in telling.wording.words if w.pos_ == "PROPN" or w.ent_type_ == "ORDINAL")
    return {word.lower_ for word in named if word.ent_type_ not in ("DATE", "TIME")}


def _clash(a: Telling, b: Telling) -> bool:
    """Two accounts that differ stay apart, so that a reader sees both."""
    is_apart = any(
        x.when.latest and y.when.earliest and x.when.latest < y.when.earliest
        for x, y in ((a, b), (b, a))
    )
    other_clock = a.when.clock and b.when.clock and a.when.clock != b.when.clock
    first, second = _particulars(a), _particulars(b)
    is_other = first and second and first.isdisjoint(second) and a.wording.head != b.wording.head
    if {a.event.kb_id_, b.event.kb_id_} & {BIRTH, DEATH, PRESENCE}:
        return True
    return bool(is_apart or other_clock or is_other or a.status != b.status)


def _are_two_deeds(a: Telling, b: Telling) -> bool:
    """If "was elected" and "was crowned" were wrongly joined, the chronology would lose one."""
    first, second = a.event.root, b.event.root
    return all(is_verb(w) and is_finite(w) for w in (first, second)) and stem(first) != stem(second)


def find_happenings(doc: Doc, judgement: Judgement, context: Context) -> list[list[Telling]]:
    """Join the likeliest pairs first. Then join those whose rows would be the same clause."""
    tellings = _tellings(doc, judgement.scores, context)
    words = {each.event.root.i for each in tellings}
    groups = {
        n: [n] for n, each in enumerate(tellings) if not _is_mere_saying(each, words, context)
    }
    for chance, a, b in sorted((j for j in judgement.joins if j[0] >= _MIN_JOIN), reverse=True):
        if chance < _MIN_SURE_JOIN and _are_two_deeds(tellings[a], tellings[b]):
            continue
        if a in groups and b in groups and groups[a] is not groups[b]:
            both = sorted(groups[a] + groups[b])
            clashes = (_clash(tellings[m], tellings[n]) for m in groups[a] for n in groups[b])
            if len(both) <= _MAX_MENTIONS and not any(clashes):
                groups.update(dict.fromkeys(both, both))
    by_clause: dict[int, list[Telling]] = {}
    for group in ([tellings[m] for m in own] for n, own in groups.items() if n == own[0]):
        by_clause.setdefault(plainest(group).wording.head.i, []).extend(group)
    return list(by_clause.values())
