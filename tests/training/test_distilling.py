"""A student that has seen no label learns its teacher's answers."""

import pytest
import spacy
from spacy.tokens import DocBin
from spacy.training import Example
from support import tiny
from support.running import invoke
from thinc.api import Adam, fix_random_seed

import spacy_temporal

DISTILLED = ["event_detector", "timex", "start_relations", "interval_relations", "semantic_roles"]


def student_of(teacher, encoder, heads):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    tiny.add_encoder(nlp, encoder, learn_rate_scale=0.05, dropout=0.0)
    for name in heads:
        tiny.add_head(nlp, name)
    nlp.add_pipe("distiller", config={"teacher": str(teacher)})
    docs = [nlp.get_pipe("sentencizer")(nlp.make_doc(text)) for text in (tiny.TEXT, tiny.OTHER)]
    examples = [Example(doc, doc.copy()) for doc in docs]
    nlp.initialize(lambda: examples)
    return nlp, examples


def answers(nlp, text):
    result = nlp(text)._.temporal
    return (
        [span.text for span in (*result.events, *result.times)],
        [relation.label for relation in result.relations],
        [[(role.label, role.text) for role in frame.roles] for frame in result.frames],
    )


def test_a_student_learns_from_bare_text(nlp, tiny_model, tmp_path):
    encoder = tiny.save_encoder(tmp_path, seed=1, width=12)
    student, examples = student_of(tiny_model, encoder, DISTILLED)
    optimizer = Adam(0.01)
    losses = []
    for _ in range(80):
        losses.append(student.update(examples, sgd=False))
        for name in ("temporal_encoder", *DISTILLED):
            student.get_pipe(name).finish_update(optimizer)
    assert sum(losses[-1].values()) < sum(losses[0].values()) / 2
    for text in (tiny.TEXT, tiny.OTHER):
        assert answers(student, text) == answers(nlp, text)
        assert all(answers(student, text))


def test_a_student_learns_whereabouts_from_the_teachers_beliefs(base, tiny_encoder, tmp_path):
    texts = ["Anna sang in Paris on Monday.", "Peter then drove to Berlin.", "Maria left London."]
    (tmp_path / "unlabelled").mkdir()
    DocBin(docs=base.pipe([*texts, "Rain fell."])).to_disk(tmp_path / "unlabelled/train.spacy")
    invoke("teach-whereabouts", "base", "--corpus", tmp_path)
    read = spacy.registry.readers.get("spacy_temporal.Corpus.v1")(
        [tmp_path / "unlabelled/whereabouts.spacy"],
        given=["predicates", "roles", "whereabouts_pairs"],
        parsed=True,
    )
    student = tiny.pipeline(tiny_encoder, ["spatial_inference"])
    examples = list(read(student))
    tiny.fit(student, lambda: examples)

    def located(doc):
        records = doc._.temporal.whereabouts
        return [(each.place.text, each.before.located, each.after.located) for each in records]

    expected = [located(base(text)) for text in texts]
    assert [located(student(example.predicted)) for example in examples] == expected
    assert expected[1:] == [[("Berlin", "no", "yes")], [("London", "yes", "no")]]


def test_a_head_that_the_teacher_lacks_is_named(tiny_model, tiny_encoder, tmp_path):
    spacy_temporal.load(tiny_model, only=["events"]).to_disk(tmp_path)
    with pytest.raises(spacy_temporal.TemporalError, match=r"has no \['timex'\]"):
        student_of(tmp_path, tiny_encoder, ["event_detector", "timex"])
