"""Lesson 7: the two things that stretch a bowl, unequal scales and correlation."""

from bisect import bisect

import numpy as np
from numpy.typing import ArrayLike

from lrviz.explore import parts
from lrviz.explore.controls import slider
from lrviz.explore.figure import Figure
from lrviz.maths.bowl import Bowl
from lrviz.maths.exact import solve
from lrviz.maths.inputs import Array, dataset
from lrviz.maths.steps import batch_steps
from lrviz.pictures import marks as mk
from lrviz.pictures.palette import BATCH, BOWL, DATA, GRADIENT, INK
from lrviz.pictures.scene import Mark, Panel, Scene
from lrviz.pictures.stills import sample

MOST_STEPS = 1000


def scaling(X: ArrayLike, y: ArrayLike) -> Figure:
    """Morph two centred features from their own units to standard deviations."""
    data = dataset(X, y)
    best = solve(data.X, data.y)
    if data.X.shape[1] != 2 or best.rank < 3:
        raise ValueError("X must have exactly two columns, neither constant nor tied to the other.")
    standard, rows = best.standard_bowl(), sample(len(data.y), 200)[0]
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
    scatter = Panel(parts.LEFT, (-3, 3), (-3, 3), first, second, "Centred, in a shared unit")
    middle = (morphed(0)[0].bottom + morphed(1)[0].bottom) / 2
    (x0, y0), (x1, y1) = middle - 1.1, middle + 1.1
    valley = Panel(parts.MIDDLE, (x0, x1), (y0, y1), "weight 1, rescaled", "weight 2, rescaled")
    valley.title = "Path on the contours"
    amounts = np.linspace(0, 1, 41)
    counts = [plan(morphed(amount)[0])[1] for amount in amounts]
    chart = Panel(parts.RIGHT, (-0.05, 1.05), (1, 3 * max(counts)), ylog=True)
    chart.xlabel, chart.ylabel, chart.title = (
        "0 raw scales, 1 standardised",
        "steps",
        "Steps to arrive",
    )
    chart.still.append(mk.line(mk.xy(amounts, counts), BOWL, 3))

    def draw(standardized: float) -> Scene:
        bowl, sd = morphed(standardized)
        rate, needed = plan(bowl)
        path, route, readouts = _descend(bowl, rate, min(needed, MOST_STEPS))
        levels = mk.ladder_of_levels(2 * bowl.steepest)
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
    return Figure(
        draw, {"standardized": slider(0, 0, 1, 0.02, "raw scales → standardised")}, presets
    )


def collinearity() -> Figure:
    """Two standardised features whose correlation you set, refitted under fresh noise."""
    rng, m, truth = np.random.default_rng(3), 40, np.array([1.8, 0.2])
    raw = rng.normal(size=(m, 2))
    # Centred and orthogonal, so that the sample's correlation is exactly the slider's.
    Q, R = np.linalg.qr(raw - raw.mean(axis=0))
    basis, noise = Q * np.sign(R.diagonal()) * np.sqrt(m), rng.normal(size=(m, 120))

    def refit(correlation: float) -> tuple[Array, Array, tuple[float, float]]:
        X = basis @ [[1, correlation], [0, np.sqrt(1 - correlation**2)]]
        fits = (np.linalg.pinv(X, rcond=1e-9) @ ((X @ truth)[:, None] + noise)).T
        return X, fits, (fits[:, 0].std(), np.sqrt((fits @ X.T).var(axis=0).mean()))

    scatter = Panel(parts.LEFT, (-3, 3), (-3, 3), "x₁", "x₂", "The two features")
    valley = Panel(parts.MIDDLE, (-1, 4), (-2, 3), "weight w₁", "weight w₂", "120 refits")
    chart = Panel(parts.RIGHT, (-0.05, 1.05), (0, 1.3), "correlation", "standard deviation")
    chart.title = "How much refits differ"
    grid = np.linspace(0, 0.99, 100)
    spreads = np.array([refit(correlation)[2] for correlation in grid])
    chart.still += [
        mk.line(mk.xy(grid, spreads[:, 0]), GRADIENT, 3),
        mk.line(mk.xy(grid, spreads[:, 1]), INK, 2, dashed=True),
        mk.label(chart, "weight w₁", [0.95, 0.8], GRADIENT, (-8, 0)),
        mk.label(chart, "predictions", [0, 0.22], INK, (1, -16)),
    ]

    def draw(correlation: float) -> Scene:
        X, fits, (of_weight, of_predictions) = refit(correlation)
        tied = correlation == 1
        bowl = Bowl(X / np.sqrt(m), truth, 0.0, rank=1 if tied else 2)
        path, route, readouts = _descend(bowl, 0.5 / bowl.steepest, 60)
        contours = mk.contours(valley, bowl, mk.ladder_of_levels(16))
        marks = {scatter: [mk.dots(X, DATA, 7, alpha=0.7)], valley: contours, chart: []}
        if tied:
            marks[valley].append(mk.line([[-2, 4], [5, -3]], GRADIENT, 3))
            caption = (
                "Correlation 1: the features are copies, and every point of the line w₁ + w₂ = 2 "
                "is a minimum. Descent from zero stops at the shortest of them, (1, 1)."
            )
        else:
            marks[valley] += [mk.dots(fits, GRADIENT, 5, alpha=0.7), *mk.cross(valley, truth)]
            marks[chart] += [
                mk.dots([correlation, of_weight], GRADIENT, 13),
                mk.dots([correlation, of_predictions], INK, 10),
            ]
            caption = (
                f"Correlation {correlation:g}, condition number {bowl.condition:.0f}: refitted "
                f"weights (dots) vary by ±{of_weight:.2f}, predictions by ±{of_predictions:.2f}. "
                f"After 60 steps descent is {np.hypot(*(path[-1] - truth)):.2f} from the minimum."
            )
        marks[valley] += route
        settings = f"correlation {correlation:g}"
        return Scene(marks, "From a bowl to a trough", caption, 335, readouts, settings=settings)

    presets = {"unrelated": 0, "nearly copies": 0.99, "exact copies": 1}
    controls = {"correlation": slider(0.95, 0, 1, 0.01, "correlation")}
    return Figure(draw, controls, {name: {"correlation": r} for name, r in presets.items()})


def _descend(bowl: Bowl, rate: float, steps: int) -> tuple[Array, list[Mark], list[str]]:
    path = np.vstack([np.zeros(2), batch_steps(bowl, np.zeros(2), np.full(steps, rate))])
    visited = parts.frames(steps)
    return path, mk.route(path, visited, BATCH), [f"step {t:,}" for t in visited.tolist()]
