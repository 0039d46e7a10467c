"""Every figure, live in JupyterLab. Each function returns a Figure, which shows itself."""

from importlib import import_module
from typing import Any

from lrviz import figures
from lrviz.explore.figure import Figure, live

ball = live(figures.ball)
batch_descent = live(figures.batch_descent)
bowl = live(figures.bowl)
collinearity = live(figures.collinearity)
descent = live(figures.descent)
fan = live(figures.fan)
fit_by_hand = live(figures.fit_by_hand)
momentum = live(figures.momentum)
normal_equation = live(figures.normal_equation)
overfit = live(figures.overfit)
race = live(figures.race)
scaling = live(figures.scaling)
slices = live(figures.slices)
squares = live(figures.squares)
stray_point = live(figures.stray_point)
wells = live(figures.wells)

__all__ = ["Figure", "your_data"]
__all__ += figures.__all__


def __getattr__(name: str) -> Any:
    # The panel is built on this package and needs pandas, so it is loaded only when asked for.
    if name == "your_data":
        return import_module("lrviz.tables.panel").your_data
    raise AttributeError(f"module 'lrviz.explore' has no attribute {name!r}")
