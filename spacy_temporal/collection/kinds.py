"""Kinds of happening, as the roots of their words."""

from .words import roots_of

SPEECH = roots_of(
    "say tell add ask state report note explain comment claim confirm insist write speak reply "
    "according think believe know deny"
)
# These tell that something took place, and leave it to another word to tell what.
LIGHT = roots_of("be have do make take get happen occur begin start continue follow cause it this")
EMPTY = SPEECH | LIGHT
OCCURRING = roots_of("happen occur begin start erupt broke")
DENYING = roots_of("deny")
LEAVING = roots_of("leave depart quit vacate discharge release checked")
TRAVELLING = LEAVING | roots_of(
    "arrive reach come go return fly drive ride sail travel journey move land start set board "
    "embark march flee head back flight train"
)
CALENDAR = roots_of(
    "january february march april june july august september october november december monday "
    "tuesday wednesday thursday friday saturday sunday today yesterday morning evening night day"
)

# These befall a person or a ship once, so two dates for one of them are a conflict.
ONCE = roots_of("die born bury baptise baptize christen drown execute assassinate murder sink")

# A witness may call by one of these nouns what another tells with one of its verbs.
_COVERS = {
    "accident incident mishap": "accident incident crash collide hit strike overturn derail fall",
    "crash collision": "crash collide hit strike",
    "attack assault incident": "attack assault raid ambush stab shoot bomb punch",
    "battle skirmish": "battle fight attack",
    "fire blaze": "fire blaze burn",
    "injury": "injure hurt wound",
    "wedding": "marry",
    "funeral": "bury",
    "surgery": "operate",
}
COVERED = frozenset(
    (noun, verb)
    for nouns, verbs in _COVERS.items()
    for noun in roots_of(nouns)
    for verb in roots_of(verbs) - {noun}
)
