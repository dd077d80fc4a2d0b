"""Write a row's words out, with names in place of pronouns."""

import re
from itertools import pairwise

from spacy.tokens import Span, Token

from ...annotations.people import person_key
from ...people.words import FIRST, PRONOUNS, WE, YOU
from .context import Context
from .wording import Wording

_POSSESSIVES = {"my", "mine", "our", "ours", "your", "yours", "his", "hers", "their", "theirs"}
_THEY = {"we": "they", "us": "them", "our": "their", "ours": "theirs", "ourselves": "themselves"}
_THIRD_PERSON = {"am": "is", "'m": "is", "are": "is", "'re": "is", "have": "has", "'ve": "has"}
_SPELT_OUT = {"'ll": "will", "'ve": "have", "'re": "are"}
_DANGLING = {"CCONJ", "SCONJ", "DET"}
_DASH = re.compile("--+|\u2014")
_FOOTNOTE = re.compile(r"\[\d+\]?|(?<!\w)_+|_+(?!\w)")


def _third_person(verb: Token) -> str:
    word = verb.lower_.replace("\u2019", "'")
    if word in _THIRD_PERSON or verb.tag_ != "VBP":
        return _THIRD_PERSON.get(word, "was" if word == "were" else verb.text)
    if re.search(r"[^aeiou]y$", word):
        return f"{word[:-1]}ies"
    return f"{word}es" if re.search(r"(s|x|z|ch|sh|o)$", word) else f"{word}s"


class _Namer:
    """Names each person once in a row. After that, "he" and "her" are clear."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.named: set[object] = set()

    def name(self, word: Token) -> str | None:
        person, kind = self.context.people.get(word.i), PRONOUNS.get(word.lower_)
        if person is None:
            return None
        key = person_key(person.reference)
        is_known = key in self.named
        self.named.add(key)
        if kind is None or word.text == "US" or (word.lower_ == "mine" and word.pos_ != "PRON"):
            return None
        name = person.name.rstrip(",")
        if kind == WE:
            if is_known:
                return _THEY[word.lower_]
            if word.lower_ not in ("we", "us"):
                self.named.remove(key)
                return None
        elif is_known and kind not in (FIRST, YOU):
            return None
        elif is_known and name[:1].isupper():
            name = name.split(",")[0].split()[-1]
        if PRONOUNS.get(name.lower()) or word.lower_.endswith(("self", "selves")):
            return None
        return f"{name}'s" if word.lower_ in _POSSESSIVES or word.tag_ == "PRP$" else name


def _is_common(word: Token, wording: Wording) -> bool:
    """Say whether a word has its capital only because it opened a sentence."""
    is_opener = word.is_sent_start and word.pos_ in ("ADP", "DET", "SCONJ", "ADV")
    return is_opener or word in wording.rest[:1] or word == wording.head


def _trimmed(words: list[Token]) -> list[Token]:
    def is_loose(word: Token) -> bool:
        return word.is_punct and not word.is_quote and word.text not in ("%", ")")

    start, end = 0, len(words)
    while start < end - 1 and (is_loose(words[start]) or words[start].pos_ == "CCONJ"):
        start += 1
    while start < end - 1 and (is_loose(words[end - 1]) or words[end - 1].pos_ in _DANGLING):
        if words[end - 1].pos_ == "DET" and words[end - 1].dep_ != "det":
            break
        end -= 1
    return words[start:end]


def _tidy(text: str) -> str:
    text = " ".join(_FOOTNOTE.sub("", text).split())
    if sum(map(text.count, '"\u201c\u201d')) % 2:
        text = " ".join(re.sub('["\u201c\u201d]', "", text).split())
    text = re.sub(r'[,;.]+(["\u201d]?)$', lambda m: m[1] if m[0][0] != "." or m[1] else m[0], text)
    return text[:1].upper() + text[1:]


def write(wording: Wording, writer: Span | None, context: Context) -> str:
    """`writer` is the subject of a row that has none: "Walked to the castle"."""
    words = _trimmed([*wording.opening, *_trimmed(wording.subject), *wording.rest])
    namer, texts = _Namer(context), [word.text for word in words]
    if writer is not None:
        namer.named.add(person_key(writer))
    subject = None
    for n, word in enumerate(words):
        place = context.places.get(word.i)
        if (name := namer.name(word)) is not None:
            texts[n] = name
            is_alone = n == 0 or words[n - 1].pos_ != "CCONJ"
            is_one = word.lower_ in ("i", "you") or context.people[word.i].kind == "person"
            subject = word if is_one and is_alone and word.dep_.startswith("nsubj") else subject
        elif place and word.lower_ in ("there", "here") and place.name.lower() != word.lower_:
            texts[n] = f"{word.lower_} [{place.name}]"
        elif subject is not None and word.tag_ in ("VBP", "VBD", "VBZ", "MD"):
            texts[n], subject = _third_person(word), None
        elif (n or writer) and word.is_title and _is_common(word, wording):
            texts[n] = word.lower_
        if n and texts[n - 1] != words[n - 1].text:
            texts[n] = _SPELT_OUT.get(texts[n].replace("\u2019", "'"), texts[n])
    about = [word for word in words if word in wording.subject]
    if [word.text for word in about].count(",") == 1 and not any(w.dep_ == "cc" for w in about):
        texts[words.index(about[-1])] += "," * (about[-1] != words[-1])  # "Her son, Tom, left"
    texts[0] = _DASH.split(texts[0])[-1] or texts[0]  # The tokeniser leaves "9th.--We" whole.
    text = f"{writer.kb_id_} {texts[0]}" if writer is not None else texts[0]
    for (before, word), own in zip(pairwise(words), texts[1:], strict=True):
        is_close = before.i + 1 == word.i and not before.whitespace_
        is_close = is_close and (own == word.text or not own[0].isalpha() or before.is_punct)
        text += own if is_close or own in (",", "n't") else f" {own}"
    return _tidy(text)
