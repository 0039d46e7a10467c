"""One lesson in another language: its catalogue, and the notebook that this gives."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import nbformat
from babel.messages import Catalog
from nbformat import NotebookNode

from editions import catalogues
from editions.notebooks.phrases import Reword, reword_code, reword_markdown
from lrviz.launcher import lessons
from lrviz.translation import LANGUAGES

LOCALES = Path(__file__).with_name("locales")


@dataclass(frozen=True)
class Lesson:
    english: Path
    lang: str
    locales: Path = LOCALES

    @property
    def catalogue(self) -> Path:
        return self.locales / self.lang / f"{self.english.stem}.po"

    @property
    def path(self) -> Path:
        return self.english.parent / self.lang / self.english.name

    def messages(self) -> Catalog:
        """The catalogue, brought up to date. A reworded phrase keeps its translation, as fuzzy."""
        template = Catalog()

        def collect(cell: str, phrase: str, parts: list[str]) -> str:
            notes = [f"{{{number}}} = {part}" for number, part in enumerate(parts, 1)]
            template.add(phrase, context=cell, auto_comments=notes)
            return phrase

        for cell in _read(self.english).cells:
            _reworded(cell, partial(collect, cell.id))
        messages = Catalog(self.lang, header_comment="", project="lrviz", fuzzy=False)
        if self.catalogue.exists():
            messages = catalogues.read(self.catalogue)
        messages.update(template, update_creation_date=False)
        return messages

    def notebook(self, messages: Catalog) -> NotebookNode:
        """The English notebook in the catalogue's words, with the outputs that are stored."""

        def translate(cell: str, phrase: str, _: list[str]) -> str:
            return str(getattr(messages.get(phrase, cell), "string", ""))

        notebook, stored = _read(self.english), self.stored_code()
        for cell in notebook.cells:
            cell.source = _reworded(cell, partial(translate, cell.id))
        code = [cell for cell in notebook.cells if cell.cell_type == "code"]
        code[0].source = _speaking(code[0].source, self.lang)
        for cell in code:
            old = stored.get(cell.id, nbformat.v4.new_code_cell())
            cell.outputs, cell.execution_count = old.outputs, old.execution_count
        return notebook

    def stored_code(self) -> dict[str, NotebookNode]:
        cells = _read(self.path).cells if self.path.exists() else []
        return {cell.id: cell for cell in cells if cell.cell_type == "code"}

    def update(self) -> list[str]:
        """Rewrite the catalogue and, if it is complete, the notebook. Say what is left to do."""
        messages = self.messages()
        self.catalogue.parent.mkdir(parents=True, exist_ok=True)
        self.catalogue.write_bytes(catalogues.written(messages)[0])
        if faults := list(catalogues.faults(messages)):
            return [f"{self.catalogue}: {fault}" for fault in faults]
        before = [cell.source for cell in self.stored_code().values()]
        self.path.parent.mkdir(exist_ok=True)
        nbformat.write(self.notebook(messages), self.path)
        if before != [cell.source for cell in self.stored_code().values()]:
            return [f"The code has changed, so run: python tools/refresh_outputs.py {self.path}"]
        return []


def translations() -> list[Lesson]:
    return [Lesson(path, lang) for lang in LANGUAGES if lang != "en" for path in lessons()]


def _read(path: Path) -> NotebookNode:
    notebook: NotebookNode = nbformat.read(path, 4)
    return notebook


def _reworded(cell: NotebookNode, reword: Reword) -> str:
    return (reword_code if cell.cell_type == "code" else reword_markdown)(cell.source, reword)


def _speaking(source: str, lang: str) -> str:
    """A first cell that sets the language, so that the notebook works wherever it is opened."""
    imports, found, rest = source.partition("import lrviz")
    if not found:
        raise ValueError("A lesson's first code cell must end its imports with `import lrviz`.")
    # ruff wants two empty lines above a function. Other code can follow directly.
    rest = re.sub(r"^\n\n(?!\n)", "\n", rest)
    return f'{imports}{found}\n\nlrviz.language("{lang}"){rest}'
