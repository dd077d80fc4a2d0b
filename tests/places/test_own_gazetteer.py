import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.running import invoke

from spacy_temporal import TemporalError, load
from spacy_temporal.places.gazetteer.index import index_file

DUMP_ROW = (
    "1\tSkarvøy\tSkarvoy\tSkarv Isle\t68.5\t14.5\tP\tPPL\tNO\t\t09\t\t\t\t12\t\t3\tUTC\t2020\n"
)


@pytest.fixture
def save(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "mine.csv").write_bytes(text.encode(encoding))
        return str(tmp_path / "mine.csv")

    return save


def points(result):
    return {p.name: p.geo and (p.geo.lat, p.geo.lon, p.geo.source) for p in result.places}


@pytest.mark.parametrize(
    "table",
    [
        "name,lat,lon\nRome,-33.5,26.25\n",
        "\ufeffName;Latitude;Longitude;Notes\r\nRome;-33,5;26,25;a farm\r\n;;;\r\n",
        "lon\tlat\tname\tother_names\n26.25\t-33.5\tRome Farm\tRoma|Rome\n",
    ],
)
def test_the_users_entry_wins(place, save, table):
    found = points(place("From [Naples] we rode to [Rome].", gazetteer=save(table)))
    assert found["Rome"] == (-33.5, 26.25, "mine.csv")
    assert found["Naples"][2] == "GeoNames"


def test_the_users_names_are_found_unless_they_are_part_of_another(place, save):
    file = save("name,lat,lon\nHarker,1,2\n")
    (found,) = place("Mrs Harker said that we slept at Harker.", gazetteer=file).places
    assert [mention.start_char for mention in found.mentions] == [33]


def test_an_edited_file_is_read_again(place, save):
    for lat in (5, 50):
        result = place("At [Oz].", gazetteer=save(f"name,lat,lon\nOz,{lat},2\n"))
        assert result.places[0].geo.lat == lat


def test_a_zipped_dump_from_geonames(place, tmp_path):
    with zipfile.ZipFile(tmp_path / "NO.zip", "w") as archive:
        archive.writestr("NO.txt", DUMP_ROW)
        archive.writestr("readme.txt", "Read me. " * 100)
    isle, norway = place("[Skarv Isle] is off [Norway].", gazetteer=str(tmp_path / "NO.zip")).places
    assert (isle.geo.name, isle.geo.kind, isle.within) == ("Skarvøy", "town", norway.id)


def test_a_long_dump_does_not_move_a_famous_place(place, save):
    file = save(DUMP_ROW * 5000 + DUMP_ROW.replace("Skarvøy", "Madrid"))
    assert place("He flew to [Madrid].", gazetteer=file).places[0].geo.country == "ES"


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("", "columns name, lat and lon"),
        ("town,x,y\nOz,1,2\n", "columns name, lat and lon"),
        ("name,lat,lon\nOz,1,2\nUz,95,2\n", "line 3 .* not on the globe"),
        ("name,lat,lon\nOz,nan,2\n", "line 2 .* not on the globe"),
        ("name,lat,lon\nOz,1\n", "line 2 .* lacks"),
        ("name,lat,lon,kind\nOz,1,2,realm\n", "one of town, region"),
        ("name,lat,lon\nÖz,1,2\n", "not UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(blank, save, table, message):
    with pytest.raises(TemporalError, match=message):
        blank.add_pipe("places", config={"gazetteer": save(table, "cp1252")})


def test_runs_that_start_together_share_one_whole_index(place, save):
    file = save("name,lat,lon\n" + "".join(f"Farm {n},1,2\n" for n in range(2000)))
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(index_file, [file] * 4))) == 1
    assert place("At [Farm 1999].", gazetteer=file).places[0].geo.lat == 1


def test_the_flag_reaches_the_component(save):
    arguments = ["--model", "fast", "--only", "places", "--format", "jsonl", "--gazetteer"]
    file = save("name,lat,lon\nQuillon,3,4\n")
    done = invoke("analyze", "-", *arguments, file, input="We camped at Quillon.")
    assert json.loads(done.stdout)["places"][0]["geo"]["lon"] == 4
    with pytest.raises(TemporalError, match="is no file"):
        invoke("analyze", "-", *arguments, "missing.csv", input="We camped.")


def test_the_error_handler_hears_of_a_file_that_has_gone(save):
    nlp, heard = load("fast", only=["places"], gazetteer=(file := save("name,lat,lon\nOz,3,4"))), []
    nlp.get_pipe("places").set_error_handler(lambda *told: heard.append(type(told[-1])))
    Path(file).unlink()
    assert list(nlp.pipe(["We camped.", "We rode on."])) == []
    assert heard == [TemporalError] * 2
