"""Widgets live until they are closed, so running or deleting a cell closes what it made."""

from typing import Protocol

import ipywidgets as widgets
from IPython.core.getipython import get_ipython
from IPython.core.interactiveshell import ExecutionInfo, ExecutionResult


class Closable(Protocol):
    def close(self) -> None: ...


_fresh: list[Closable] = []  # made by the cell that is running
_made: dict[str, list[Closable]] = {}  # by the latest run of each cell


def tie_to_cell(thing: Closable) -> None:
    if shell := get_ipython():
        # Registering a second time does nothing.
        shell.events.register("pre_run_cell", _before)
        shell.events.register("post_run_cell", _after)
        _fresh.append(thing)


def _before(info: ExecutionInfo) -> None:
    _fresh.clear()
    # JupyterLab names the cells deleted since the last run, and recent IPythons pass that on.
    about = getattr(info, "cell_meta", None) or {}
    for cell in (info.cell_id or "", *about.get("deletedCells", ())):
        for thing in _made.pop(cell, ()):
            thing.close()


def _after(result: ExecutionResult | None) -> None:
    if _fresh and result and result.info and result.info.cell_id:
        _made[result.info.cell_id] = _fresh.copy()
    _fresh.clear()


def close_widget(widget: widgets.Widget) -> None:
    """Close a widget and its parts, which are widgets too and would otherwise stay."""
    parts = [getattr(widget, name, None) for name in ("layout", "style")]
    for part in [*getattr(widget, "children", ()), *filter(None, parts)]:
        close_widget(part)
    widget.unobserve_all()
    widget.close()
