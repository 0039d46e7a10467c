"""Lesson 2: residuals as squares."""

import numpy as np

from lrviz.figures.shared.controls import Dragged
from lrviz.figures.shared.description import Description
from lrviz.figures.shared.panels import equation, parameter_handle
from lrviz.figures.shared.points import POINTS, Points, data_panel, line_sliders, point_handles
from lrviz.pictures import marks as mk
from lrviz.pictures.palette import DATA, ERROR, MODEL
from lrviz.pictures.scene import Panel, Scene
from lrviz.solvers.exact import solve


def squares() -> Description:
    """Residuals as squares, beside the contours of their mean area."""
    left = data_panel("Each residual, squared")
    right = Panel((560, 30, 400, 290), (-1.6, 2.8), (-0.5, 1.7), "bias b", "weight w", "MSE")

    def draw(w: float, b: float, points: Points) -> Scene:
        x, y = np.transpose(points)
        bowl, theta = solve(x[:, None], y).bowl(), np.array([b, w])
        predicted, loss = w * x + b, float(bowl.mse(theta))
        # On the side away from the line, so that the line does not cut through its squares.
        tiles = mk.boxes(x, x + np.copysign(1, w) * (predicted - y), y, predicted)
        marks = {
            left: [
                *(mk.fill(tile, ERROR, 0.22) for tile in tiles.reshape(-1, 6, 2)[:, :5]),
                mk.line(tiles, ERROR, 1),
                mk.line(mk.model_lines(left, theta), MODEL, 3),
                mk.dots(points, DATA, 13),
            ],
            right: [
                *mk.contours(right, bowl, mk.contour_levels(30)),
                *mk.cross(right, bowl.bottom, f"lowest, {bowl.floor:.3f}", (-12, 18)),
                mk.dots(theta, MODEL, 13),
                mk.label(right, f"{loss:.3f}", theta, MODEL, (16, -14)),
            ],
        }
        verdict = f"The lowest that any line reaches is {bowl.floor:.3f}."
        if loss - bowl.floor < 0.002:
            verdict = "You are at the bottom of the bowl."
        caption = f"{equation(b, w)}. The squares' mean area, the MSE, is {loss:.3f}. {verdict}"
        mover = parameter_handle(right, theta, MODEL, lambda b, w: {"b": b, "w": w})
        handles = [mover, *point_handles(left, points)]
        return Scene(marks, "Residual squares and the loss", caption, 370, handles=handles)

    sliders = line_sliders(w=0.2, b=1.2, w_range=right.ylim, b_range=right.xlim)
    return Description(draw, {**sliders, "points": Dragged(value=POINTS)})
