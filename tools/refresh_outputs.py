"""Run lessons and store their outputs, with each live figure as its still alone.

Usage: python tools/refresh_outputs.py [notebook ...]
"""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from lrviz.lab.saved import drop_views

LESSONS = Path(__file__).parent.parent / "notebooks"


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, record_timing=False, store_widget_state=False).execute(cwd=path.parent)
    notebook.metadata = {key: notebook.metadata[key] for key in ["kernelspec"]}
    notebook.metadata["language_info"] = {"name": "python"}
    drop_views(notebook)
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or sorted(LESSONS.glob("*.ipynb"))):
        refresh(path)
        print(f"{path.name}: {path.stat().st_size // 1000} kB")
