import csv
import json

import jsonschema
import pytest
from support.running import invoke

from spacy_temporal import TemporalError
from spacy_temporal.formats.reading.tml import read_timeml


def rows_of(path):
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_results_fit_the_published_schema(results):
    schema = json.loads(invoke("schema").stdout)
    for result in results:
        jsonschema.validate(result, schema)
        assert set(result) == set(schema["properties"])


def test_what_is_no_result_is_refused(render):
    with pytest.raises(TemporalError, match=r"in\.jsonl:1: This is no result"):
        render([{"text": "Hello."}], "csv")


def test_the_chronology_runs_across_documents_in_date_order(results, render):
    rows = rows_of(render(results, "csv"))
    assert len(rows) == sum(len(result["events"]) for result in results)
    stated = [
        (row["earliest"][:4], row["document"][-4:]) for row in rows if row["basis"] == "stated"
    ]
    assert stated == sorted(stated)
    assert [stated[0], stated[1], stated[-1]] == [
        ("1850", "tile"),
        ("1871", "demo"),
        ("1912", "demo"),
    ]
    returned = next(row for row in rows if row["event"] == "returned")
    assert (returned["who"], returned["sentence"]) == (
        "Ingrid Halvorsen",
        "In 1912 she returned to Norway.",
    )


@pytest.mark.parametrize("form", ["csv", "itineraries"])
def test_no_cell_is_a_formula(results, render, form):
    cells = [cell for row in rows_of(render(results, form)) for cell in row.values()]
    assert "'@<b>hostile" in cells
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@\t\r"))]


def test_what_did_not_happen_is_marked_in_every_format(results, render):
    table = invoke("render", render(results[:1], "jsonl"), "--detail", "all").stdout
    assert "[negated] Ingrid Halvorsen never sailed" in table
    rows = rows_of(render(results[:1], "csv"))
    assert next(row for row in rows if row["event"] == "sailed")["status"] == "negated"
    assert "Brazil" not in [row["where"] for row in rows_of(render(results[:1], "itineraries"))]
    assert 'polarity="NEG"' in render(results[:1], "timeml").read_text()


def test_timeml_reads_back(results, render):
    files = sorted(render(results, "timeml").iterdir())
    for result, document in zip(results, map(read_timeml, files), strict=True):
        assert (document.text, document.date) == (
            result["text"].replace("\x0c", " "),
            result["date"],
        )
        assert document.events == {
            e["id"]: (e["start"], e["end"], e["class"]) for e in result["events"]
        }
        assert document.values == {time["id"]: time["value"] for time in result["times"]}
        found = (
            r for r in result["relations"] if r["scheme"] == "interval" and r["label"] != "VAGUE"
        )
        assert document.event_links == [(r["source"], r["target"], r["label"]) for r in found]
