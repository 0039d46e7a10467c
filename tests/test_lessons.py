"""The notebooks as files, and lesson 9's panel in a browser. nbval runs their cells."""

import re

import nbformat
import pytest
from lab import LESSONS

from lrviz.lab.saved import VIEW
from lrviz.launcher import lessons

each_lesson = pytest.mark.parametrize("path", LESSONS.values(), ids=LESSONS)


@each_lesson
def test_it_reads_well_before_it_is_run(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    assert VIEW not in path.read_text(encoding="utf-8")
    for cell in notebook.cells:
        if cell.cell_type == "code" and re.search(r"lrviz\.(explore|pictures)\.", cell.source):
            assert "image/png" in cell.outputs[-1].data
        for link in re.findall(r"\]\((\w+\.ipynb)\)", cell.source):
            assert (path.parent / link).is_file()


@each_lesson
def test_it_starts_with_a_slide_and_leads_to_the_next_lesson(path):
    cells = nbformat.read(path, 4).cells
    assert cells[0].metadata.slideshow.slide_type == "slide"
    shown = [c.source for c in cells if c.metadata.slideshow.slide_type not in ("skip", "notes")]
    for following in [lesson.name for lesson in lessons() if lesson.name > path.name][:1]:
        assert f"]({following})" in shown[-1]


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
