"""The page, in headless Chromium."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="No Chromium.")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser):
    page, problems = browser.new_page(offline=True), []
    page.on("pageerror", problems.append)
    page.on("console", lambda message: problems.append(message.text))
    page.on(
        "request", lambda request: request.url.startswith("file:") or problems.append(request.url)
    )
    yield page
    page.close()
    assert problems == []


def events(page):
    return page.locator("#events b").all_text_contents()


def test_clicking_an_event_or_a_stay_shows_its_sentence(page, results, render):
    page.goto(render(results, "html", "a.html").as_uri())
    page.locator("#events button", has_text="returned").click()
    assert page.text_content("#text .chosen") == "In 1912 she returned to Norway."
    page.locator("#lanes button", has_text="Zurich").click()
    assert page.text_content("#text .chosen").startswith("She studied medicine")


def test_users_text_stays_text(page, results, render):
    page.goto(render(results[1:], "html", "a.html").as_uri())
    page.locator("#events button", has_text="left").click()
    assert page.text_content("#text") == results[1]["text"]
    assert page.text_content("#text .chosen").endswith("Ola left Oslo in 1905.")
    assert (page.title(), page.locator("img").count()) == ("Chronology", 0)


def test_each_filter_narrows_the_view(page, results, render):
    page.goto(render(results, "html", "a.html").as_uri())
    everything = events(page)
    for field, value, kept, dropped in [
        ("#person", "halvorsen", "returned", "left"),
        ("#place", "zurich", "studied", "returned"),
        ("#from", "1906", "returned", "born"),
        ("#to", "1880", "born", "returned"),
        ("#confidence", "0.5", "studied", "hoped"),
    ]:
        page.fill(field, value)
        assert (kept in events(page), dropped in events(page)) == (True, False), field
        page.fill(field, "0" if field == "#confidence" else "")
    assert events(page) == everything


def test_uncertain_dates_and_unreal_events_look_so(page, results, render):
    page.goto(render(results[:1], "html", "a.html").as_uri())
    rows = page.locator("#events button")
    assert rows.filter(has_text="arrived").locator(".bar").get_attribute("class").split() == ["bar"]
    assert rows.filter(has_text="born").locator(".bar.range").count() == 1
    assert rows.filter(has_text="damaged").locator(".bar.guessed").count() == 1
    assert rows.filter(has_text="sailed").locator(".status").text_content() == "negated"


def test_5000_events_come_a_page_at_a_time(page, results, render):
    copies = 5000 // len(results[0]["events"]) + 1
    page.goto(render(results[:1] * copies, "html", "a.html").as_uri())
    page.click("#events .more")
    assert len(events(page)) == 600
    page.fill("#place", "zurich")
    assert page.text_content("#count").startswith(f"{copies} of 50")


def test_a_notebook_shows_the_same_view(page, read):
    page.set_content(read("Ola left Oslo in 1905.")._repr_html_())
    assert page.frame_locator("iframe").locator("#events b").text_content() == "left"
