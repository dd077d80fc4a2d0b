"""Time the page in headless Chromium, on made-up results: how fast it opens and filters.

Each time runs until the browser has drawn the next frame. Run it from the project's root.
"""

import argparse
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from spacy_temporal.formats.writing.page import format_page

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.stories import many_stories

VIEWS = ("Chronology", "Whereabouts", "Map", "People", "Places", "Conflicts")
DRAWN = "await new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
FILTER = f"""async ([id, value]) => {{
    const [field, start] = [document.getElementById(id), performance.now()];
    field.value = value;
    field.dispatchEvent(new Event(field.options ? "change" : "input"));
    {DRAWN};
    return performance.now() - start;
}}"""


def filter_times(page: Page, values: dict[str, str]) -> list[float]:
    """Set each filter and clear it again."""
    steps = [[name, each] for name, value in values.items() for each in (value, "")]
    steps += [["detail", "brief"], ["detail", "normal"]]
    return [page.evaluate(FILTER, step) for step in steps]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=500)
    parser.add_argument("--entries", type=int, default=20, help="in each document")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    results = list(many_stories(arguments.documents, arguments.entries))
    first = results[0]
    values = {"words": "r", "person": first["people"][0]["name"], "document": first["id"]}
    values |= {"place": first["places"][0]["name"], "from": "1860", "status": "happened"}
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        path, start = Path(folder, "page.html"), time.perf_counter()
        path.write_text(format_page(("made up", each) for each in results), "utf-8")
        print(f"Wrote {path.stat().st_size / 1e6:.1f} MB in {time.perf_counter() - start:.1f} s")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        opening, filtering = [], {view: [] for view in VIEWS}
        for _ in range(arguments.runs):
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.goto(path.as_uri())
            opening.append(page.evaluate(f"async () => {{ {DRAWN}; return performance.now() }}"))
            count = page.inner_text("#count")
            for view, times in filtering.items():
                page.locator("#views button", has_text=view).click()
                times += filter_times(page, values)
            page.close()
    print(f"{arguments.documents} documents, {count}")
    times = {"Open": opening} | {f"Filter {view}": own for view, own in filtering.items()}
    for name, own in times.items():
        print(f"{name:20} median {median(own):5.0f} ms   slowest {max(own):5.0f} ms")


if __name__ == "__main__":
    main()
