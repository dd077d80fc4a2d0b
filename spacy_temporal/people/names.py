"""Join the names of one person: "Lena Vik", "Ms Vik" and "Vik"."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from ..grammar.lexicon import BEING, TIME_OR_NUMBER, is_a

_TITLES = {
    **dict.fromkeys(
        "mr sir lord king prince duke emperor pope father brother baron count earl".split(), "he"
    ),
    **dict.fromkeys(
        (
            "mrs ms miss madame mme lady dame queen princess duchess empress sister baroness "
            "countess"
        ).split(),
        "she",
    ),
    **dict.fromkeys(
        (
            "dr professor prof president senator general captain colonel judge minister "
            "governor bishop cardinal"
        ).split(),
        None,
    ),
}
_LIFE_VERBS = set(
    "attend bear die divorce enrol enroll graduate marry recall retire study teach write".split()
)
_SPEECH_VERBS = {"explain", "remember", "speak", "think"}


@dataclass(eq=False)
class Person:
    """One person, or one group or thing that is somewhere."""

    mentions: list[Span] = field(default_factory=list)
    words: tuple[str, ...] = ()  # Of the fullest name.
    gender: str | None = None  # he or she, once a title or a pronoun tells.
    is_human: bool = False

    def allows(self, gender: str | None) -> bool:
        return None in (gender, self.gender) or gender == self.gender


def _title(word: str) -> str:
    return word.lower().rstrip(".")


def _with_title(name: Span) -> Span:
    doc, start, end = name.doc, name.start, name.end
    while end - 1 > start and not doc[end - 1].text[0].isalpha():
        end -= 1
    honorifics = (t.i for t in doc[start:end] if _title(t.text) in ("mr", "mrs", "ms", "dr"))
    start = next(honorifics, start)  # The recogniser may have taken in the word before.
    before = start - 1 - (start > 1 and doc[start - 1].text == ".")
    has_title = before >= 0 and _title(doc[before].text) in _TITLES and doc[before].is_title
    return doc[before if has_title else start : end]


def _read(name: Span) -> tuple[tuple[str, ...], str | None, bool]:
    """Return a name's own words, the gender that its title tells, and whether it has a title."""
    words = [_title(token.text) for token in name if token.text[0].isalpha()]
    titles = [word for word in words[:-1] if word in _TITLES]
    gender = next(filter(None, map(_TITLES.get, titles)), None)
    return tuple(word for word in words if word not in (*titles, "the")), gender, bool(titles)


def _is_short_for(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    if len(short) == 1:
        return short[0] in (full[0], full[-1])
    return short[-1] == full[-1] and set(short) <= set(full)


def _other_names(doc: Doc) -> Iterator[Span]:
    """Yield each run of proper nouns that the recogniser did not take for a person."""
    for is_name, run in groupby(
        doc, lambda t: t.tag_ == "NNP" and t.ent_type_ not in {"PERSON", *TIME_OR_NUMBER}
    ):
        if is_name and len(tokens := list(run)) <= 4:
            yield doc[tokens[0].i : tokens[-1].i + 1]


def _acts_as_a_person(name: Span) -> bool:
    head = name.root
    if head.dep_ == "compound" or any(child.dep_ == "det" for child in head.lefts):
        return False
    verbs = _LIFE_VERBS | _SPEECH_VERBS if len(name) > 1 else _LIFE_VERBS
    if head.dep_ in ("nsubj", "nsubjpass") and head.head.lemma_ in verbs:
        return True
    is_who = any(c.dep_ == "relcl" and c.left_edge.lower_ == "who" for c in head.rights)
    described = [c for c in head.rights if c.dep_ == "appos"] + [head.head] * (head.dep_ == "appos")
    return is_who or (len(name) > 1 and any(n.tag_ == "NN" and is_a(n, BEING) for n in described))


def find_people(doc: Doc, others: Iterable[Span] = ()) -> list[Person]:
    """Group the Doc's names of people, and `others`. A name that fits two people stays apart."""
    names = [ent for ent in doc.ents if ent.label_ == "PERSON"]
    names += (name for name in _other_names(doc) if _acts_as_a_person(name))
    known = {word for name in names for word in _read(name)[0]}
    for ent in doc.ents:  # A small recogniser calls the same name a person here and a firm there.
        words, _, has_title = _read(_with_title(ent))
        if words and ent.label_ not in TIME_OR_NUMBER and (has_title or known.issuperset(words)):
            names.append(ent)
    covered = {token.i for name in names for token in name}
    names += (
        t.doc[t.i : t.i + 1]
        for t in doc
        if t.pos_ == "PROPN" and t.lower_ in known and not t.ent_type_
    )
    extra = [span for span in others if span.root.i not in covered]
    human = {token.i for name in names for token in name}

    people: list[Person] = []
    by_word: dict[str, list[Person]] = defaultdict(list)
    read = [(name, *_read(name)) for name in filter_spans(map(_with_title, (*names, *extra)))]
    for name, words, gender, has_title in sorted(read, key=lambda each: -len(each[1])):
        if not words:
            continue
        is_human = has_title or name[-1].i in human
        fitting = [
            person
            for person in by_word[words[-1]]
            if person.allows(gender)
            and (person.words == words or (person.is_human and _is_short_for(words, person.words)))
        ]
        same = [person for person in fitting if person.words == words and len(words) > 1]
        if len(fitting) > 1 and len(words) == 1 and not has_title:
            # A text that calls someone by a bare surname does so for its subject, if it has one.
            same = [person for person in fitting if person.words == words]
        if len(same or fitting) == 1:
            person = (same or fitting)[0]
        else:
            people.append(person := Person(words=words))
            for word in set(words):
                by_word[word].append(person)
        person.mentions.append(name)
        person.gender, person.is_human = person.gender or gender, person.is_human or is_human
    return people
