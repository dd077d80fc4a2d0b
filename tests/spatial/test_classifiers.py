import numpy
import pytest
import spacy
from sklearn.svm import SVC
from spacy.training import Example
from support import tiny
from thinc.api import Adam

from spacy_temporal.annotations.storage import Answer, get_whereabouts, set_whereabouts
from spacy_temporal.spatial.paper.features import paper_features
from spacy_temporal.spatial.scorer import score_whereabouts
from spacy_temporal.spatial.task import collect_labelled

SVM = {"@architectures": "spacy_temporal.SpatialSVM.v1"}


def fit_svms(examples, **config):
    nlp = spacy.blank("en")
    nlp.add_pipe("spatial_inference", config={"model": SVM, **config})
    nlp.initialize(lambda: examples)
    return nlp


def answers(doc):
    return [[answer.fine_label for answer in each.answers] for each in get_whereabouts(doc)]


def test_svms_learn_and_survive_saving_with_no_pickle(examples, tmp_path):
    fit_svms(examples()).to_disk(tmp_path)
    files = {path.name for path in (tmp_path / "spatial_inference").iterdir()}
    assert files == {"cfg.json", "model.safetensors"}
    example = examples()[0]
    assert answers(spacy.load(tmp_path)(example.predicted)) == answers(example.reference)


def test_the_stored_numbers_decide_as_scikit_learns_rbf_svm_does(examples):
    svms = fit_svms(examples()).get_pipe("spatial_inference").svms
    candidates, targets, _ = collect_labelled(examples())
    rows = [{(n, str(v).lower()) for n, v in enumerate(paper_features(c))} for c in candidates]
    one_hot = [[name in row for name in sorted(set().union(*rows))] for row in rows]
    settings = svms.settings["before"]
    svm = SVC(C=settings["C"], gamma=settings["gamma"]).fit(one_hot, targets[:, 1] == 0)
    ours = svms.logits(candidates)[1][:, 0] * settings["temperature"]
    numpy.testing.assert_allclose(ours, svm.decision_function(one_hot), atol=1e-2)


def test_a_yes_under_the_threshold_becomes_unk(examples):
    doc = fit_svms(examples(), yes_threshold=1.01)(examples()[0].predicted)
    assert answers(doc) == [["unk", "unk", "unk"], ["no", "no", "unk"]]


def with_answers(doc, *labels):
    whereabouts = (
        each._replace(answers=tuple(map(Answer.from_fine_label, own.split())))
        for each, own in zip(get_whereabouts(doc), labels, strict=False)
    )
    set_whereabouts(doc, whereabouts)
    return doc


def test_invalid_pairs_stay_out_of_the_output(examples):
    batch = examples()
    for example in batch:
        with_answers(example.reference, "inv inv inv", "no no yes:days")
    doc = fit_svms(batch)(examples()[0].predicted)
    assert [record.place.text for record in doc._.temporal.whereabouts] == ["Oslo"]


def test_a_pair_left_out_counts_as_unk_and_a_yes_for_an_invalid_one_as_false(english):
    def score(gold, found):
        docs = (with_answers(tiny.labelled(english, tiny.TEXT), *own) for own in (found, gold))
        return score_whereabouts([Example(*docs)])

    scores = score(["yes:mins no no", "unk unk yes:days"], ["yes:days no no"])
    assert scores["whereabouts_coarse_f"] == pytest.approx((2 / 3 + 1 + 0.8) / 3)
    assert scores["whereabouts_fine_f"] == pytest.approx((0 + 1 + 0.8) / 3)
    assert (scores["whereabouts_yes_p"], scores["whereabouts_yes_r"]) == (1, 0.5)
    assert score(["inv inv inv"], ["yes:days no no"])["whereabouts_yes_p"] == 0


@pytest.mark.parametrize(
    ("network", "settings"),
    [("SpatialMarkers", {"n_layers": 2}), ("SpatialScenes", {"hidden_width": 16, "dropout": 0.0})],
)
def test_a_classifier_learns_on_a_frozen_encoder_and_leaves_it_as_it_was(
    tiny_encoder, examples, network, settings
):
    nlp = spacy.blank("en")
    encoder = tiny.add_encoder(nlp, tiny_encoder, layers=[-3])
    model = {"@architectures": f"spacy_temporal.{network}.v1", "tok2vec": tiny.LISTENER, **settings}
    head = nlp.add_pipe("spatial_inference", config={"model": model})
    nlp.initialize(examples)
    batch, optimizer = examples(), Adam(0.01)
    before = encoder.predict([batch[0].predicted])[0]
    for _ in range(40):
        nlp.update(batch, sgd=optimizer, exclude=[encoder.name], annotates=[encoder.name])
    assert answers(head(encoder(examples()[0].predicted))) == answers(batch[0].reference)
    assert numpy.array_equal(encoder.predict([batch[0].predicted])[0], before)
