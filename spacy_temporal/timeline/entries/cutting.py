"""Where a row ends.

Parses and roles often lose a phrase, so a row runs on through the source's words, and they only
say where it may stop.
"""

from collections.abc import Collection, Iterator, Sequence

from spacy.tokens import Token

from ...grammar.clauses import is_verb
from .context import Context
from .words import CONDITIONS, FINITE, NOMINATIVES, RELATIVES, SUBORDINATORS

Words = list[Token]

_NOUNS = ("NOUN", "PROPN", "NUM", "PRON")
_UNITS = ("minute", "hour", "day", "week", "month", "year")
_UNFINISHED = ("ADP", "CCONJ", "SCONJ", "DET", "PART", "AUX", "VERB", "ADJ")


def is_stop(token: Token) -> bool:
    """Say whether this mark ends a clause."""
    if token.is_alpha or (text := token.text).isalnum():
        return False
    if text == "-":
        return bool(token.whitespace_ and token.i and token.nbor(-1).whitespace_)
    if text == "\u2013":
        return bool(token.whitespace_)
    is_dash = token.is_punct and any(mark in text for mark in ("--", "\u2014", "..", ";"))
    return is_dash or text in (":", "!", "?") or text.count("\n") > 1


def n_words(words: Sequence[Token]) -> int:
    return sum(not word.is_punct for word in words)


def _joins_clauses(words: Words, at: int) -> bool:
    """Say whether this "and" starts another clause."""
    word = words[at]
    after = next((w for w in words[at + 1 :] if w.pos_ not in ("ADV", "PUNCT")), None)
    if after is None or after.lower_ in NOMINATIVES - {"i"} or after.pos_ in ("AUX", "SCONJ"):
        return True
    if at and words[at - 1].pos_ == after.pos_ == "ADJ":
        return False
    if word.lower_ in ("but", "yet", "so"):
        return words[at + 1].lower_ != "not"
    if after.pos_ == "VERB" and after.dep_ != "amod":
        return True
    partner = next((c for c in word.head.rights if c.dep_ == "conj" and c.i > word.i), None)
    return partner is None or is_verb(partner)


def _opens_clause(words: Words, at: int) -> bool:
    word = words[at]
    if word.lower_ in SUBORDINATORS:
        return True
    if word.lower_ == "as" and "as" in (each.lower_ for each in words[max(0, at - 3) : at]):
        return False
    if word.lower_ in ("after", "before") and at and words[at - 1].lemma_ in _UNITS:
        return False
    if word.dep_ == "mark" and word.lower_ in ("after", "as", "before", "for", "since", "so"):
        return True
    if [each.lower_ for each in words[at : at + 3]] == ["as", "soon", "as"]:
        return True
    following = words[at + 1] if at + 1 < len(words) else word
    if word.pos_ == "ADP" and following.lower_ in ("which", "whom", "whose"):
        return True
    return word.lower_ in RELATIVES and word.tag_ in ("WDT", "WP", "WP$")


def _opens_phrase(words: Words, at: int) -> bool:
    word, before = words[at], words[at - 1]
    if before.pos_ in _UNFINISHED or before.text == "-" or word.lower_ in ("of", "than"):
        return False
    return (word.pos_ == "ADP" and word.dep_ != "prt") or word.tag_ in ("TO", "VBG", "VBN")


def _is_listed(before: Token, after: Words) -> bool:
    """Say whether the words after a comma go on with a list of nouns or of adjectives."""
    first = next((w for w in after if w.pos_ != "CCONJ"), None)
    if (
        first is None
        or first.pos_ in ("ADP", "SCONJ", "AUX")
        or first.lower_ in NOMINATIVES - {"i"}
    ):
        return False
    if before.dep_ == "amod" and before.head.i > before.i:
        return True
    if before.pos_ == "PROPN" and all(w.is_title or w.pos_ == "CCONJ" for w in after):
        return True
    if before.pos_ in ("ADJ", "ADV") and after[0].pos_ == "ADJ":
        return True
    head = next(
        (w for w in after if w.head.i < after[0].i and w.pos_ not in ("CCONJ", "PUNCT")), None
    )
    is_finite = any(w.tag_ in FINITE for w in after[:6])
    return head is not None and head.dep_ == "conj" and head.pos_ in _NOUNS and not is_finite


def _parts(words: Words, context: Context) -> list[Words]:
    """Split at the commas that set something apart. Each part but the first starts with one."""
    parts: list[Words] = [[]]
    for word in words:
        if word.text == "," and word.i not in context.unbreakable:
            parts.append([])
        parts[-1].append(word)
    joined = parts[:1]
    for part in parts[1:]:
        if joined[-1] and _is_listed(joined[-1][-1], part[1:]):
            joined[-1] += part
        else:
            joined.append(part)
    return joined


def _pieces(part: Words, last_needed: int, context: Context) -> Iterator[Words]:
    """Yield a part's phrases and subordinate clauses, as far as the next main clause."""
    start, end, awaits_verb, is_subordinate = 0, len(part), False, False
    for at, word in enumerate(part):
        awaits_verb = awaits_verb and not is_verb(part[at - 1])
        if word.i <= last_needed or word.i in context.unbreakable or awaits_verb:
            continue
        if word.pos_ == "CCONJ" and _joins_clauses(part, at):
            end = at
            break
        awaits_verb = _opens_clause(part, at)
        is_subordinate = is_subordinate or awaits_verb
        if at and (awaits_verb or (not is_subordinate and _opens_phrase(part, at))):
            yield part[start:at]
            start = at
    yield part[start:end]


def _adds_to(part: Words, kept: Words, context: Context) -> bool:
    """Say whether words set off by a comma are worth their room: "..., at Leith"."""
    words = [word for word in part if not word.is_punct]
    if not words:
        return False
    if words[0].lower_ in CONDITIONS or [word.lower_ for word in words[:2]] == ["but", "not"]:
        return True
    if words[0].pos_ == "ADP" and not any(w.tag_ in FINITE for w in words[:5]):
        is_range = words[0].lower_ in ("to", "until") and words[-1].i in context.times
        is_named = any(w.i in context.places or context.is_name(w) for w in words[:8])
        return words[0].lower_ != "according" and (n_words(kept) < 3 or is_range or is_named)
    if words[0].tag_ == "TO" or words[0].lower_ == "that":
        return n_words(kept) < 8 and (
            words[0].tag_ == "TO" or kept[:1] == [] or kept[0].pos_ == "ADP"
        )
    is_name = len(words) < 5 and all(word.is_title for word in words)
    return is_name and bool(kept) and kept[-1].pos_ == "NOUN"


def _belongs(piece: Words, kept: Words, room: int) -> bool:
    """A subordinate clause has its own row, unless it says which thing is meant: "the man who"."""
    if not n_words(piece) or piece[0].lower_ in CONDITIONS:
        return True
    if piece[0].lower_ == "according":
        return False
    if _opens_clause(piece, 0) and n_words(kept):
        is_relative = any(word.lower_ in (*RELATIVES, "where") for word in piece[:2])
        is_whole = any(word.pos_ in ("VERB", "AUX") for word in piece)
        if not (is_relative and is_whole and kept[-1].pos_ in ("NOUN", "NUM", "PRON")):
            return False
    is_first_phrase = not n_words(kept) and not _opens_clause(piece, 0)
    return is_first_phrase or n_words(kept) + n_words(piece) <= room


def cut(words: Words, needed: Collection[int], room: int, context: Context) -> Words:
    """Return the words as far as the last needed one, and what more fits in `room` and belongs."""
    last_needed = max(needed, default=-1)
    kept: Words = []
    n_skipped = 0
    for number, part in enumerate(_parts(words, context)):
        if number and not any(w.i in needed for w in part) and not _adds_to(part, kept, context):
            is_aside = len(part) < 8 and not any(w.tag_ in (*FINITE, "CC") for w in part)
            if part[0].i > last_needed and (n_skipped or not is_aside):
                break
            n_skipped += bool(n_words(part))
            continue
        own = part[1:] if number and (n_skipped or not kept) else part
        n_skipped, n_before = 0, len(kept)
        for piece in _pieces(own, last_needed, context):
            if not any(word.i <= last_needed for word in piece) and not _belongs(piece, kept, room):
                break
            kept += piece
        if len(kept) - n_before < len(own):
            break
    is_cut_short = bool(kept) and kept[-1].dep_ == "acl" and kept[-1].n_rights > 0
    return kept[:-1] if is_cut_short and kept[-1].i not in needed else kept
