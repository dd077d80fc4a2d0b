"""The shipped model's itineraries."""

import pytest

from spacy_temporal import TemporalError


def routes(result):
    found = {each.name: [stay.place.text for stay in each.stays] for each in result.itineraries}
    return {name: places for name, places in found.items() if places}


def days(when):
    return str(when.earliest or ""), str(when.latest or "")


def stays_of(result, name):
    return next(each.stays for each in result.itineraries if each.name == name)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("On 7 June Moller reached Ghent.", {"Moller": ["Ghent"]}),
        ("Rosa Feld was in Cork.", {"Rosa Feld": ["Cork"]}),
        ("Rosa Feld left Basel on Monday.", {"Rosa Feld": ["Basel"]}),
        (
            "On 3 July 1911 I got to Graz. On 6 July I entered Trieste. On 8 July I reached Pula.",
            {"the narrator": ["Graz", "Trieste", "Pula"]},
        ),
        (
            "Ivo Brandt and Lise Maur landed at Cadiz in 1931. They went to Seville in 1933.",
            {"Ivo Brandt": ["Cadiz", "Seville"], "Lise Maur": ["Cadiz", "Seville"]},
        ),
        (
            "Mr. and Mrs. Aldous came to Malta in 1902. Mr. Aldous sailed to Tunis in 1904.",
            {"Mr. Aldous": ["Malta", "Tunis"], "Mrs. Aldous": ["Malta"]},
        ),
        (
            "Robert Tansley was born in Hull in 1911. Bob studied in Durham, and in 1950 "
            "Dr. Tansley died in Cairo.",
            {"Robert Tansley": ["Hull", "Durham", "Cairo"]},
        ),
        (
            "Ada Frome, née Lister, was born in Derby in 1850. Miss Lister went to Paris in 1870.",
            {"Ada Frome": ["Derby", "Paris"]},
        ),
        (
            "Baron Emil Roth (Emil Karl; born 9 June 1850 in Linz) was the son of Karl Stein. "
            "He settled in Prague in 1880.",
            {"Baron Emil Roth": ["Linz", "Prague"]},
        ),
        (
            "My name is Oona Keane. I came to Boston in 1950. In 1952 I moved to Chicago.",
            {"Oona Keane": ["Boston", "Chicago"]},
        ),
        (
            "Hugo Marsh worked in Leeds until 1920. His son emigrated to Canada in 1912. "
            "The son married in Ottawa in 1915.",
            {"Hugo Marsh": ["Leeds"], "His son": ["Canada", "Ottawa"]},
        ),
        (
            "Tess Amory went to Springfield, Illinois, in 1990. In 1999 she moved to "
            "Springfield, Missouri.",
            {"Tess Amory": ["Springfield, Illinois", "Springfield, Missouri"]},
        ),
        (
            "While I was in Madrid in 1921, with a week to spare, I visited the Prado.",
            {"the narrator": ["Madrid", "Prado"]},
        ),
        (
            "The French consulate in Sydney said that Luc Morel died in Darwin on Monday.",
            {"Luc Morel": ["Darwin"]},
        ),
        (
            "Jan Kolb was born in Brno in 1801, the son of a cook who served Emperor Francis II.",
            {"Jan Kolb": ["Brno"]},
        ),
        ("On 2 June 2021 Priti was at the warehouse.", {"Priti": ["the warehouse"]}),
        ("Rosa Feld wrote to Vienna, and read a book about Peru.", {}),
        ("The sheep grazed in the meadow, and a scarf hung round her neck.", {}),
        ("On 4 March 1850 Rosa Feld sailed for Madeira.", {}),
        ("Rosa Feld will fly to Lima, and hopes to visit Quito.", {}),
        ("Rosa Feld walked to the door, and Mrs. Quayle went to the kitchen.", {}),
        ("Mrs. Quayle wept. On Monday Rosa Feld drove to Mrs. Quayle's.", {}),
        ("We shall wander about Umbria next month.", {}),
        ("Hello Max, I flew in from Oslo this morning.", {"the narrator": ["Oslo"]}),
        (
            "On 1 May 1840 Tom Avery sailed from Hull in the Heron. The ship reached Bergen on 6 "
            "May. Avery left her there. On 20 May the Heron arrived at Archangel.",
            {"Tom Avery": ["Hull", "Bergen"], "Heron": ["Hull", "Bergen", "Archangel"]},
        ),
        ("Rosa Feld never returned to Poland.", {}),
        ("Tomorrow I am going to Pisa. Ann and I move to Lucca next week.", {}),
        (
            "Piet Maas enlisted in 1701, and in 1704 was sent to Flanders.",
            {"Piet Maas": ["Flanders"]},
        ),
        (
            "Ann Lee, accompanied by Dr. Roe, visited Graz in May 1901 and then Linz.",
            {"Ann Lee": ["Graz", "Linz"], "Dr. Roe": ["Graz", "Linz"]},
        ),
        ("While at Derby Whitehurst studied clocks.", {"Whitehurst": ["Derby"]}),
        (
            "In the spring of 1911, after a long and stormy winter, Rosa Feld moved to New\n"
            "York, and there she stayed.",
            {"Rosa Feld": ["New\nYork"]},
        ),
        (
            "CHAPTER IV.\n\nVISIT TO GRAZ.--FRAU FELD.--VIENNA.\n\nIn 1911 Rosa Feld reached Graz.",
            {"Rosa Feld": ["Graz"]},
        ),
        (
            "In 1911 Rosa Feld visited Albano, Frascati, and Ostia.",
            {"Rosa Feld": ["Albano", "Frascati", "Ostia"]},
        ),
    ],
)
def test_each_person_has_the_places_where_the_text_puts_them(read, text, expected):
    assert routes(read(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Carl Dunn was rushed to Bellevue Hospital at noon. Ray was at the plant that morning "
            "and told me to carry on.",
            {"Carl Dunn": ["Bellevue Hospital"], "Ray": ["the plant"]},
        ),
        ("Nora drove to Kelso on Friday, and I cried all night.", {"Nora": ["Kelso"]}),
        (
            "The colonel and his men fled. They reached Arras at dawn. I stayed in Lens.",
            {"The colonel": ["Arras"], "his men": ["Arras"], "Eve Stone": ["Lens"]},
        ),
        (
            "I sewed all day. Father says that Metz has surrendered, and we have taken Strasbourg. "
            "I am glad of our victory at Sedan.",
            {},
        ),
        (
            "Otto Lenz spent that year abroad. There were long stays in Nice and in Lyon.",
            {"Otto Lenz": ["Nice", "Lyon"]},
        ),
        ("Lamb alleges that Ines Roca visited Truro on 2 May 2020.", {"Ines Roca": ["Truro"]}),
        (
            "Lady Una (Una Mary; born 4 June 1890 in Sligo) was the daughter of Hugh Barry.",
            {"Lady Una": ["Sligo"]},
        ),
        ("We camped here. Two wagons passed us today for Oregon. We had not been here long.", {}),
        ("We attacked Badajoz on 6 April 1812.", {"Eve Stone": ["Badajoz"]}),
        (
            "Olaf Rehn settled in Bergen in 1890. His niece, Karin Rehn, lived in Duluth in 1905.",
            {"Olaf Rehn": ["Bergen"], "Karin Rehn": ["Duluth"]},
        ),
        (
            "Greta Falk was buried in Lund in 1930. Her grandson sailed to Quebec in 1925.",
            {"Greta Falk": ["Lund"], "Her grandson": ["Quebec"]},
        ),
        (
            "Ann Roe travelled with her aunt to Pisa in 1901.",
            {"Ann Roe": ["Pisa"], "her aunt": ["Pisa"]},
        ),
        (
            "Sam,\n\nI am in Derby until Friday.\n\nRegards,\nEve Stone\nAcme Tools Ltd\n"
            "9 Mill Lane\nPreston PR1 2AB",
            {"Eve Stone": ["Derby"]},
        ),
        (
            "Sam,\n\nI am in Derby until Friday.\n\nEve Stone | Buyer\nAcme, 9 Mill Lane, Preston",
            {"Eve Stone": ["Derby"]},
        ),
        ("Sam,\n\nI am in Derby.\n\nEve\nSenior Buyer, Acme\nBoston, MA", {"Eve Stone": ["Derby"]}),
    ],
)
def test_no_one_takes_a_place_from_words_about_something_else(base, text, expected):
    doc = base.make_doc(text)
    doc._.document_author = "Eve Stone"
    assert routes(base(doc)._.temporal) == expected


def test_the_next_arrival_closes_a_stay(read):
    text = "On 3 July 1911 Eva Moller reached Graz. On 6 July Moller reached Trieste."
    graz, trieste = stays_of(read(text), "Eva Moller")
    assert days(graz.arrival) == ("1911-07-03", "1911-07-03")
    assert days(graz.departure) == ("1911-07-03", "1911-07-06")
    assert days(trieste.departure) == ("1911-07-06", "")
    assert [words.text for words in graz.support] == ["Eva Moller reached Graz"]


@pytest.mark.parametrize("there", [" there", ""])
def test_a_voyage_ends_when_the_text_says_so_and_a_length_ends_the_stay(read, there):
    text = (
        f"On 4 March 1850 Rosa Feld embarked for Madeira. She landed{there} on 12 March and "
        "remained six days."
    )
    (stay,) = stays_of(read(text), "Rosa Feld")
    assert (stay.place.text, days(stay.arrival)) == ("Madeira", ("1850-03-12", "1850-03-12"))
    assert days(stay.departure) == ("1850-03-18", "1850-03-18")


def test_a_town_and_its_country_do_not_close_each_other(read):
    text = "Eva Moller came to Spain on 1 May 1920. On 9 May she reached Madrid."
    spain, madrid = stays_of(read(text), "Eva Moller")
    assert (spain.place.text, madrid.place.text, spain.departure.latest) == (
        "Spain",
        "Madrid",
        None,
    )


def test_one_visit_under_two_names_is_one_stay(read):
    text = (
        "Anil Rao came to Bombay in 1985. He was still in Mumbai in 2001, and left Mumbai in 2004."
    )
    (stay,) = stays_of(read(text), "Anil Rao")
    assert (stay.arrival.latest.year, stay.departure.latest.year) == (1985, 2004)


def test_a_return_is_a_second_stay(read):
    text = "Eva Moller moved to Oslo in 1920 and to Rome in 1925. In 1930 she returned to Oslo."
    stays = stays_of(read(text), "Eva Moller")
    assert [(stay.place.text, stay.arrival.earliest.year) for stay in stays] == [
        ("Oslo", 1920),
        ("Rome", 1925),
        ("Oslo", 1930),
    ]


def test_each_place_takes_the_time_beside_it(read):
    result = read("I'm in Hull on Thursday and Friday, back at the clinic Saturday.", "2024-05-07")
    hull, clinic = stays_of(result, "the narrator")
    assert (days(hull.arrival), days(hull.departure)) == (("2024-05-09",) * 2, ("2024-05-10",) * 2)
    assert clinic.place.text == "the clinic"
    assert days(clinic.arrival)[1] == days(clinic.departure)[0] == "2024-05-11"


def test_a_list_of_places_shares_its_time(read):
    text = "Eva Moller went in 1920 to Oslo and Bergen; in 1925 to Rome, Pisa and Lucca."
    stays = stays_of(read(text), "Eva Moller")
    assert [stay.arrival.latest.year for stay in stays] == [1920, 1920, 1925, 1925, 1925]


def test_a_group_does_not_follow_a_diary_that_no_longer_speaks_of_it(read):
    text = "The guides and I reached Zermatt. We dined.\n\n" + "It rained all day. " * 120
    found = routes(read(text + "\n\nWe reached Turin."))
    assert found["the narrator"] == ["Zermatt", "Turin"]
    assert [name for name, places in found.items() if "Turin" in places] == ["the narrator"]


def test_a_letter_in_an_editors_marks_is_its_authors(base):
    doc = base.make_doc(
        '"I have only a few minutes before the post goes, and must be brief. I left Bristol on '
        "Monday in the rain, and I reached Exeter last night, very tired after the long drive.\n\n"
        '"I hope that you are all well, and that the garden has not suffered from the frost."'
    )
    doc._.document_author = "Una Price"
    assert routes(base(doc)._.temporal) == {"Una Price": ["Bristol", "Exeter"]}


@pytest.mark.parametrize("words", ["Stock\xad\nholm", "Stockholm,[12]"])
def test_a_name_is_given_without_a_line_break_or_a_footnote(read, words):
    result = read(f"Rosa Feld arrived in {words} on 4 May 1931.")
    assert result.to_json()["itineraries"][0]["stays"][0]["place"] == "Stockholm"


def test_a_dateline_puts_the_writer_at_its_place(base):
    doc = base.make_doc(
        "Venice, 3 April 1880.\n\nDear Tom, it has rained all week.\n\n"
        "Venice, 9 April 1880.\n\nDear Tom, it still rains.\n\n"
        "Milan, 20 April 1880.\n\nDear Tom, the sun is out."
    )
    doc._.document_author = "Una Price"
    result = base(doc)._.temporal
    assert routes(result) == {"Una Price": ["Venice", "Milan"]}
    assert [(p.place.text, p.certainty) for p in result.where("Price", "1880-04-05")] == [
        ("Venice", "certain")
    ]


def test_a_denial_is_an_absence(read):
    result = read("On 8 May 2021 Ken Abara was in Derby. He was not in Luton on 8 May 2021.")
    (itinerary,) = result.itineraries
    assert [absence.place.text for absence in itinerary.absences] == ["Luton"]
    assert [each.place.text for each in result.where("Abara", "2021-05-08")] == ["Derby"]
    both = result.where("Abara", "2021-05-08", absences=True)
    assert [(each.place.text, each.is_absence) for each in both] == [
        ("Derby", False),
        ("Luton", True),
    ]


def test_a_claimed_stay_names_its_speaker(read):
    result = read(
        'Nina Holt lives in York. "I drove to Dundee on 2 June 2020," said Owen Pryce. '
        "Holt said that Pryce was in Carlisle on 3 June 2020."
    )
    speakers = {
        stay.place.text: stay.said_by and stay.said_by.name
        for itinerary in result.itineraries
        for stay in itinerary.stays
    }
    assert speakers == {"York": None, "Dundee": "Owen Pryce", "Carlisle": "Nina Holt"}


def test_an_alleged_visit_is_a_claim(read):
    (stay,) = stays_of(read("Lamb alleges that Ines Roca visited Truro."), "Ines Roca")
    assert (stay.place.text, stay.said_by.name) == ("Truro", "Lamb")


def test_it_says_what_it_needs(base):
    with base.select_pipes(disable=["places"]), pytest.raises(TemporalError, match="'places'"):
        base("Eva Moller reached Graz.")


def test_a_score_out_of_range_is_refused(blank):
    with pytest.raises(TemporalError, match="min_score"):
        blank.add_pipe("stays", config={"min_score": 40})
