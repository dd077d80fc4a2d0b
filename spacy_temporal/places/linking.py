"""From the network's beliefs to what each mention repeats, and what it lies in."""

from collections import defaultdict
from collections.abc import Hashable

import numpy

from .features import Option
from .mentions import Mention

_MIN_SAME, _MIN_WITHIN = 0.5, 0.6
# "Here" is where the writer is, which the text need not name, and a wrong name gives a false stay.
_MIN_NAMED, _MIN_HERE = 0.6, 0.8
# "The town" is no town that was last named weeks before. The passages are too short to teach it.
_REACH_TOKENS = 800


def _may_repeat(mention: Mention, other: Mention) -> bool:
    """Say whether two mentions can be one place. Names spelt alike join without the model."""
    if not (mention.is_named and other.is_named):
        # A description looks back. Only within its own sentence may it look ahead to a name.
        first, second = sorted((mention, other), key=lambda each: each.span.start)
        between = mention.span.doc[first.span.start + 1 : second.span.start + 1]
        return not (second.is_named and any(token.is_sent_start for token in between))
    words, others = ({token.lower_ for token in each.span} for each in (mention, other))
    return words < others or others < words


class Linker:
    """Takes the mentions in text order. Beliefs in the mentions of one place add up."""

    def __init__(self, mentions: list[Mention]) -> None:
        self.mentions = mentions
        self.places: dict[Mention, Hashable] = {
            each: each.span.text.lower() if each.is_named else each for each in mentions
        }
        self._named_at: dict[Hashable, int] = {}

    def _is_in_mind(self, mention: Mention, other: Mention) -> bool:
        last = self._named_at.get(self.places[other], other.span.start)
        return mention.is_named or mention.span.start - last < _REACH_TOKENS

    def _ranked(self, options: list[Option], beliefs: numpy.ndarray) -> list[tuple[float, Mention]]:
        """Return the belief in each place, the likeliest first, with its likeliest mention."""
        alike = defaultdict(list)
        for option, belief in zip(options, beliefs.tolist(), strict=False):
            if option.mention is not None:
                alike[self.places[self.mentions[option.mention]]].append((belief, option.mention))
        totals = ((sum(belief for belief, _ in own), max(own)[1]) for own in alike.values())
        return [(total, self.mentions[n]) for total, n in sorted(totals, reverse=True)]

    def _same(self, mention: Mention, ranked: list[tuple[float, Mention]]) -> Mention | None:
        if mention.looks_back:
            # An earlier "here" that found no name must not keep this one from finding it.
            named = [each for each in ranked if isinstance(self.places[each[1]], str)]
            vague = sum(
                b for b, m in ranked if m.looks_back and not isinstance(self.places[m], str)
            )
            allowed = next((each for each in named if _may_repeat(mention, each[1])), None)
            is_here = mention.span.text in ("here", "hither") or mention.span[0].text == "this"
            if allowed and allowed[0] >= (_MIN_HERE if is_here else _MIN_NAMED) * (1 - vague):
                return allowed[1]
            if ranked[0] in named:
                return None
        belief, other = ranked[0]
        return other if belief >= _MIN_SAME and _may_repeat(mention, other) else None

    def link(self, mention: Mention, options: list[Option], beliefs: numpy.ndarray) -> None:
        """`beliefs` has a row for each option: that it is the same, and that it is the holder."""
        if len(options) < 2:
            return
        if mention.is_named:
            self._named_at[self.places[mention]] = mention.span.start
        same = self._same(mention, self._ranked(options, beliefs[:, 0]))
        mention.same = same if same and self._is_in_mind(mention, same) else None
        if mention.same and not mention.is_named:
            self.places[mention] = self.places[mention.same]
        belief, holder = self._ranked(options, beliefs[:, 1])[0]
        mention.holder = holder if belief >= _MIN_WITHIN else None
