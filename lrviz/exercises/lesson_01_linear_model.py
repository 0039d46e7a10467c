"""Lesson 1: predict with a linear model."""

import numpy as np

from lrviz.exercises.exercise import Exercise, Mistake, floats, noise, variants, with_ones
from lrviz.translation import translatable

EXERCISES = [
    Exercise(
        "predict",
        lambda x, w, b: w * x + b,
        [
            Mistake(
                "flipped sign",
                lambda x, w, b: w * x - b,
                translatable("The bias is added: ŷ = wx + b."),
            ),
            Mistake("forgotten intercept", lambda x, w, b: w * x),
            Mistake(
                "swapped",
                lambda x, w, b: b * x + w,
                translatable("w multiplies x, and b is added."),
            ),
            Mistake(
                "brackets", lambda x, w, b: w * (x + b), translatable("Multiply first, then add b.")
            ),
            *variants(
                "summed",
                lambda x, w, b: np.sum(w * x) + b,
                lambda x, w, b: np.sum(w * x + b),
                says=translatable(
                    "It adds the samples together. Each entry of x gets its own prediction."
                ),
            ),
        ],
        [
            floats(x=[0, 1, 2], w=3.0, b=5.0),
            floats(x=noise(7), w=-0.7, b=-1.9),
            floats(x=100 * noise(250), w=12.345, b=0.678),
        ],
    ),
    Exercise(
        "predict_many",
        lambda features, theta: with_ones(features) @ theta,
        [
            Mistake("forgotten intercept", lambda f, t: f @ t[1:]),
            *variants(
                "no column of ones",
                np.matmul,
                np.dot,
                says=translatable("θ starts with the intercept, which has no column in features."),
            ),
            Mistake("intercept last", lambda f, t: f @ t[:-1] + t[-1]),
            Mistake("no sum", lambda f, t: f * t[1:] + t[0]),
            *variants(
                "no axis",
                lambda f, t: np.sum(f * t[1:]) + t[0],
                lambda f, t: np.sum(with_ones(f) * t),
                says=translatable(
                    "It adds up all the rows together. Add along each row, with axis=1 or @."
                ),
            ),
        ],
        [
            floats(features=[[1, 2], [3, 0], [0, 1]], theta=[10, 2, -3]),
            floats(features=noise(4, 1), theta=[-2.5, 0.3]),
            floats(features=noise(4, 4), theta=noise(5)),
            floats(features=100 * noise(250, 3), theta=noise(4)),
        ],
    ),
]
