"""The closed classes of words that speak of people."""

import re

HE, SHE, THEY, FIRST, WE, YOU = "he", "she", "they", "I", "we", "you"


def _table(**rows: str) -> dict[str, str]:
    return {word: key for key, words in rows.items() for word in words.split()}


PRONOUNS = _table(
    he="he him his himself",
    she="she her hers herself",
    they="they them their theirs themselves",
    I="i me my mine myself",
    we="we us our ours ourselves",
    you="you your yours yourself yourselves thee thou thy",
)

TITLES = _table(
    he="mr sir lord king prince duke emperor pope father brother baron count earl uncle monsieur "
    "herr signor don master marquis marchese viscount sultan tsar czar sheikh archduke papa",
    she="mrs ms miss madame madam mme mlle mademoiselle lady dame queen princess duchess empress "
    "sister mother baroness countess aunt frau signora donna marchioness marchesa mamma",
    either="dr doctor professor prof president senator sen general gen captain capt colonel col "
    "major maj lieutenant lieut lt sergeant sgt corporal private admiral commodore commander "
    "judge justice minister governor gov bishop archbishop cardinal rev reverend hon secretary "
    "mayor chancellor inspector constable detective officer cousin ambassador premier messrs "
    "commissioner marshal commandant ensign brigadier midshipman congressman congresswoman pastor "
    "rabbi imam superintendent supt councillor cllr excellency majesty highness",
)
# Those that are written with a full stop, and those that never mean someone by themselves.
SHORT_TITLES = set(
    "mr mrs ms dr mme mlle prof sen gen capt col maj lieut lt sgt supt gov rev hon st".split()
)
# Given names as old papers cut them short: "Wm. Lee".
CLIPPED = _table(
    benjamin="benj", charles="chas", daniel="danl", edward="ed edw edwd", elizabeth="eliz",
    frederick="fredk", george="geo", james="jas", john="jno", joseph="jos", margaret="margt",
    nathaniel="nathl", richard="richd", robert="robt", samuel="saml", thomas="thos", william="wm",
)  # fmt: skip
SUFFIXES = _table(jr="jr junior jnr", sr="sr senior snr") | {
    numeral: numeral for numeral in "ii iii iv vi vii viii ix xi xii xiii xiv xv xvi xviii".split()
}
PARTICLES = set("de di da du del della von van der den la le el al bin ibn".split())
RENAMING = set("alias aka born called christened known name named nicknamed styled".split())
MAIDEN = {"n\u00e9e", "nee"}

CALENDAR = re.compile(
    r"(jan|febr?)(uary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|oct(ober)?|(sept?|nov|dec)(ember)?"
    r"|\w*day|mon|tues?|wed|thu(rs?)?|fri|sat|sun|christmas|easter|eve|new|year|spring|summer|autumn"
    r"|winter|[a-z]{1,2}|utc|gmt"
)
# A noun with one of these before it brings someone in.
INTRODUCING = set("a an another new other some several".split())
QUANTIFIERS = set(
    "all another any both each few many most none one several some those two three four".split()
)
DIVISIONS = set("act book chapter letter part section volume".split())

GENDERED_NOUNS = _table(
    he="man father son brother husband boy uncle nephew king gentleman spokesman dad grandfather "
    "grandson widower lad",
    she="woman mother daughter sister wife girl aunt niece queen lady spokeswoman mum mom "
    "grandmother granddaughter widow hostess maid",
)
PARENTS = _table(mother="mother mamma mama mum mom", father="father papa dad")
RELATIONS = PARENTS | _table(
    spouse="husband wife widow bride", child="son daughter child baby", sibling="brother sister"
)
KIN = {*PARENTS, "aunt", "brother", "cousin", "sister", "uncle"}
COLLECTIVES = set(
    "party army family troops force brigade regiment corps division company crew police people "
    "fleet government enemy column cavalry infantry couple team committee staff expedition".split()
)
VESSELS = set("ship vessel boat steamer schooner brig frigate sloop yacht liner ferry".split())

# Verbs whose clause is their subject's claim, and others that can only introduce a quotation.
REPORTING = set(
    "advise caution pretend promise reckon relate remember volunteer vow "
    "accuse acknowledge add admit affirm allege announce argue assert assure claim complain "
    "concede confess confirm contend declare deny disclose estimate explain inform insist "
    "maintain mention note post protest recall recount remark reply report respond reveal say "
    "state suggest swear tell testify tweet warn write".split()
)
QUOTING = REPORTING | set(
    "answer ask begin call comment conclude continue cry demand describe ejaculate exclaim "
    "inquire enquire interrupt murmur mutter observe plead rejoin repeat resume retort return "
    "scream shout sigh think urge whisper".split()
)
# These report only with "that", and these with a noun: "spoke of the voyage".
REPORTING_THAT = set(
    "accept agree answer comment conclude insinuate intimate observe own plead repeat "
    "represent stress telegraph".split()
)
RETELLING = set("describe detail mention recall recount relate remember".split())
RETELLING_OF = set("boast complain speak talk tell write".split())
TIDINGS = set(
    "allegation announcement assurance claim information news report statement word".split()
)

DOCUMENTS = set(
    "account diary dispatch email letter memo message note report statement telegram testimony "
    "text".split()
)

GREETINGS = set("dear dearest darling hi hello".split())
FAREWELLS = set(
    "yours sincerely faithfully truly regards affectionately affectionate loving love thanks "
    "best wishes cheers servant signed respectfully ever".split()
)
