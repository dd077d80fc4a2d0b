"""The quicker forms of en_core_web_sm's components, against spaCy's own."""

from pathlib import Path

import numpy
import pytest
import spacy
from spacy.tokens import Span
from spacy.training import Example

from spacy_temporal.pretrained.english import find_english, load_english

pytestmark = pytest.mark.slow

TEXTS = [
    (Path(__file__).parents[2] / "assets/demo.txt").read_text(),
    "",
    "Oslo",
    " \n",
    "There is nothin' to see, so let's go. Y'all ain't gonna  meet the Bank of New\nYork",
    "On 3 May 1850 Dr. Ada Lind paid $4.5 million to the Royal Navy. The United States. Army",
]


@pytest.fixture(scope="module")
def stock():
    return spacy.load(find_english())


def test_they_give_what_spacys_own_do(english, stock):
    found = [doc.to_json() for doc in english.pipe(TEXTS)]
    assert found == [doc.to_json() for doc in stock.pipe(TEXTS)]
    assert found[-1]["ents"]


def test_no_bit_depends_on_the_batch(english):
    for text, doc in zip(TEXTS, english.pipe(TEXTS), strict=True):
        assert numpy.array_equal(english(text).tensor.ravel(), doc.tensor.ravel())


def test_a_users_entities_and_rules_are_kept():
    found = []
    for nlp in (load_english(), spacy.load(find_english())):
        nlp("The rules have been used once.")
        ruler = nlp.get_pipe("attribute_ruler")
        ruler.add([[{"LOWER": "paid"}], [{"ORTH": "Navy"}]], {"LEMMA": "mine"})
        doc = nlp.make_doc(TEXTS[-1])
        doc.ents = [Span(doc, 4, 7, "GPE")]
        found.append(nlp(doc))
    assert found[0].to_json() == found[1].to_json()
    assert [token.text for token in found[0] if token.lemma_ == "mine"] == ["paid", "Navy"]
    assert found[0][5].ent_type_ == "GPE"


def test_it_can_be_trained_saved_and_loaded(tmp_path):
    nlp, text = load_english(), "We flew the Zork home."
    nlp.get_pipe("ner").add_label("CRAFT")
    example = Example.from_dict(nlp.make_doc(text), {"entities": [(12, 16, "CRAFT")]})
    with nlp.select_pipes(enable="ner"):
        optimizer = nlp.resume_training()
        for _ in range(30):
            nlp.update([example], sgd=optimizer)
    nlp.to_disk(tmp_path)
    assert [(each.text, each.label_) for each in spacy.load(tmp_path)(text).ents] == [
        ("Zork", "CRAFT")
    ]
