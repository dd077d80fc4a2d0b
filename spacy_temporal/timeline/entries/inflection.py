"""The forms of a verb that a row needs once it has left its sentence."""

import re

from spacy.tokens import Token

_THIRD_PERSON = {"am": "is", "'m": "is", "are": "is", "'re": "is", "have": "has", "'ve": "has"}
_IRREGULAR = dict(
    pair.split(":")
    for pair in """
    arising:arose bearing:bore beating:beat becoming:became beginning:began bending:bent
    bidding:bade binding:bound biting:bit bleeding:bled blowing:blew breaking:broke bringing:brought
    broadcasting:broadcast building:built bursting:burst buying:bought casting:cast catching:caught
    choosing:chose clinging:clung coming:came costing:cost creeping:crept cutting:cut dealing:dealt
    digging:dug doing:did drawing:drew drinking:drank driving:drove dwelling:dwelt dying:died
    eating:ate falling:fell feeding:fed feeling:felt fighting:fought finding:found fleeing:fled
    flinging:flung flying:flew forbidding:forbade forgetting:forgot forgiving:forgave
    forsaking:forsook freezing:froze getting:got giving:gave going:went grinding:ground growing:grew
    hanging:hung having:had hearing:heard hiding:hid hitting:hit holding:held hurting:hurt
    keeping:kept kneeling:knelt knowing:knew laying:laid leading:led leaving:left lending:lent
    letting:let lighting:lit losing:lost lying:lay making:made meaning:meant meeting:met paying:paid
    putting:put quitting:quit reading:read riding:rode ringing:rang rising:rose running:ran
    saying:said seeing:saw seeking:sought selling:sold sending:sent setting:set shaking:shook
    shedding:shed shining:shone shooting:shot shrinking:shrank shutting:shut singing:sang
    sinking:sank sitting:sat slaying:slew sleeping:slept sliding:slid speaking:spoke speeding:sped
    spending:spent spinning:spun spitting:spat splitting:split spreading:spread springing:sprang
    standing:stood stealing:stole sticking:stuck stinging:stung striding:strode striking:struck
    striving:strove swearing:swore sweeping:swept swimming:swam swinging:swung taking:took
    teaching:taught tearing:tore telling:told thinking:thought throwing:threw thrusting:thrust
    treading:trod tying:tied waking:woke wearing:wore weeping:wept winding:wound winning:won
    writing:wrote
    """.split()
)
_PASTS = {form for ing, form in _IRREGULAR.items() if not ing.startswith(form)}
_PREFIXED = re.compile(r"(be|fore|mis|out|over|re|un|under|up|with)?(.+)")


def third_person(verb: Token) -> str:
    """Return the form that follows a name, for a verb that followed "I" or "you"."""
    word = verb.lower_.replace("\u2019", "'")
    is_past = word in _PASTS or (word[:2] == "be" and word[2:] in _PASTS)  # Whatever its tag.
    if word in _THIRD_PERSON or verb.tag_ != "VBP" or is_past:
        return _THIRD_PERSON.get(word, "was" if word == "were" else verb.text)
    if re.search(r"[^aeiou]y$", word):
        return f"{word[:-1]}ies"
    return f"{word}es" if re.search(r"(s|x|z|ch|sh|o)$", word) else f"{word}s"


def past(participle: Token, is_plural: bool) -> str:
    """Return "left" for "leaving", and "was held" for "held"."""
    word, was = participle.lower_, "were" if is_plural else "was"
    if word == "being":
        return was
    if not word.endswith("ing"):
        return f"{was} {word}"
    prefix, rest = next(_PREFIXED.finditer(word)).groups("")
    if word in _IRREGULAR or rest in _IRREGULAR:
        return _IRREGULAR.get(word) or prefix + _IRREGULAR[rest]
    stem = re.sub(r"(?<=[^aeiou])y$", "i", word.removesuffix("ing"))
    return f"{stem.removesuffix('e')}ed"
