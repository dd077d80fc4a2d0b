"""The threads that encode the next Docs while the heads read the last."""

import os
import threading
from contextlib import closing

import pytest
import torch
from support import tiny

from spacy_temporal.encoder import int8, kernels, threads
from spacy_temporal.encoder.threads import Crew, one_thread


@pytest.fixture
def set_threads():
    before = torch.get_num_threads()
    # Threads that an earlier test woke may not have run yet, and would take this test's work.
    for n_helpers in range(1, max(before, 4)):
        threads._helpers(n_helpers, os.getpid()).shutdown()
    threads._helpers.cache_clear()
    yield torch.set_num_threads
    torch.set_num_threads(before)


def test_one_thread_lasts_only_as_long_as_its_block(set_threads):
    set_threads(3)
    with one_thread():
        assert torch.get_num_threads() == 1
    assert torch.get_num_threads() == 3


@pytest.mark.parametrize("n_threads", [1, 3])
def test_each_result_and_error_goes_to_whoever_asked(n_threads, set_threads):
    set_threads(n_threads)
    with closing(Crew()) as crew:
        first, second, third = (crew.start(lambda n=n: 6 // n) for n in (2, 0, 1))
        assert (third(), first()) == (6, 3)
        with pytest.raises(ZeroDivisionError):
            second()


def test_work_goes_on_unasked_and_stops_at_closing(set_threads):
    set_threads(2)
    begun, closed, done = threading.Event(), threading.Event(), []
    with closing(Crew()) as crew:
        crew.start(lambda: (begun.set(), closed.wait(60)))
        crew.start(lambda: done.append("second"))
        assert begun.wait(60)
    drained = threading.Event()
    Crew().start(drained.set)
    closed.set()
    assert drained.wait(60)
    assert not done


def test_urgent_work_goes_first(set_threads):
    set_threads(2)
    begun, queued, drained, done = *(threading.Event() for _ in range(3)), []
    Crew().start(lambda: (begun.set(), queued.wait(60)))
    assert begun.wait(60)
    Crew().start(lambda: (done.append("other"), drained.set()))
    Crew(is_urgent=True).start(lambda: done.append("urgent"))
    queued.set()
    assert drained.wait(60)
    assert done == ["urgent", "other"]


@pytest.mark.skipif(not int8.is_quicker(), reason="Int8 is not used on this CPU.")
def test_this_torch_can_encode_without_the_gil():
    assert kernels.without_gil() is not kernels.encode


@pytest.mark.slow
def test_results_do_not_depend_on_the_threads(fast, set_threads):
    texts = [" ".join([tiny.TEXT, tiny.OTHER] * 30), "", tiny.OTHER] * 2
    results = []
    for n_threads in (1, 3):
        set_threads(n_threads)
        results.append([doc._.temporal.to_json() for doc in fast.pipe(texts)])
    assert results[0] == results[1]


@pytest.mark.slow
def test_roles_begun_early_still_heed_predicates_named_later(fast, set_threads):
    text, frames = " ".join([tiny.TEXT] * 10), []
    for n_threads in (1, 2):
        set_threads(n_threads)
        doc = fast.make_doc(text)
        for name, component in fast.pipeline:
            if name == "semantic_roles":
                doc.spans["predicates"] = [doc[t.i : t.i + 1] for t in doc if t.pos_ == "VERB"][:1]
            doc = component(doc)
        frames.append(doc._.temporal.to_json()["frames"])
    assert len(frames[0]) == 1
    assert frames[0] == frames[1]
