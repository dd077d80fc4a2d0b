"""The candidates that are drawn from people and places."""

import pytest

from spacy_temporal.annotations.storage import set_frames
from spacy_temporal.spatial.task import SpatialTask

pytestmark = pytest.mark.slow


def pairs(doc, rule="mentions"):
    candidates = SpatialTask(rule, 0).candidates(doc)
    return [(x.head.text, y.head.text, y.verb.text) for x, y, _ in candidates]


@pytest.mark.parametrize(
    ("text", "pair"),
    [
        ("Edith Marsh was in Leeds all winter.", ("Marsh", "Leeds", "was")),
        ("Her arrival at Cadiz caused a stir.", ("Her", "Cadiz", "arrival")),
        ("Colonel Webb remembered the siege of Savannah.", ("Webb", "Savannah", "siege")),
        ("The coach stopped in Ripon. Nora bought a loaf.", ("Nora", "Ripon", "bought")),
        ("Nora was tired. It rained hard in Ripon.", ("Nora", "Ripon", "rained")),
        ("I rose early and paid my long bill at last.\n\nReached Lyon.", ("I", "Lyon", "Reached")),
        ("I paid my bill. Left Lyon.", ("I", "Lyon", "Left")),
        ("I paid my bill. Arrived at Lyon at six.", ("I", "Lyon", "Arrived")),
        ("The ferry sank in the harbour.", ("ferry", "harbour", "sank")),
    ],
)
def test_each_kind_of_wording_gets_a_pair(base, text, pair):
    assert pair in pairs(base(text))


def test_a_pair_needs_no_role(base):
    doc = base("Edith Marsh sang in Leeds.")
    set_frames(doc, [])
    assert (pairs(doc, "wide"), pairs(doc)) == ([], [("Marsh", "Leeds", "sang")])


def test_one_mention_speaks_for_a_person(base):
    doc = base("I packed my bags and my books in Leeds.")
    assert [pair for pair in pairs(doc) if pair[0] in ("I", "my")] == [("I", "Leeds", "packed")]


def test_a_crowd_gives_few_pairs(base):
    names = "Ann Bert Carl Dora Emil Fred Greta Hans Ida Jonas Karl Lena Max Nora Otto".split()
    assert 0 < len(pairs(base(f"{', '.join(names)} and Paul dined in Leeds."))) <= 12
