"""What is worked out once, and reused until the Doc changes."""

import gc
import weakref

import pytest
from spacy.tokens import Span
from support import tiny

from spacy_temporal.annotations.tables import cell


def test_asking_again_builds_nothing_again(nlp):
    doc = nlp(tiny.TEXT)
    first = doc._.temporal.events
    last = first.pop()  # Each has a list of its own.
    assert doc._.temporal.events[-1] is last


def relabel_a_relation(doc):
    group = doc.spans["start_relations/source"]
    group[0] = cell(group[0], "VAGUE")
    return lambda result: result.relations[0].label == "VAGUE"


def swap_an_event(doc):
    del doc.spans["events"][1]
    doc.spans["events"].append(Span(doc, 0, 1, "STATE"))
    return lambda result: result.events[0].span.label_ == "STATE"


def replace_the_times(doc):
    doc.spans["times"] = []
    return lambda result: not result.times


def merge_two_words(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    return lambda result: all(event.span.text == event.text for event in result.events[1:])


@pytest.mark.parametrize("is_copy", [False, True])
@pytest.mark.parametrize(
    "edit", [relabel_a_relation, swap_an_event, replace_the_times, merge_two_words]
)
def test_the_next_view_shows_every_edit(nlp, edit, is_copy):
    doc = nlp(tiny.TEXT).copy() if is_copy else nlp(tiny.TEXT)
    before = doc._.temporal
    assert before.relations
    assert before.times
    is_shown = edit(doc)
    assert doc._.temporal.events[-1] is not before.events[-1]
    assert is_shown(doc._.temporal)


def test_a_viewed_doc_is_freed_when_the_next_is_read(nlp):
    doc = nlp(tiny.TEXT)
    assert doc._.temporal.events
    doc = weakref.ref(doc)
    nlp(tiny.OTHER)
    gc.collect()
    assert doc() is None


def test_a_corrected_parse_is_heeded(fast):
    doc = fast("Ada did not sail to Oslo.")
    assert [event.status for event in doc._.temporal.events] == ["negated"]
    doc[2].dep_ = "intj"
    assert [e.status for e in fast.get_pipe("timeline")(doc)._.temporal.events] == ["happened"]
