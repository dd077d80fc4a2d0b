"""A few invented documents, laid out as the public corpora's repositories are."""

import csv
import dataclasses
import json
import tarfile
from itertools import count

from spacy_temporal.corpora.fetch import Source
from spacy_temporal.corpora.splits import SPLITS, split_by_name
from support import ROOT
from support.ecb import write_ecb
from support.invented_passages import write_passages
from support.people import write_coreference
from support.places import write_places

from .tiny import TEXT

TIMEML = """<?xml version="1.0"?>
<TimeML><DOCID>{name}</DOCID>
<DCT><TIMEX3 tid="t0" type="DATE" value="1998-02-27">27 February</TIMEX3></DCT>
<TEXT>
Anna <EVENT eid="e1" class="OCCURRENCE">sang</EVENT> in Paris on
<TIMEX3 tid="t1" type="DATE" value="1998-02-23">Monday</TIMEX3>.
Tom had <EVENT eid="e2" class="OCCURRENCE">flown</EVENT> to Oslo.
He <EVENT eid="e3" class="REPORTING">said</EVENT> so in {name}.
</TEXT>
<MAKEINSTANCE eiid="ei11" eventID="e1"/><MAKEINSTANCE eiid="ei12" eventID="e2"/>
<MAKEINSTANCE eiid="ei13" eventID="e3"/>
</TimeML>"""
TBDENSE = {"dense": "train", "APW19980227.0487": "dev", "APW19980227.0489": "test"}
_TIMEML_FOLDERS = {
    "timebank": ("Training/TBAQ-cleaned/TimeBank", list(TBDENSE)),
    "aquaint": ("Training/TBAQ-cleaned/AQUAINT", ["first", "second", "third"]),
    "platinum": ("Evaluation/te3-platinum", ["platinum"]),
}
# Each word with its tag, its roleset and its bracket.
_SENTENCE = [
    ("Anna", "NNP", "-", "(ARG0*)"),
    ("sang", "VBD", "sing.01", "(V*)"),
    ("in", "IN", "-", "(ARGM-LOC*"),
    ("Paris", "NNP", "-", "*)"),
    (".", ".", "-", "*"),
]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def _write_temporal(raw):
    for corpus, (folder, names) in _TIMEML_FOLDERS.items():
        for name in names:
            write(raw / f"tempeval3/data/TempEval3/{folder}/{name}.tml", TIMEML.format(name=name))
        # The second pair is given against the order of the text.
        rows = "{0}\tsang\tflown\t11\t12\tAFTER\n{0}\tsaid\tflown\t13\t12\tAFTER\n"
        write(raw / f"matres/{corpus}.txt", "".join(rows.format(name) for name in names))
    rows = "{0}\te1\te2\ta\n{0}\te3\te2\tii\n{0}\te1\tt1\tii\n"
    write(raw / "tbdense/data/TimebankDense.T3.txt", "".join(map(rows.format, TBDENSE)))
    rows = "{0}\te1\te3\tb\n{0}\te2\te3\ti\n"
    write(raw / "tddiscourse/TDDMan/TDDManAll.tsv", "".join(map(rows.format, TBDENSE)))
    # NarrativeTime has ids of its own, and lacks an event.
    link = '<TLINK relType="BEFORE" eventInstanceID="ei12" relatedToEventInstance="ei13"/></TimeML>'
    text = TIMEML.replace('<EVENT eid="e1" class="OCCURRENCE">sang</EVENT>', "sang")
    text = text.replace('"e2"', '"0"').replace('"e3"', '"1"').replace("</TimeML>", link)
    write(raw / "narrativetime/corpus/timebank/nt_converted_to_tml/a1/dense.tml", text)


def _write_roles(raw):
    words = "".join(f"{n}\t{row[0]}\t_\t_\n" for n, row in enumerate(_SENTENCE, start=1))
    roles = "".join(f"d 0 0 [WORD] {tag} * - {sense} {role}\n" for _, tag, sense, role in _SENTENCE)
    for split in SPLITS:
        write(raw / f"propbank-ewt/docs/evaluation/ewt.{split}.txt", f"weblog/00/{split}.xml\n")
        skeleton = raw / f"propbank-ewt/data/google/ewt/weblog/00/{split}.xml.gold_skel"
        write(skeleton, f"{roles}\n{roles}")
        # The second sentence has a word too many, and does not line up.
        source = raw / f"ud-ewt/not-to-release/sources/weblog/{split}.xml.conllu"
        write(source, f"{words}\n{words}6\t!\t_\t_\n")


def _write_whereabouts(raw, assets):
    def head(word):
        return [TEXT.index(word), TEXT.index(word) + len(word), word]

    names = [
        next(name for n in count(start) if split_by_name(name := f"Story_{n}") == split)
        for split in SPLITS
        for start in (0, 100)
    ]
    (raw / "wikinews/data").mkdir(parents=True)
    with (raw / "wikinews/data/news.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("url", "text"), *((f"/wiki/{name}", TEXT) for name in names)])
    pairs = [
        (("Anna", "Paris", "sang"), "paper", ("yes:hours", "yes:entire", "unk")),
        (("Tom", "Oslo", "flown"), "wide", ("no", "no", "yes:days")),
        (("Monday", "Paris", "sang"), "wide", ("inv", "inv", "inv")),
    ]
    lines = (
        {"corpus": "wikinews", "document": name, "sentence": [0, len(TEXT)], "rule": rule}
        | dict(zip(("entity", "place", "verb"), map(head, heads), strict=True))
        | dict(zip(("before", "during", "after"), labels, strict=True))
        for name in names
        for heads, rule, labels in pairs
    )
    write(assets / "whereabouts/labels.jsonl", "".join(json.dumps(line) + "\n" for line in lines))
    inside = (ROOT / "assets/whereabouts/passages.jsonl").read_text(encoding="utf-8").splitlines()
    write(assets / "whereabouts/passages.jsonl", "\n".join(x for x in inside if "invented" in x))
    invented = "Ola never got to Lima. | Ola Lima got no no no\n"
    write(assets / "whereabouts/invented/unreal.txt", invented)


def _write_times(raw):
    article = (
        'filename:<doc id="{}">:SNT_LIST\nMarch 9 , 2022\nAnna -LRB- 30 -RRB- sang on Monday .\n'
        "Tom had flown .\nEDGE_LIST\n0_0_3\tTimex\t-1_-1_-1\tDepend-on\n"
        "1_6_6\tTimex\t0_0_3\tDepend-on\n1_4_4\tEvent\t1_6_6\tincluded\n"
        "2_2_2\tEvent\t0_0_3\tbefore\n2_2_2\tEvent\t1_4_4\tbefore\n\n"
    )
    for split in SPLITS:
        write(
            raw / f"tdg/tdg_data/{split}.txt", article.format(f"{split}1") + article.format(split)
        )
    history = (
        '<DOC><DATETIME><TIMEX2 val="2009-12-19T17:00">now</TIMEX2></DATETIME><TEXT>Rain '
        "&amp; hail "
        'fell on <TIMEX2 val="1904-02-08">8 February 1904</TIMEX2>.</TEXT></DOC>'
    )
    for number in range(10):
        write(raw / f"wikiwars/syntime/resources/wikiwars/v1/keyinline/{number}.key.xml", history)


def _write_biographies(raw, assets):
    page = f'<html xmlns="http://www.w3.org/1999/xhtml"><p>{TEXT}</p></html>'
    write(raw / "queen-victoria/src/epub/text/chapter-1.xhtml", page)
    pair = [[5, 9, "sang"], [38, 43, "flown"], "AFTER"]
    line = {"document": "queen-victoria/chapter-1", "passage": [0, len(TEXT)], "pairs": [pair]}
    write(assets / "biographies/relations.jsonl", json.dumps(line))


def write_corpora(raw, assets):
    _write_biographies(raw, assets)
    write_passages(assets)
    write_places(raw)
    write_ecb(raw, write)
    write_coreference(raw, write)
    _write_times(raw)
    _write_temporal(raw)
    _write_roles(raw)
    _write_whereabouts(raw, assets)
    write(assets / "narratives/everyday.txt", "She [left|2] after she [ate|1].\n" * 8)


def describe(folder, repository="nowhere", commit="0" * 40):
    """Return the entry of a list of corpora that the files in `folder` satisfy."""
    paths = [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]
    source = Source(folder.name, repository, commit, [p for p in paths if ".git/" not in p], "")
    entry = dataclasses.asdict(source) | {"sha256": source.digest(folder)}
    del entry["name"]
    return entry


def pack(folder, archives):
    archives.mkdir(exist_ok=True)
    with tarfile.open(archives / f"{folder.name}.tar.gz", "w:gz") as tar:
        for path in folder.iterdir():
            tar.add(path, path.name)
