import pytest
from support.places import write_places

from spacy_temporal import TemporalError
from spacy_temporal.corpora.toponyms import CORPORA, read_toponyms
from spacy_temporal.corpora.travel_places import read_travel_places
from spacy_temporal.evaluation.places import given_names
from spacy_temporal.places.gazetteer.index import open_gazetteer


def test_travel_places_are_read_as_printed(tmp_path):
    with pytest.raises(TemporalError, match="fetch"):
        list(read_travel_places(tmp_path, "train"))
    write_places(tmp_path)
    ((text, names),) = read_travel_places(tmp_path, "train")
    assert text == "We left San Remo, glad. We left San Remo, glad."
    assert [text[start:end] for start, end in names] == ["San Remo"] * 2


@pytest.mark.parametrize("corpus", CORPORA)
def test_a_name_that_the_gazetteer_lacks_is_right_only_by_a_guess(blank, tmp_path, corpus):
    write_places(tmp_path)
    with open_gazetteer() as gazetteer:
        outcomes = given_names(blank, read_toponyms(tmp_path, corpus), gazetteer)
    assert outcomes[", with no guesses from the names around"] == [True, False]
    assert outcomes[""] == [True, True]
