"""Live figures in a notebook file. Their widgets end with the kernel, and their stills remain."""

from typing import Any

from nbformat import from_dict

from lrviz.translation import tr

VIEW = "application/vnd.jupyter.widget-view+json"
Notebook = dict[str, Any]


def drop_views(notebook: Notebook) -> None:
    """Leave each of our figures as its still. JupyterLab would show "model not found" instead."""
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            about = output.get("metadata", {})
            ours = "lrviz" in about or "alt" in about.get("image/png", {})
            if ours and VIEW in output["data"]:
                del output["data"][VIEW]
                wake = tr("This is a still picture. To use it, choose Run → Run All Cells.")
                about.setdefault("lrviz", {}).setdefault("wake", wake)


def say_how_to_wake(notebook: Notebook) -> None:
    """Under each figure, show the line that it carries, which is in its lesson's language."""
    for cell in notebook.get("cells", []):
        outputs = cell.get("outputs", [])
        for index, output in reversed(list(enumerate(outputs))):
            if wake := output.get("metadata", {}).get("lrviz", {}).get("wake"):
                line = {"output_type": "display_data", "data": {"text/plain": wake}, "metadata": {}}
                if line not in outputs[index + 1 : index + 2]:
                    outputs.insert(index + 1, from_dict(line))  # type: ignore[no-untyped-call]
