"""What an exercise is made of."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lrviz.solvers.inputs import Array

# What to say about the mistakes that turn up in many exercises.
SAYINGS = {
    "flipped sign": "A sign is flipped. Residuals are prediction minus target, and a step "
    "subtracts the gradient.",
    "missing 1/m": "It adds up over the samples but does not divide by their number.",
    "factor of 2": "It is off by a factor of 2. Differentiating a square brings down a 2: "
    "the MSE keeps it, and the ½ in J cancels it.",
    "fixed m": "It divides by the lesson's m = 6. Take m from the function's own input.",
    "forgotten intercept": "The intercept is left out.",
    "broadcasting": "An array of shape (m, 1) met one of shape (m,), and NumPy stretched both "
    "to m by m. Flatten the column first, with np.ravel.",
}
# What NumPy's more cryptic errors usually mean here, by a phrase that they contain.
CLUES = {
    "bitwise_xor": "Python writes a power as **, not ^.",
    "matmul": "The two sides of an @ do not fit. Is the column of ones or a .T missing?",
    "could not be broadcast": "Two shapes do not fit. A matrix product is @, not *.",
}


@dataclass(frozen=True)
class Mistake:
    """A wrong answer. A student's answer that behaves the same is told `says`."""

    name: str
    answer: Any
    says: str = ""


@dataclass(frozen=True)
class Exercise:
    name: str
    reference: Any
    mistakes: list[Mistake]
    # Arguments to try a function on, the smallest first. With none, the answer is a number.
    inputs: list[dict[str, Any]] = field(default_factory=list)
    # Where many answers are right: turns a result and its arguments into words to compare.
    describe: Callable[..., str] | None = None


def floats(**lists: Any) -> dict[str, Any]:
    """Arguments with each list as a float array."""
    return {k: np.array(v, float) if isinstance(v, list) else v for k, v in lists.items()}


def noise(*shape: int) -> Array:
    """Arbitrary numbers, the same every time, which no answer matches by luck."""
    return np.random.default_rng(shape).normal(1, 2, shape).round(1)


def with_ones(features: Array) -> Array:
    return np.column_stack([np.ones(len(features)), features])
