"""The controls that figures share. Each is an ipywidget with a `value`."""

import math
from collections.abc import Iterable
from typing import Any

import ipywidgets as widgets

from lrviz.maths.inputs import positive

_RUNGS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9)


class Ladder(widgets.SelectionSlider):
    """A log-scale slider that stops only on round numbers, so it can land on 0.05 exactly.

    A value set from code becomes a new rung, where a FloatLogSlider would clamp it unseen.
    """

    def __init__(self, rungs: Iterable[float], value: float, description: str) -> None:
        options = _labelled({*rungs, value})
        super().__init__(options=options, value=value, **_look(description))

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "value" and self.comm and value not in (rungs := [v for _, v in self.options]):
            positive(value, self.description)
            with self.hold_trait_notifications():
                self.options = _labelled({*rungs, value})
                super().__setattr__(name, value)
        else:
            super().__setattr__(name, value)


class Dragged(widgets.ValueWidget):
    """A value that is changed by dragging in the picture, and so has no view of its own."""


def rate_slider(value: float, low: float, high: float, also: Iterable[float] = ()) -> Ladder:
    return Ladder([*round_numbers(low, high), *also], value, "learning rate α")


def batch_slider(value: int, m: int) -> Ladder:
    sizes = [odd * 2**k for odd in (1, 3) for k in range(m.bit_length())]
    return Ladder([size for size in sizes if size < m] + [m], value, "batch size B")


def slider(
    value: float, low: float, high: float, step: float, description: str
) -> widgets.FloatSlider:
    return widgets.FloatSlider(value, min=low, max=high, step=step, **_look(description))


def switch(description: str, value: bool = False) -> widgets.Checkbox:
    return widgets.Checkbox(value, description=description, indent=False, layout={"width": "auto"})


def round_numbers(low: float, high: float) -> list[float]:
    powers = range(math.floor(math.log10(low)), math.floor(math.log10(high)) + 1)
    numbers = [float(f"{rung}e{power}") for power in powers for rung in _RUNGS]
    return [number for number in numbers if low <= number <= high]


def two_digits(value: float) -> float:
    return float(f"{value:.2g}")


def _labelled(values: set[float]) -> list[tuple[str, float]]:
    return [(f"{v:,}" if isinstance(v, int) else f"{v:.6g}", v) for v in sorted(values)]


def _look(description: str) -> dict[str, Any]:
    return {
        "description": description,
        "style": {"description_width": "initial"},
        "layout": {"flex": "1 1 280px", "width": "auto"},
    }
