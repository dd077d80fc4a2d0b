"""CSV, spreadsheets and JSON."""

import json
from datetime import date

import pytest
from support import files

from spacy_temporal.formats.reading.records import Fault


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_every_sheet_is_read_with_its_date_cells(load, suffix):
    sheets = {
        "Spring": [["Ship's log"], ["Date", "Text", "Author"], [date(2021, 4, 3), "Rain.", "Ida"]],
        "Totals": [["Miles"], ["300"]],
        "Old": [["text", "date"], ["Sun.", "March 1893"], ["Fog.", "some day"]],
    }
    first, second, bad, totals = load(f"a.{suffix}", files.workbook(suffix, sheets))
    assert (first.date, first.author, first.meta) == ("2021-04-03", "Ida", {"Author": "Ida"})
    assert (files.pages(first), second.date) == ([("Spring, row 3", "Rain.")], "1893-03")
    assert (bad.where[-6:], bad.is_error) == (":Old:3", True)
    assert ("--text-column" in totals.message, totals.is_error) == (True, False)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("Posted At", "2022-06-07T23:30:00-08:00"),
        ("sent", "7 June 2022"),
        ("timestamp", "1654632000"),
    ],
)
def test_common_date_columns_are_used(load, name, value):
    (record,) = load("a.csv", f"{name},text\n{value},Rain.")
    assert (record.date, record.meta, record.warnings) == ("2022-06-07", {name: value}, [])


def test_an_unused_column_of_dates_is_named_once(load):
    first, second = load("a.csv", "filed,text\n2022-06-07,Rain.\n2022-06-08,Sun.")
    assert (first.date, "'filed'" in first.warnings[0], second.warnings) == (None, True, [])
    assert load("a.csv", date_column="filed")[0].warnings == []


def test_file_names_are_never_taken_for_the_text(load):
    assert load("a.csv", "document,notes\nscan 4.pdf,Rain.")[0].text == "Rain."
    assert "--text-column" in load("b.csv", "article,gist\nhttps://a.test/4,Rain.")[0].message


def test_a_table_with_no_header_loses_no_row(load):
    (fault,) = load("a.csv", "7,message,It rained all day.\n8,message,Sun.")
    assert "--text-column" in fault.message
    assert [each.text for each in load("a.csv", text_column="3")] == ["It rained all day.", "Sun."]


def test_quotation_marks_in_tsv_are_text_unless_excel_put_them(load):
    texts = ['"Go," he said.', '"We went', "Rain.", 'A plank of 6"', "Sun."]
    rows = "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts))
    assert [each.text for each in load("a.tsv", rows)] == texts
    assert load("b.tsv", 'id\ttext\n1\t"Two\n""lines"""\n')[0].text == 'Two\n"lines"'


def test_a_quote_that_never_closes_costs_only_its_row(load):
    fault, *rest = load("a.csv", 'id,text\n1,"We went\n2,Rain.\n3,Sun.\n')
    assert (fault.where[-2:], [(x.text, x.pages[0].label) for x in rest]) == (
        ":2",
        [("Rain.", "row 3"), ("Sun.", "row 4")],
    )


@pytest.mark.parametrize("wrap", [lambda items: items, lambda items: {"n": 3, "posts": items}])
@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_array_gives_a_document_for_each_object(load, wrap, indent):
    items = [{"text": "Rain.", "author": {"name": "Ida"}, "title": "Log", "date": 1893}, 7, "Sun."]
    first, bad, last = load("a.json", json.dumps(wrap(items), indent=indent))
    assert (first.text, first.author, first.title, first.date) == ("Rain.", "Ida", "Log", "1893")
    assert (isinstance(bad, Fault), bad.where[-8:], last.text) == (True, "a.json:2", "Sun.")


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_a_number_that_json_cannot_hold_becomes_null(load, name):
    records = load(name, '{"text": "Rain.", "a": [1e999, NaN, 1.5]}\n{"text": "", "a": -Infinity}')
    assert [each.meta for each in records] == [{"a": [None, None, 1.5]}, {"a": None}]


@pytest.mark.parametrize("indent", [None, 1])
def test_an_array_that_was_saved_as_json_lines_is_read(load, indent):
    found = load("a.jsonl", json.dumps([{"text": "Rain."}, {"text": "Sun."}], indent=indent))
    assert [record.text for record in found] == ["Rain.", "Sun."]


@pytest.mark.parametrize(("name", "content"), [("a.csv", "date,text\n"), ("a.mbox", "")])
def test_a_file_with_no_document_is_listed_and_is_no_error(load, name, content):
    (fault,) = load(name, content)
    assert ("no document" in fault.message, fault.is_error) == (True, False)


def test_a_writers_name_is_the_same_however_it_was_typed(load):
    (record,) = load("a.csv", "author,text\nZoe\u0308\u00a0Marsh,Rain.\n")
    assert record.author == "Zo\u00eb Marsh"
