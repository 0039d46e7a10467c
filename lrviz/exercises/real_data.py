"""Lessons 7 and 8: scaling, and keeping descent stable on real data."""

from functools import cache

import numpy as np

from lrviz.datasets import california_housing
from lrviz.exercises.descending import curvatures
from lrviz.exercises.exercise import Exercise, Mistake, floats, noise, with_ones
from lrviz.solvers.exact import solve
from lrviz.solvers.inputs import Array
from lrviz.solvers.stepper import Stepper


def scaled(values: Array, like: Array, axis: int | None = 0, ddof: int = 0) -> Array:
    return np.asarray((values - like.mean(axis)) / like.std(axis, ddof=ddof))


def unscaled(theta: Array, mean: Array, sd: Array) -> Array:
    return np.append(theta[0] - (theta[1:] / sd) @ mean, theta[1:] / sd)


@cache
def housing_training_part() -> tuple[Array, Array]:
    from sklearn.model_selection import train_test_split  # slow to load, and needed only here

    X, y = (part.to_numpy() for part in california_housing())
    X, _, y, _ = train_test_split(X, y, test_size=0.2, random_state=42)
    return scaled(X, X), y


def describe_sgd(rate: float) -> str:
    X, y = housing_training_part()
    bowl = solve(X, y).bowl()
    stepper = Stepper(X, y, bowl, 0 * bowl.bottom, size=1, seed=0)
    stepper.advance(5, float(rate), decay=0)
    if not stepper.overflowed and stepper.trail()[2][-len(y) :].max() < 0.6:
        return "the training MSE stays under 0.6 all through the fifth epoch"
    if rate < stepper.safe_rate():
        return "the training MSE is still on its way down to 0.6 in the fifth epoch"
    return "the training MSE leaps above 0.6 in the fifth epoch, or blows up before it"


EXERCISES = [
    Exercise(
        "standardize",
        lambda train, test: (scaled(train, train), scaled(test, train)),
        [
            Mistake(
                "test statistics",
                lambda train, test: (scaled(train, train), scaled(test, test)),
                "The test part is scaled with its own mean and sd. Use the training part's, or "
                "the same sample gets different numbers in the two.",
            ),
            Mistake(
                "test statistics",
                lambda a, b: (scaled(a, np.vstack([a, b])), scaled(b, np.vstack([a, b]))),
                "The mean and sd include the test rows. Take them from the training rows alone.",
            ),
            Mistake(
                "no axis",
                lambda train, test: (scaled(train, train, None), scaled(test, train, None)),
                "One mean and sd serve all the columns. Each needs its own: pass axis=0.",
            ),
            Mistake(
                "brackets",
                lambda a, b: (a - a.mean(0) / a.std(0), b - a.mean(0) / a.std(0)),
                "It divides only the mean by the sd. Subtract first, inside brackets.",
            ),
            Mistake(
                "variance",
                lambda a, b: (scaled(a, a) / a.std(0), scaled(b, a) / a.std(0)),
                "It divides by the variance. Divide by the standard deviation.",
            ),
            Mistake(
                "m − 1",
                lambda a, b: (scaled(a, a, ddof=1), scaled(b, a, ddof=1)),
                "The idea is right, but this sd divides by m − 1. Divide by m, as np.std does.",
            ),
        ],
        [
            floats(train=[[1, 100], [2, 300], [6, 200]], test=[[4, 400], [0, 100]]),
            {"train": noise(6, 3), "test": noise(4, 3)},
        ],
    ),
    Exercise(
        "original_units",
        unscaled,
        [
            Mistake(
                "forgotten intercept",
                lambda theta, mean, sd: unscaled(theta, 0 * mean, sd),
                "The weights are right, but subtracting the means moved the intercept too.",
            ),
            Mistake(
                "flipped sign",
                lambda theta, mean, sd: unscaled(theta, -mean, sd),
                "The weights are right. The means were subtracted, so their part is too.",
            ),
            Mistake(
                "multiplied",
                lambda theta, mean, sd: unscaled(theta, mean, 1 / sd),
                "The weights are multiplied by sd. They multiply x / sd, so divide.",
            ),
            Mistake(
                "old weights",
                lambda theta, mean, sd: unscaled(theta, mean * sd, sd),
                "The intercept is corrected with the standardised weights. Use the new ones.",
            ),
        ],
        [
            floats(theta=[5, 6], mean=[10], sd=[2]),
            {"theta": noise(4), "mean": noise(3), "sd": np.array([0.5, 3, 40])},
        ],
    ),
    Exercise(
        "sgd_limit",
        lambda X: 2 / (X**2).sum(axis=1).max(),
        [
            Mistake(
                "typical row",
                lambda X: 2 / (X**2).sum(axis=1).mean(),
                "That suits the average row. The longest row sets the limit.",
            ),
            Mistake(
                "batch limit",
                lambda X: 2 / curvatures(X)[-1],
                "That is the limit for batch descent. SGD meets each row on its own.",
            ),
            Mistake(
                "not squared",
                lambda X: 2 / np.linalg.norm(X, axis=1).max(),
                "The limit has the squared length of the row.",
            ),
            Mistake(
                "columns",
                lambda X: 2 / (X**2).sum(axis=0).max(),
                "It adds up down the columns. A sample is a row: use axis=1.",
            ),
            Mistake(
                "factor of 2",
                lambda X: 1 / (X**2).sum(axis=1).max(),
                "At that rate the longest row's residual becomes 0. It shrinks up to twice that.",
            ),
        ],
        [floats(X=[[1, 0], [1, 2], [1, 3]]), {"X": with_ones(noise(6, 3))}],
    ),
    Exercise(
        "repair",
        1e-4,
        [
            Mistake("too large", 0.01, "The far-out districts still throw it off. Go smaller."),
            Mistake("too small", 1e-6, "It is stable, but too slow for five epochs. Go larger."),
        ],
        describe=describe_sgd,
    ),
]
