"""Review in the page, and the file that makes the command line agree with it."""

import json

import pytest
from support.pages import choose, press, row, saved, saved_rows, sentence, show, told
from support.stories import Story

from spacy_temporal import TemporalError, to_html

pytestmark = pytest.mark.slow

HOSTILE = '=SUM(A1) 🎉 </script><img src=x onerror="document.title=1"> {{SCRIPT}} \\ & #a=b'


def corrections(page):
    show(page, "Review")
    return saved(page, "Save corrections")


def redate(page, **dates):
    press(page, "Redate")
    for name, text in dates.items():
        page.fill(f"#chosen [name={name}]", text)
    page.keyboard.press("Enter")


def test_the_saved_file_makes_the_command_line_agree(page, visit, papers, render, tmp_path):
    choose(page, "piano")
    press(page, "Confirm")
    choose(page, "sailed")
    press(page, "Reject")
    choose(page, "sold")
    redate(page, date="2 June 1901 9:30")
    choose(page, "landed")
    press(page, "Merge with…")
    choose(page, "came ashore")
    show(page, "Whereabouts")
    choose(page, "Madrid")
    press(page, "Reject")
    choose(page, "Tromsø")
    redate(page, departure="1901..1902")
    show(page, "People")
    choose(page, "Ann Vik")
    press(page, "Merge with…")
    choose(page, "The Doctor")

    def tables():
        show(page, "Chronology")
        keys = ("earliest", "latest", "clock", "people", "review")
        entries = [[each[key] for key in keys] for each in saved_rows(page)]
        show(page, "Whereabouts")
        return entries, [[x[key] for key in ("who", "where", "dates")] for x in saved_rows(page)]

    entries, stays = tables()
    assert ["1901-06-02", "1901-06-02", "09:30", "Ann Vik", "corrected"] in entries
    assert ["Ann Vik", "the Old Quay", "4 May 1899"] in stays
    assert (len(entries), len(stays)) == (10, 7)

    (path := tmp_path / "corrections.txt").write_text(first := corrections(page), "utf-8")
    visit(render(papers, "html", "b.html", "--corrections", path).as_uri())
    again = tables()
    assert (again[0], sorted(again[1])) == (entries, sorted(stays))
    show(page, "Chronology")
    choose(page, "thesis")
    press(page, "Reject")
    assert corrections(page).startswith(first)
    assert "matched nothing" not in page.text_content("#view")


def test_unsaved_work_survives_a_reload_and_can_be_undone(page):
    choose(page, "piano")
    press(page, "Reject")
    page.reload()
    assert row(page, "piano").locator(".tag").text_content() == "rejected"
    show(page, "Review")
    assert page.text_content("#count").startswith("1 correction, not yet saved")
    press(page, "Undo")
    show(page, "Chronology")
    assert row(page, "piano").locator(".tag").count() == 0


def test_a_bad_date_changes_nothing(page):
    choose(page, "piano")
    redate(page, date="the day after")
    assert "no date" in page.text_content("#chosen .problem")
    assert page.locator("#view .tag.corrected").count() == 0


def test_corrections_that_match_nothing_are_listed(visit, papers, render, tmp_path):
    (path := tmp_path / "old.txt").write_text('reject entry quote="She flew home"\n')
    page = visit(render(papers, "html", "a.html", "--corrections", path).as_uri() + "#view=review")
    assert 'Line 1: reject entry quote="She flew home"' in page.text_content("#view")


def test_users_text_stays_text(visit, write_page, render, tmp_path):
    who, text = f"{HOSTILE} Ola", f"{HOSTILE} Ola\nslept {HOSTILE}."
    results = []
    for number, lat in enumerate((10, 50)):
        town, day = f"{HOSTILE} Town{number}", "1905-01-01"
        story = Story(f'{"@-"[number]}<b>"{number}', None, who, {town: (HOSTILE, lat, 5)})
        words = (text, "slept") if number else ("🎉 Ola sang.", "sang")
        story.tell(*words, day, [who], [town], said_by=f"{HOSTILE} Kari" if number else None)
        results.append(story.stay(who, town, day, day).result | {"title": HOSTILE})
    page = visit(write_page(results))
    page.fill("#person", who)
    page.reload()
    assert page.input_value("#person") == who
    for view in ("Whereabouts", "Map", "People", "Places", "Conflicts", "Chronology"):
        show(page, view)
        assert HOSTILE in page.text_content("#view"), view
        cells = [cell for each in saved_rows(page) for cell in each.values()]
        assert not [cell for cell in cells if cell.startswith(("=", "@", "-", "+"))]
    choose(page, "slept")
    assert (sentence(page), page.text_content("#text .mark.entry")) == (text, "slept")
    press(page, "Reject")
    (path := tmp_path / "corrections.txt").write_text(corrections(page), "utf-8")
    assert (page.title(), page.locator("img, b").count()) == ("Chronology", 0)
    assert HOSTILE in told(page)[0]
    lines = render(results, "jsonl", "out", "--corrections", path).read_text().splitlines()
    assert [len(json.loads(line)["entries"]) for line in lines] == [1, 0]


def test_python_makes_the_same_page_as_the_command_line(papers, render, tmp_path):
    (path := tmp_path / "corrections.txt").write_text('reject entry quote="bought a piano"\n')
    page = render(papers, "html", "a.html", "--corrections", path, "--detail", "brief")
    assert to_html(papers, corrections=path, detail="brief") == page.read_text("utf-8")
    with pytest.raises(TemporalError, match="Item 2 is no whole result"):
        to_html([papers[0], {"text": "No more."}])
