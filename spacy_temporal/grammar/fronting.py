"""A place that opens a clause can run into its subject: "In Paris Chopin gave a concert"."""

from spacy.tokens import Span, Token

_MAX_WORDS = 8
_TO_PLACES = {"at", "from", "in", "leaving", "near", "reaching", "to"}
_BOUND_FOR = {"leaving for", "sailing for", "starting for"}
_OPENING = ("IN", "CC", "CD", "RB", "VBG", "TO")
# As in "In New York lived a man".
INVERTING = {"be", "belong", "come", "dwell", "fall", "lie", "live", "remain", "stand"}


def verb_without_subject(name: Span) -> Token | None:
    """Return the verb after a fronted run of names, if its subject can only be in that run."""
    doc = name.doc
    if len(name) < 2 or not name.start:
        return None
    is_led = doc[name.start - 1].lower_ in _TO_PLACES
    if not (is_led or doc[max(0, name.start - 2) : name.start].text.lower() in _BOUND_FOR):
        return None
    before = doc[max(name[0].sent.start, name.start - _MAX_WORDS) : name.start]
    verb = next((token for token in doc[name.end : name.end + 3] if token.tag_ != "RB"), None)
    is_bare = before and before[0].is_sent_start and all(each.tag_ in _OPENING for each in before)
    return verb if is_bare and verb is not None and verb.tag_ in ("VBD", "VBZ", "MD") else None
