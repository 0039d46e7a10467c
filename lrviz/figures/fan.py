"""Lesson 6: how well a batch estimates the gradient."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lrviz.figures.shared import panels
from lrviz.figures.shared.controls import Control, Dragged, batch_slider
from lrviz.figures.shared.description import Description
from lrviz.pictures import marks as mk
from lrviz.pictures import palette
from lrviz.pictures.palette import BOWL, INK
from lrviz.pictures.scene import Panel, Scene
from lrviz.solvers.exact import solve
from lrviz.solvers.inputs import whole_number


def fan(x: ArrayLike, y: ArrayLike, *, seed: int = 0) -> Description:
    """The steps that 30 different batches would take from one point, around the true step."""
    data = panels.one_feature(x, y)
    m, design = len(data.y), mk.xy(1, data.X[:, 0])
    bowl, origin = solve(data.X, data.y).bowl(), np.zeros(2)
    labels = "bias b", "weight w", "Steps proposed by 30 batches"
    valley = panels.bowl_panel((110, 30, 400, 290), bowl, origin, labels)
    valley.still += mk.cross(valley, bowl.bottom)
    chart = Panel((640, 30, 320, 290), (0.85, 1.2 * m), (-0.04, 1.25), xlog=True)
    chart.xlabel, chart.ylabel, chart.title = "batch size B", "relative to B = 1", "Their spread"
    sizes = np.geomspace(1, m, 120)
    chart.still += [
        mk.line(mk.xy(sizes, sizes**-0.5), INK, 1.2, dashed=True),
        mk.line(mk.xy(sizes, np.sqrt(np.abs(m - sizes) / (m - 1) / sizes)), BOWL, 3),
        mk.label(chart, "1/√B", [m, m**-0.5], INK, (-1, -18)),
        mk.label(chart, "expected", [1.5, 0.82], BOWL, (12, -4)),
    ]
    orders = np.random.default_rng(whole_number(seed, "seed", 0)).random((30, m)).argsort(axis=1)

    def draw(batch_size: int, theta: Any) -> Scene:
        size, at = min(whole_number(batch_size, "batch_size"), m), np.array(theta, float)
        each = design * (design @ at - data.y)[:, None]
        true, estimates = each.mean(axis=0), each[orders[:, :size]].mean(axis=1)
        spread = np.sqrt(np.square(estimates - true).sum(axis=1).mean())
        relative = spread / (np.sqrt(each.var(axis=0).sum()) or 1)
        _, colour = palette.method(size, m)
        rate = 0.4 * bowl.limit
        marks = {
            valley: [
                mk.line(mk.arrows(valley, at, at - rate * estimates, 7), colour, 1.3, alpha=0.7),
                mk.line(mk.arrows(valley, at, at - rate * true, 13), INK, 3),
                mk.dots(at, INK, 9),
            ],
            chart: [mk.dots([size, relative], colour, 13)],
        }
        caption = (
            f"B = {size}: each thin arrow is one batch's step, and the thick one is the step of "
            f"the true gradient, whose length is {np.hypot(*true):.2f}. These 30 estimates of "
            f"that gradient have a spread of {spread:.2f}."
        )
        handle = panels.parameter_handle(valley, at, INK, lambda *to: {"theta": to})
        return Scene(marks, "A fan of gradients", caption, 370, handles=[handle])

    controls: dict[str, Control] = {
        "batch_size": batch_slider(min(8, m), m),
        "theta": Dragged(value=tuple(origin)),
    }
    return Description(draw, controls)
