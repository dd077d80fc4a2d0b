import pytest
import spacy

from spacy_temporal import TemporalError
from spacy_temporal.corpora.passages import Labels, Passage
from spacy_temporal.corpora.passages.labels import Anchor, Event, Window
from spacy_temporal.corpora.ranks import ranked_links, ranked_passages

TEXT = "We landed. It had rained. I never swam. Rats came. We dined."


def passage():
    events = [
        Event(start := TEXT.index(word), start + len(word), Window(), Anchor(), status, None)
        for word, status in (
            ("landed", "happened"),
            ("rained", "happened"),
            ("swam", "negated"),
            ("came", "happened"),
            ("dined", "scheduled"),
        )
    ]
    return Passage("log-01", "log", "train", "diary", None, None, TEXT, Labels(events=events))


def read(tmp_path, answers):
    (tmp_path / "ranks.txt").write_text(f"log-01: {answers}\n")
    return next(ranked_passages(tmp_path / "ranks.txt", [passage()])).ranks


def test_ranks_and_ranges_give_the_four_relations(tmp_path):
    ranks = read(tmp_path, "1=2.5 2=..-1 3=1..4 4=2.5")
    links = ranked_links(spacy.blank("en")(TEXT), ranks)
    assert {(a.text, b.text): label for a, b, label, _ in links} == {
        ("landed", "rained"): "AFTER",
        ("landed", "came"): "VAGUE",
        ("landed", "dined"): "SIMULTANEOUS",
        ("rained", "came"): "BEFORE",
        ("rained", "dined"): "BEFORE",
        ("came", "dined"): "VAGUE",
    }


@pytest.mark.parametrize("last", ["", "4=soon", "4=9..2", "3=1", "4=1 5=2"])
def test_a_line_must_rank_each_event_once(tmp_path, last):
    with pytest.raises(TemporalError, match="log-01"):
        read(tmp_path, f"1=1 2=? 3=2 {last}")
