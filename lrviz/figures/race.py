"""Lesson 6: batch, mini-batch and stochastic descent on one bowl."""

import numpy as np
from numpy.typing import ArrayLike

from lrviz.figures.shared import panels
from lrviz.figures.shared.controls import Control, Switch, rate_slider, rounded
from lrviz.figures.shared.description import Description
from lrviz.pictures import marks as mk
from lrviz.pictures import palette
from lrviz.pictures.scene import Mark, Panel, Scene
from lrviz.solvers.exact import solve
from lrviz.solvers.inputs import positive, whole_number
from lrviz.solvers.stepper import Stepper

EPOCHS, UPDATES = 4, 100


def race(x: ArrayLike, y: ArrayLike, *, seed: int = 0) -> Description:
    """The three at one learning rate, given the same number of samples or of updates."""
    data = panels.one_feature(x, y)
    m, bowl, start = len(data.y), solve(data.X, data.y).bowl(), np.zeros(2)
    labels = "bias b", "weight w", "Three paths"
    valley = panels.bowl_panel((80, 30, 400, 290), bowl, start, labels)
    valley.still += mk.cross(valley, bowl.bottom)
    clocks = [("samples seen", EPOCHS * m), ("updates", UPDATES)]
    charts = [
        panels.loss_panel((590, 30, 390, 290), *clock, bowl.floor, float(bowl.mse(start)))
        for clock in clocks
    ]

    def draw(learning_rate: float, count_updates: bool) -> Scene:
        rate, chart = positive(learning_rate, "learning_rate"), charts[count_updates]
        unit, budget = clocks[count_updates]
        ticks = panels.frames(budget)
        marks: dict[Panel, list[Mark]] = {valley: [], chart: []}
        results = []
        for lane, size in enumerate((1, max(min(10, m // 2), 2), m)):
            stepper = Stepper(data.X, data.y, bowl, start, size, whole_number(seed, "seed", 0))
            stepper.advance(-(-UPDATES // stepper.per_epoch) if count_updates else EPOCHS, rate, 0)
            steps, path, losses = stepper.trail()
            seen = steps // stepper.per_epoch * m + steps % stepper.per_epoch * size
            clock = steps if count_updates else seen
            reached = np.searchsorted(clock, ticks, side="right") - 1
            last = reached[-1]
            name, colour = palette.method(size, m)
            points = mk.xy(clock, losses)
            marks[valley] += mk.route(path[: last + 1], reached, colour, beads=size == m)
            marks[chart] += mk.route(points[: last + 1], reached, colour, beads=False)
            corner = chart.xlim[1], chart.ylim[1]
            key = f"{name}, B = {size}"
            marks[chart].append(mk.label(chart, key, corner, colour, (-1, 66 - 19 * lane)))
            cost = f"{seen[last]:,} samples" if count_updates else f"{last:,} updates"
            lost = losses[last] > 100 * losses[0]
            results.append(
                f"{name}, " + ("diverged" if lost else f"{cost}, MSE {losses[last]:.3g}")
            )
        caption = f"α = {rate:g}, {budget:,} {unit} each: {'; '.join(results)}."
        readouts = [f"{unit}: {tick:,}" for tick in ticks.tolist()]
        return Scene(marks, "A race", caption, 370, readouts, settings=f"α = {rate:g}")

    controls: dict[str, Control] = {
        "learning_rate": rate_slider(rounded(bowl.limit / 20), bowl.limit / 500, bowl.limit),
        "count_updates": Switch("count updates, not samples"),
    }
    return Description(draw, controls)
