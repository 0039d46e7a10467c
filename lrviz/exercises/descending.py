"""Lessons 4 to 6: steps, limits and batches."""

from functools import partial
from typing import Any

import numpy as np

from lrviz.exercises.exercise import Exercise, Mistake, floats, noise, with_ones
from lrviz.solvers.inputs import Array


def parabola_slope(w: float) -> float:
    """the function 20w − 15.9"""
    return 20 * w - 15.9


def cubic_slope(w: float) -> float:
    """the function 4w³"""
    return 4 * w**3


def step(
    x: Array, y: Array, w: float, b: float, alpha: float, times: float = 1, early: str = ""
) -> tuple[float, float]:
    """The update, or with `early` the one in which that parameter moves before the other."""
    rate = times * alpha
    new_w, new_b = w - rate * np.mean((w * x + b - y) * x), b - rate * np.mean(w * x + b - y)
    if early == "w":
        new_b = step(x, y, new_w, b, alpha)[1]
    if early == "b":
        new_w = step(x, y, w, new_b, alpha)[0]
    return new_w, new_b


def curvatures(X: Array) -> Array:
    return np.asarray(np.linalg.eigvalsh(X.T @ X / len(X)), float)


def epoch(
    X: Array, y: Array, theta: Array, alpha: float, size: int, order: Any, slip: str = ""
) -> Array:
    end = len(y) - len(y) % size if slip == "drop" else len(y)
    for first in range(0, end, size):
        rows = np.arange(len(y)) if slip == "full" else order[first : first + size]
        divisor = {"sum": 1, "B": size, "m": len(y)}.get(slip, len(rows))
        theta = theta - alpha * X[rows].T @ (X[rows] @ theta - y[rows]) / divisor
    return theta


def batches(m: int, size: int, epochs: int, rng: np.random.Generator, slip: str = "") -> list[Any]:
    if slip == "draw":
        return list(rng.integers(m, size=(epochs * -(-m // size), size)))
    order = rng.permutation(m)
    end = m - m % size if slip == "drop" else m
    dealt = []
    for _ in range(epochs):
        if slip != "once":
            order = rng.choice(m, m, replace=slip == "replace")
        dealt += [order[first : first + size] for first in range(0, end, size)]
    return dealt


def describe_batches(dealt: Any, m: int, batch_size: int, epochs: int, **_: Any) -> str:
    """Any fair shuffle is right, so the check looks at what the batches do, not what they are."""
    lists = [np.ravel(batch).tolist() for batch in dealt]
    rows = [row for batch in lists for row in batch]
    each = len(rows) // epochs
    orders = [rows[e * each : (e + 1) * each] for e in range(epochs)]
    whole = all(sorted(order) == list(range(m)) for order in orders)
    cuts = range(0, each, batch_size)
    groupings = {frozenset(frozenset(o[i : i + batch_size]) for i in cuts) for o in orders}
    return (
        f"batches of sizes {[len(batch) for batch in lists]}\n"
        f"{'each epoch visits every row once' if whole else 'an epoch misses some rows'}\n"
        f"{'each epoch has new' if len(groupings) == epochs else 'epochs repeat the same'} batches"
    )


EXERCISES = [
    Exercise(
        "step_1d",
        lambda w, alpha, slope: w - alpha * slope(w),
        [
            Mistake(
                "flipped sign",
                lambda w, alpha, slope: w + alpha * slope(w),
                "It steps with the slope, which is uphill. Subtract.",
            ),
            Mistake("no rate", lambda w, alpha, slope: w - slope(w), "Scale the slope by alpha."),
            *(
                Mistake(
                    "only the step",
                    lambda w, alpha, slope, sign=sign: sign * alpha * slope(w),
                    "That is the size of the step. Return the new w.",
                )
                for sign in (1, -1)
            ),
            Mistake(
                "fixed slope",
                lambda w, alpha, slope: w - alpha * parabola_slope(w),
                "It always uses this lesson's parabola. Call the slope function that it is given.",
            ),
        ],
        [
            {"w": 2.0, "alpha": 0.01, "slope": parabola_slope},
            {"w": -3.0, "alpha": 0.07, "slope": parabola_slope},
            {"w": 1.5, "alpha": 0.1, "slope": cubic_slope},
        ],
    ),
    Exercise(
        "limit_1d",  # of f(w) = 4w² − 3w + 1, where each step multiplies the error by 1 − 8α
        2 / 8,
        [
            Mistake("one step", 1 / 8, "That rate lands in one step. Larger ones still converge."),
            Mistake("factor of 2", 2 / 4, "The slope of 4w² is 8w, not 4w."),
            Mistake("old parabola", 2 / 20, "That is the limit for e(w). This one is gentler."),
            Mistake("the minimum", 3 / 8, "That is where the minimum is, not a learning rate."),
        ],
    ),
    Exercise(
        "descent_step",
        step,
        [
            Mistake("flipped sign", partial(step, times=-1)),
            Mistake("factor of 2", partial(step, times=2)),
            Mistake("factor of 2", partial(step, times=0.5)),
            Mistake("missing 1/m", lambda x, y, w, b, alpha: step(x, y, w, b, alpha, len(x))),
            Mistake(
                "b updated with the new w",
                partial(step, early="w"),
                "b is updated with the new w. Work out both slopes before you move either.",
            ),
            Mistake(
                "w updated with the new b",
                partial(step, early="b"),
                "w is updated with the new b. Work out both slopes before you move either.",
            ),
            Mistake(
                "forgotten intercept",
                lambda x, y, w, b, alpha: step(x, y + b, w, b, alpha),
                "The predictions leave out b.",
            ),
            Mistake(
                "forgotten intercept",
                lambda x, y, w, b, alpha: (step(x, y, w, b, alpha)[0], b),
                "b never moves. It has a slope too.",
            ),
            Mistake(
                "no x",
                lambda x, y, w, b, alpha: np.subtract((w, b), alpha * np.mean(w * x + b - y)),
                "The slope for w is the mean of the residuals times x.",
            ),
            Mistake("swapped", lambda *a: step(*a)[::-1], "Return w first, then b."),
        ],
        [
            floats(x=[0, 1, 3], y=[1, 2, 2], w=2.0, b=1.0, alpha=0.1),
            {"x": noise(5), "y": noise(6)[:5], "w": -0.4, "b": 0.7, "alpha": 0.05},
            {"x": noise(8), "y": noise(9)[:8], "w": 1.3, "b": -2.0, "alpha": 0.02},
        ],
    ),
    Exercise(
        "rate_limit",
        lambda X: 2 / curvatures(X)[-1],
        [
            Mistake("missing 1/m", lambda X: 2 / curvatures(X)[-1] / len(X), "Divide XᵀX by m."),
            Mistake(
                "factor of 2",
                lambda X: 1 / curvatures(X)[-1],
                "1/λmax is where the zigzag begins. Descent converges up to twice that.",
            ),
            Mistake("fixed m", lambda X: 2 / curvatures(X)[-1] * 6 / len(X)),
            Mistake(
                "smallest eigenvalue",
                lambda X: 2 / curvatures(X)[0],
                "That uses the smallest eigenvalue. The steepest direction sets the limit.",
            ),
        ],
        [floats(X=[[1, 0], [1, 1], [1, 3]]), {"X": with_ones(noise(5, 2))}, {"X": noise(7, 4)}],
    ),
    Exercise(
        "one_epoch",
        epoch,
        [
            Mistake("flipped sign", lambda X, y, t, alpha, *a: epoch(X, y, t, -alpha, *a)),
            Mistake("factor of 2", lambda X, y, t, alpha, *a: epoch(X, y, t, 2 * alpha, *a)),
            Mistake(
                "dropped last batch",
                partial(epoch, slip="drop"),
                "The short last batch is dropped, so its rows teach nothing.",
            ),
            Mistake("missing 1/m", partial(epoch, slip="sum"), "Divide by the batch's size."),
            Mistake(
                "short batch over B",
                partial(epoch, slip="B"),
                "The last batch is short. Divide it by its own number of rows, not by batch_size.",
            ),
            Mistake("over m", partial(epoch, slip="m"), "Divide by the batch's size, not by m."),
            Mistake(
                "full gradient",
                partial(epoch, slip="full"),
                "Each step uses all the rows. Use only the batch's.",
            ),
            Mistake(
                "early return",
                lambda X, y, t, alpha, size, order: epoch(
                    X[order[:size]], y[order[:size]], t, alpha, size, np.arange(size)
                ),
                "It stops after the first batch. Is the return inside the loop?",
            ),
            Mistake(
                "order ignored",
                lambda X, y, t, alpha, size, _: epoch(X, y, t, alpha, size, np.arange(len(y))),
                "It takes the rows as they are stored. Take them as they come in order.",
            ),
        ],
        [
            {"X": with_ones(noise(m, d)), "y": noise(m), "theta": noise(d + 1), "alpha": 0.1}
            | {"batch_size": size, "order": np.roll(np.arange(m)[::-1], 1)}
            for m, d, size in [(3, 1, 2), (7, 2, 3), (6, 2, 2), (4, 1, 1), (11, 1, 4)]
        ],
    ),
    Exercise(
        "deal_batches",
        batches,
        [
            Mistake(
                "no reshuffle",
                partial(batches, slip="once"),
                "Every epoch has the same batches. Shuffle all the rows for each epoch; if you "
                "shuffle in place, copy each batch, since a slice is only a view.",
            ),
            Mistake(
                "dropped last batch",
                partial(batches, slip="drop"),
                "The short last batch of each epoch is dropped.",
            ),
            *(
                Mistake(
                    "with replacement",
                    partial(batches, slip=slip),
                    "Rows are drawn afresh, so some come twice in an epoch and others never.",
                )
                for slip in ("replace", "draw")
            ),
        ],
        [
            {"m": m, "batch_size": size, "epochs": epochs, "rng": np.random.default_rng(0)}
            for m, size, epochs in [(14, 4, 2), (15, 5, 3), (17, 7, 2)]
        ],
        describe_batches,
    ),
]
