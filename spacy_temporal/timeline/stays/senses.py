"""Classes of the words that govern a place or a person. The labels show most too seldom."""

from spacy.tokens import Token

from ...grammar.clauses import lemma

_WORDS = {
    "move": """advance ascend climb come cross cycle descend drive emigrate escape flee fly go
        hasten hurry migrate march move pass proceed push relocate remove repair retire retreat
        return ride row run rush sail skirt steam stroll tramp transfer travel traverse trek walk
        wander withdraw""",
    "arrive": """alight anchor arrive berth bivouac camp disembark dock encamp enter explore get
        halt inspect land moor reach regain revisit stop touch tour visit""",
    "leave": "abandon depart evacuate leave quit",
    "dwell": """attend bear bury confine detain die dwell educate enrol enroll graduate grow
        imprison inhabit jail lecture linger live lodge marry perform play post practise preach
        quarter remain reside rest serve settle sleep spend station stay study teach train wait
        winter work""",
    "visit": """arrival birth childhood concert death departure excursion holiday residence sojourn
        trip vacation""",
    "aim": """bind course destination destine direction embark expedition flight head journey
        passage path road route set shape start steer ticket voyage way""",
    "sight": """admire appear behold command descry discern discover distinguish gaze glimpse look
        observe overlook panorama perceive prospect sight view visible watch""",
    "mind": """compare decide describe determine dream expect forget hope imagine intend know like
        long love mean mention miss pine plan prefer propose purpose recall remember remind resemble
        resolve sigh think want wish yearn""",
    "message": """account address book cable correspondent despatch dispatch email forward hear
        intelligence letter mail message news order parcel phone read reply report rumor rumour send
        ship telegram telegraph telephone tidings wire word write""",
    "title": """ambassador archbishop army bank bishop citizen commander consul count duchess duke
        earl emperor empress government governor history inhabitant king lord map mayor minister
        native people president prince princess queen representative secretary senator""",
    "distance": """border distance distant east frontier hour kilometre league lie mile north
        northeast northwest situate south southeast southwest stand west""",
    "meet": """accompany breakfast call chat companion converse dine dinner embrace entertain escort
        find greet guest host interview introduce invite join lunch meet receive see shake show sit
        sup supper talk tea welcome""",
    "say": "add announce answer ask claim declare explain remark say state tell",
}
_SENSES = {word: sense for sense, words in _WORDS.items() for word in words.split()}


def sense_of(word: Token | None) -> str | None:
    return None if word is None else _SENSES.get(lemma(word))
