"""Lessons 5 and 6: what a gradient is, and how well a batch estimates it."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lrviz.explore import parts
from lrviz.explore.controls import Dragged, batch_slider
from lrviz.explore.figure import Figure
from lrviz.maths.exact import solve
from lrviz.maths.inputs import whole
from lrviz.pictures import marks as mk
from lrviz.pictures import palette
from lrviz.pictures.palette import BOWL, GRADIENT, INK, MODEL
from lrviz.pictures.scene import Panel, Scene


def slices(x: ArrayLike, y: ArrayLike) -> Figure:
    """The two partial derivatives of J as slopes of slices, and the gradient they make."""
    data = parts.one_feature(x, y)
    bowl = solve(data.X, data.y).bowl()
    labels = "bias b", "weight w", "Drag the point"
    valley = parts.bowl_panel(parts.LEFT, bowl, -0.8 * bowl.bottom, labels)
    valley.still += mk.cross(valley, bowl.bottom)
    limits = valley.xlim, valley.ylim
    top = 0.25 * float(bowl.mse(np.transpose(limits)).max())
    cuts = [
        Panel(box, lim, (-0.05 * top, top), name, "J", f"Slice with {other} held still")
        for box, lim, name, other in zip(
            (parts.MIDDLE, parts.RIGHT), limits, labels, "wb", strict=False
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
        handle = parts.parameter_handle(valley, at, MODEL, lambda *to: {"theta": to})
        return Scene(marks, "Partial derivatives", caption, 335, handles=[handle])

    return Figure(draw, {"theta": Dragged(value=tuple(bowl.bottom * [-0.7, 0.55]))})


def fan(x: ArrayLike, y: ArrayLike, *, seed: int = 0) -> Figure:
    """The steps that 30 different batches would take from one point, around the true step."""
    data = parts.one_feature(x, y)
    m, design = len(data.y), mk.xy(1, data.X[:, 0])
    bowl, origin = solve(data.X, data.y).bowl(), np.zeros(2)
    labels = "bias b", "weight w", "Steps proposed by 30 batches"
    valley = parts.bowl_panel((110, 30, 400, 290), bowl, origin, labels)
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
    orders = np.random.default_rng(whole(seed, "seed", 0)).random((30, m)).argsort(axis=1)

    def draw(batch_size: int, theta: Any) -> Scene:
        size, at = min(whole(batch_size, "batch_size"), m), np.array(theta, float)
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
        handle = parts.parameter_handle(valley, at, INK, lambda *to: {"theta": to})
        return Scene(marks, "A fan of gradients", caption, 370, handles=[handle])

    controls = {"batch_size": batch_slider(min(8, m), m), "theta": Dragged(value=tuple(origin))}
    return Figure(draw, controls)
