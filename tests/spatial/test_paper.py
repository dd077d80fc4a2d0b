"""Vempala and Blanco's candidates and features, on fixed parses and roles."""

import pytest
import spacy
from spacy.tokens import Doc, Span

from spacy_temporal.annotations.storage import Frame, set_frames
from spacy_temporal.spatial.paper.features import paper_features
from spacy_temporal.spatial.task import SpatialTask

_POS = {"NNP": "PROPN", "NN": "NOUN", "NNS": "NOUN", "PRP": "PRON", "VBG": "VERB", "VBD": "VERB"}


def make(rows, frames):
    """Build a Doc from `word/tag/head/relation[/entity]` rows and {verb: [(label, start, end)]}."""
    words, tags, heads, deps, ents = zip(
        *([*r.split("/"), "O"][:5] for r in rows.split()), strict=True
    )
    pos = [_POS.get(tag, "X") for tag in tags]
    doc = Doc(
        spacy.blank("en").vocab,
        words,
        tags=tags,
        pos=pos,
        heads=list(map(int, heads)),
        deps=deps,
        ents=list(ents),
    )
    set_frames(
        doc,
        (
            Frame(doc[verb : verb + 1], [Span(doc, a, b, label) for label, a, b in roles])
            for verb, roles in frames.items()
        ),
    )
    return doc


def pairs(doc, rule):
    return [(x.head.text, y.head.text) for x, y, _ in SpatialTask(rule, 0).candidates(doc)]


def test_the_27_features_have_the_values_of_section_5_1():
    doc = make(
        "George/NNP/1/compound/B-PERSON Koskotas/NNP/6/nsubj/I-PERSON ,/,/1/punct "
        "banker/NN/1/appos ,/,/1/punct now/RB/6/advmod residing/VBG/6/ROOT in/IN/6/prep "
        "a/DT/9/det cell/NN/7/pobj from/IN/14/prep where/WRB/10/pcomp he/PRP/14/nsubj "
        "is/VBZ/14/aux fighting/VBG/9/relcl charges/NNS/14/dobj",
        {
            6: [("ARG0", 0, 4), ("ARGM-TMP", 5, 6), ("ARG1", 7, 16)],
            14: [("ARGM-LOC", 8, 12), ("ARG0", 12, 13), ("ARG1", 15, 16)],
        },
    )
    (candidate,) = SpatialTask("paper", 0).candidates(doc)
    assert paper_features(candidate) == [
        *("residing", "VBG", "fighting", "VBG"),
        *("George", "NNP", "Koskotas", "NNP", "a", "DT", "where", "WRB", "before"),
        *("Koskotas", "NNP", "cell", "NN", "person", "none"),
        *("ARG0", 1, 0, 0, 1, 1, 1, "no"),
    ]


@pytest.mark.parametrize(
    ("subject", "role", "place", "paper", "wide"),
    [
        ("Ada/NNP/1/nsubj/B-PERSON", "ARGM-LOC", "Oslo/NNP/2/pobj/B-GPE", True, True),
        ("Ada/NNP/1/nsubj/B-PERSON", "ARGM-LOC", "school/NN/2/pobj", True, True),
        ("Ada/NNP/1/nsubj/B-PERSON", "ARGM-LOC", "sorrow/NN/2/pobj", False, False),
        ("Ada/NNP/1/nsubj/B-PERSON", "ARG4", "Oslo/NNP/2/pobj/B-GPE", False, True),
        ("Ada/NNP/1/nsubj/B-PERSON", "ARG1", "Oslo/NNP/2/pobj/B-GPE", False, True),
        ("She/PRP/1/nsubj", "ARGM-LOC", "Oslo/NNP/2/pobj/B-GPE", False, True),
        ("Farmer/NN/1/nsubj", "ARGM-LOC", "Oslo/NNP/2/pobj/B-GPE", False, True),
        ("Ferry/NN/1/nsubj", "ARGM-LOC", "Oslo/NNP/2/pobj/B-GPE", False, True),
        ("Idea/NN/1/nsubj", "ARGM-LOC", "Oslo/NNP/2/pobj/B-GPE", False, False),
    ],
)
def test_each_rule_proposes_its_own_pairs(subject, role, place, paper, wide):
    doc = make(
        f"{subject} was/VBD/1/ROOT in/IN/1/prep {place}", {1: [("ARG0", 0, 1), (role, 2, 4)]}
    )
    assert (len(pairs(doc, "paper")), len(pairs(doc, "wide"))) == (paper, wide)


def test_the_paper_drops_overlapping_roles_and_repeated_heads():
    rows = "Ada/NNP/5/nsubj/B-PERSON living/VBG/0/acl in/IN/1/prep Oslo/NNP/2/pobj/B-GPE "
    rows += "often/RB/5/advmod sang/VBD/5/ROOT"
    living = [("ARG0", 0, 1), ("ARGM-LOC", 2, 4)]
    assert pairs(make(rows, {1: living[1:], 5: [("ARG0", 0, 4)]}), "paper") == []
    assert pairs(make(rows, {1: living, 5: [("ARG0", 0, 1)]}), "paper") == [("Ada", "Oslo")]
