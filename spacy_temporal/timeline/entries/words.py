"""The closed classes of words that shape an entry."""

import re

CLOCK = re.compile(r"\d[:.h]\d\d|\b\d*[ap]\.?m\b|o.clock", re.IGNORECASE)

# Verbs that leave the news to their noun: "paid a visit", "the meeting was held".
LIGHT = set("begin commence do give happen have hold make occur pay start take".split())

# With no subject, "Walked" is the writer's deed although a tagger takes it for a passive.
MOVES = set(
    "arrive bivouac breakfast call camp come dine embark encamp go halt land leave lunch "
    "march proceed reach return ride sail sleep start stay travel visit walk".split()
)
IMPERSONAL = set("be blow clear continue freeze hail lighten rain snow thaw thunder".split())

LIFE_EVENTS = set("arrest birth death funeral marriage murder resignation wedding".split())
# These tell a whole happening with nothing after them.
COMPLETE = set(
    "abdicate appear arrive bear begin close collapse commence crash die drown end explode fail "
    "fall graduate kill marry open recover reopen resign retire return sail sink surrender".split()
)

# With a clause or a quotation, these only credit it to someone.
SAYING = set(
    "acknowledge add admit affirm allege announce answer argue assert assure claim comment concede "
    "confirm contend continue cry declare exclaim explain inform insist maintain mention note "
    "observe quote recall remark reply report respond reveal say state tell testify tweet "
    "write".split()
)
HEARING = {"hear", "learn"}
# A clause is not put forward as true under these, so its row keeps them.
DOUBTING = set(
    "appear ask assume believe chance deny dispute doubt dream expect false fancy fear guess hope "
    "imagine impossible intend likely order possible predict presume pretend probable promise "
    "propose recommend reject request rumor rumour seem suggest suppose suspect think threaten "
    "unclear unlikely untrue warn wish wonder".split()
)
# Nor is it under these: "the rumour that it burned is false".
UNFOUNDED = set("allegation baseless false myth rumor rumour unfounded untrue".split())
FALSELY = set("erroneously falsely incorrectly mistakenly wrongly".split())
# Adverbs without which a row would say more than its sentence does.
HEDGES = set(
    "allegedly almost apparently barely evidently hardly maybe nearly neither never no nor not "
    "perhaps possibly presumably probably reportedly scarcely seldom supposedly".split()
)
CONDITIONS = {"if", "unless", "whether", "provided", "lest"}
# Adverbs that tie a clause to its neighbours, and mean nothing in a row.
LINKERS = set(
    "accordingly afterward afterwards also consequently finally however immediately indeed just "
    "later likewise meanwhile moreover nevertheless next now presently shortly so soon "
    "subsequently then thence therefore thereupon thus too".split()
)
SUBORDINATORS = set(
    "although because though when whence whenever where whereas whereupon while whilst".split()
)
RELATIVES = {"that", "which", "who", "whom", "whose"}
FINITE = {"VBD", "VBZ", "VBP", "MD"}  # Tags.
NOMINATIVES = {"i", "we", "he", "she", "they"}
# A time after one of these is more than the row's date.
BOUNDING = set("after before between by for from of since than through till to until".split())
DATING = set("about approximately around at back early earlier in late later on upon".split())
COMPLEMENTS = {"acomp", "agent", "attr", "dative", "dobj", "oprd", "prt", "xcomp"}  # Labels.
