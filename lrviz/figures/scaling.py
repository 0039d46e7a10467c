"""Lesson 7: unequal scales stretch the bowl."""

from bisect import bisect

import numpy as np
from numpy.typing import ArrayLike

from lrviz.figures.shared import panels
from lrviz.figures.shared.batch_route import batch_route
from lrviz.figures.shared.controls import slider
from lrviz.figures.shared.description import Description
from lrviz.pictures import marks as mk
from lrviz.pictures.palette import BATCH, BOWL, DATA, INK
from lrviz.pictures.scene import Panel, Scene
from lrviz.solvers.bowl import Bowl
from lrviz.solvers.exact import solve
from lrviz.solvers.inputs import Array, dataset
from lrviz.solvers.rows import some_rows

MOST_STEPS = 1000


def scaling(X: ArrayLike, y: ArrayLike) -> Description:
    """Morph two centred features from their own units to standard deviations."""
    data = dataset(X, y)
    best = solve(data.X, data.y)
    if data.X.shape[1] != 2 or best.rank < 3:
        raise ValueError("X must have exactly two columns, neither constant nor tied to the other.")
    standard, rows = best.standard_bowl(), some_rows(len(data.y), 200)[0]
    cloud = best.standardize(data.X[rows])

    def morphed(amount: float) -> tuple[Bowl, Array]:
        """The bowl with its minimum moved to distance 1, so that the axes can hold still."""
        sd = (best.sd / best.sd.max()) ** (1 - amount)
        bottom = standard.bottom[1:] / sd
        return Bowl(best.root * sd, bottom / (np.hypot(*bottom) or 1), 0.0, rank=2), sd

    def plan(bowl: Bowl) -> tuple[float, int]:
        """A rate near the limit, and the steps until the flattest direction has 0.1% to go."""
        rate = min(0.9 * bowl.limit, 2 / (bowl.steepest + bowl.flattest))
        return rate, int(np.ceil(np.log(0.001) / np.log1p(-min(rate * bowl.flattest, 0.9999))))

    first, second = data.names
    scatter = Panel(panels.LEFT, (-3, 3), (-3, 3), first, second, "Centred, in a shared unit")
    middle = (morphed(0)[0].bottom + morphed(1)[0].bottom) / 2
    (x0, y0), (x1, y1) = middle - 1.1, middle + 1.1
    valley = Panel(panels.MIDDLE, (x0, x1), (y0, y1), "weight 1, rescaled", "weight 2, rescaled")
    valley.title = "Path on the contours"
    amounts = np.linspace(0, 1, 41)
    counts = [plan(morphed(amount)[0])[1] for amount in amounts]
    chart = Panel(panels.RIGHT, (-0.05, 1.05), (1, 3 * max(counts)), ylog=True)
    chart.xlabel, chart.ylabel, chart.title = (
        "0 raw scales, 1 standardised",
        "steps",
        "Steps to arrive",
    )
    chart.still.append(mk.line(mk.xy(amounts, counts), BOWL, 3))

    def draw(standardized: float) -> Scene:
        bowl, sd = morphed(standardized)
        rate, needed = plan(bowl)
        path, route, readouts = batch_route(bowl, rate, min(needed, MOST_STEPS))
        levels = mk.contour_levels(2 * bowl.steepest)
        marks = {
            scatter: [mk.dots(cloud * sd, DATA, 5, alpha=0.6)],
            valley: [*mk.contours(valley, bowl, levels), *route, *mk.cross(valley, bowl.bottom)],
            chart: [
                mk.dots([standardized, needed], BATCH, 13),
                mk.label(chart, f"{needed:,}", [standardized, needed], BATCH, (10, -16), 17),
            ],
        }
        marks[valley].append(mk.label(valley, "start", path[0], INK, (0, 16)))
        shape = ("round enough", "oval", "a narrow ravine")[bisect([6, 30], bowl.condition)]
        caption = (
            f"The condition number is {bowl.condition:,.1f}: the bowl is {shape}. With α near "
            f"its limit, descent takes {needed:,} steps to cover 99.9% of the way."
        ) + f" The first {MOST_STEPS:,} are drawn." * (needed > MOST_STEPS)
        settings = f"{standardized:.0%} standardised"
        return Scene(
            marks, "From raw scales to standardised", caption, 335, readouts, settings=settings
        )

    presets = {"raw scales": {"standardized": 0}, "standardised": {"standardized": 1}}
    return Description(
        draw, {"standardized": slider(0, 0, 1, 0.02, "raw scales → standardised")}, presets
    )
