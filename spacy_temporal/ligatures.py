"""Words as a PDF's text gives them, with ligatures and soft hyphens."""

import re
import unicodedata
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # Questions about saved results start without spaCy.
    from spacy.tokens import Doc

UNSEEN = re.compile(r"\u00ad\s{0,8}|[\u200b\ufeff]|[\ufb00-\ufb06]")
# The tokeniser leaves a footnote's mark, or a dash and the next word, on the word before.
_STUCK = re.compile(r"(?<=\w)[.,;:\"]?(\[|--|\u2014).*|_", re.DOTALL)
_BROKEN = re.compile(r"(?<!\w)[^\W\d]{1,40}(?:\u00ad\s{1,8}[^\W\d]{1,40})+")


def spelt_out(text: str) -> str:
    """Return the text with plain letters, and its broken words whole."""
    if text.isascii():
        return text
    return UNSEEN.sub(lambda m: unicodedata.normalize("NFKC", m[0]) * m[0].isalpha(), text)


def plain_name(text: str) -> str:
    """Return a name on one line, spelt out, and without what has stuck to its last word."""
    return " ".join(_STUCK.sub("", spelt_out(text)).split())


def mend_words(doc: "Doc") -> None:
    """Make one token of a word that a soft hyphen breaks, and give the tagger plain norms."""
    if not UNSEEN.search(text := doc.text):
        return
    if not any(map(len, doc.spans.values())):  # Merging would move a user's spans.
        with doc.retokenize() as retokenizer:
            for match in _BROKEN.finditer(text):
                if word := doc.char_span(*match.span()):
                    retokenizer.merge(word)
    for token in doc:
        if (plain := spelt_out(token.text)) and plain != token.text:
            token.norm_ = plain.lower()
