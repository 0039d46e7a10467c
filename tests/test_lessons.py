"""The notebooks as files. nbval runs their cells."""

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
    assert path.stat().st_size < 600_000
    assert VIEW not in path.read_text(encoding="utf-8")
    for cell in notebook.cells:
        if cell.cell_type == "code" and re.search(r"lrviz\.(explore|pictures)\.", cell.source):
            assert "image/png" in cell.outputs[-1].data
        for link in re.findall(r"\]\(([\w./]+\.(?:ipynb|md))[#)]", cell.source):
            assert (path.parent / link).is_file()


@each_lesson
def test_it_starts_with_a_slide_and_leads_to_the_next_lesson(path):
    cells = nbformat.read(path, 4).cells
    assert cells[0].metadata.slideshow.slide_type == "slide"
    shown = [c.source for c in cells if c.metadata.slideshow.slide_type not in ("skip", "notes")]
    for following in [lesson.name for lesson in lessons() if lesson.name > path.name][:1]:
        assert f"]({following})" in shown[-1]
