"""Lesson 5: what a gradient is."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lrviz.figures.shared import panels
from lrviz.figures.shared.controls import Dragged
from lrviz.figures.shared.description import Description
from lrviz.pictures import marks as mk
from lrviz.pictures.palette import BOWL, GRADIENT, INK, MODEL
from lrviz.pictures.scene import Panel, Scene
from lrviz.solvers.exact import solve


def slices(x: ArrayLike, y: ArrayLike) -> Description:
    """The two partial derivatives of J as slopes of slices, and the gradient they make."""
    data = panels.one_feature(x, y)
    bowl = solve(data.X, data.y).bowl()
    labels = "bias b", "weight w", "Drag the point"
    valley = panels.bowl_panel(panels.LEFT, bowl, -0.8 * bowl.bottom, labels)
    valley.still += mk.cross(valley, bowl.bottom)
    limits = valley.xlim, valley.ylim
    top = 0.25 * float(bowl.mse(np.transpose(limits)).max())
    cuts = [
        Panel(box, lim, (-0.05 * top, top), name, "J", f"Slice with {other} held still")
        for box, lim, name, other in zip(
            (panels.MIDDLE, panels.RIGHT), limits, labels, "wb", strict=False
        )
    ]

    def draw(theta: Any) -> Scene:
        at = np.array(theta, float)
        gradient, height = bowl.root.T @ bowl.root @ (at - bowl.bottom), bowl.mse(at) / 2
        tip = at + 0.9 * gradient / bowl.steepest
        crosshair = mk.strokes([mk.xy(valley.xlim, at[1]), mk.xy(at[0], valley.ylim)])
        marks = {
            valley: [
                mk.line(crosshair, INK, 1, dashed=True),
                *mk.contours(valley, bowl, [bowl.excess(at)], shaded=False),
                mk.line(mk.arrows(valley, at, tip), GRADIENT, 3),
                mk.dots(at, MODEL, 13),
                mk.label(valley, "∇J", tip, GRADIENT, (-10, 4), 17),
            ]
        }
        for j, cut in enumerate(cuts):
            along = np.linspace(*cut.xlim, 60)
            thetas = np.where(np.arange(2) == j, along[:, None], at)
            run = 0.16 * np.ptp(cut.xlim) * np.array([-1, 1])
            words = f"∂J/∂{'bw'[j]} = {gradient[j]:.2f}".replace("-", "−")
            marks[cut] = [
                mk.line(mk.xy(along, bowl.mse(thetas) / 2), BOWL, 3),
                mk.line(mk.xy(at[j] + run, height + gradient[j] * run), GRADIENT, 3),
                mk.dots([at[j], height], MODEL, 13),
                mk.label(cut, words, [sum(cut.xlim) / 2, top], GRADIENT, (0, 14), 17),
            ]
        caption = (
            f"The slopes of the two slices make the gradient, ({gradient[0]:.2f}, "
            f"{gradient[1]:.2f}). It points uphill, at a right angle to the contour it starts on."
        ).replace("-", "−")
        if np.abs(gradient).max() < 0.005:
            caption = "Both slices are level and the gradient is zero: this is the minimum."
        handle = panels.parameter_handle(valley, at, MODEL, lambda *to: {"theta": to})
        return Scene(marks, "Partial derivatives", caption, 335, handles=[handle])

    return Description(draw, {"theta": Dragged(value=tuple(bowl.bottom * [-0.7, 0.55]))})
