"""Put the problem sets together as an nbgrader course."""

import inspect
from pathlib import Path
from pprint import pformat

import nbformat
from babel.messages.extract import extract_from_file

from editions.homework import checks, set1, set2, set3
from editions.homework.problems import cell, drawn
from editions.homework.wording import Text

SETS = {"set1": set1, "set2": set2, "set3": set3}
RULES = Text(
    "This set has {marks} marks and takes about an hour. No problem needs the answer to another."
    "\n\nWrite each answer in the cell that is given for it, and delete the line "
    "`raise NotImplementedError()`. You may add cells for your working, but do not copy or delete "
    "the given ones. The cell after an answer checks only its form. Its value is checked when the "
    "set is marked."
    "\n\nWrite each **function** with Python and NumPy: one that calls `lrviz` or scikit-learn "
    "earns no marks. It will be tried on other inputs, which are NumPy arrays or plain numbers, "
    "and it must not change them. To find a **number** you may use any tool. Give four significant "
    "digits or more, unless the problem says otherwise."
    "\n\nKeep `checks.py` beside this notebook, and do not rename either. Before you hand the "
    "notebook in, restart the kernel, run all the cells, and save."
)
CONFIG = """c = get_config()

c.CourseDirectory.course_id = "lrviz"
c.ClearSolutions.code_stub = {{"python": {code_stub!r}}}
c.ClearSolutions.text_stub = {text_stub!r}
# The hidden tests hold the solutions, so the feedback shows only what they printed.
c.GenerateFeedback.preprocessors = [
    "nbgrader.preprocessors.GetGrades",
    "nbgrader.preprocessors.ClearHiddenTests",
    "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
]
"""


def build(out: Path, seed: int, lang: str = "en") -> None:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise FileExistsError(
            f"{out} is not an empty folder, and may hold edited sets or a gradebook. "
            "Nothing was written. Choose a new folder."
        )
    for name, text in files(seed, lang).items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        with (out / name).open("x", encoding="utf-8") as file:
            file.write(text)


def files(seed: int, lang: str) -> dict[str, str]:
    """The text of each file of the course, by its path."""
    setup = "import numpy as np\n\nimport lrviz"
    if lang != "en":
        setup += f'\n\nlrviz.language("{lang}")'
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    guide = ["# " + Text("Marking guide for seed {seed}", seed=seed).render(lang)]
    course = {}
    for name, module in SETS.items():
        problems = [drawn(make, seed) for make in module.PROBLEMS]
        title = module.TITLE.render(lang)
        rules = RULES.template(lang).format(marks=sum(problem.marks for problem in problems))
        cells = [cell("rules", f"# {title}\n\n{rules}", prose=True), cell("setup", setup)]
        guide.append(f"## {title}")
        for n, problem in enumerate(problems, 1):
            heading = Text("Problem {n} ({marks} marks)", n=n, marks=problem.marks).render(lang)
            task = f"{heading}\n\n{problem.task.render(lang)}"
            cells += [cell(f"{problem.name}_task", f"## {task}", prose=True), *problem.cells(lang)]
            guide += [f"### {task}", problem.guide(lang)]
        notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
        course[f"source/{name}/{name}.ipynb"] = nbformat.writes(notebook) + "\n"
        course[f"source/{name}/checks.py"] = _checks(lang)
    course["marking_guide.md"] = "\n\n".join(guide) + "\n"
    course["nbgrader_config.py"] = CONFIG.format(
        code_stub="# " + Text("YOUR CODE HERE").render(lang) + "\nraise NotImplementedError()",
        text_stub=Text("YOUR ANSWER HERE").render(lang),
    )
    return course


def _checks(lang: str) -> str:
    """checks.py travels with each set, since neither students nor markers can import editions."""
    messages = [str(found[1]) for found in extract_from_file("python", checks.__file__)]
    words = {message: Text(message).template(lang) for message in messages if lang != "en"}
    blank = "TRANSLATIONS: dict[str, str] = {}"
    return inspect.getsource(checks).replace(blank, blank.replace("{}", pformat(words, width=200)))
