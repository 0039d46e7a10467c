"""Lessons 1 to 3: predicting, measuring and solving."""

import numpy as np

from lrviz.exercises.exercise import Exercise, Mistake, floats, noise, with_ones
from lrviz.solvers.exact import least_squares
from lrviz.solvers.inputs import Array
from lrviz.solvers.metrics import mse, r2


def best_theta(features: Array, y: Array, fit_intercept: bool = True) -> Array:
    fit = least_squares(features, y, fit_intercept)
    return np.append(fit.intercept, fit.coef)


PAIRS = [
    floats(y=[1, 2, 6], y_pred=[5, 1, 7]),
    {"y": noise(5), "y_pred": noise(6)[:5]},
    {"y": noise(8), "y_pred": noise(9)[:8]},
]

EXERCISES = [
    Exercise(
        "predict",
        lambda x, w, b: w * x + b,
        [
            Mistake("flipped sign", lambda x, w, b: w * x - b, "The bias is added: ŷ = wx + b."),
            Mistake("forgotten intercept", lambda x, w, b: w * x),
            Mistake("swapped", lambda x, w, b: b * x + w, "w multiplies x, and b is added."),
            Mistake("brackets", lambda x, w, b: w * (x + b), "Multiply first, then add b."),
        ],
        [floats(x=[0, 1, 2], w=3.0, b=5.0), {"x": noise(6), "w": -0.7, "b": 1.9}],
    ),
    Exercise(
        "predict_many",
        lambda features, theta: with_ones(features) @ theta,
        [
            Mistake("forgotten intercept", lambda features, theta: features @ theta[1:]),
            Mistake(
                "intercept last",
                lambda features, theta: features @ theta[:-1] + theta[-1],
                "The intercept is the first entry of θ, not the last.",
            ),
            Mistake(
                "no sum",
                lambda features, theta: features * theta[1:] + theta[0],
                "* multiplies entry by entry. Use @, which also adds up along each row.",
            ),
        ],
        [
            floats(features=[[1, 2], [3, 0], [0, 1]], theta=[10, 2, -3]),
            {"features": noise(5, 3), "theta": noise(4)},
            {"features": noise(4, 4), "theta": noise(5)},
        ],
    ),
    Exercise(
        "mse",
        mse,
        [
            Mistake("missing 1/m", lambda y, p: mse(y, p) * len(y)),
            Mistake("factor of 2", lambda y, p: mse(y, p) / 2, "It is half the MSE. Drop the ½."),
            Mistake("root", lambda y, p: mse(y, p) ** 0.5, "That is the RMSE. Take no root."),
            Mistake(
                "not squared",
                lambda y, p: np.mean(np.ravel(p) - y),
                "The residuals are not squared, so misses on opposite sides cancel.",
            ),
            Mistake(
                "squared last",
                lambda y, p: np.mean(np.ravel(p) - y) ** 2,
                "Square each residual first, and take the mean afterwards.",
            ),
            Mistake(
                "absolute",
                lambda y, p: np.mean(np.abs(np.ravel(p) - y)),
                "That is the mean absolute error. Square the residuals.",
            ),
            Mistake("no mean", lambda y, p: (np.ravel(p) - y) ** 2, "Average those squares."),
            Mistake(
                "variance",
                lambda y, p: np.var(np.ravel(p) - y),
                "That is the residuals' variance, which takes away their mean first.",
            ),
            *(
                Mistake("broadcasting", lambda y, p, add=add: add((p - y) ** 2) / len(y))
                for add in (sum, np.sum, lambda squares: np.mean(squares) * len(squares))
            ),
        ],
        [*PAIRS, floats(y=[1, 2, 6], y_pred=[[5], [1], [7]])],
    ),
    Exercise(
        "r2",
        r2,
        [
            Mistake("no 1 minus", lambda y, p: 1 - r2(y, p), "That is the ratio. Take it from 1."),
            *(
                Mistake(
                    "missing 1/m",
                    lambda y, p, power=power: 1 - (1 - r2(y, p)) * len(y) ** power,
                    "It mixes a sum with a mean. Use two sums or two means.",
                )
                for power in (1, -1)
            ),
            Mistake(
                "wrong baseline",
                lambda y, p: r2(p, y),
                "The baseline comes from the targets y, not from the predictions.",
            ),
            Mistake(
                "correlation",
                lambda y, p: np.corrcoef(y, p)[0, 1] ** 2,
                "That is the squared correlation, which equals R² only for the best line.",
            ),
        ],
        PAIRS,
    ),
    Exercise(
        "mse_gradient",
        lambda X, y, theta: 2 * X.T @ (X @ theta - y) / len(y),
        [
            Mistake("flipped sign", lambda X, y, theta: 2 * X.T @ (y - X @ theta) / len(y)),
            Mistake("missing 1/m", lambda X, y, theta: 2 * X.T @ (X @ theta - y)),
            Mistake("factor of 2", lambda X, y, theta: X.T @ (X @ theta - y) / len(y)),
            Mistake("fixed m", lambda X, y, theta: 2 * X.T @ (X @ theta - y) / 6),
            Mistake(
                "missing 2/m",
                lambda X, y, theta: X.T @ (X @ theta - y),
                "The direction is right, but both the 2 and the 1/m are missing.",
            ),
            Mistake("broadcasting", lambda X, y, t: 2 * X.T @ (X @ t - y[:, None]) / len(y)),
            Mistake("broadcasting", lambda X, y, t: 2 * X.T @ (X @ t[:, None] - y) / len(y)),
        ],
        [
            floats(X=[[1, 0], [1, 1], [1, 3]], y=[1, 2, 2], theta=[1, 2]),
            {"X": with_ones(noise(5, 2)), "y": noise(5), "theta": noise(3)},
            {"X": with_ones(noise(7, 3)), "y": noise(7), "theta": noise(4)},
        ],
    ),
    Exercise(
        "normal_equation",
        best_theta,
        [
            Mistake(
                "forgotten intercept",
                lambda features, y: best_theta(features, y, fit_intercept=False)[1:],
                "There is no column of ones, so the fit has no intercept.",
            ),
            Mistake(
                "intercept last",
                lambda features, y: np.roll(best_theta(features, y), -1),
                "The column of ones goes first, so that the intercept does.",
            ),
            Mistake("flipped sign", lambda f, y: -best_theta(f, y), "XᵀXθ equals +Xᵀy."),
        ],
        [
            floats(features=[[0], [1], [3]], y=[1, 2, 7]),
            {"features": noise(6, 2), "y": noise(6)},
            {"features": noise(9, 4), "y": noise(9)},
        ],
    ),
]
