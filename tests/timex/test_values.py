"""Parsing and anchoring, on spans that are given. 9 March 2022 was a Wednesday."""

import re
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_temporal.expressions.anchoring import Anchor, resolve
from spacy_temporal.expressions.parsing import parse
from spacy_temporal.expressions.values import days_of

TODAY = Anchor(2022, 3, 9)


def value(text, anchor=TODAY, direction=-1, day_first=False):
    expression = parse(text, day_first)
    return expression and resolve(expression, anchor, direction)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the twenty-second of May, 1847", "1847-05-22"),
        ("nineteen ninety-four", "1994"),
        ("44 BC", "BC0044"),
        ("15 March 44 B.C.", "BC0044-03-15"),
        ("AD 79", "0079"),
        ("the 1860s", "186"),
        ("the 19th century", "18"),
        ("autumn 1918", "1918-FA"),
        ("Q2 2020", "2020-Q2"),
        ("1914\u201318", "1914/1918"),
        ("5-9 March 1918", "1918-03-05/1918-03-09"),
        ("2008-03", "2008-03"),
        ("Easter 1916", "1916-04-23"),
        ("12 a.m. on 1 June 2001", "2001-06-01T00:00"),
        ("seven in the evening, 1 June 2001", "2001-06-01T19:00"),
        ("two and a half years", "P2Y6M"),
        ("a fortnight", "P2W"),
        ("half an hour", "PT30M"),
        ("several days", "PXD"),
        ("every other week", "P2W"),
        ("Saturday nights", "XXXX-WXX-6TNI"),
    ],
)
def test_these_need_no_anchor(text, expected):
    assert value(text, None) == expected


@pytest.mark.parametrize(
    ("text", "past", "future"),
    [
        ("Friday", "2022-03-04", "2022-03-11"),
        ("September", "2021-09", "2022-09"),
        ("the 20th", "2022-02-20", "2022-03-20"),
        ("Christmas Eve", "2021-12-24", "2022-12-24"),
        ("last Wednesday", "2022-03-02", "2022-03-02"),
        ("last March", "2021-03", "2021-03"),
        ("June last year", "2021-06", "2021-06"),
        ("last night", "2022-03-08TNI", "2022-03-08TNI"),
        ("ten weeks ago", "2021-W52", "2021-W52"),
        ("last weekend", "2022-W09-WE", "2022-W09-WE"),
        ("the sixties", "196", "196"),
    ],
)
def test_these_need_an_anchor(text, past, future):
    assert (value(text), value(text, direction=1), value(text, None)) == (past, future, None)


@pytest.mark.parametrize("text", ["31 April 2019", "29 February 2021", "13/13/2020", "25:70 today"])
def test_an_impossible_date_stays_unresolved(text):
    assert value(text) is None


def test_a_day_cannot_be_counted_from_a_year():
    assert value("two days later", Anchor(1871)) is None
    assert value("the following year", Anchor(-1)) == "0001"


def test_day_first_settles_only_what_is_ambiguous():
    assert (value("03/04/2021"), value("03/04/2021", day_first=True)) == (
        "2021-03-04",
        "2021-04-03",
    )
    assert value("03/24/2021", day_first=True) == value("24/03/2021") == "2021-03-24"


@settings(derandomize=True, deadline=None)
@given(
    st.dates(date(1000, 1, 1), date(2999, 12, 31)),
    st.sampled_from(
        ["%Y-%m-%d", "%d %B %Y", "%b. %d, %Y", "%A, %B %d, %Y", "%m/%d/%Y", "%d-%b-%Y"]
    ),
)
def test_a_written_date_reads_back(day, layout):
    assert days_of(value(day.strftime(layout), None)) == (day, day)


WORDS = (
    "0 1 12 31 99 480 1914 9999 99999999999 2.5 twenty hundred first second a the of "
    "last next every "
    "ago later day days weeks months years century quarter May February Monday winter Easter BC pm "
    "night 7:61 - / . ' , 1990s today"
).split()


@settings(derandomize=True, deadline=None, max_examples=2000)
@given(
    st.lists(st.sampled_from(WORDS), max_size=5),
    st.sampled_from(["", " "]),
    st.sampled_from([None, TODAY, Anchor(1), Anchor(-44, 3, 15), Anchor(9999, 12, 31)]),
)
def test_any_words_give_a_well_formed_value_or_none(words, gap, anchor):
    found = value(gap.join(words), anchor)
    assert found is None or re.fullmatch(r"[A-Z\d][-A-Z\d_:./]*", found)
    if found and re.match(r"\d{4}-\d\d", found):
        first, last = days_of(found)
        assert first <= last
