"""The page in headless Chromium. Any message on the console, or any request, fails a test."""

import shutil

import pytest
from playwright.sync_api import sync_playwright
from support.stories import Story, many_stories

from spacy_temporal import to_html

ANN, JOANNA, ZOE = "Ann Vik", "Joanna Marsh", "Zoë Brandt"
SIZES = {"desktop": {"width": 1360, "height": 860}, "phone": {"width": 375, "height": 720}}


@pytest.fixture(scope="package")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (chromium := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("No Chromium.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="package")
def papers():
    diary = (
        Story("papers/diary.txt", "1900-02-01", ANN)
        .tell(f"{ANN} studied medicine in Zürich.", "studied", "1892..1898", [ANN], ["Zürich"])
        .stay(ANN, "Zürich", "1892", "1898")
        .tell(f"{ANN} wrote a thesis.", "wrote", "1899", [ANN], score=0.3)
        .tell(f"{ANN} sold the farm.", "sold", "1899-05", [ANN], basis="inferred")
        .tell(
            f"{ANN} landed at Lisbon on 3 May.",
            "landed",
            "1899-05-03 14:20",
            [ANN],
            ["Lisbon"],
            time="3 May",
        )
        .stay(ANN, "Lisbon", "1899-05-03", "1899-12-20")
        .tell(f"{ANN} unpacked.", "unpacked", "1899-05-03", [ANN], basis="carried", minor=True)
        .tell(f"{ANN} never sailed south.", "sailed", "1899-08-01", [ANN], status="negated")
        .tell(f"{ANN} returned to Tromsø.", "returned", "1900-01-09", [ANN], ["Tromsø"])
        .stay(ANN, "Tromsø", "1900-01-09", "")
        .tell(f"{ANN} will lecture.", "lecture", "1900-03-01", [ANN], status="scheduled")
        .tell(f"{ANN} might marry.", "marry", "", [ANN], status="hypothetical")
    )
    letter = (
        Story("papers/letter.txt", "1899-07-01", JOANNA)
        .tell(f"{JOANNA} bought a piano.", "bought", "1899-05-03 09:00", [JOANNA], ["Hull"])
        .stay(JOANNA, "Hull", "1899-04-01", "1899-05-10")
        .tell(f"{ZOE} sang in Bergen.", "sang", "1899-06-10", [ZOE], ["Bergen"], said_by=JOANNA)
        .stay(ZOE, "Bergen", "1899-06-10", "1899-06-10")
        .tell("The Doctor came ashore at the Old Quay.", "came", "1899-05-04", ["The Doctor"])
        .stay("The Doctor", "the Old Quay", "1899-05-04", "1899-05-04")
    )
    report = (
        Story("papers/report.pdf")
        .tell(f"The police arrested {ZOE} in Madrid.", "arrested", "1899-06-10", [ZOE], ["Madrid"])
        .stay(ZOE, "Madrid", "1899-06-10", "1899-06-10")
        .tell(f"{ZOE} avoided Hull.", "avoided", "1899-06-12", [ZOE], minor=True)
        .stay(ZOE, "Hull", "1899-06-12", "1899-06-12", "absences")
    )
    report.result["pages"] = [{"start": 0, "end": len(report.result["text"]), "label": "p. 7"}]
    return [diary.result, letter.result, report.result]


@pytest.fixture(scope="package")
def write_page(tmp_path_factory):
    def write_page(results):
        path = tmp_path_factory.mktemp("page") / "page.html"
        path.write_text(to_html(results), "utf-8")
        return path.as_uri()

    return write_page


@pytest.fixture(scope="package")
def small(papers, write_page):
    return write_page(papers)


@pytest.fixture(scope="package")
def large(write_page):
    """It has 40 documents and 400 entries."""
    return write_page(many_stories(40, 10, n_people=20, n_towns=30))


@pytest.fixture(scope="package")
def tab(browser):
    """One tab serves every test, since a new one takes longer than most tests."""
    tab, problems = browser.new_page(offline=True), []
    tab.set_default_timeout(20_000)
    tab.on("pageerror", lambda error: problems.append(error))
    tab.on("console", lambda message: problems.append(message.text))
    tab.on("request", lambda x: x.url.startswith(("file:", "blob:")) or problems.append(x.url))
    return tab, problems


@pytest.fixture
def visit(tab, tmp_path):
    page, problems = tab
    (blank := tmp_path / "blank.html").touch()

    def visit(address, size="desktop"):
        page.set_viewport_size(SIZES[size])
        page.goto(address)
        return page

    problems.clear()
    yield visit
    page.emulate_media(media="null")
    page.goto(blank.as_uri())
    page.evaluate("localStorage.clear()")  # All files share one store.
    assert problems == []


@pytest.fixture
def page(visit, small):
    return visit(small)
