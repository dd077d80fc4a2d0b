"""Use the page as a reader does."""

import csv
import io
from pathlib import Path


def told(page):
    """Return the words of each row in the view."""
    return page.locator("#view .told").all_text_contents()


def row(page, words):
    return page.locator("#view .row", has=page.locator(".told", has_text=words))


def choose(page, words):
    page.locator("#view .told", has_text=words).click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def show(page, view):
    page.locator("#views button", has_text=view).click()


def sentence(page):
    return "".join(page.locator("#text .chosen").all_text_contents())


def saved(page, button):
    with page.expect_download() as download:
        press(page, button)
    return Path(download.value.path()).read_text("utf-8-sig")


def saved_rows(page):
    return list(csv.DictReader(io.StringIO(saved(page, "Save as CSV"))))
