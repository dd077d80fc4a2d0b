from itertools import accumulate

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import tiny

from spacy_temporal.encoder.windows import plan_windows


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 700), min_size=1, max_size=12), st.integers(0, 600))
def test_windows_cover_everything_fit_and_join_neighbours(lengths, target):
    bounds = [0, *accumulate(lengths)]
    windows = plan_windows(bounds[:-1], bounds[-1], target, 510)
    assert {piece for window in windows for piece in range(*window)} == set(range(bounds[-1]))
    assert all(0 < end - start <= 510 for start, end in windows)
    for index in range(len(lengths) - 1):
        if max(lengths[index : index + 2]) <= 255:
            assert any(a <= bounds[index] and bounds[index + 2] <= b for a, b in windows)


@pytest.fixture
def encode(blank, tiny_encoder):
    encoder = tiny.add_encoder(blank, tiny_encoder)
    blank.initialize()

    def encode(*texts):
        docs = [blank.get_pipe("sentencizer")(blank.make_doc(text)) for text in texts]
        states = encoder.model.predict(docs)[0]
        return states[[token.i for token in docs[0] if not token.is_space]]

    return encode


def test_every_word_of_a_very_long_sentence_gets_a_state(encode):
    states = encode("Anna sang " * 1000)
    assert len(states) == 2000
    assert numpy.abs(states).sum(axis=(1, 2)).min() > 0


def test_a_neighbour_in_the_batch_changes_nothing(encode):
    numpy.testing.assert_allclose(encode(tiny.TEXT, tiny.OTHER), encode(tiny.TEXT), atol=1e-5)


def test_layout_and_curly_quotes_change_nothing(encode):
    plain = encode('Anna sang "Paris" on Monday')
    assert numpy.array_equal(encode("Anna  sang\r\n\u201cParis\u201d\ton Monday\n"), plain)


def test_a_long_document_gets_the_same_states_in_half_precision(blank, tiny_encoder):
    doc = blank(f"{tiny.TEXT} 🎉\n\n" * 900)
    encoder = tiny.add_encoder(blank, tiny_encoder)
    blank.initialize()
    encoder.precision = "float32"
    found, exact = encoder.predict([doc])[0], encoder.model.predict([doc])[0]
    assert found.nbytes * 2 == exact.nbytes
    numpy.testing.assert_allclose(found, exact, atol=0.005)
    assert numpy.abs(exact[-12:] - exact[-13:-1]).max() > 0.5  # Words do not share one state.
