"""The page on a phone, on paper, by keyboard, to a screen reader and in a notebook."""

import pypdfium2
import pytest
from axe_playwright_python.sync_playwright import Axe
from support.pages import choose, press, row, sentence, show, told

pytestmark = pytest.mark.slow

VIEWS = ("Chronology", "Whereabouts", "Map", "People", "Places", "Conflicts", "Review")
CUT_SHORT = """() => [...document.querySelectorAll("html, main, nav, #view, .row, .row p, .when")]
    .filter(x => x.scrollWidth > x.clientWidth + 1 || x.getBoundingClientRect().right > innerWidth)
    .map(x => x.textContent.slice(0, 80))"""


def findings(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    found = page.evaluate("axe.run({resultTypes: ['violations']}).then(all => all.violations)")
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    return [(each["id"], node["html"]) for each in serious for node in each["nodes"]]


@pytest.mark.parametrize("size", ["desktop", "phone"])
def test_every_view_fits_and_passes_axe(visit, small, size):
    page = visit(small, size)
    choose(page, "sang")
    press(page, "Confirm")
    press(page, "Redate")
    assert findings(page) == []
    page.keyboard.press("Escape")
    for view in VIEWS:
        show(page, view)
        assert (page.evaluate(CUT_SHORT), findings(page)) == ([], []), view


def test_on_a_phone_the_filters_fold_and_the_source_is_a_sheet(visit, large):
    page = visit(large, "phone")
    assert not page.is_visible("#document")
    press(page, "Filters")
    page.select_option("#document", label="letter-039.txt")
    press(page, "Filters (1)")
    assert (len(told(page)), page.is_visible("#text")) == (10, False)
    choose(page, last := told(page)[-1])
    assert (sentence(page), page.locator("#text").bounding_box()["width"]) == (f"{last}.", 375)
    page.locator("#text .chosen .entry").click()
    assert not page.is_visible("#text")
    assert row(page, last).get_attribute("aria-current") == "true"
    show(page, "Map")
    page.locator(".pin circle").last.click()
    assert page.is_visible("#text .chosen")
    page.go_back()
    assert page.is_visible("#map")


def printed(page):
    pages = pypdfium2.PdfDocument(page.pdf(format="A4"))
    return " ".join(" ".join(each.get_textpage().get_text_range() for each in pages).split())


def test_printing_gives_every_row(visit, large):
    page = visit(large)
    assert len(told(page)) < 100
    text = printed(page)
    assert text.count(".txt") == len(told(page)) == 400
    assert told(page)[-1] in text


def test_every_view_prints_with_its_filters_and_no_controls(visit, small):
    page = visit(f"{small}#person=Zoe")
    for view in VIEWS[:-1]:
        show(page, view)
        text = printed(page)
        assert all(words in text for words in ("Person: Zoe", "Madrid")), view
        assert "Save as CSV" not in text
    show(page, "Chronology")
    page.emulate_media(media="print")
    assert findings(page) == []


def test_each_part_is_a_few_keys_away(visit, large):
    page = visit(large)
    part = "document.activeElement.closest('nav, search, section, #tools, #skips, aside')?.id"
    parts = []
    while "text" not in parts and len(parts) < 20:
        page.keyboard.press("Tab")
        parts.append(page.evaluate(part))
    assert {"views", "filters", "axis", "tools", "view", "text"} <= set(parts)
    page.reload()
    for key in ("Tab", "Enter", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    assert sentence(page) == f"{told(page)[2]}."
    for key in ("Tab", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert page.evaluate("document.activeElement.textContent") == "Confirm"
    assert page.locator("#view .tag.confirmed").count() == 1
    page.keyboard.press("/")
    assert page.evaluate("document.activeElement.id") == "words"


def test_a_notebook_shows_the_same_page(visit, read):
    result = read("Ola left Oslo in 1905.")
    page = visit("about:blank")
    page.set_content(result._repr_html_())
    frame = page.frame_locator("iframe")
    assert page.get_attribute("iframe", "srcdoc") == result.to_html()
    frame.locator("#view .told", has_text="left Oslo").click()
    press(frame, "Confirm")
    show(frame, "Review")
    assert "cannot keep your work" in frame.locator("#view").text_content()
    with page.expect_download():
        press(frame, "Save corrections")
