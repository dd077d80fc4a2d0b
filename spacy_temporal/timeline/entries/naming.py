"""Write a row's words out, with names in place of pronouns."""

import re
from itertools import pairwise, takewhile

from spacy.tokens import Span, Token

from ...annotations.people import Person
from ...people.words import FIRST, HE, PRONOUNS, SHE, THEY, WE, YOU
from .antecedents import gender, is_guess
from .context import Context
from .inflection import past, third_person
from .wording import Wording

# Each person's subject, object, possessive, independent possessive and reflexive.
_FORMS = {
    FIRST: ("i", "me", "my", "mine", "myself"),
    YOU: ("you", "you", "your", "yours", "yourself"),
    WE: ("we", "us", "our", "ours", "ourselves"),
    HE: ("he", "him", "his", "his", "himself"),
    SHE: ("she", "her", "her", "hers", "herself"),
    THEY: ("they", "them", "their", "theirs", "themselves"),
}
_POSSESSIVES = {form for forms in _FORMS.values() for form in forms[2:4]} - {"her"}
_OTHERS = " and others"
_RECENT = 80  # Tokens.
_SPELT_OUT = {"'ll": "will", "'ve": "have", "'re": "are"}
_COUNTS = ("all", "both", "two", "three", "four", "five")
_QUOTES = '"\u201c\u201d'
_STYLES = ("Excellency", "Grace", "Highness", "Holiness", "Imperial", "Majesty", "Royal")
_DANGLING = {"CCONJ", "SCONJ", "DET"}
_DETERMINED = re.compile(r"(The|An?|His|Her|Their|This|That|These|Those) [a-z]")
_DASH = re.compile("--+|\u2014")
_FOOTNOTE = re.compile(r"\[\d+\]?|(?<!\w)_+|_+(?!\w)")


def _recast(word: Token, kind: str) -> str:
    """Return "her" for "my", if the kind is SHE."""
    forms = _FORMS[PRONOUNS[word.lower_]]
    case = forms.index(word.lower_) if word.lower_ in forms else 4
    return _FORMS[kind][1 if word.lower_ == "you" and "subj" not in word.dep_ else case]


def _is_numeral(word: Token) -> bool:
    """Say whether this is the "I" of "Charles I"."""
    before = word.nbor(-1) if word.i and word.text == "I" else word
    is_joined = before.dep_ in ("compound", "nsubj", "nsubjpass") or word.pos_ != "PRON"
    return before.pos_ == "PROPN" and before.ent_type_ == "PERSON" and is_joined


class _Namer:
    """Names each person once in a row. After that, "he" and "her" are clear."""

    def __init__(self, context: Context, writer: Span | None) -> None:
        self.context = context
        self.named = [writer.kb_id_] if writer is not None else []

    def _of_group(self, word: Token, group: Person) -> str:
        """Who else "we" takes in is a guess, unless the text has just said."""
        speaker = self.context.speakers.get(word.i) or self.context.writers[word.i]
        is_listed = any(len(m) > 2 and 0 <= word.i - m.end < _RECENT for m in group.mentions)
        if speaker is None or is_listed or speaker.kb_id_.lower() not in group.name.lower():
            return group.name
        if " and " not in group.name:
            return group.name
        self.named.append(speaker.kb_id_)
        return speaker.kb_id_ + _OTHERS

    def _again(self, word: Token, person: Person) -> str | None:
        """Return a pronoun for someone whom the row has named, if one is clear."""
        kind = PRONOUNS[word.lower_]
        if kind not in (FIRST, YOU) or person.kind != "person":
            return _recast(word, THEY) if kind in (WE, YOU) else word.text
        if (sex := gender(person)) and len(self.named) == 1:
            return _recast(word, sex)
        is_own = word.lower_ in _POSSESSIVES and len(self.named) == 1
        is_own = is_own or (kind == YOU and "subj" not in word.dep_)
        if word.lower_.endswith("self") or (is_own and person.name[:1].islower()):
            return _recast(word, sex or THEY).replace("selves", "self")
        return None

    def name(self, word: Token, written: list[str]) -> str | None:
        person = self.context.people.get(word.i)
        if person is None or is_guess(word, self.context):
            return None
        is_known = person.name in self.named or (
            PRONOUNS.get(word.lower_) in (HE, SHE) and person.name.rpartition(" ")[2] in written
        )
        self.named += [] if is_known else [person.name]
        is_other = word.text == "US" or (word.lower_ == "mine" and word.pos_ != "PRON")
        is_other = is_other or word.doc[word.i + 1 : word.i + 2].text in _STYLES
        is_other = is_other or _is_numeral(word)
        if word.lower_ not in PRONOUNS or is_other or person.name.lower() in PRONOUNS:
            return None
        if is_known and (pronoun := self._again(word, person)):
            return None if pronoun == word.text else pronoun
        if word.lower_.endswith(("self", "selves")) and word.dep_ != "conj":
            return None
        name = self._of_group(word, person) if PRONOUNS[word.lower_] == WE else person.name
        name = _FOOTNOTE.sub("", name).rstrip(",")
        if _DETERMINED.match(name):
            name = name[0].lower() + name[1:]
        elif is_known and name[:1].isupper():
            name = name.split(",")[0].split()[-1]
        if word.lower_ in _POSSESSIVES or word.tag_ == "PRP$":
            if name.endswith(_OTHERS):  # "Ann and others' house" is hardly English.
                return f"{word.lower_} [{name.removesuffix(_OTHERS)}'s]"
            return f"{name}'" if person.kind == "group" and name.endswith("s") else f"{name}'s"
        return name


def _is_plural(subject: list[Token]) -> bool:
    own = list(takewhile(lambda word: word.pos_ != "ADP" and word.text != ",", subject)) or subject
    head = next((w for w in reversed(own) if w.pos_ in ("NOUN", "PROPN", "PRON", "NUM")), own[-1])
    is_many = head.tag_ in ("NNS", "NNPS") or (head.pos_ == "NUM" and head.lower_ != "one")
    return is_many or PRONOUNS.get(head.lower_) in (WE, THEY) or any(w.lower_ == "and" for w in own)


def _is_common(word: Token, wording: Wording) -> bool:
    """Say whether a word has its capital only because it opened a sentence."""
    if word.pos_ == "PROPN" or word.text == "I":
        return False
    is_opener = word.is_sent_start and word.pos_ != "ADJ"
    return is_opener or (word.pos_ in ("VERB", "AUX") and word in (*wording.rest[:1], wording.head))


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
    text = re.sub(r"[:;][-\u2014]*$", "", text)
    if sum(map(text.count, '"\u201c\u201d')) % 2:
        text = " ".join(re.sub('["\u201c\u201d]', "", text).split())
    text = re.sub(r'[,;.]+(["\u201d]?)$', lambda m: m[1] if m[0][0] != "." or m[1] else m[0], text)
    return text[:1].upper() + text[1:]


def _texts(words: list[Token], wording: Wording, namer: _Namer) -> list[str]:
    context, texts, subject = namer.context, [word.text for word in words], None
    for n, word in enumerate(words):
        follows_name = n and texts[n - 1] != words[n - 1].text and words[n - 1].pos_ == "PRON"
        if word == wording.participle:
            texts[n], subject = past(word, _is_plural(wording.subject)), None
        elif (name := namer.name(word, texts[:n])) is not None:
            texts[n] = name
            is_alone = n == 0 or words[n - 1].pos_ != "CCONJ"
            is_one = word.lower_ in ("i", "you") or context.people[word.i].kind == "person"
            subject = word if is_one and is_alone and word.dep_.startswith("nsubj") else subject
        elif (place := context.place_meant(word)) and (word.lower_ != "where" or word == words[-1]):
            texts[n] = f"{word.lower_.replace('where', 'there')} [{place}]"
        elif subject is not None and word.tag_ in ("VBP", "VBD", "VBZ", "MD"):
            texts[n], subject = third_person(word), None
        elif follows_name and words[n - 1].lower_ == "we" and word.lower_ in _COUNTS:  # "We three"
            texts[n] = ""
        elif word.is_title and _is_common(word, wording):
            texts[n] = word.lower_
        if follows_name:
            texts[n] = _SPELT_OUT.get(texts[n].replace("\u2019", "'"), texts[n])
    return texts


def write(wording: Wording, writer: Span | None, context: Context) -> str:
    """`writer` is the subject of a row that has none: "Walked to the castle"."""
    is_open = sum(word.is_quote and word.tag_ != "POS" for word in wording.subject) % 2
    about = _trimmed([w for w in wording.subject if not (is_open and w.text in _QUOTES)])
    words = _trimmed([*wording.opening, *about, *wording.rest])
    texts = _texts(words, wording, _Namer(context, writer))
    commas = [before.pos_ for before, word in pairwise(about) if word.text == ","]
    is_aside = commas in (["NOUN"], ["PROPN"]) and about[-1] in words[:-1]
    if is_aside and about[-1].doc[about[-1].i + 1 : about[-1].i + 2].text[:1] == ",":
        texts[words.index(about[-1])] += ","  # "Her son, Tom, left"
    if texts[0] == words[0].text:  # The tokeniser leaves "9th.--We" whole.
        texts[0] = _DASH.split(texts[0])[-1] or texts[0]
    if texts[-1] == words[-1].text and texts[-1][-1].islower():
        texts[-1] = _DASH.split(texts[-1])[0]
    text = f"{writer.kb_id_} {texts[0]}" if writer is not None else texts[0]
    for (before, word), own in zip(pairwise(words), texts[1:], strict=True):
        is_close = before.i + 1 == word.i and not before.whitespace_
        is_close = is_close and (own == word.text or not own[:1].isalpha() or before.is_punct)
        text += own if is_close or own in (",", "n't") else f" {own}"
    return _tidy(f"{text} {wording.implied}")
