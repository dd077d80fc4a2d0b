"""What a reader knows of a mention and an entity that the encoder's window may not show.

Each feature is a small number, and has its own run of columns in a one-hot row.
"""

from bisect import bisect_left
from itertools import accumulate

from ..grammar.lexicon import BEING, PLACE, is_a
from .entity import Entity
from .memory import Memory
from .mentions import NAME, NOUN, PAIR, Mention
from .quotations import Quotation
from .survey import Survey
from .words import COLLECTIVES, FIRST, HE, SHE, THEY, VESSELS, WE, YOU

_FORMS = {form: n for n, form in enumerate((NAME, NOUN, PAIR, HE, SHE, THEY, FIRST, WE, YOU))}
_ROLES = {"nsubj": 1, "nsubjpass": 1, "dobj": 2, "dative": 2, "poss": 3, "appos": 4, "conj": 5}
_ROLES |= {"pobj": 6, "attr": 7, "oprd": 7, "compound": 8, "nmod": 8}
_MAIN_SUBJECT, _COMPANION = 9, 10
_ENTITY_TYPES = {"PERSON": 1, "ORG": 2, "GPE": 3, "LOC": 4, "FAC": 4, "NORP": 5}
_DETERMINERS = {"the": 1, "a": 2, "an": 2, "this": 3, "these": 3, "that": 3, "those": 3}
_SENTENCES, _TOKENS = (0, 1, 2, 4, 8, 20), (2, 5, 10, 20, 40, 80, 200)
_RANKS, _COUNTS = (0, 1, 2, 4, 8), (0, 1, 2, 4, 8, 20)

MENTION_SIZES = (9, 11, 7, 6, 4, 4, 4, 4, 2, 2, 2)
PAIR_SIZES = (4, 7, 8, 8, 7, 8, 8, 3, 7, 3, 4, 5, 3, 6, 5, 4, 3, 2, 2, 3, 5, 4)
LINK, NEW, MEMBER, KNOWN_MEMBER = range(4)  # The first pair feature: what is being asked.


def offsets(sizes: tuple[int, ...]) -> list[int]:
    return [0, *accumulate(sizes[:-1])]


def _role(mention: Mention) -> int:
    head = (mention.parts[0] if mention.parts else mention).head
    if head.dep_ in ("appos", "conj") and head.head.dep_.startswith("nsubj"):
        head = head.head
    if head.dep_.startswith("nsubj") and head.head.dep_ in ("ROOT", "conj"):
        return _MAIN_SUBJECT
    return _COMPANION if head.head.lower_ == "with" else _ROLES.get(head.dep_, 0)


def mention_features(survey: Survey, mention: Mention, generic: bool) -> list[int]:
    head, first, name = mention.head, mention.span[0], mention.name
    is_owned = any(child.dep_ == "poss" for child in head.lefts)
    is_known_by_the = mention.form == NAME and first.i > 0 and first.nbor(-1).lower_ == "the"
    return [
        _FORMS[mention.form],
        _role(mention),
        _ENTITY_TYPES.get(head.ent_type_, 6 if head.ent_type_ else 0),
        4 if is_owned else 5 if is_known_by_the else _DETERMINERS.get(first.lower_, 0),
        is_a(head, BEING) + 2 * is_a(head, PLACE),
        1
        if head.lower_ in COLLECTIVES
        else 2
        if head.lower_ in VESSELS
        else 3 * ("sel" in head.lower_[1:] and head.tag_ == "PRP"),
        (len(name.words) > 1) + 2 * bool(name.titles) if name else 0,
        {HE: 1, SHE: 2}.get(mention.gender or "", 3 * (head.tag_ in ("NNS", "NNPS"))),
        survey.quoted[head.i],
        survey.apposed(mention) is not None,
        generic,
    ]


def _syntax(mention: Mention, last: Mention) -> int:
    own, other = mention.head, last.head
    if own.head == other or other.head == own:
        return 1 if "appos" in (own.dep_, other.dep_) else 2
    verb = own.head.head if own.dep_ in ("pobj", "poss") else own.head
    if other.head != verb or not other.dep_.startswith("nsubj"):
        return 0
    return {"attr": 3, "poss": 4}.get(own.dep_, 5)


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


def pair_features(
    memory: Memory, mention: Mention, entities: list[Entity], question: int = LINK
) -> list[list[int]]:
    survey, at, name = memory.survey, mention.head.i, mention.name
    sentence, voice, noun = survey.sentence, survey.voice[at], mention.noun
    speaker = memory.speaker(voice)
    matches = [memory.name_match(name, e) + 1 if name and e.names else 0 for e in entities]
    best = max(matches, default=0)
    rows = []
    for rank, (entity, match) in enumerate(zip(entities, matches, strict=True)):
        last, anchor = entity.last, entity.anchor
        then = last.head.i if last else at
        near = [m for m in entity.mentions[-6:] if sentence[at] - sentence[m.head.i] < 4]
        rows.append(
            [
                question,
                min(bisect_left(_RANKS, rank), 6),
                bisect_left(_SENTENCES, abs(sentence[at] - sentence[then])) if last else 7,
                bisect_left(_TOKENS, abs(at - then)) if last else 7,
                bisect_left(_COUNTS, len(entity.mentions)),
                bisect_left(_SENTENCES, sentence[at] - sentence[anchor.head.i]) if anchor else 7,
                match,
                0 if match < best or not match else 1 if matches.count(best) > 1 else 2,
                len(near),
                min(abs(survey.paragraph[at] - survey.paragraph[then]), 2),
                (noun in entity.nouns) + 2 * bool(anchor and name and anchor.name == name),
                _gender(mention, entity),
                1 if entity.is_singular else 2 * entity.is_plural,
                _syntax(mention, last) if last and sentence[then] == sentence[at] else 0,
                _as_we(memory, entity, speaker, voice),
                (entity is speaker) + 2 * entity.is_writer,
                0 if survey.voice[then] is voice else 1 + isinstance(survey.voice[then], Quotation),
                bool(entity.names),
                entity.has_died,
                min(sum(m.is_subject for m in near), 2),
                min(entity.forms[mention.form], 4),
                bool(entity.forms[FIRST]) + 2 * bool(entity.forms[YOU]),
            ]
        )
    return rows
