import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin

from spacy_temporal import TemporalError


def countries(result):
    return {place.name: place.geo and place.geo.country for place in result.places}


def holders(result):
    names = {place.id: place.name for place in result.places}
    return {place.name: names[place.within] for place in result.places if place.within}


@pytest.mark.parametrize(
    ("text", "name", "country"),
    [
        ("We went from [Dundee] to [Perth], and on to [Stirling].", "Perth", "GB"),
        ("We went from [Fremantle] to [Perth], and on to [Bunbury].", "Perth", "AU"),
        ("The coach left [Ely] for [Cambridge].", "Cambridge", "GB"),
        ("The coach left [Somerville] for [Cambridge] and [Boston].", "Cambridge", "US"),
        ("She left [Rosario] for [Córdoba].", "Córdoba", "AR"),
        ("She left [Seville] for [Cordoba].", "Cordoba", "ES"),
        ("He sailed from [Smyrna] to [Constantinople].", "Constantinople", "TR"),
        ("He left [Ceylon] for [Siam].", "Siam", "TH"),
        ("They reached [ST. PETERSBURG] from [Riga].", "ST. PETERSBURG", "RU"),
        ("The fire spread over [Travis County] to [Austin].", "Travis County", "US"),
    ],
)
def test_the_document_chooses_among_namesakes(place, text, name, country):
    assert countries(place(text))[name] == country


def test_every_kind_of_place_has_a_position(place):
    result = place("From [Graz] through [Tuscany] and [Malta] over [the Red Sea] to [Asia].")
    assert [p.geo.kind for p in result.places] == ["town", "region", "country", "sea", "continent"]
    assert (round(result.places[0].geo.lat), round(result.places[0].geo.lon)) == (47, 15)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("She was born in [Springfield].", "Springfield"),
        ("From [Nairobi] we drove by [Nakuru] to [Pine Bluffs] and [Kisumu].", "Pine Bluffs"),
        ("We slept at [Wexbury Magna].", "Wexbury Magna"),
        ("He farmed at [Lisbon], [Peru].", "Lisbon, Peru"),
    ],
)
def test_a_doubtful_place_has_no_position(place, text, name):
    assert not {n: c for n, c in countries(place(text)).items() if c}.get(name)


def test_min_score_moves_the_cut(place):
    assert place("She was born in [Springfield].", min_score=0).places[0].geo.score < 0.7
    with pytest.raises(TemporalError, match="from 0 to 1"):
        place("She left.", min_score=60)


def test_a_qualified_name_is_whole_and_holds_its_region(place):
    result = place("He taught in [Columbus], [Ohio], and then in [Columbus], Ga., where he died.")
    assert list(holders(result)) == ["Columbus, Ohio", "Columbus, Ga."]
    assert [round(p.geo.lat) for p in result.places if p.geo.kind == "town"] == [40, 32]


def test_a_bare_name_is_the_one_that_was_qualified(place):
    town, _ = place("They met in [Moscow], ID. She never left [Moscow].").places
    assert [mention.text for mention in town.mentions] == ["Moscow, ID", "Moscow"]
    assert town.geo.country == "US"


def test_a_list_is_no_qualified_name(place):
    result = place("They toured [Indiana], [Pennsylvania] and [Ohio], then [Peru], [Chile].")
    assert list(countries(result)) == ["Indiana", "Pennsylvania", "Ohio", "Peru", "Chile"]


def test_a_country_and_a_state_of_one_name_stay_apart(place):
    result = place("He grew up in [Batumi], in [Georgia]. Years later he saw [Macon], [Georgia].")
    assert [p.geo.kind for p in result.places if p.name == "Georgia"] == ["country", "region"]


def test_an_old_and_a_new_name_are_one_place(place):
    (city,) = place("Born in [Leningrad], she died in [Saint Petersburg].").places
    assert (city.name, len(city.mentions)) == ("Leningrad", 2)


def test_a_place_is_within_the_smallest_that_holds_it(place):
    result = place("[Europe] was at war. [Italy] and [Spain] waited. [Siena] fed all [Tuscany].")
    expected = {"Siena": "Tuscany", "Tuscany": "Italy", "Italy": "Europe", "Spain": "Europe"}
    assert holders(result) == expected


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("[Trieste], 4 May 1881.\n\n", "Trieste"),
        ("[Hotel Europa], [Trieste], May 4th, 1881.\n\n", "Trieste"),
        ("4 May 1881. We left [Trieste]. ", None),
        ("4 May 1881. [Trieste] is cold. ", None),
    ],
)
def test_a_dateline_gives_its_section_a_place(place, heading, name):
    text = f"{heading}I wrote to [Vienna] today.\n\n6 May 1881. It rained all day."
    assert [s.place and s.place.name for s in place(text).sections] == [name, None]


def test_the_plain_form_takes_the_pipelines_entities(place):
    result = place("In June the family sailed from Norway's coast to Canada.", found=True)
    assert countries(result) == {"Norway": "NO", "Canada": "CA"}


def test_places_survive_storage_and_a_second_run(english):
    component = pickle.loads(pickle.dumps(english.create_pipe("places")))
    doc = component(english("She flew from Dublin, Ohio to Lima."))
    found = doc._.temporal.to_json()["places"]
    (stored,) = DocBin(docs=[doc], store_user_data=True).get_docs(english.vocab)
    assert len(found) == 3
    assert component(stored)._.temporal.to_json()["places"] == found


NAMES = st.sampled_from(["Georgia", "New York", "Paris", "Texas", "France", "Oz", "Washington"])


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.tuples(NAMES, st.sampled_from([", ", " in ", ". "])), max_size=7))
def test_each_mention_has_one_place_and_none_holds_itself(place, parts):
    places = place("".join(f"[{name}]{gap}" for name, gap in parts)).places
    starts = [mention.start for each in places for mention in each.mentions]
    assert len(starts) == len(set(starts)) == len(parts)
    within = {each.id: each.within for each in places}
    for key in within:
        for _ in within:
            key = within.get(key)
        assert key is None


@pytest.mark.parametrize(
    ("text", "listed"),
    [
        ("From [Munich] we drove by [Rosenheim] to [Saltzbourg].", "Salzburg"),
        ("From [Tehran] we rode by [Zanjan] to [Tabreez].", "Tabriz"),
        ("We left [Glasgow] and sailed down the [Clyde].", "Clyde"),
    ],
)
def test_old_spellings_and_rivers_are_placed(place, text, listed):
    assert place(text).places[-1].geo.name == listed


def test_a_building_lies_at_the_town_that_lends_it_a_name(place):
    *_, infirmary = place("From [York] he was taken to [Leeds General Infirmary].").places
    geo = infirmary.geo
    assert (geo.name, geo.kind, round(geo.lat, 1)) == ("Leeds General Infirmary", "other", 53.8)


def test_an_unlisted_place_borrows_only_a_small_holders_position(place):
    near, _, far, _ = place("He left [Wexbury Magna], [Dorset] for [Quillon], [Brazil].").places
    assert (near.geo.name, near.geo.country, far.geo) == ("Wexbury Magna, Dorset", "GB", None)


def test_a_list_goes_on_past_a_regions_name(place):
    result = place("There were trips to [Belgium], [Deal], [Yorkshire]; and one to [Dover].")
    assert countries(result)["Deal"] == "GB"


def test_someones_house_is_no_town(place):
    places = place("We left [Pisa], and dined at [Florence]'s.").places
    assert [(each.name, bool(each.geo)) for each in places] == [
        ("Pisa", True),
        ("Florence's", False),
    ]


def test_a_towns_name_may_end_like_a_house(place):
    assert place("From [Newfoundland] we wrote, at [St. John]'s.").places[1].geo.country == "CA"


def test_a_low_min_score_puts_an_unlisted_name_among_its_neighbours(place):
    text = "From [Nairobi] we flew home. We rode from [Dundee] by [Wexbury Magna] to [Forfar]."
    assert place(text).places[2].geo is None
    geo = place(text, min_score=0.3).places[2].geo
    assert (geo.name, geo.kind, geo.country) == ("Wexbury Magna", "other", "GB")
    assert geo.score <= 0.5


def test_a_name_is_shown_in_plain_letters(place):
    result = place("We went from [Wake\ufb01eld] to [Don\u00adcaster].")
    assert countries(result) == {"Wakefield": "GB", "Doncaster": "GB"}
