"""One chronology of many documents, in each format, as its readers open it."""

import csv
import json
from datetime import date

import docx
import jsonschema
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook
from support import ROOT, inquest
from support.running import invoke

import spacy_temporal
from spacy_temporal import TemporalError
from spacy_temporal.collection.records import COLUMNS

ODD = inquest.ODD.replace("\x0c", "") + " burned"
JOINED = ["summary", "merged", "chronology", "xlsx", "docx", "geojson", "timelinejs"]


@pytest.fixture
def export(render):
    return lambda form: render(inquest.results(), form, f"out.{form}")


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def sheets_of(path):
    book = CalamineWorkbook.from_path(path)
    tables = {name: book.get_sheet_by_name(name).to_python() for name in book.sheet_names}
    return {k: [dict(zip(top, x, strict=True)) for x in rows] for k, (top, *rows) in tables.items()}


def test_the_merged_object_fits_its_schema_and_is_what_python_gives(export):
    merged = json.loads(export("merged").read_text())
    schema = json.loads(invoke("schema", "--merged").stdout)
    jsonschema.validate(merged, schema)
    assert set(merged) == set(schema["properties"])
    assert merged == spacy_temporal.collect(inquest.results())


def test_the_chronology_has_clock_source_and_quotation(export):
    rows = rows_of(export("chronology"))
    assert [row["date"] for row in rows] == ["1889", "4 May 1891", "4 May 1891", "5 May 1891", ""]
    dined = next(row for row in rows if "dined" in row["text"])
    assert (dined["clock"], dined["source"]) == ("21:30", "inquest/clerk.pdf, p. 7")
    assert dined["quotation"] == "Ada Finch dined in Hull at 21:30."
    assert (rows[3]["text"], rows[4]["status"]) == (f"'{ODD}", "negated")


@pytest.mark.parametrize(("form", "clock"), [("csv", "clock"), ("itineraries", "arrival_clock")])
def test_events_and_stays_have_their_clock_and_page(export, form, clock):
    row = next(row for row in rows_of(export(form)) if row["sentence"].startswith("Ada Finch d"))
    assert (row[clock], row["page"]) == ("21:30", "p. 7")


def test_a_workbook_keeps_early_dates_and_text(export):
    sheets = sheets_of(export("xlsx"))
    assert list(sheets)[:4] == ["Chronology", "Stays", "People", "Conflicts"]
    assert [row["earliest"] for row in sheets["Chronology"]][:2] == ["1889-01-01", "1891-05-04"]
    assert sheets["Chronology"][3]["text"] == ODD
    assert [(row["place"], row["lon"]) for row in sheets["Stays"]] == [
        ("Hull", -0.34),
        ("Truro", -5.05),
    ]
    (conflict,) = sheets["Conflicts"]
    assert (conflict["date"], conflict["clock"]) == ("4 May 1891", "21:30")
    assert all(town in conflict["quotation"] for town in inquest.GEO)


def test_a_workbook_of_later_days_has_date_cells(render):
    later = json.loads(json.dumps(inquest.results()).replace('"18', '"19'))
    assert sheets_of(render(later, "xlsx", "a.xlsx"))["Chronology"][0]["earliest"] == date(
        1989, 1, 1
    )


def test_a_word_table_cites_each_row(export):
    tables = docx.Document(export("docx")).tables
    rows = [[cell.text for cell in row.cells] for row in tables[0].rows]
    assert rows[1] == [
        "1889",
        "Ada Finch bought the mill in 1889",
        "",
        "clerk.pdf, p. 7: \u201cAda Finch bought the mill in 1889.\u201d",
    ]
    assert (rows[2][0], rows[2][1].endswith("[conflict 1]")) == ("4 May 1891, 21:30", False)
    assert [row[:2] for row in rows[4:]] == [
        ["~5 May 1891", ODD],
        ["Undated", "[negated] The insurers never paid"],
    ]
    assert all(town in tables[1].cell(1, 1).text for town in inquest.GEO)


def test_geojson_has_longitude_first(export):
    found = json.loads(export("geojson").read_text())
    assert found["type"] == "FeatureCollection"
    stay, *others = (x for x in found["features"] if x["properties"]["point"] == "Hull")
    assert stay["geometry"] == {"type": "Point", "coordinates": [-0.34, 53.74]}
    assert (stay["properties"]["person"], stay["properties"]["arrival_clock"]) == (
        "Ada Finch",
        "21:30",
    )
    assert [each["properties"]["kind"] for each in others] == ["entry"]


def test_timelinejs_gets_dated_slides_and_no_markup_of_the_users(export):
    bought, dined, _, burned = json.loads(export("timelinejs").read_text())["events"]
    assert (bought["start_date"], "end_date" in bought) == ({"year": 1889}, False)
    assert dined["start_date"] == {"year": 1891, "month": 5, "day": 4, "hour": 21, "minute": 30}
    assert "p. 7" in dined["text"]["text"]
    assert "&lt;b&gt;" in burned["text"]["headline"]
    assert "<b>" not in json.dumps(burned)


@pytest.mark.parametrize("table", COLUMNS)
def test_pandas_takes_the_records(table):
    rows = spacy_temporal.collect(inquest.results()).records(table)
    assert list(pd.DataFrame(rows).columns) == COLUMNS[table]
    assert all(isinstance(x, str | int | float | None) for row in rows for x in row.values())


@pytest.mark.parametrize("form", JOINED)
def test_results_of_the_first_release_and_no_results_are_exported(form, render):
    lines = (ROOT / "tests/release/format1/results.jsonl").read_text().splitlines()
    sizes = [render(each, form).stat().st_size for each in ([], map(json.loads, lines))]
    assert 0 < sizes[0] < sizes[1] or form == "geojson"  # Those results have no points.


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"events": ["e1"]', '"events": ["e9"]', "e9"),
        ('"people": ["p1"]', '"people": ["p9"]', "p9"),
        ('"evidence": []', '"evidence": [3]', "whereabouts"),
        ("1891-05-04", "1891-02-30", "day"),
    ],
)
def test_an_edited_result_that_no_longer_holds_together_is_refused(render, old, new, cause):
    with pytest.raises(TemporalError, match=rf"in\.jsonl:1: This is no result .*{cause}"):
        render(json.loads(json.dumps(inquest.results()).replace(old, new)), "table")
