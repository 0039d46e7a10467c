"""Lesson 4: steps on a curve."""

import numpy as np

from lrviz.exercises.exercise import Exercise, Mistake, floats, variants
from lrviz.translation import translatable


def parabola_slope(w: float) -> float:
    """w ↦ 20w − 15.9"""
    return 20 * w - 15.9


def cubic_slope(w: float) -> float:
    """w ↦ 4w³"""
    return 4 * w**3


EXERCISES = [
    Exercise(
        "step_1d",
        lambda w, alpha, slope: w - alpha * slope(w),
        [
            Mistake(
                "flipped sign",
                lambda w, alpha, slope: w + alpha * slope(w),
                translatable("It steps with the slope, which is uphill. Subtract."),
            ),
            Mistake("no rate", lambda w, alpha, slope: w - slope(w)),
            *variants(
                "only the step",
                lambda w, alpha, slope: alpha * slope(w),
                lambda w, alpha, slope: -alpha * slope(w),
                says=translatable("That is the size of the step. Return the new w."),
            ),
            Mistake(
                "only the sign",
                lambda w, alpha, slope: w - alpha * np.sign(slope(w)),
                translatable(
                    "It uses only the sign of the slope. A steeper slope gives a longer step."
                ),
            ),
            Mistake(
                "fixed slope",
                lambda w, alpha, slope: w - alpha * parabola_slope(w),
                translatable(
                    "It always uses this lesson's parabola. Call the slope function that "
                    "it is given."
                ),
            ),
            Mistake(
                "factor of 2",
                lambda w, alpha, slope: w - 2 * alpha * slope(w),
                translatable("The step is twice too long. The slope already has its 2."),
            ),
        ],
        [
            floats(w=2.0, alpha=0.01, slope=parabola_slope),
            floats(w=-3.0, alpha=0.07, slope=parabola_slope),
            floats(w=1.5, alpha=0.1, slope=cubic_slope),
            floats(w=-12.345, alpha=1.5, slope=cubic_slope),
        ],
    ),
    Exercise(
        "limit_1d",  # of f(w) = 4w² − 3w + 1, where each step multiplies the distance by 1 − 8α
        2 / 8,
        [
            Mistake(
                "one step",
                1 / 8,
                translatable("That rate lands in one step. Larger ones still converge."),
            ),
            Mistake("factor of 2", 2 / 4, translatable("The slope of 4w² is 8w, not 4w.")),
            Mistake(
                "old parabola",
                2 / 20,
                translatable("That is the limit for e(w). This one is gentler."),
            ),
            Mistake(
                "the minimum",
                3 / 8,
                translatable("That is where the minimum is, not a learning rate."),
            ),
            Mistake(
                "the curvature",
                8,
                translatable("That is the curvature. Each step multiplies the distance by 1 − 8α."),
            ),
        ],
        tolerance=1e-6,
    ),
]
