"""The values that `time_anchors` learns from."""

import spacy

from spacy_temporal.annotations.storage import get_times
from spacy_temporal.corpora.dates import convert_dates
from spacy_temporal.corpora.splits import split_by_name

WORDS = [
    ("Born", "_"),
    ("4", 'XML=<date when:::"1801-05-04">'),
    ("May", "XML=</date>"),
    ("in", "_"),
    ("spring", 'XML=<date from:::"--03" to:::"--05"></date>'),
]
CORRECTED = (
    "<TimeML><DOCID>news</DOCID><DCT>"
    '<TIMEX3 tid="t0" type="DATE" value="1998-02-06" functionInDocument="CREATION_TIME">x</TIMEX3>'
    '</DCT><TEXT>It fell <TIMEX3 tid="t1" type="DATE" value="1998-02-05">Thursday</TIMEX3>.</TEXT>'
    "</TimeML>"
)


def write(path, text):
    path.parent.mkdir(parents=True)
    path.write_text(text, encoding="utf-8")


def values(doc):
    return [(time.text, time.kb_id_) for time in get_times(doc)]


def test_gum_gives_the_dates_that_have_one_value(tmp_path):
    name = next(n for n in map("GUM_bio_{}".format, range(20)) if split_by_name(n) == "train")
    rows = (f"{n}\t{word}\t_\t{note}" for n, (word, note) in enumerate(WORDS, start=1))
    text = "\n".join(["# meta::dateCreated = 2017-09-13", *rows])
    write(tmp_path / f"gum/dep/{name}.conllu", text)
    files, _ = convert_dates(tmp_path, [], {"train": []}, spacy.blank("en"))
    (doc,) = files["dates/news-train"]
    assert (doc._.document_date, values(doc)) == ("2017-09-13", [("4 May", "1801-05-04")])


def test_a_corrected_value_replaces_timebanks(tmp_path):
    write(tmp_path / "artime/software/datasets/TempEval-3/T+A_corrected/news.tml", CORRECTED)
    nlp = spacy.blank("en")
    doc = nlp("It fell Thursday.")
    doc._.document_id = "news"
    doc.spans["times"] = [doc.char_span(8, 16, kb_id="1998-02-12")]
    files, _ = convert_dates(tmp_path, [], {"train": [doc]}, nlp)
    assert values(files["dates/news-train"][0]) == [("Thursday", "1998-02-05")]
