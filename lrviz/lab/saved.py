"""Live figures in a notebook file. Their widgets end with the kernel, and their stills remain."""

import re
from typing import Any

from nbformat import from_dict

from lrviz.translation import LANGUAGES, language, tr

VIEW = "application/vnd.jupyter.widget-view+json"
LIVE, LINE = {"role": "live figure"}, {"role": "how to wake it"}
Notebook = dict[str, Any]


def drop_views(notebook: Notebook) -> None:
    """Leave each of our figures as its still. JupyterLab would show "model not found" instead."""
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            about = output.get("metadata", {})
            ours = "lrviz" in about or "alt" in about.get("image/png", {})
            if ours and VIEW in output["data"]:
                del output["data"][VIEW]
                about["lrviz"] = LIVE


def say_how_to_wake(notebook: Notebook) -> None:
    """Put a line under each still that was a live figure."""
    data = {"text/plain": _how_to_wake(notebook)}
    line = {"output_type": "display_data", "data": data, "metadata": {"lrviz": LINE}}
    for cell in notebook.get("cells", []):
        outputs = cell.get("outputs", [])
        outputs[:] = [output for output in outputs if _role(output) != LINE]
        for index in reversed(range(len(outputs))):
            if _role(outputs[index]):
                outputs.insert(index + 1, from_dict(line))


def _role(output: dict[str, Any]) -> object:
    return output.get("metadata", {}).get("lrviz")


def _how_to_wake(notebook: Notebook) -> str:
    """In the language that the notebook asks for: one server may hold lessons in several."""
    cells = [cell for cell in notebook.get("cells", []) if cell["cell_type"] == "code"]
    code = "\n".join("".join(cell["source"]) for cell in cells)
    asked = re.search(r"""^lrviz\.language\(["'](\w+)""", code, re.MULTILINE)
    before = language()
    language(asked[1] if asked and asked[1] in LANGUAGES else "en")
    words = tr("This is a still picture. To use it, choose Run → Run All Cells.")
    language(before)
    return words
