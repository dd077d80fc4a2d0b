"""From whereabouts records to each person's stays."""

from collections import defaultdict
from collections.abc import Iterator

from spacy.tokens import Doc, Span

from ..annotations.sentences import sentence_numbers
from ..annotations.stays import Stay
from ..annotations.storage import HAPPENED, Whereabout, get_whereabouts
from ..annotations.whens import OPEN, Bounds, Dating
from ..grammar.status import status_of
from ..people.names import Person, find_people
from ..people.pronouns import GENDERS, is_personal_pronoun, join_pronouns
from .dating import Dater, ending
from .scheduling import Schedule


def _keep(bounds: Bounds, side: str) -> Bounds:
    """Keep one side of the bounds, and leave the other open."""
    if getattr(bounds, side) is None:
        return OPEN
    return bounds._replace(
        **{"latest" if side == "earliest" else "earliest": None}, basis="inferred"
    )


def _stay(name: Span, record: Whereabout, dating: Dating) -> Stay:
    before, during, after = (answer.located for answer in record.answers)
    when = dating.when
    is_lasting = record.answers[1].duration == "entire"
    end = dating.until if dating.until.latest or is_lasting else when
    if before == "yes" or (before == "unk" and during == "yes"):
        arrival = _keep(when, "latest")
    else:
        arrival = when if during == "yes" else end
    if after == "no":
        departure = end if during == "yes" else when
    else:
        departure = _keep(end if end.earliest else when, "earliest")
    return Stay(name, record.place, arrival, departure, (record[:3],))


def _place_key(place: Span) -> str:
    return " ".join(place.text.lower().split()).removeprefix("the ")


def _stays(name: Span, records: list[tuple[Whereabout, Dating]]) -> Iterator[Stay]:
    """Join records of one place that follow each other, unless the person leaves between them."""
    current: Stay | None = None
    has_left = False
    for record, dating in records:
        stay = _stay(name, record, dating)
        is_same = current and _place_key(current.place) == _place_key(record.place)
        # Someone seen in Oslo in 1990 and in 2010 need not have stayed.
        left, came = current.departure.earliest if current else None, stay.arrival.latest
        is_gap = left and came and (came - left).days > 1 and record.answers[1].duration == "entire"
        if current and is_same and not (has_left or is_gap):
            departure = current.departure if stay.departure is OPEN else stay.departure
            current = current._replace(
                departure=departure, evidence=current.evidence + stay.evidence
            )
        else:
            if current:
                yield current
            current = stay
        has_left = record.answers[2].located == "no"
    if current:
        yield current


def _owners(doc: Doc, entities: list[Span]) -> dict[int, Person]:
    """Return the person that each entity's head word means. A doubtful one stays apart."""
    named = (span for span in entities if span.root.pos_ == "PROPN")
    names = (doc[next(t.i for t in span if t.pos_ == "PROPN") : span.end] for span in named)
    people = find_people(doc, names)
    join_pronouns(doc, people)
    owners = {token.i: person for person in people for each in person.mentions for token in each}
    # Within one sentence, "she" is "her" and "the police" are "the police".
    sentence = sentence_numbers(doc)
    unnamed: dict[tuple[int, str], Person] = defaultdict(Person)
    for entity in sorted(entities, key=lambda span: span.start):
        if (head := entity.root).i not in owners:
            words = GENDERS[head.lower_] if is_personal_pronoun(head) else entity.text.lower()
            owners[head.i] = unnamed[sentence[head.i], words]
            owners[head.i].mentions.append(entity)
    return owners


def date_verbs(doc: Doc, schedule: Schedule, dater: Dater) -> dict[int, Dating]:
    """Date the verb of each whereabouts record. It need not be an event."""
    events = {token.i: dating for dating in schedule.datings for token in dating.event}
    datings = {}
    for _, _, verb, _ in get_whereabouts(doc):
        if (dating := events.get(verb.start)) is None:
            claim = dater.claim(verb, status := status_of(verb.root), None)
            dating = Dating(verb, status, claim.when, ending(claim, claim.when), None)
        datings[verb.start] = dating
    return datings


def find_itineraries(
    doc: Doc, schedule: Schedule, datings: dict[int, Dating]
) -> tuple[list[tuple[Span, Span]], list[Stay]]:
    """Return each placed person's name with each mention, and the stays. Only facts count."""
    records = [
        record
        for record in get_whereabouts(doc)
        if any(answer.located == "yes" for answer in record.answers)
        and not any(answer.duration == "inf" for answer in record.answers)  # A building, say.
    ]
    if not records:
        return [], []
    ranks = {event.start: rank for rank, event in enumerate(schedule.timeline)}
    rank_at, rank = [], -1  # A verb that is no event takes the place of the event before it.
    for token in doc:
        rank = ranks.get(token.i, rank)
        rank_at.append(rank)
    owners = _owners(doc, [record.entity for record in records])
    by_person = defaultdict(list)
    for record in sorted(
        records, key=lambda r: (rank_at[r.verb.start], r.answers[0].located != "yes")
    ):
        if (dating := datings[record.verb.start]).status == HAPPENED:
            by_person[owners[record.entity.root.i]].append((record, dating))
    mentions: list[tuple[Span, Span]] = []
    stays: list[Stay] = []
    for person in sorted(by_person, key=lambda each: min(m.start for m in each.mentions)):
        name = person.mentions[0]
        mentions += ((name, each) for each in sorted(person.mentions, key=lambda m: m.start))
        stays += _stays(name, by_person[person])
    return mentions, stays
