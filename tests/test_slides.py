"""Slide mode on a 1280×720 projector, with a real pointer and real keys.

To see a lesson's slides: LRVIZ_SCREENSHOTS=folder pytest tests/test_slides.py -k "fits and 04_"
"""

import os
from pathlib import Path

import nbformat
import pytest
from lab import PANEL

from lrviz.launcher import lessons

PROJECTOR = {"width": 1280, "height": 720}
# What is wrong with the slide that starts at a cell, once all of it shows and its folds are open.
FAULTS = """async ([first, last]) => {
  const notebook = jupyterapp.shell.currentWidget.content;
  notebook.activeCellIndex = last;
  const cells = [...notebook.node.querySelectorAll(".jp-deck-mod-onscreen")];
  const within = (node) =>
    [...(node?.querySelectorAll("*") ?? [])].flatMap((e) => [e, ...within(e.shadowRoot)]);
  cells.flatMap(within).forEach((e) => e.matches("details") && (e.open = true));
  for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);

  const faults = new Set();
  if (cells[0] !== notebook.widgets[first].node) faults.add("not shown");
  const top = cells[0].getBoundingClientRect().top;
  const height = Math.ceil(cells.at(-1).getBoundingClientRect().bottom - top);
  if (height > innerHeight) faults.add(`${height} px high`);
  const edge = notebook.node.getBoundingClientRect().right;
  for (const e of cells.flatMap(within)) {
    const box = e.getBoundingClientRect();
    const unseen = !e.checkVisibility({ visibilityProperty: true }) || box.width < 2;
    if (unseen || e.closest("mjx-container *, svg *")) continue;
    const text = [...e.childNodes].map((n) => (n instanceof Text ? n.data : "")).join("").trim();
    const scrolls = getComputedStyle(e).overflowX === "auto" && e.scrollWidth > e.clientWidth + 1;
    if (scrolls || box.right > edge + 1) faults.add("too wide");
    const size = parseFloat(getComputedStyle(e).fontSize);
    const least = e.closest(".jp-RenderedMarkdown") && !e.closest("code, sub, sup") ? 24 : 20;
    if (text && size < least) faults.add(`${size} px text in <${e.localName}>`);
    if (height <= innerHeight && e.matches("button, input, select, summary")) {
      for (const x of [box.left + 4, box.right - 4]) {
        const hit = e.getRootNode().elementFromPoint(x, box.top + box.height / 2);
        if (!e.contains(hit)) faults.add(`${text} is under ${hit?.localName}.${hit?.className}`);
      }
    }
  }
  return [...faults];
}"""


def stops(path):
    """The cells at which each slide stops: its first, then its fragments."""
    slides = []
    for index, cell in enumerate(nbformat.read(path, 4).cells):
        if cell.metadata.slideshow.slide_type in ("slide", "subslide"):
            slides.append([index])
        elif cell.metadata.slideshow.slide_type == "fragment":
            slides[-1].append(index)
    return slides


def present(notebook, cell=0):
    notebook.page.evaluate(f"({PANEL}).content.activeCellIndex = {cell}")
    notebook.page.locator("[data-command='deck:toggle']:visible").click()
    notebook.page.locator(".jp-Deck .jp-deck-mod-visible").first.wait_for()


@pytest.mark.parametrize("path", lessons(), ids=lambda path: path.stem)
def test_every_slide_fits_and_can_be_read_and_clicked(lab, path):
    cells, report = nbformat.read(path, 4).cells, []
    with lab.open(path, **PROJECTOR) as notebook:
        notebook.run_all()
        present(notebook)
        notebook.page.wait_for_timeout(1000)  # formulas and figures are drawn once they are in view
        for slide in stops(path):
            if faults := notebook.page.evaluate(FAULTS, [slide[0], slide[-1]]):
                opening = cells[slide[0]].source[:40]
                report.append(f"cells {slide[0]}-{slide[-1]} {opening!r}: {', '.join(faults)}")
            if folder := os.environ.get("LRVIZ_SCREENSHOTS"):
                picture = Path(folder, f"{path.stem}-{slide[0]:02}.png")
                notebook.page.screenshot(path=picture, animations="disabled")
        if report := report + notebook.problems:
            pytest.fail("\n".join(report), pytrace=False)
