"""What each view shows, and how it leads to the source and back."""

import pytest
from support.pages import choose, press, row, sentence, show, told
from support.stories import Story

pytestmark = pytest.mark.slow


def test_the_chronology_reads_from_top_to_bottom(page):
    assert page.locator("#view :is(h2, h3, h4, .told)").all_text_contents() == [
        *("1892", "1892\u20131898", "Ann Vik studied medicine in Zürich"),
        *("1899", "May 1899", "3 May 1899", "Joanna Marsh bought a piano"),
        "Ann Vik landed at Lisbon on 3 May",
        *("4 May 1899", "The Doctor came ashore at the Old Quay"),
        *("May 1899", "Ann Vik sold the farm"),
        *("June 1899", "10 June 1899", "Zoë Brandt sang in Bergen"),
        "The police arrested Zoë Brandt in Madrid",
        *("August 1899", "1 August 1899", "Ann Vik never sailed south"),
        *("Wider dates", "1899", "Ann Vik wrote a thesis"),
        *("1900", "January 1900", "9 January 1900", "Ann Vik returned to Tromsø"),
        *("March 1900", "1 March 1900", "Ann Vik will lecture"),
        *("Undated", "Ann Vik might marry"),
    ]


def test_a_row_has_its_whole_date_its_names_and_its_document(page):
    assert row(page, "studied").locator(".when").text_content() == "1892\u20131898"
    assert row(page, "landed").locator(".clock").text_content() == "14:20"
    facts = row(page, "arrested").locator(".facts").text_content()
    assert facts == "Zoë Brandt · Madrid · report.pdf, p. 7"


def test_doubts_are_plain_to_see_and_the_legend_matches(page):
    style = "x => ['background', 'borderStyle'].map(name => getComputedStyle(x)[name])"
    for words, look, label in [
        ("sold", ".tag.inferred", "inferred date"),
        ("sold", ".dot.inferred", ""),
        ("landed", ".dot.stated", ""),
        ("sang", ".tag.claim", "according to Joanna Marsh"),
        ("sailed", ".tag.negated", "did not happen"),
        ("lecture", ".tag.scheduled", "planned"),
        ("marry", ".tag.hypothetical", "only supposed"),
    ]:
        own = row(page, words).locator(look)
        assert own.text_content() == label
        assert own.evaluate(style) == page.locator(f"#legend {look}").evaluate(style)


def test_an_entry_a_stay_and_a_pin_lead_to_their_sentences(page):
    choose(page, "arrested")
    assert sentence(page) == "The police arrested Zoë Brandt in Madrid."
    page.locator("#lanes .span[title*='Zürich']").click()
    assert sentence(page) == "Ann Vik studied medicine in Zürich."
    show(page, "Whereabouts")
    choose(page, "Bergen")
    assert sentence(page) == "Zoë Brandt sang in Bergen."
    show(page, "Map")
    page.locator(".pin[aria-label^='Tromsø'] circle").click()
    assert sentence(page) == "Ann Vik returned to Tromsø."


def test_every_mark_leads_to_a_row_even_one_that_is_filtered_out(visit, small):
    page = visit(f"{small}#words=piano")
    n_marks = page.locator("#text .mark").count()
    found = page.evaluate(
        """n => Array.from({length: n}, (_, at) => {
            const mark = document.querySelectorAll("#text .mark")[at];
            mark.click();
            const row = document.querySelector("#view [aria-current] .told");
            return [mark.textContent, row.textContent];
        })""",
        n_marks,
    )
    assert {"unpacked", "3 May", "Lisbon", "Ann Vik"} <= {words for words, _ in found}
    assert all(words in text for words, text in found)


def test_a_far_row_and_a_far_sentence_are_scrolled_to(visit, write_page):
    story = Story("long.txt")
    for year in range(1500, 1900):
        story.tell(f"Ola built house {year}.", "built", str(year), ["Ola"])
    page = visit(write_page([story.result]))
    page.locator("#view .told").first.press("End")
    page.keyboard.press("Enter")
    assert sentence(page) == "Ola built house 1899."
    page.reload()
    for part in ("#text .chosen", "#view .row[aria-current]"):
        assert 0 < page.locator(part).bounding_box()["y"] < page.viewport_size["height"]


def test_each_person_has_a_lane_and_a_list_of_stays(page):
    show(page, "Whereabouts")
    lanes = page.locator(".lane")
    assert lanes.filter(has_text="Ann Vik").locator(".label").all_text_contents() == [
        *("Zürich", "Lisbon", "Tromsø")
    ]
    assert lanes.filter(has_text="Zoë").locator(".absent").text_content() == "not Hull"
    dates = row(page, "Lisbon").locator(".when span").all_text_contents()
    assert dates == ["arrived 3 May 1899", "left 20 December 1899"]


def test_the_axis_zooms_and_a_drag_chooses_dates(page):
    def days():
        return page.get_attribute("#chart", "aria-label")

    whole = days()
    press(page, "Zoom in")
    assert days() != whole
    page.fill("#from", "1 May 1899")
    page.fill("#to", "30 June 1899")
    press(page, "Fit the chosen dates, or all")
    box = page.locator("#chart").bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.6, box["y"] + 20)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 0.8, box["y"] + 20)
    page.mouse.up()
    assert page.input_value("#from").startswith("1899-06-0")
    assert told(page)[:2] == [
        "Zoë Brandt sang in Bergen",
        "The police arrested Zoë Brandt in Madrid",
    ]
    assert page.locator(".brush").is_visible()
    narrow = days()
    page.mouse.wheel(0, 300)
    page.wait_for_function("was => chart.ariaLabel !== was", arg=narrow)


def test_the_map_has_routes_on_its_outline_and_follows_the_filters(page):
    show(page, "Map")
    assert page.locator(".journey").first.text_content() == "Ann Vik Zürich → Lisbon → Tromsø"
    assert "Not on the map: the Old Quay" in page.text_content("#view")
    assert all(name in page.text_content(".credit") for name in ("GSHHG", "GeoNames"))
    is_land = "([x, y]) => document.querySelector('.land').isPointInFill(new DOMPoint(x, y))"
    madrid, biscay = [-370, -4042], [-500, -4500]
    assert [page.evaluate(is_land, point) for point in (madrid, biscay)] == [True, False]
    assert (page.locator(".pin").count(), page.locator(".route").count()) == (6, 2)
    page.fill("#person", "Ann")
    assert (page.locator(".pin").count(), page.locator(".route").count()) == (3, 1)
    page.fill("#to", "1898")
    assert page.locator(".pin text").all_text_contents() == ["Zürich"]


def test_a_route_across_the_pacific_is_in_one_piece(visit, write_page):
    story = Story("log.txt")
    for town, day in (("Auckland", "1880-01-01"), ("Honolulu", "1880-01-20")):
        story.tell(f"Ola reached {town}.", "reached", day, ["Ola"]).stay("Ola", town, day, day)
    page = visit(write_page([story.result]) + "#view=map")
    west, east = (page.locator(f".pin[aria-label^={x}] circle").bounding_box() for x in "AH")
    assert west["x"] < east["x"]


def test_people_and_places_have_an_index(page):
    show(page, "People")
    assert told(page) == ["Ann Vik", "Zoë Brandt", "Joanna Marsh", "The Doctor"]
    assert "Was at Zürich, Lisbon, Tromsø" in row(page, "Ann Vik").text_content()
    show(page, "Places")
    assert "38.72° N 9.13° W" in row(page, "Lisbon").text_content()
    row(page, "Lisbon").get_by_role("button", name="1 entry").click()
    assert told(page) == ["Ann Vik landed at Lisbon on 3 May"]


def test_a_conflict_quotes_both_sides(page):
    show(page, "Whereabouts")
    row(page, "Madrid").get_by_role("button", name="conflict").click()
    [text] = told(page)
    assert all(word in text for word in ("Zoë Brandt", "Bergen", "Madrid", "report.pdf"))
    page.locator(".quoted", has_text="sang").click()
    assert sentence(page) == "Zoë Brandt sang in Bergen."


def test_a_page_of_nothing_says_so(visit, write_page):
    for results in ([], [Story(None).result]):
        page = visit(write_page(results))
        for view in ("Whereabouts", "Map", "People", "Places", "Conflicts", "Review", "Chronology"):
            show(page, view)
            assert page.locator(".nothing").is_visible()
