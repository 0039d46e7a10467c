"""Time the web pages against JupyterLab: python benchmarks/web.py"""

import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median
from types import SimpleNamespace

from report import machine, number, ratio, table
from stopwatch import HERE, SETUP, SLIDER, Stopwatch, start

# isort: split
from lab import chromium  # in tests/, which stopwatch puts on the path
from website import megabytes, serve

ROOT = HERE.parent
MOVES, STARTS = 5, 3
FIRST, HOUSING = "01_linear_model", "08_california_housing"
WINDOW = {"width": 1280, "height": 1000}  # as JupyterLab's
LONGEST_TASK = """window.longest = 0;
new PerformanceObserver((tasks) => {
  longest = Math.max(longest, ...tasks.getEntries().map((task) => task.duration));
}).observe({ type: "longtask" });"""


def first_answer(page):
    """Move the first figure's first slider, and wait until its caption follows."""
    figure = page.locator(".lrviz-figure").first
    before = figure.locator(".caption").text_content()
    figure.locator(SLIDER).first.press("Home")
    figure.locator(".caption").filter(has_not_text=before).wait_for()


def starts(url):
    """Both in a browser that has nothing cached, and whose own start is not counted."""
    for lesson, count in ((FIRST, STARTS), (HOUSING, 1)):
        ours, theirs = [], []
        for _ in range(count):
            began = time.perf_counter()
            with chromium():
                browser_alone = time.perf_counter() - began
            began = time.perf_counter() + browser_alone
            with start() as lab:
                with lab.open(ROOT / "notebooks" / f"{lesson}.ipynb") as notebook:
                    # Not waiting for the cells after the figure, as a student would not.
                    run_all = "void jupyterapp.commands.execute('notebook:run-all-cells')"
                    notebook.page.evaluate(run_all)
                    notebook.figures.first.wait_for(state="attached", timeout=90_000)
                    first_answer(notebook.page)
                    theirs.append(time.perf_counter() - began)
                with lab.browser.new_context(viewport=WINDOW) as context:
                    began, page = time.perf_counter(), context.new_page()
                    page.goto(f"{url}/en/{lesson}.html")
                    first_answer(page)
                    ours.append(time.perf_counter() - began)
        ours, theirs = median(ours), median(theirs)
        yield lesson, number(ours), number(theirs), ratio(theirs / ours, least=2)


def moves(site, url):
    """bqplot is timed between the pages, so that a noisy moment hits both alike."""
    times, peer, longest = {}, defaultdict(list), {}
    with start() as lab, lab.open(f"{SETUP}import peers", "peers.with_bqplot()") as notebook:
        notebook.run_all()
        in_lab = Stopwatch(notebook)
        for path in sorted((site / "en").glob("[0-9]*.html")):
            if 'class="figure"' not in path.read_text(encoding="utf-8"):
                continue
            for how, found in in_lab.slider_moves(in_lab.cell(1).locator(SLIDER).first, 1).items():
                peer[how] += found
            with lab.browser.new_context(viewport=WINDOW) as context:
                page = context.new_page()
                page.goto(f"{url}/en/{path.name}")
                page.locator(".check").first.click()  # once it is answered, Python has loaded
                page.locator(".exercise .output:not(:empty)").wait_for()
                page.locator("section.figure:not(.awake)").last.wait_for(state="detached")
                page.evaluate(LONGEST_TASK)
                times |= dict(page_moves(page, path.stem))
                longest[path.stem] = page.evaluate("longest")
    bqplot = {how: median(found) for how, found in peer.items()}
    for how, ms in bqplot.items():
        yield "", "bqplot in JupyterLab", how, number(ms), "", ""
    for (lesson, name, how), ms in times.items():
        faster = bqplot.get(how, bqplot["fast drag"]) / ms
        faster = ratio(faster, least=0 if lesson == HOUSING else 2.5)
        yield lesson[:2], name, how, number(ms), faster, number(longest[lesson] or 50)


def page_moves(page, lesson):
    watch, seen = Stopwatch(SimpleNamespace(page=page)), set()
    for section in page.locator("section.figure").all():
        name = section.locator(".highlight").inner_text().split("explore.")[1].split("(")[0]
        name += ", with a student's step" * (section.get_attribute("data-runs-answers") is not None)
        if name in seen:
            continue
        seen.add(name)
        for preset in [None, "SGD"] if name == "descent" else [None]:
            if preset:
                section.get_by_role("button", name=preset, exact=True).click()
                section.locator(".waiting").wait_for(state="detached")
            section.evaluate("(section) => section.scrollIntoView()")
            page.wait_for_timeout(150)
            found = {}
            if (sliders := section.locator(SLIDER)).count():
                found = watch.slider_moves(sliders.first, MOVES)
            if (handles := section.locator(".handle")).count():
                found["ring"] = watch.drags(handles.last, MOVES + 2)
            for how, times in found.items():
                yield (lesson, name + ", B = 1" * bool(preset), how), median(times)


def main():
    machine("jupyterlab", "bqplot")
    with tempfile.TemporaryDirectory() as folder, serve(folder) as url:
        site = Path(folder)
        subprocess.run([sys.executable, "-m", "editions.web", site], cwd=ROOT, check=True)
        langs = sorted(path.parent.name for path in site.glob("*/index.html"))
        sizes = ((lang, megabytes(site, lang)) for lang in langs)
        rows = ((lang, number(size) + " **missed**" * (size > 15)) for lang, size in sizes)
        table("The whole course, compressed", ("language", "MB (≤ 15)"), rows)
        header = "lesson", "web page, s", "lrviz and Run All, s", "sooner (≥ 2x)"
        table("Until the first figure answers", header, starts(url))
        header = "lesson", "figure", "input", "median ms", "faster than bqplot (≥ 2.5x but housing)"
        header += ("page never held for more than, ms",)
        table("From input to the next painted frame", header, moves(site, url))


if __name__ == "__main__":
    main()
