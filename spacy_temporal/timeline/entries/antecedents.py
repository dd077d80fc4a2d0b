"""Whether the text bears out the name that `people` gives to "he", "she" or "they"."""

from itertools import takewhile

from spacy.tokens import Token

from ...annotations.people import Person
from ...grammar.clauses import lemma
from ...people.words import HE, PRONOUNS, SHE, THEY, TITLES
from .context import Context
from .words import SAYING

_REACH, _GROUP_REACH, _CLAUSE_REACH = 120, 45, 12  # Tokens.


def gender(person: Person) -> str | None:
    """Return HE or SHE if a title or a pronoun shows which. A first name does not."""
    texts = (person.name, *(mention.text for mention in person.mentions[:50]))
    words = (text.lower().partition(" ") for text in texts)
    found = ((TITLES if rest else PRONOUNS).get(first.rstrip(".")) for first, _, rest in words)
    return next((each for each in found if each in (HE, SHE)), None)


def _is_rival(word: Token, pronoun: Token, context: Context) -> bool:
    """Say whether this is another subject, which the pronoun might as well mean."""
    if not word.dep_.startswith("nsubj") or word.pos_ not in ("NOUN", "PROPN"):
        return False
    if word.head == pronoun.head and pronoun.tag_ != "PRP$":  # "Ann saw her" is not Ann.
        return False
    kind, other = PRONOUNS[pronoun.lower_], context.people.get(word.i)
    if kind == THEY:
        return word.tag_ in ("NNS", "NNPS") or bool(word.conjuncts)
    if other is None or other.kind != "person":
        return False
    # A speaker of unknown sex is mostly speaking of another: "Rudd said that she left".
    return gender(other) == kind or (gender(other) is None and lemma(word.head) not in SAYING)


def _is_named_below(pronoun: Token, person: Person, context: Context) -> bool:
    """The "he" of "he lay in Rudd's ward" is not Rudd."""
    verb = pronoun.head
    if not pronoun.dep_.startswith("nsubj"):
        return False
    after = pronoun.doc[verb.i : min(verb.right_edge.i + 1, verb.i + _CLAUSE_REACH)]
    own = takewhile(lambda word: not word.is_punct and word.pos_ != "CCONJ", after)
    names = (word for word in own if word.pos_ == "PROPN" and word.dep_ in ("poss", "pobj"))
    return any(context.people.get(word.i) is person for word in names)


def is_guess(pronoun: Token, context: Context) -> bool:
    """A name is safe if its bearer was just mentioned, and no rival has been a subject since."""
    person = context.people.get(pronoun.i)
    if person is None or (kind := PRONOUNS.get(pronoun.lower_)) not in (HE, SHE, THEY):
        return False
    if _is_named_below(pronoun, person, context):
        return True
    members = {member.kb_id_ for member in person.members}
    start = max(0, pronoun.i - (_GROUP_REACH if kind == THEY else _REACH))
    for word in reversed(pronoun.doc[start : pronoun.i]):
        if (other := context.people.get(word.i)) is person or (other and other.name in members):
            return False
        if _is_rival(word, pronoun, context):
            return True
    return not any(context.people.get(i) is person for i in context.reach(pronoun) if i > pronoun.i)
