"""The entities met so far. A mention is compared with a few of them, so time stays linear."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

from .bearers import usual_bearers
from .entity import Entity
from .mentions import NAME, NOUN, Mention
from .naming import (
    CLASH,
    FITS,
    ONLY_FIT,
    SAME,
    UNRELATED,
    Name,
    compare,
    fullest_forms,
    index_words,
    read_name,
)
from .quotations import Quotation
from .survey import Survey, Voice
from .words import COLLECTIVES, FIRST, HE, PARENTS, RELATIONS, SHE, THEY, TITLES, VESSELS, WE, YOU
from .writers import Stretch

_N_SCANNED, _N_RECENT, _N_LOOKED_UP, _N_MAIN, _N_NAMES = 60, 14, 5, 4, 8
# In tokens, how long a full name, an unnamed person, and anyone at all stay in a reader's mind.
_JUST_NAMED, _UNNAMED, _FORGOTTEN = 40, 400, 1500


class Memory:
    def __init__(self, survey: Survey, kept: list[Mention]) -> None:
        self.survey, names = survey, survey.names(kept)
        self.fullest = fullest_forms(names)
        self._usual = usual_bearers(names, self.fullest)
        self.fullest |= self._usual
        self._bearers: dict[Name, Entity] = {}  # For each fullest name, the first to bear it.
        self.entity_of: dict[Mention, Entity] = {}
        self.writers: dict[Stretch, Entity] = {}
        self.said: dict[tuple[object, str], Entity] = {}  # Who "I", "we" or "you" last was, where.
        self._recent: dict[Entity, None] = {}  # The latest last.
        self._main: list[Entity] = []
        self._by_word: dict[str, dict[Entity, None]] = defaultdict(dict)
        self._signed: dict[Mention, Entity] = {}
        self._matches: dict[tuple[Name, Entity, int], int] = {}
        self._meet_writers()

    def _meet_writers(self) -> None:
        known: dict[Name | None, Entity] = {}
        main = next((each.author for each in self.survey.stretches if each.author), None)
        for stretch in self.survey.stretches:
            author, signed = stretch.author, stretch.signed
            name = read_name(author) if author else signed.name if signed else None
            if name and signed and main and compare(name, read_name(main)) >= FITS:
                author, name = main, read_name(main)
            key = name and self.fullest.get(name, name)
            writer = self.writers[stretch] = known.setdefault(key, Entity(is_writer=True))
            writer.author = max(writer.author or "", author or "", key=len) or None
            if name:
                self._learn_name(writer, name)
            if signed:
                self._signed[signed] = writer

    def _learn_name(self, entity: Entity, name: Name) -> None:
        if name.words and name not in entity.names and len(entity.names) < _N_NAMES:
            entity.names.append(name)
        entity.gender = entity.gender or name.gender
        self._bearers.setdefault(self.fullest.get(name, name), entity)
        for word in (*index_words(name), *index_words(self.fullest.get(name, name))):
            _touch(self._by_word[word], entity)

    def speaker(self, voice: Voice) -> Entity | None:
        if isinstance(voice, Stretch):
            return self.writers[voice]
        source = self.survey.at(voice.source)
        return (self.entity_of.get(source) if source else None) or self.said.get((voice, FIRST))

    def name_match(self, name: Name, entity: Entity) -> int:
        """Say how well a name goes with an entity's, on the scale of `naming.compare`."""
        key = name, entity, len(entity.names)
        if (match := self._matches.get(key)) is None:
            match = self._matches[key] = self._match(name, entity)
        return match

    def _match(self, name: Name, entity: Entity) -> int:
        matches = [compare(name, own) for own in entity.names]
        if SAME in matches or CLASH in matches:
            return SAME if SAME in matches else CLASH
        full = self.fullest.get(name, name)
        if any(self.fullest.get(own, own) == full for own in entity.names):
            return ONLY_FIT
        return max(matches, default=UNRELATED)

    def _barred(self, mention: Mention) -> set[Entity | None]:
        """Return those whom the sentence's own grammar tells apart from the mention."""
        survey, at = self.survey, mention.at
        barred = {self.entity_of.get(other) for other in survey.set_against(mention)}
        writer = self.writers[survey.stretch[at]]
        if mention.form in (NOUN, HE, SHE) and writer.forms[FIRST] and not survey.quoted[at]:
            barred.add(writer)
        if mention.form == WE and survey.quoted[at] and not writer.forms[FIRST]:
            barred.add(self.said.get((writer, WE)))  # A historian's "we" is not a witness's.
        return barred

    def _allows(self, mention: Mention, entity: Entity) -> bool:
        if entity.died_in and (self.survey.year_of_deed(mention) or 0) > entity.died_in:
            return False
        if not entity.agrees_with(mention):
            return False
        gap = mention.at - entity.last.at if entity.last and not entity.is_writer else 0
        if mention.form == NOUN:
            return self._may_describe(mention, entity, gap)
        if mention.form == THEY:
            return gap < _FORGOTTEN
        if mention.form == WE and gap > _UNNAMED:
            return self.speaker(self.survey.voice[mention.at]) in entity.members
        if mention.name and gap > _UNNAMED and not (entity.names and mention.name.words):
            return mention.noun in entity.nouns
        if mention.name is None or not (entity.names or self._needs_no_name(entity, mention)):
            return True
        match = self.name_match(mention.name, entity)
        if match == UNRELATED:  # Two names are two people, unless the text says otherwise.
            is_same_title = not mention.name.words and mention.noun in entity.nouns
            is_renamed = entity.last is not None and mention.renames(entity.last)
            return is_same_title or is_renamed or (mention.is_role and not entity.is_writer)
        return match != CLASH

    def _owner(self, mention: Mention) -> Entity | None:
        owner = self.survey.at(mention.first) if len(mention.span) > 1 else None
        return self.entity_of.get(owner) if owner and owner is not mention else None

    def _may_describe(self, noun: Mention, entity: Entity, gap: int) -> bool:
        """Her father is not her husband, and "the clerk" is none of an earlier chapter's."""
        owner, word = self._owner(noun), noun.noun or ""
        known = entity.owners.get(owner) if owner else None
        if word in RELATIONS and known in RELATIONS and RELATIONS[word] != RELATIONS[known]:
            return False
        if gap < _FORGOTTEN:
            return True
        if owner:
            return known is not None and RELATIONS.get(known, known) == RELATIONS.get(word, word)
        return word in entity.nouns and (word in VESSELS or word in COLLECTIVES or word in TITLES)

    def _usual_bearer(self, mention: Mention, name: Name) -> Entity | None:
        """Return whom a much-used name means, unless a namesake has just been named in full."""
        entity = self._bearers.get(self._usual[name]) if name in self._usual else None
        if entity is None or not self._allows(mention, entity):
            return None
        if (
            name.gender
            and entity.forms[name.gender] < entity.forms[SHE if name.gender == HE else HE]
        ):
            return None
        latest = (other.anchor for other in self._looked_up(mention) if other is not entity)
        near = (m.name for m in latest if m and m.name and mention.at - m.at < _JUST_NAMED)
        fuller = (each for each in near if len(each.words) > len(name.words))
        return None if any(compare(name, each) == FITS for each in fuller) else entity

    def _needs_no_name(self, entity: Entity, name: Mention) -> bool:
        """Writers do not go on to call themselves, or "Mother", by a name. Others may."""
        if name.is_called:
            return False
        if self.survey.quoted[name.at]:  # A biographer is none of those whom a quoted letter names.
            return entity.is_writer and not name.follows_i_am
        return entity.is_writer or (entity.is_kin and not name.noun)

    def _looked_up(self, mention: Mention) -> list[Entity]:
        name = mention.name
        if not (name or mention.noun):
            return []
        words = [*index_words(name), *index_words(self.fullest.get(name, name))] if name else []
        found = (
            entity
            for word in dict.fromkeys(filter(None, [*words, mention.noun]))
            for entity in islice(reversed(self._by_word.get(word, {})), _N_SCANNED // 2)
        )
        ranked = list(dict.fromkeys(found))
        if name:
            ranked.sort(key=lambda entity: -self.name_match(name, entity))
        return ranked[:_N_LOOKED_UP]

    @property
    def protagonist(self) -> Entity | None:
        return max(self._main, key=lambda entity: len(entity.mentions), default=None)

    def recent(self) -> Iterable[Entity]:
        return islice(reversed(self._recent), _N_SCANNED)

    def options(self, mention: Mention) -> list[Entity]:
        """Return those whom the mention could mean, the most recent first."""
        if mention.is_introduced and mention.head.dep_ not in ("attr", "appos", "oprd"):
            return []
        barred, at = self._barred(mention), mention.at
        recent = (e for e in self.recent() if e not in barred and self._allows(mention, e))
        found = list(islice(recent, _N_RECENT // 2 if mention.form == NAME else _N_RECENT))
        barred.update(found)
        writer = self.writers[self.survey.stretch[at]]
        others = [*self._looked_up(mention), *self._main, writer, self.said.get((writer, WE))]
        found += (e for e in others if e and e not in barred and self._allows(mention, e))
        return list(dict.fromkeys(found))

    def _hearer_key(self, voice: Voice) -> object:
        return self.writers[voice] if isinstance(voice, Stretch) and not voice.addressee else voice

    def _parent_key(self, mention: Mention) -> tuple[object, str] | None:
        """A person has one mother, and "Mother" alone is the speaker's."""
        head = mention.head
        if head.lower_ not in PARENTS or (mention.name and mention.name.words):
            return None
        before = [child for child in head.lefts if child.dep_ in ("det", "poss", "compound")]
        if not before:
            child = self.speaker(self.survey.voice[head.i])
        else:
            owner = self.survey.at(before[0]) if before[0].dep_ == "poss" else None
            child = self.entity_of.get(owner) if owner else None
        return (child, PARENTS[head.lower_]) if child else None

    def settled(self, mention: Mention) -> Entity | None:
        """Return the entity that the text leaves no doubt about, if there is one."""
        voice = self.survey.voice[mention.at]
        if mention.form == FIRST:
            return self.speaker(voice)
        if mention.form == YOU:
            addressee = voice.addressee if isinstance(voice, Stretch) else None
            known = self.entity_of.get(addressee) if addressee else None
            return known or self.said.get((self._hearer_key(voice), YOU))
        if mention.name and mention.follows_i_am:
            return self.speaker(voice)
        key = self._parent_key(mention)
        if key and key in self.said and not self.survey.apposed(mention):
            return self.said[key]
        if mention.form == NOUN:
            beside = self.survey.apposed(mention)
            entity = self.entity_of.get(beside) if beside else None
            return entity if entity and self._allows(mention, entity) else None
        if mention.alias_of or mention in self._signed:
            return self._signed.get(mention) or self.entity_of.get(mention.alias_of or mention)
        name = mention.name
        if name and (usual := self._usual_bearer(mention, name)):
            return usual
        if name and name.words and len(name.words) + len(name.titles) > 1:
            same = [e for e in self._looked_up(mention) if name in e.names]
            same = [e for e in same if e not in self._barred(mention) and self._allows(mention, e)]
            return same[0] if len(same) == 1 else None
        return None

    def add(self, mention: Mention, entity: Entity) -> None:
        self.entity_of[mention] = entity
        entity.add(mention, self.survey.year_of_deed(mention))
        _touch(self._recent, entity)
        if entity not in self._main:
            self._main = sorted([*self._main, entity], key=lambda e: -len(e.mentions))[:_N_MAIN]
        if mention.name:
            self._learn_name(entity, mention.name)
        if mention.noun:
            _touch(self._by_word[mention.noun], entity)
            if (owner := self._owner(mention)) and entity.owners.get(owner) not in RELATIONS:
                entity.owners[owner] = mention.noun
        parts = list(filter(None, map(self.entity_of.get, mention.parts)))
        for part in parts:
            entity.admit(part, mention.at)
            part.partners.update(parts)
        listed_in = self.survey.listed_in.get(mention)
        if listed_in and (group := self.entity_of.get(listed_in)):
            group.admit(entity, mention.at)
        if key := self._parent_key(mention):
            self.said[key] = entity
        self._note_parent(mention, entity)
        self._note_voice(mention, entity)

    def _note_parent(self, mention: Mention, entity: Entity) -> None:
        """After "her son", the son's mother is known."""
        if mention.head.lower_ in ("son", "daughter") and mention.form == NOUN:
            owner = self.survey.at(mention.span[0])
            if owner and owner.form in (HE, SHE) and (parent := self.entity_of.get(owner)):
                self.said.setdefault((entity, "father" if owner.form == HE else "mother"), parent)

    def forget(self, doubtful: set[Mention]) -> None:
        """Drop each entity that has none but these mentions."""
        known = {e for m, e in self.entity_of.items() if m not in doubtful or e.is_writer}
        self.entity_of = {m: e for m, e in self.entity_of.items() if e in known}
        for entity in known:
            entity.members = {
                m: at for m, at in entity.members.items() if m in known or m.is_writer
            }

    def _note_voice(self, mention: Mention, entity: Entity) -> None:
        voice = self.survey.voice[mention.at]
        speaker, is_quoted = self.speaker(voice), isinstance(voice, Quotation)
        if mention in self.survey.speakers or (is_quoted and mention.form == FIRST):
            entity.spoke = self.survey.turn_of(mention)
        elif is_quoted and (mention.form == YOU or mention.is_called):
            entity.heard = self.survey.turn_of(mention)
        if mention.form in (FIRST, YOU):
            self.said[self._hearer_key(voice) if mention.form == YOU else voice, mention.form] = (
                entity
            )
        elif mention.form == WE:
            self.said[speaker or voice, WE] = entity
            if speaker and not speaker.is_plural:
                entity.admit(speaker, mention.at)


def _touch(ordered: dict[Entity, None], entity: Entity) -> None:
    ordered.pop(entity, None)
    ordered[entity] = None
