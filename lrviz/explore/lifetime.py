"""Widgets live until they are closed, so running a cell again closes what it made before."""

from typing import Protocol

import ipywidgets as widgets
from IPython.core.getipython import get_ipython


class Closable(Protocol):
    def close(self) -> None: ...


_made: dict[str, tuple[str, list[Closable]]] = {}  # by cell: its latest run, and what that made


def tie_to_cell(thing: Closable) -> None:
    kernel = getattr(get_ipython(), "kernel", None)
    request = kernel.get_parent() if kernel else {}
    if cell := request.get("metadata", {}).get("cellId"):
        run = request["header"]["msg_id"]
        earlier, things = _made.get(cell, (run, []))
        while earlier != run and things:
            things.pop().close()
        _made[cell] = run, [*things, thing]


def close_widget(widget: widgets.Widget) -> None:
    """Close a widget and its parts, which are widgets too and would otherwise stay."""
    parts = [getattr(widget, name, None) for name in ("layout", "style")]
    for part in [*getattr(widget, "children", ()), *filter(None, parts)]:
        close_widget(part)
    widget.unobserve_all()
    widget.close()
