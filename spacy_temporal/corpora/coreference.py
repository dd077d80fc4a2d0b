"""What the corpora of coreference have in common."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Mention(NamedTuple):
    start: int  # In characters.
    end: int
    entity: str
    category: str  # The corpus's own, such as "person" or "PER".


@dataclass
class Coreference:
    name: str
    text: str
    mentions: list[Mention] = field(default_factory=list)
