"""Time the page in headless Chromium, on made-up results: how fast it opens and filters.

Each time runs until the browser has drawn the next frame. Run it from the project's root.
"""

import argparse
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from spacy_temporal import to_html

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


def main_thread(page: Page) -> Callable[[], float]:
    """Return a clock of the page's own CPU time, which other programs do not disturb."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def milliseconds() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return 1000 * next(each["value"] for each in metrics if each["name"] == "ThreadTime")

    return milliseconds


def measure(page: Page, path: Path, values: dict[str, str]) -> Iterator[tuple[str, float, float]]:
    """Open the page, then set and clear each filter in each view. Yield the time and CPU time."""
    cpu = main_thread(page)
    page.goto(path.as_uri())
    yield "Open", page.evaluate(f"async () => {{ {DRAWN}; return performance.now() }}"), cpu()
    steps = [[name, each] for name, value in values.items() for each in (value, "")]
    for view in VIEWS:
        page.locator("#views button", has_text=view).click()
        page.evaluate(f"async () => {{ {DRAWN} }}")
        for step in [*steps, ["detail", "brief"], ["detail", "normal"]]:
            start = cpu()
            yield f"Filter {view}", page.evaluate(FILTER, step), cpu() - start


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
        path.write_text(to_html(results), "utf-8")
        print(f"Wrote {path.stat().st_size / 1e6:.1f} MB in {time.perf_counter() - start:.1f} s")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        times = defaultdict(list)
        for _ in range(arguments.runs):
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            for name, *pair in measure(page, path, values):
                times[name].append(pair)
            n_entries = page.evaluate("JSON.parse(data.textContent).entries.length")
            page.close()
    print(f"{arguments.documents} documents, {n_entries} entries. Milliseconds:")
    print(f"{'':20}{'median':>9}{'slowest':>9}{'CPU, median':>13}{'slowest':>9}")
    for name, pairs in times.items():
        wall, cpu = zip(*pairs, strict=True)
        print(f"{name:20}{median(wall):9.0f}{max(wall):9.0f}{median(cpu):13.0f}{max(cpu):9.0f}")


if __name__ == "__main__":
    main()
