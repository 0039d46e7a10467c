"""The notebooks as files, as slides, and lesson 9's panel in a browser. nbval runs their cells."""

import re

import nbformat
import pytest
from lab import PANEL

from lrviz.launcher import lessons

each_lesson = pytest.mark.parametrize("path", lessons(), ids=lambda path: path.stem)
EXTENT = """() => {
  document.querySelectorAll("details").forEach((fold) => (fold.open = true));
  const boxes = [...document.querySelectorAll(".jp-Cell")]
    .filter((cell) => cell.offsetHeight && getComputedStyle(cell).visibility !== "hidden")
    .map((cell) => cell.getBoundingClientRect());
  return [Math.min(...boxes.map((b) => b.top)), Math.max(...boxes.map((b) => b.bottom))];
}"""


def present(notebook, cell=0):
    notebook.run_all()
    notebook.page.evaluate(f"({PANEL}).content.activeCellIndex = {cell}")
    notebook.command("deck:start")
    notebook.page.wait_for_timeout(500)


@each_lesson
def test_it_reads_well_before_it_is_run(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    assert "widget" not in path.read_text(encoding="utf-8")
    for cell in notebook.cells:
        if cell.cell_type == "code" and re.search(r"lrviz\.(explore|pictures)\.", cell.source):
            assert "image/png" in cell.outputs[-1].data
        for link in re.findall(r"\]\((\w+\.ipynb)\)", cell.source):
            assert (path.parent / link).is_file()


@each_lesson
def test_every_slide_fits_a_projector(lab, path):
    kinds = [cell.metadata.slideshow.slide_type for cell in nbformat.read(path, 4).cells]
    stops = [index for index, kind in enumerate(kinds) if kind in ("slide", "fragment")]
    with lab.open(path, width=1280, height=720) as notebook:
        present(notebook)
        for index in stops:
            notebook.page.wait_for_function(f"{PANEL}.content.activeCellIndex === {index}")
            notebook.page.wait_for_timeout(100)
            top, bottom = notebook.page.evaluate(EXTENT)
            assert 0 <= top < bottom <= 720, f"cell {index}"
            notebook.command("deck:forward")
        assert notebook.problems == []


def test_arrow_keys_on_a_slide_move_the_slider_and_not_the_deck(lab):
    cells = nbformat.read(lessons()[3], 4).cells
    index = [cell.source for cell in cells].index("lrviz.explore.ball()")
    with lab.open(lessons()[3], width=1280, height=720) as notebook:
        present(notebook, index)
        cell = notebook.page.locator(".jp-Cell.jp-mod-active")
        cell.locator(".noUi-handle").first.click()
        notebook.page.keyboard.press("ArrowRight")
        cell.get_by_text("α = 0.095: it overshoots").wait_for(timeout=10_000)
        assert notebook.page.evaluate(f"{PANEL}.content.activeCellIndex") == index


def test_uploading_and_pasting(lab):
    with lab.open("import lrviz\nbench = lrviz.explore.your_data()\nbench") as notebook:
        notebook.run_all()
        page = notebook.page

        def upload(content):
            file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": content}
            page.get_by_label("Upload a table").set_input_files(file)

        upload(b"1,2\n" * 3_000_000)
        page.get_by_text("That is 12.0 MB").wait_for()
        upload(b"a,b\n" + b"1,3\n2,5\n" * 1_100_000)  # just under the limit
        page.get_by_text("of the table's 2,200,000 rows").wait_for(timeout=60_000)
        upload("<b>面积</b>;月租\n1;3\n2;5\n4;9\n".encode("gbk"))
        page.get_by_role("cell", name="<b>面积</b>").wait_for()
        assert notebook.python("bench.fit.coef[0]") == pytest.approx(2)

        page.get_by_label("Paste cells").evaluate(
            """(box) => {
              const clipboardData = new DataTransfer();
              clipboardData.setData("text/plain", "x\\ty\\n1\\t3\\n2\\t6\\n3\\t9\\n");
              box.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
            }"""
        )
        page.get_by_text("y from 1 of the other columns").wait_for()
        assert notebook.python("bench.fit.coef[0]") == pytest.approx(3)
        page.get_by_role("tab", name="Descent").click()
        page.get_by_role("button", name="diverges").click()
        page.get_by_text("it diverges, because").wait_for()
        assert notebook.problems == []
