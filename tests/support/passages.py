"""A small labelled passage, and a folder of assets that holds it."""

from spacy_temporal.corpora.passages.labels import (
    Anchor,
    Event,
    Labels,
    Passage,
    Person,
    Place,
    Span,
    Stay,
    Support,
    Time,
    Window,
)
from spacy_temporal.corpora.passages.reading import FILES, digest_of, write_rows
from spacy_temporal.corpora.passages.storage import labels_to_json

TEXT = "On 4 June 1880 Ada Thorn reached Bergen. She sailed the next week."
BOOK = "THE VOYAGE\n\n[Illustration: A\nquay]\n\n" + TEXT.replace("Thorn ", "Thorn\n") + "\n"
DAY = Window("1880-06-04", "1880-06-04")


def span(words):
    return Span(TEXT.index(words), TEXT.index(words) + len(words))


def make_passage():
    week, arrival = Window("1880-06-07", "1880-06-13"), Support(*span("reached"), "arrival", 0)
    labels = Labels(
        people=[Person("Ada Thorn", "person", True, False, [], [span("Ada Thorn"), span("She")])],
        places=[Place("Bergen", True, None, 60.4, 5.3, [span("Bergen")])],
        times=[Time(*span("4 June 1880"), "1880-06-04", DAY, Anchor())],
        events=[
            Event(*span("reached"), DAY, Anchor("own", 0), "happened", None),
            Event(*span("sailed"), week, Anchor("event", 0), "happened", None),
        ],
        stays=[Stay(0, 0, Window(DAY.earliest, week.latest), True, False, None, [arrival])],
        entries=[[0], [1]],
    )
    return Passage("voyage-01", "voyage", "test", "biography", None, None, TEXT, labels)


def write_passage(raw, assets):
    passage, start = make_passage(), len("THE VOYAGE\n\n")
    facts = {key: getattr(passage, key) for key in "id work split genre date author".split()}
    place = {"document": None, "start": start, "end": start + len(TEXT), "digest": digest_of(TEXT)}
    labels = {"id": passage.id, **labels_to_json(passage.labels)}
    (raw / "voyage").mkdir(parents=True, exist_ok=True)
    (raw / "voyage/1.txt").write_text(BOOK, encoding="utf-8")
    for name, row in zip(FILES, (facts | place, labels, labels), strict=True):
        write_rows(assets / "passages" / name, [row])
