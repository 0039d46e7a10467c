"""Gradient descent on any function of one number."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lrviz.solvers.descent import Status
from lrviz.solvers.inputs import Array, number, positive, whole_number
from lrviz.solvers.model import log

Function = Callable[[float], float]


@dataclass(frozen=True, repr=False, eq=False)
class Run1D:
    path: Array
    losses: Array
    status: Status
    message: str

    def __repr__(self) -> str:
        return (
            f"Descent {self.status} after {len(self.path) - 1:,} steps at "
            f"w = {self.path[-1]:.6g}, loss {self.losses[-1]:.6g}\n{self.message}"
        ).strip()


def descend_1d(
    loss: Function,
    slope: Function,
    start: float = 11,
    learning_rate: float = 0.001,
    tol: float = 1e-12,
    max_steps: int = 100_000,
    decay: float = 0.0,
) -> Run1D:
    """Repeat w ← w − α · slope(w) until a step is shorter than `tol`.

    At step t = 0, 1, ... the rate is α / (1 + decay · t).
    """
    for function, argument in ((loss, "loss"), (slope, "slope")):
        if not callable(function):
            raise ValueError(f"{argument} must be a function of w, not {function!r}.")
    w, rate = number(start, "start"), positive(learning_rate, "learning_rate")
    tol, decay = positive(tol, "tol", or_zero=True), positive(decay, "decay", or_zero=True)
    path, losses = [w], [number(_value(loss, w), "loss(start)")]
    number(_value(slope, w), "slope(start)")
    settled = escaped = False
    with np.errstate(all="ignore"):
        for t in range(whole_number(max_steps, "max_steps")):
            step = rate / (1 + decay * t) * _value(slope, w)
            w -= step
            height = _value(loss, w)
            if escaped := not (abs(w) < 1e100 and abs(height) < 1e100):
                break
            path.append(w)
            losses.append(height)
            if settled := abs(step) < tol:
                break

    status: Status = "stopped"
    rising = len(losses) > 1 and losses[-1] > max(losses[:-1]) + 1e-9 * abs(losses[-1])
    if escaped or rising:
        status = "diverged"
        message = f"The run diverged. {_advice(loss, slope, path[0], rate)}"
        log.warning(message)
    elif _near_minimum(slope, w, tol if settled else 0.0):
        status, message = "converged", ""
    elif settled:
        message = (
            f"The steps became shorter than tol, but the slope is {slope(w):.3g} and no minimum "
            "is near: raise learning_rate, lower tol, or start elsewhere."
        )
    else:
        message = f"It used all {max_steps:,} steps, and the slope is still {slope(w):.3g}."
    return Run1D(np.array(path), np.array(losses), status, message)


def _value(function: Function, w: float) -> float:
    try:
        return float(function(w))
    except OverflowError:  # Python's floats raise where NumPy's give infinity
        return math.inf


def _near_minimum(slope: Function, w: float, tol: float) -> bool:
    """Short steps prove nothing; a slope that turns from down to up close by does."""
    reach = max(1e-6 * max(abs(w), 1), min(100 * tol, 0.01 * max(abs(w), 1)))
    return _value(slope, w - reach) < 0 < _value(slope, w + reach)


def _advice(loss: Function, slope: Function, start: float, rate: float) -> str:
    """Look for a smaller rate whose first steps all go downhill without crossing the valley."""
    for halvings in range(1, 1100):
        trial, w = float(f"{rate / 2**halvings:.1g}"), start
        for _ in range(20):
            after = w - trial * _value(slope, w)
            with np.errstate(all="ignore"):
                if not _value(slope, after) * _value(slope, w) >= -1e-20:
                    break
            w = after
        else:
            if _value(loss, w) < _value(loss, start):
                return f"Its steps overshoot; try learning_rate={trial:g}."
            break
    return "No smaller rate helps: check that slope is the derivative of loss, sign included."
