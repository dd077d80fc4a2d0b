"""Short Docs share the later heads' calls of their networks."""

import pytest
import torch
from support import ROOT

from spacy_temporal.heads import joining
from spacy_temporal.heads.joining import JoiningHead

TEXTS = [
    "",
    *(ROOT / "assets/demo.txt").read_text().split(". "),
    " ",
    "Blue.",
    "4 June 1870.—We left Malta. Ann and Tom stayed at Valletta.\n\n5th.—They sailed for Rome.",
    (ROOT / "assets/demo.txt").read_text() * 2,
    "He wrote from Leeds on Monday. He had seen the mill there, and his sister left the next day.",
]


def analyse(nlp, texts):
    docs = [nlp.make_doc(text) for text in texts]
    for doc in docs:
        doc._.document_date = "1925-06-02" if len(doc) % 2 else None
    return [
        {key: [(s.start, s.end, s.label_, s.kb_id_) for s in own] for key, own in doc.spans.items()}
        for doc in nlp.pipe(docs)
    ]


@pytest.mark.parametrize("model", ["base", "fast"])
def test_texts_in_one_batch_give_what_each_does_alone(model, request, monkeypatch):
    nlp = request.getfixturevalue(model)
    alone = [analyse(nlp, [text])[0] for text in TEXTS]
    # A batch that fails is read again Doc by Doc, which would hide the fault.
    monkeypatch.setattr(JoiningHead, "__call__", lambda *_: pytest.fail("A Doc went alone."))
    assert analyse(nlp, TEXTS) == alone
    assert analyse(nlp, TEXTS[::-1]) == alone[::-1]


def test_each_network_is_called_once_for_a_batch(fast):
    calls = []

    def count(module, *_):
        calls.append(type(module).__name__)

    with torch.nn.modules.module.register_module_forward_hook(count):
        analyse(fast, ["Ada reached Oslo on 1 May 1850 and left it in June."] * 9)
    for kind in ("Pruned", "Link", "Clock", "Position", "Stay", "Entry"):
        assert calls.count(f"{kind}Network") == 1


def test_the_precision_of_the_sums_changes_only_the_scores(fast, monkeypatch):
    def decisions():
        found = analyse(fast, TEXTS)
        rows = ((key, *row) for doc in found for key, own in doc.items() for row in own)
        return [row if row[0].endswith("when") else row[:3] for row in rows]

    monkeypatch.setattr(joining, "_SHORT_TOKENS", 1000)
    in_double = decisions()
    monkeypatch.setattr(joining, "_SHORT_TOKENS", 0)
    assert decisions() == in_double
