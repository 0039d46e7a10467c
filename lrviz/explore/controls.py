"""The controls that figures share. Each is an ipywidget with a `value`."""

from collections.abc import Iterable
from typing import Any

import ipywidgets as widgets

from lrviz.figures.shared.controls import Control, Slider, Switch, slider

__all__ = ["Dragged", "Ladder", "slider", "widget_for"]


class Ladder(widgets.SelectionSlider):
    """A slider that stops only on round numbers, so it can land on 0.05 exactly.

    It sends the browser a rung's number. A FloatSlider's view would round each value it is sent
    and send that back, late enough to undo part of a drag. A value set from code becomes a new
    rung: any positive one on a log scale, and otherwise one between the ends.
    """

    def __init__(
        self, rungs: Iterable[float], value: float, description: str, log: bool = True
    ) -> None:
        self._log = log
        options = _labelled({*rungs, value})
        super().__init__(options=options, value=value, **_look(description))

    @property
    def rungs(self) -> list[float]:
        return [rung for _, rung in self.options]

    @property
    def neighbours(self) -> dict[int, float]:
        """The rungs next to the present one, by index."""
        return {i: rung for i, rung in enumerate(self.rungs) if abs(i - self.index) == 1}

    def nearest(self, value: float) -> float:
        return min(self.rungs, key=lambda rung: abs(rung - value))

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "value" and self.comm and value not in (rungs := self.rungs):
            # Otherwise new options would first select the lowest rung, and draw it.
            self._initializing_traits_ = True
            # Sent ahead of the value, which the browser would clamp to the old range.
            self.options = _labelled({*rungs, value})
            self._initializing_traits_ = False
        super().__setattr__(name, value)


class Dragged(widgets.ValueWidget):
    """A value that is changed by dragging in the picture, and so has no view of its own."""


def widget_for(control: Control) -> widgets.ValueWidget:
    if isinstance(control, Slider):
        return Ladder(control.stops, control.value, control.label)
    if isinstance(control, Switch):
        return widgets.Checkbox(control.value, description=control.label, indent=False)
    return Dragged(value=control.value)


def _labelled(values: set[float]) -> list[tuple[str, float]]:
    return [(f"{v:,}" if isinstance(v, int) else f"{v:.6g}", v) for v in sorted(values)]


def _look(description: str) -> dict[str, Any]:
    return {
        "description": description,
        "style": {"description_width": "initial"},
        "layout": {"flex": "1 1 280px", "width": "auto", "margin": "2px 8px"},
    }
