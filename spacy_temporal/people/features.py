"""What a reader knows of a mention and an entity that the encoder's window may not show.

Each feature is a small number, and has its own run of columns in a one-hot row.
"""

from bisect import bisect_left

from ..grammar.lexicon import BEING, PLACE, is_a
from .entity import Entity
from .memory import Memory
from .mentions import NAME, NOUN, PAIR, Mention
from .survey import Survey
from .words import COLLECTIVES, FIRST, HE, SHE, THEY, VESSELS, WE, YOU

_FORMS = {form: n for n, form in enumerate((NAME, NOUN, PAIR, HE, SHE, THEY, FIRST, WE, YOU))}
_ENTITY_TYPES = {"PERSON": 1, "ORG": 2, "GPE": 3, "LOC": 4, "FAC": 4, "NORP": 5}
_DETERMINERS = {"the": 1, "a": 2, "an": 2, "this": 3, "these": 3, "that": 3, "those": 3}
_SENTENCES, _RANKS, _COUNTS = (0, 1, 2, 4, 8, 20), (0, 1, 2, 4, 8), (0, 1, 2, 4, 8, 20)
_SEXES: dict[str | None, int] = {HE: 1, SHE: 2}
_MAX_TURNS = 5

MENTION_SIZES = (9, 12, 7, 6, 4, 4, 4, 4, 3, 2, 3)
ENTITY_SIZES = (4, 6, 7, 7, 8, 8, 3, 7, 4, 5, 3, 5, 4, 2, 2, 3, 5, 4, 7, 7, 3, 3, 3)
LINK, NEW, MEMBER, KNOWN_MEMBER = range(4)  # The first feature: what is being asked.


def mention_features(survey: Survey, mention: Mention, custom: int) -> list[int]:
    """`custom` says whose way of labelling to follow."""
    head, first, name = mention.head, mention.first, mention.name
    word, entity_type = head.lower_, head.ent_type_
    is_owned = head.n_lefts and any(child.dep_ == "poss" for child in head.lefts)
    is_known_by_the = mention.form == NAME and first.i > 0 and first.nbor(-1).lower_ == "the"
    is_reflexive = "sel" in word[1:] and head.tag_ == "PRP"
    return [
        _FORMS[mention.form],
        mention.role,
        _ENTITY_TYPES.get(entity_type, 6 if entity_type else 0),
        4 if is_owned else 5 if is_known_by_the else _DETERMINERS.get(first.lower_, 0),
        is_a(head, BEING) + 2 * is_a(head, PLACE),
        1 if word in COLLECTIVES else 2 if word in VESSELS else 3 * is_reflexive,
        (len(name.words) > 1) + 2 * bool(name.titles) if name else 0,
        _SEXES.get(mention.gender, 3 * mention.is_plural),
        2 if mention in survey.speakers else survey.quoted[mention.at],
        survey.apposed(mention) is not None,
        custom,
    ]


def _gender(mention: Mention, entity: Entity) -> int:
    gender = mention.gender
    if gender is None:
        return 0
    own, other = entity.forms[gender], entity.forms[SHE if gender == HE else HE]
    return 1 if other > own else 2 if own else 3 if entity.gender else 4


def _as_we(memory: Memory, entity: Entity, speaker: Entity | None, voice: object) -> int:
    if memory.said.get((speaker or voice, WE)) is entity:
        return 1
    return 2 if speaker in entity.members else 3 if entity.forms[WE] else 4 * bool(entity.members)


def _kinship(memory: Memory, entity: Entity, speaker: Entity | None) -> int:
    """Tell "my brother" from "her brother" and from "the porter"."""
    anchor = entity.anchor
    owner = memory.survey.at(anchor.first) if anchor and len(anchor.span) > 1 else None
    if owner is None or owner is anchor:
        return 0
    return 1 if owner.form == WE or (speaker and memory.entity_of.get(owner) is speaker) else 2


def _turns_since(turn: int, then: int | None) -> int:
    return _MAX_TURNS + 1 if then is None else min(abs(turn - then), _MAX_TURNS)


def entity_features(memory: Memory, mention: Mention, entities: list[Entity]) -> list[list[int]]:
    survey, at, name = memory.survey, mention.at, mention.name
    sentence, voice, noun = survey.sentence, survey.voice[at], mention.noun
    speaker, turn, here = memory.speaker(voice), survey.turn_of(mention), sentence[at]
    matches = [memory.name_match(name, e) + 1 if name and e.names else 0 for e in entities]
    best, protagonist = max(matches, default=0), memory.protagonist
    rows = []
    for rank, (entity, match) in enumerate(zip(entities, matches, strict=True)):
        anchor, forms = entity.anchor, entity.forms
        near = [m for m in entity.mentions[-6:] if here - sentence[m.at] < 4]
        rows.append(
            [
                LINK,
                bisect_left(_RANKS, rank),
                bisect_left(_COUNTS, len(entity.mentions)),
                bisect_left(_COUNTS, forms[HE] + forms[SHE]),
                bisect_left(_SENTENCES, here - sentence[anchor.at]) if anchor else 7,
                match,
                0 if match < best or not match else 1 if matches.count(best) > 1 else 2,
                len(near),
                (noun in entity.nouns) + 2 * bool(anchor and name and anchor.name == name),
                _gender(mention, entity),
                1 if entity.is_singular else 2 * entity.is_plural,
                _as_we(memory, entity, speaker, voice),
                (entity is speaker) + 2 * entity.is_writer,
                bool(entity.names),
                entity.has_died,
                min(sum([m.is_subject for m in near]), 2) if near else 0,
                min(forms[mention.form], 4),
                bool(forms[FIRST]) + 2 * bool(forms[YOU]),
                _turns_since(turn, entity.spoke),
                _turns_since(turn, entity.heard),
                1 if entity is protagonist else 2 * bool(anchor and anchor.is_introduced),
                1 if speaker in entity.partners else 2 * bool(entity.partners),
                _kinship(memory, entity, speaker),
            ]
        )
    return rows
