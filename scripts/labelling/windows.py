"""The days that a labeller's date or a time's value covers."""

import calendar
import datetime
import re

from spacy_temporal.corpora.passages.labels import Window

# A season takes in both its meteorological and its astronomical days. Winter spans two years.
_PARTS_OF_YEAR = {
    "SP": ("03-01", "06-20"),
    "SU": ("06-01", "09-22"),
    "FA": ("09-01", "12-20"),
    "Q1": ("01-01", "03-31"),
    "Q2": ("04-01", "06-30"),
    "Q3": ("07-01", "09-30"),
    "Q4": ("10-01", "12-31"),
    "H1": ("01-01", "06-30"),
    "H2": ("07-01", "12-31"),
}


def window_of(value: str) -> Window:
    """Return an open window for a value that names no days. An impossible date raises."""
    if "/" in value:
        first, last = value.split("/")
        return Window(window_of(first).earliest, window_of(last).latest)
    if re.fullmatch(r"\d{2,4}", value):
        return Window(f"{value:0<4}-01-01", f"{value:9<4}-12-31")
    if not (found := re.fullmatch(r"(\d{4})-([^T]+)(T.*)?", value)):
        return Window()
    year, rest = int(found[1]), found[2]
    if rest in _PARTS_OF_YEAR:
        return Window(*(f"{found[1]}-{day}" for day in _PARTS_OF_YEAR[rest]))
    if week := re.fullmatch(r"W(\d\d)(-WE)?", rest):
        days = [datetime.date.fromisocalendar(year, int(week[1]), n) for n in (1, 6, 7)]
        return Window(str(days[bool(week[2])]), str(days[2]))
    if month := re.fullmatch(r"(\d\d)(-XX)?", rest):
        n_days = calendar.monthrange(year, int(month[1]))[1]
        return Window(f"{found[1]}-{month[1]}-01", f"{found[1]}-{month[1]}-{n_days}")
    if re.fullmatch(r"\d\d-\d\d", rest):
        day = str(datetime.date.fromisoformat(f"{found[1]}-{rest}"))
        return Window(day, day)
    return Window()


def read_window(word: str, same: Window) -> Window:
    """Read `?`, `A`, `A..B`, `..B` or `A..`. An `=` in place of a date stands for `same`."""
    if word == "?":
        return Window()
    first, last = word.split("..") if ".." in word else (word, word)
    ends = [same if each == "=" else window_of(each) for each in (first, last)]
    for each, end in zip((first, last), ends, strict=True):
        if each not in ("", "=") and not end.is_closed:
            raise ValueError(f"{each} is not a date")
    window = Window(ends[0].earliest, ends[1].latest)
    if window.earliest and window.latest and window.earliest > window.latest:
        raise ValueError(f"{word} ends before it starts: {window.earliest}..{window.latest}")
    return window
