"""What follows from each mention's kind and sex, once the network has told them."""

from typing import NamedTuple

from .cast import PERSON
from .entity import Entity
from .memory import Memory
from .mentions import NAME, PAIR, Mention
from .naming import FITS, INITIAL, ONLY_FIT, SAME, compare
from .parties import is_family
from .survey import Survey
from .words import COLLECTIVES, FIRST, HE, SHE, THEY, WE

_LATEST = 12  # An entity is judged by this many of its mentions.
_OTHERS = {"enemy", "people"}
_OTHER_SEX = 0.7
_AFTER_SUBJECT, _AFTER_DEED = 1.0, 12.0  # Added to the network's scores. A deed has a year.
_MOST_NAMED, _OF_NOTICE, _OFTEN = 1.0, 2.0, 3


class Traits(NamedTuple):
    kinds: dict[Mention, str]
    she: dict[Mention, float]  # How likely it is to be called "she" rather than "he".

    def is_person(self, entity: Entity) -> bool:
        own = [self.kinds[mention] == PERSON for mention in entity.mentions[-_LATEST:]]
        return entity.is_writer or 2 * sum(own) > len(own)

    def femininity(self, mentions: list[Mention]) -> float:
        shown = {HE: 0.0, SHE: 1.0}
        own = [
            shown.get(m.gender or "", self.she[m]) for m in mentions[-_LATEST:] if m.form != FIRST
        ]
        return sum(own) / len(own) if own else 0.5


def _may_be_us(entity: Entity) -> bool:
    """A firm, "the party" or "our men" may be "we". "The Lees", or some travellers, may not."""
    anchor = entity.anchor
    if entity.names or anchor is None:
        return bool(entity.names) and not (anchor and is_family(anchor))
    return anchor.span[0].lower_ in ("our", "my") or bool(entity.nouns & COLLECTIVES - _OTHERS)


def possible(memory: Memory, mention: Mention, traits: Traits) -> list[Entity]:
    """Return the memory's options, but no one person for "we", "they" or "Ann and Tom"."""
    options = memory.options(mention)
    if mention.form == WE:
        speaker = memory.speaker(memory.survey.voice[mention.head.i])
        options = [e for e in options if e.forms[WE] or speaker in e.members or _may_be_us(e)]
    if mention.form in (THEY, WE, PAIR):
        return [e for e in options if not (e.names and traits.is_person(e))]
    return options


def _opens_a_notice(entity: Entity) -> bool:
    first = entity.mentions[0] if entity.mentions else None
    return first is not None and "," in first.text and first.first.is_upper


def _only_bearer(
    memory: Memory, mention: Mention, options: list[Entity], traits: Traits
) -> Entity | None:
    """Return the one person whose name this is, if the whole text knows of no other."""
    if mention.name is None or not mention.name.words:
        return None
    matches = {entity: memory.name_match(mention.name, entity) for entity in options}
    if len(mention.text.rstrip(".")) == 1:  # A notice calls its subject by an initial.
        bearers = [e for e in options if any(compare(mention.name, n) == INITIAL for n in e.names)]
        subjects = (e for e in bearers if e is memory.protagonist or _opens_a_notice(e))
        if bearers:
            return next(subjects, None)
    fitting = [entity for entity, match in matches.items() if match >= FITS]
    if len(fitting) != 1 or matches[fitting[0]] < ONLY_FIT:
        return None
    if matches[fitting[0]] == SAME:
        return fitting[0]
    if traits.kinds[mention] != PERSON or not traits.is_person(fitting[0]):
        return None
    own, other = traits.femininity([mention]), traits.femininity(fitting[0].mentions)
    is_wife = mention.gender == SHE and other < 0.5  # A surname's bearer is seldom its "Mrs".
    return None if is_wife or abs(own - other) > _OTHER_SEX else fitting[0]


def _pair_just_met(memory: Memory, mention: Mention, options: list[Entity]) -> Entity | None:
    """After "Ann and Tom left", with no other group between, "they" are those two."""
    sentence = memory.survey.sentence
    groups = (e for e in options if e.last and (e.is_plural or e.last.is_plural))
    group = next(groups, None) if mention.form in (THEY, WE) else None
    if group is None or group.last is None or group.last.form != PAIR:
        return None
    has_speaker = memory.speaker(memory.survey.voice[mention.head.i]) in group.members
    is_near = sentence[mention.head.i] - sentence[group.last.head.i] <= 1
    is_subject = any(part.is_subject for part in group.last.parts)
    is_meant = has_speaker if mention.form == WE else is_subject and not has_speaker
    return group if is_near and is_meant else None


def evident(
    memory: Memory, mention: Mention, options: list[Entity], traits: Traits
) -> Entity | None:
    """Return the option that needs no weighing, if there is one."""
    return _only_bearer(memory, mention, options, traits) or _pair_just_met(
        memory, mention, options
    )


def _just_acted(survey: Survey, mention: Mention, entity: Entity) -> float:
    """Return the bonus for having been the subject of the sentence before."""
    for each in entity.mentions[-4:]:
        is_before = survey.sentence[each.at] == survey.sentence[mention.at] - 1
        if is_before and each.is_main_subject and survey.voice[each.at] is survey.voice[mention.at]:
            has_acted = survey.year_of_deed(each) and not entity.has_died
            return _AFTER_DEED if has_acted else _AFTER_SUBJECT
    return 0.0


def pronoun_bonuses(
    survey: Survey, mention: Mention, options: list[Entity], traits: Traits
) -> list[float]:
    """For "he" or "she", favour the last subject, the most named, and the subject of a notice.

    The network learnt with every earlier choice right, so alone it never doubts one.
    """
    bonuses = dict.fromkeys(options, 0.0)
    if mention.form not in (HE, SHE):
        return list(bonuses.values())

    def fits(entity: Entity) -> bool:
        unlike = abs(traits.femininity(entity.mentions) - (mention.form == SHE))
        return unlike <= _OTHER_SEX and traits.is_person(entity)

    for entity in options if mention.is_main_subject else ():
        if not entity.forms[FIRST] and (bonus := _just_acted(survey, mention, entity)):
            bonuses[entity] = bonus * fits(entity)
    named = (e for e in options if e.forms[NAME] >= _OFTEN and not e.is_writer)
    notices = filter(_opens_a_notice, options)
    for bonus, ranked in (
        (_MOST_NAMED, sorted(named, key=lambda e: -e.forms[NAME])),
        (_OF_NOTICE, sorted(notices, key=lambda e: -e.mentions[0].at)),
    ):
        if first := next(filter(fits, ranked), None):
            bonuses[first] += bonus
    return list(bonuses.values())
