"""The controls that figures share. Each is an ipywidget with a `value`."""

import math
from collections.abc import Iterable
from typing import Any

import ipywidgets as widgets

from lrviz.solvers.inputs import number, positive

_RUNGS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9)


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
            if self._log:
                positive(value, self.description)
            else:
                value = min(max(number(value, self.description), rungs[0]), rungs[-1])
            # Otherwise new options would first select the lowest rung, and draw it.
            self._initializing_traits_ = True
            # Sent ahead of the value, which the browser would clamp to the old range.
            self.options = _labelled({*rungs, value})
            self._initializing_traits_ = False
        super().__setattr__(name, value)


class Dragged(widgets.ValueWidget):
    """A value that is changed by dragging in the picture, and so has no view of its own."""


def rate_slider(value: float, low: float, high: float, also: Iterable[float] = ()) -> Ladder:
    return Ladder([*round_numbers(low, high), *also], value, "learning rate α")


def batch_slider(value: int, m: int) -> Ladder:
    sizes = [odd * 2**k for odd in (1, 3) for k in range(m.bit_length())]
    return Ladder([size for size in sizes if size < m] + [m], value, "batch size B")


def slider(value: float, low: float, high: float, step: float, description: str) -> Ladder:
    count = round((high - low) / step)
    rungs = [round(low + i * step, 10) + 0.0 for i in range(count + 1)]  # + 0.0 turns −0 into 0
    return Ladder(rungs, value, description, log=False)


def switch(description: str, value: bool = False) -> widgets.Checkbox:
    layout = {"width": "auto", "margin": "2px 8px"}
    return widgets.Checkbox(value, description=description, indent=False, layout=layout)


def round_numbers(low: float, high: float) -> list[float]:
    powers = range(math.floor(math.log10(low)), math.floor(math.log10(high)) + 1)
    numbers = [float(f"{rung}e{power}") for power in powers for rung in _RUNGS]
    return [value for value in numbers if low <= value <= high]


def rounded(value: float, digits: int = 2) -> float:
    return float(f"{value:.{digits}g}")


def _labelled(values: set[float]) -> list[tuple[str, float]]:
    return [(f"{v:,}" if isinstance(v, int) else f"{v:.6g}", v) for v in sorted(values)]


def _look(description: str) -> dict[str, Any]:
    return {
        "description": description,
        "style": {"description_width": "initial"},
        "layout": {"flex": "1 1 280px", "width": "auto", "margin": "2px 8px"},
    }
