import json
from collections import defaultdict
from pathlib import Path

import pytest
from support.passages import BOOK, TEXT, make_passage, write_passage

from spacy_temporal import TemporalError
from spacy_temporal.corpora.passages import read_passages
from spacy_temporal.corpora.passages.reading import FILES, read_rows
from spacy_temporal.corpora.passages.storage import labels_from_json

ASSETS = Path(__file__).parents[2] / "assets"


def shipped(name):
    return read_rows(ASSETS / "passages" / name)


def test_labels_are_joined_to_a_hard_wrapped_book(tmp_path):
    write_passage(tmp_path, tmp_path)
    [passage] = read_passages(tmp_path, tmp_path)
    assert (passage.text, passage.labels) == (TEXT, make_passage().labels)
    assert passage.labels.events[0].anchor.kind == "own"
    assert passage.labels.stays[0].support[0].role == "arrival"
    assert read_passages(tmp_path, tmp_path, "train") == []


def test_a_changed_text_is_refused(tmp_path):
    write_passage(tmp_path, tmp_path)
    (tmp_path / "voyage/1.txt").write_text(f"A {BOOK}", encoding="utf-8")
    with pytest.raises(TemporalError, match="voyage-01 is missing or has changed"):
        read_passages(tmp_path, tmp_path)


def test_each_book_is_fetched_and_in_one_split():
    splits = defaultdict(set)
    for row in shipped("passages.jsonl").values():
        splits[row["work"]].add(row["split"])
    assert splits.pop("invented") == {"train"}
    assert splits.keys() <= json.loads((ASSETS / "corpora.json").read_text("utf-8")).keys()
    assert {work for work in splits if len(splits[work]) > 1} == {"wikinews", "gum"}


@pytest.mark.parametrize("name", FILES[1:])
def test_shipped_labels_point_at_what_exists(name):
    passages = shipped("passages.jsonl")
    for key, row in shipped(name).items():
        passage, labels = passages[key], labels_from_json(row)
        size = len(passage["text"]) if "text" in passage else passage["end"] - passage["start"]
        mentions = [m for each in (*labels.people, *labels.places) for m in each.mentions]
        assert len(set(mentions)) == len(mentions)
        for each in (*mentions, *labels.sections, *labels.times, *labels.events):
            assert 0 <= each.start < each.end <= size
        for stay in labels.stays:
            assert stay.person < len(labels.people)
            assert stay.place < len(labels.places)
        assert all(event < len(labels.events) for entry in labels.entries for event in entry)
