"""The filters, and the address in which they live."""

import pytest
from support.pages import choose, press, row, saved_rows, sentence, show, told
from support.stories import Story

pytestmark = pytest.mark.slow

VERBS = "studied bought landed unpacked came sold sang arrested avoided sailed wrote returned"


def verbs(page):
    known = {*VERBS.split(), "lecture", "marry"}
    return " ".join(word for text in told(page) for word in text.split() if word in known)


def test_each_filter_narrows_the_view_and_one_button_clears_them(page):
    everything = verbs(page)
    for field, value, expected in [
        ("words", "PIANO", "bought"),
        ("words", '"sold the" vik', "sold"),
        ("words", "(", ""),
        ("person", "ann", "studied landed sold sailed wrote returned lecture marry"),
        ("person", "zoe", "sang arrested"),
        ("place", "zurich", "studied"),
        ("place", "Tromso", "returned"),
        ("from", "1900", "returned lecture"),
        ("to", "1898", "studied"),
    ]:
        page.fill(f"#{field}", value)
        assert verbs(page) == expected, value
        press(page, "Clear filters")
    for field, label, expected in [
        ("document", "letter.txt", "bought came sang"),
        ("status", "Did not happen", "sailed"),
        ("status", "Claims", "sang"),
        ("detail", "Brief", everything.replace(" wrote", "")),
        (
            "detail",
            "All",
            everything.replace("came", "unpacked came").replace("sailed", "avoided sailed"),
        ),
    ]:
        page.select_option(f"#{field}", label=label)
        assert verbs(page) == expected, label
        press(page, "Clear filters")
    assert verbs(page) == everything


def test_a_range_shows_what_falls_in_it_and_the_stays_that_run_through_it(page):
    page.fill("#from", "June 1899")
    page.fill("#to", "1899-08-31")
    assert page.locator("#view :is(.apart, .told)").all_text_contents()[2:] == [
        *("Ann Vik never sailed south", "May fall in these dates", "Ann Vik wrote a thesis")
    ]
    show(page, "Whereabouts")
    assert "Lisbon" in told(page)
    assert "Zürich" not in told(page)
    page.fill("#to", "")
    page.fill("#from", "1905")
    assert "may run through" in row(page, "Tromsø").text_content()


def test_a_date_that_cannot_be_read_is_explained(page):
    page.fill("#from", "31 June 1899")
    assert page.get_attribute("#from", "aria-invalid") == "true"
    assert "Write a date such as" in page.text_content("#count")


def test_back_reload_and_a_shared_link_work(page, visit):
    page.locator("#person").press_sequentially("Zoë")
    show(page, "Whereabouts")
    choose(page, "Madrid")
    link, stays = page.url, told(page)
    page.go_back()
    assert verbs(page) == "sang arrested"
    page.go_back()
    assert (page.input_value("#person"), len(told(page))) == ("", 12)
    visit("about:blank")
    for arrive in (lambda: visit(link), page.reload):
        arrive()
        assert (page.input_value("#person"), told(page)) == ("Zoë", stays)
        assert sentence(page).startswith("The police")


def test_a_damaged_link_still_opens(visit, small):
    page = visit(
        f'{small}#view=constructor&detail=x&at=9.9.x&item="]&words=%E0%A4%A&status=valueOf'
    )
    press(page, "Clear filters")
    assert len(told(page)) == 12


def test_what_is_filtered_is_saved_as_csv(page):
    page.fill("#person", "Zoe")
    sang, arrested = saved_rows(page)
    assert (sang["earliest"], sang["said_by"]) == ("1899-06-10", "Joanna Marsh")
    assert arrested["sources"] == "papers/report.pdf, p. 7"
    for view, column, expected in [
        ("Whereabouts", "present", ["yes", "yes", "no"]),
        ("People", "name", ["Zoë Brandt"]),
        ("Places", "name", ["Bergen", "Madrid", "Hull"]),
        ("Conflicts", "kind", ["place"]),
    ]:
        show(page, view)
        assert [each[column] for each in saved_rows(page)] == expected


def test_the_page_opens_at_the_detail_asked_for(visit, render, papers):
    assert "unpacked" in verbs(visit(render(papers, "html", "a.html", "--detail", "all").as_uri()))


def test_a_search_offers_what_the_detail_hides(page):
    page.fill("#words", "unpack")
    press(page, "Show 1 minor entry")
    assert verbs(page) == "unpacked"


def test_a_person_has_the_entries_of_their_party(visit, write_page):
    story = Story("log.txt").tell("Ola woke.", "woke", "1880", ["Ola"])
    story.tell("The crew rowed.", "rowed", "1881", ["The crew"]).tell("It froze.", "froze", "1882")
    story.result["people"][1] |= {"kind": "group", "members": ["p1"]}
    assert told(visit(write_page([story.result]) + "#person=Ola")) == ["Ola woke", "The crew rowed"]
