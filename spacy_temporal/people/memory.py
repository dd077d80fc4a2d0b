"""The entities met so far. A mention is compared with a few of them, so time stays linear."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

from .entity import Entity
from .mentions import NAME, NOUN, Mention
from .naming import CLASH, FITS, ONLY_FIT, SAME, UNRELATED, Name, compare, index_words, read_name
from .quotations import Quotation
from .survey import Survey, Voice
from .words import FIRST, HE, PARENTS, SHE, WE, YOU
from .writers import Stretch

_N_SCANNED, _N_RECENT, _N_LOOKED_UP, _N_MAIN, _N_NAMES = 60, 14, 5, 4, 8


class Memory:
    def __init__(self, survey: Survey, kept: list[Mention]) -> None:
        self.survey, self.fullest = survey, survey.fullest(kept)
        self.entity_of: dict[Mention, Entity] = {}
        self.writers: dict[Stretch, Entity] = {}
        self.said: dict[tuple[object, str], Entity] = {}  # Who "I", "we" or "you" last was, where.
        self._recent: dict[Entity, None] = {}  # The latest last.
        self._main: list[Entity] = []
        self._by_word: dict[str, dict[Entity, None]] = defaultdict(dict)
        self.chances: dict[Mention, float] = {}  # That the choice was right, where there was one.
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
        if mention.name is None or not (entity.names or self._needs_no_name(entity, mention)):
            return True
        match = self.name_match(mention.name, entity)
        if match == UNRELATED:  # Two names are two people, unless the text says otherwise.
            is_same_title = not mention.name.words and mention.noun in entity.nouns
            is_renamed = entity.last is not None and mention.renames(entity.last)
            return is_same_title or is_renamed or (mention.is_role and not entity.is_writer)
        return match != CLASH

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
