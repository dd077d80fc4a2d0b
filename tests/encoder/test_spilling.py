"""A book's states wait in a temporary file."""

import gc
import tempfile

import pytest
from support import ROOT, tiny

from spacy_temporal import TemporalError
from spacy_temporal.encoder import spilling
from spacy_temporal.encoder.pipe import cache_states


@pytest.fixture
def files(monkeypatch):
    """Every Doc's states go to a file, and these are the files."""
    opened, open_file = [], tempfile.TemporaryFile

    def watch(**settings):
        opened.append(open_file(**settings))
        return opened[-1]

    monkeypatch.setattr(spilling, "_MAX_BYTES", 0)
    monkeypatch.setattr(tempfile, "TemporaryFile", watch)
    return opened


def test_the_result_is_the_same_and_the_file_goes(fast, request):
    text = "\n\n".join([(ROOT / "assets/demo.txt").read_text()] * 4)
    expected = fast(text)._.temporal.to_json()
    files = request.getfixturevalue("files")
    docs = [fast(text), *fast.pipe([text, "", text])]
    assert [doc._.temporal.to_json() for doc in docs if doc] == [expected] * 3
    gc.collect()
    assert [file.closed for file in files] == [True] * 3


def test_they_can_be_cached(nlp, request, tmp_path):
    expected = nlp(tiny.TEXT)._.temporal.to_json()
    files = request.getfixturevalue("files")
    try:
        cache_states(nlp, tmp_path)
        assert [nlp(tiny.TEXT)._.temporal.to_json() for _ in range(2)] == [expected] * 2
    finally:
        cache_states(nlp, None)
    assert len(files) == 1


def test_a_folder_with_no_room_names_the_fix(nlp, files, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    with pytest.raises(TemporalError, match="set TMPDIR"):
        nlp(tiny.TEXT)
