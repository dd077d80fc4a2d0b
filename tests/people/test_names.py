import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_temporal.people import naming
from spacy_temporal.people.naming import compare, fullest_forms, read_name


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Margaret Sele", "MARGARET SELE", naming.SAME),
        ("Sele, Margaret", "Margaret Sele", naming.SAME),
        ("Margaret Sele", "Peggy", naming.FITS),
        ("Margaret Sele", "Dr. Sele", naming.FITS),
        ("Margaret Ann Sele", "M. A. Sele", naming.FITS),
        ("Sir Hugh Roe", "Sir Hugh", naming.FITS),
        ("Mr King", "Peter King", naming.FITS),
        ("HR", "Hugh Roe", naming.FITS),
        ("H. R.", "Hugh Roe", naming.FITS),
        ("Major-General Roe", "Hugh Roe", naming.FITS),
        ("St. Olav", "Saint Olav", naming.SAME),
        ("Grif\ufb01n", "Hugh Griffin", naming.FITS),
        ("Hugh F. Roe", "Peter F. Roe", naming.CLASH),
        ("M. Sele", "M. Roe", naming.UNRELATED),
        ("Ragn", "Ragnhild Sele", naming.SHARES),
        ("Mr. S", "Mr. Sele", naming.INITIAL),
        ("Margaret Sele", "Jonas Sele", naming.CLASH),
        ("Hugh Roe", "Mr Hugh", naming.SHARES),
        ("Mr Sele", "Mrs Sele", naming.CLASH),
        ("Jonas Sele, Jr.", "Jonas Sele Sr", naming.CLASH),
        ("Olav II", "Olav III", naming.CLASH),
        ("Margaret Sele", "Hugh Roe", naming.UNRELATED),
    ],
)
def test_two_names_compare(first, second, expected):
    assert compare(read_name(first), read_name(second)) == expected


def test_a_short_name_stands_for_a_full_one_only_if_no_other_fits():
    names = ["Sele", "Peggy", "Margaret Sele", "Jonas Sele"]
    fullest = fullest_forms(map(read_name, names))
    assert fullest[read_name("Peggy")] == read_name("Margaret Sele")
    assert fullest[read_name("Sele")] == read_name("Sele")


_NAMES = st.lists(st.sampled_from("Mr Mrs King of the J. Jr. , Peggy Margaret Sele S 7".split()))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(_NAMES, _NAMES)
def test_comparison_does_not_depend_on_order(first, second):
    first, second = read_name(" ".join(first)), read_name(" ".join(second))
    assert compare(first, second) == compare(second, first)
