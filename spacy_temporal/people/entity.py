"""One person, group or vessel, as known so far."""

from dataclasses import dataclass, field

from .mentions import NAME, NOUN, PAIR, Mention
from .naming import Name
from .words import FIRST, HE, SHE, THEY, WE, YOU

_NO_FORMS = dict.fromkeys((NAME, NOUN, PAIR, HE, SHE, THEY, FIRST, WE, YOU), 0)
_PLURAL, _SINGULAR = {THEY, WE, PAIR}, {HE, SHE, FIRST}


@dataclass(eq=False)
class Entity:
    author: str | None = None  # The name that came with the document.
    mentions: list[Mention] = field(default_factory=list)
    names: list[Name] = field(default_factory=list)
    nouns: set[str] = field(default_factory=set)
    forms: dict[str, int] = field(default_factory=_NO_FORMS.copy)
    last: Mention | None = None
    anchor: Mention | None = None  # Its latest name or noun.
    gender: str | None = None  # As a title or a noun shows it.
    is_writer: bool = False
    is_kin: bool = False  # It is called "Mother" or the like.
    has_died: bool = False
    died_in: int | None = None  # The year, if the text gives it beside the name.
    spoke: int | None = None  # The last turn of speech that was its own, and the last said to it.
    heard: int | None = None
    partners: set["Entity"] = field(default_factory=set)  # Those joined to it by "and".
    owners: dict["Entity", str] = field(default_factory=dict)  # For "her aunt", she and "aunt".
    # With the tokens that show it.
    members: dict["Entity", list[int]] = field(default_factory=dict)
    is_plural: bool = False
    is_singular: bool = False

    def __post_init__(self) -> None:
        self.is_singular = self.is_writer

    def agrees_with(self, mention: Mention) -> bool:
        """Say whether the mention fits in gender and number."""
        if self.gender and mention.gender and self.gender != mention.gender:
            return False
        form = mention.form
        if form in _SINGULAR:
            is_other = (
                form != FIRST and self.forms[SHE if form == HE else HE] > 1 + 2 * self.forms[form]
            )
            return not is_other and (self.is_singular or not self.is_plural)
        return form not in _PLURAL or self.is_plural or not self.is_singular

    def admit(self, member: "Entity | None", at: int) -> None:
        if member is not None and member is not self:
            self.members.setdefault(member, []).append(at)

    def add(self, mention: Mention, year: int | None) -> None:
        """`year` is that of what the mention does."""
        self.mentions.append(mention)
        self.forms[mention.form] += 1
        self.is_plural |= mention.form in _PLURAL
        self.is_singular |= mention.form in _SINGULAR
        if self.last is None or mention.span.end >= self.last.span.end:
            self.last = mention
        if mention.form in (NAME, NOUN, PAIR):
            self.anchor, self.gender = mention, self.gender or mention.gender
        self.is_kin |= mention.is_kin
        if mention.noun:
            self.nouns.add(mention.noun)
        if mention.head.dep_ == "nsubj" and mention.head.head.lower_ == "died":
            self.has_died, self.died_in = True, year if mention.name else self.died_in
