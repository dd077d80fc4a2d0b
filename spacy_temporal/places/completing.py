"""What both forms add to the mentions: the user's own names, and each name's qualifier."""

from collections.abc import Iterator

from spacy.tokens import Doc, Span

from .evidence import is_named_after_town
from .gazetteer.entries import Entry, Rank, kilometres
from .gazetteer.index import Fit, Gazetteer, Match
from .matching import find_matches, spelling
from .mentions import Mention, is_famous, trimmed

_MAX_NAME_WORDS = 4
_COUNTY_KM = 60


def _chosen_names(doc: Doc, gazetteer: Gazetteer) -> Iterator[Span]:
    """Yield the user's own names, unless they are part of a longer one, as in "Mrs Kendal"."""
    end = 0
    for token in doc:
        before = doc[token.i - 1] if token.i else None
        goes_on = before is not None and before.pos_ == "PROPN" and not token.is_sent_start
        if token.i < end or goes_on or not token.text[0].isupper():
            continue
        for stop in range(min(token.i + _MAX_NAME_WORDS + 2, len(doc)), token.i, -1):
            span = trimmed(doc[token.i : stop])
            is_cut = span.end < len(doc) and doc[span.end].pos_ == "PROPN"
            if not is_cut and any(match.is_chosen for match in gazetteer.find(span.text)):
                yield span
                end = span.end
                break


def holding(inner: list[Match], outer: list[Match]) -> list[tuple[Match, Match]]:
    """Pair entries with those that hold them, or nearly do: counties' borders have moved."""
    pairs = [(a, b) for b in outer if b.entry.radius_km for a in inner]
    return [(a, b) for a, b in pairs if b.entry.holds(a.entry)] or [
        (a, b) for a, b in pairs if _borders(b.entry, a.entry)
    ]


def _borders(region: Entry, town: Entry) -> bool:
    if (region.kind, town.kind, region.country) != ("region", "town", town.country):
        return False
    distance = kilometres(region.lat, region.lon, town.lat, town.lon)
    return region.radius_km < _COUNTY_KM and bool(distance < 1.5 * region.radius_km)


def _list_goes_on(mention: Mention, starts: dict[int, Mention]) -> bool:
    end = mention.span.end
    after = [token.lower_ for token in mention.span.doc[end : end + 2]]
    return not {"and", "or"}.isdisjoint(after) or (after[:1] == [","] and end + 1 in starts)


def _follows_a_name(mention: Mention, starts: dict[int, Mention]) -> bool:
    comma = mention.span.start - 1
    earlier = (starts[n] for n in range(comma - _MAX_NAME_WORDS, comma) if n in starts)
    return any(each.span.end == comma for each in earlier) and mention.span.doc[comma].text == ","


def _qualifier(
    mention: Mention, starts: dict[int, Mention], gazetteer: Gazetteer
) -> Mention | None:
    """Return the region or country that follows a name and a comma, if that is where it lies."""
    doc, start = mention.span.doc, mention.span.end + 1
    if not mention.is_named or start >= len(doc) or doc[start - 1].text != ",":
        return None
    if doc[start].is_space and doc[start].text.count("\n") < 2:
        start += 1
    own = [m for m in find_matches(gazetteer, mention.span) if m.fit != Fit.SOUND]
    if found := starts.get(start):
        outer = gazetteer.find(spelling(found.span)) if found.is_named else []
        is_area = bool(outer) and outer[0].entry.kind in ("region", "country")
        is_area = is_area and not is_named_after_town(outer[0].entry, outer)
        is_list = _list_goes_on(found, starts)
        if is_list and own and (own[0].entry.radius_km or is_famous(own[:1])):
            own = own[:1]  # "Paris, Texas and Ohio" is rarer than "Delaware, Ohio and Texas".
        is_area_too = bool(own) and own[0].entry.kind == "country"
        if holding(own[:1] if is_area_too else own, outer):
            return found
        is_obscure = not is_famous(own) and not any(m.entry.radius_km for m in own)
        is_list = is_list or _follows_a_name(mention, starts)
        return found if is_area and is_obscure and not is_list else None
    for end in range(min(start + _MAX_NAME_WORDS, len(doc)), start, -1):
        span = doc[start:end]
        if span.text[0].isupper() and not any(token.i in starts for token in span):
            is_short = span.text.isupper() or "." in doc[start : end + 1].text
            outer = [m for m in gazetteer.find(span.text) if is_short or m.rank < Rank.CODE]
            if span[-1].text[0].isalpha() and holding(own, outer):
                return Mention(span)
    return None


def complete(doc: Doc, mentions: list[Mention], gazetteer: Gazetteer) -> list[Mention]:
    """Add the user's names and each name's qualifier. The result is in text order."""
    if gazetteer.has_chosen:
        at = {token.i: mention for mention in mentions for token in mention.span}
        for span in _chosen_names(doc, gazetteer):
            met = {at[token.i] for token in span if token.i in at}
            if not met:
                mentions = [*mentions, Mention(span)]
            elif len(met) == 1 and len((mention := met.pop()).span) <= len(span):
                mention.span, mention.is_named = span, True
    starts = {mention.span.start: mention for mention in mentions}
    for mention in sorted(mentions, key=lambda each: each.span.start):
        if found := _qualifier(mention, starts, gazetteer):
            mention.qualifier = mention.holder = starts[found.span.start] = found
    return [starts[start] for start in sorted(starts)]
