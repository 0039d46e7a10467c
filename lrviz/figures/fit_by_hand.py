"""Lesson 1: a line to fit by hand."""

import numpy as np

from lrviz.figures.shared.description import Description
from lrviz.figures.shared.panels import equation
from lrviz.figures.shared.points import POINTS, X, Y, line_sliders
from lrviz.pictures import marks as mk
from lrviz.pictures.palette import DATA, ERROR, MODEL
from lrviz.pictures.scene import Handle, Panel, Scene


def fit_by_hand() -> Description:
    """A line to fit to six points, with sliders or by dragging."""
    panel = Panel((200, 12, 600, 300), (-0.3, 5.6), (-1.3, 5.3), "feature x", "target y")
    panel.still += [mk.line(mk.xy(0, panel.ylim), DATA, 0.8), mk.dots(POINTS, DATA, 13)]

    def draw(w: float, b: float) -> Scene:
        predicted = w * X + b
        misses = np.abs(predicted - Y)
        tilt = panel.locate(panel.place([5.2, 5.2 * w + b]), margin=14)
        marks = [
            mk.line(mk.segments(POINTS, mk.xy(X, predicted)), ERROR, 2),
            mk.line(mk.model_lines(panel, [b, w]), MODEL, 3),
            mk.dots(np.array([[0, b], tilt]), MODEL, 12),
            mk.label(panel, equation(b, w), [0.1, 5], MODEL, (8, 0), 19),
            mk.label(panel, "lift", [0, b], MODEL, (12, 22)),
            mk.label(panel, "tilt", tilt, MODEL, (0, 26)),
        ]
        handles = [
            Handle("the bias b", panel, [0, b], MODEL, lambda _, y: {"b": round(y, 2)}),
            Handle("the weight w", panel, tilt, MODEL, lambda _, y: {"w": round((y - b) / 5.2, 2)}),
        ]
        caption = (
            f"The line passes above {np.sum(predicted > Y)} of the 6 points. Its worst miss is "
            f"{misses.max():.2f}, at x = {X[misses.argmax()]}."
        )
        return Scene({panel: marks}, "A line through six points", caption, handles=handles)

    return Description(draw, line_sliders(w=0.1, b=2.5, w_range=(-1, 2), b_range=(-1, 4)))
