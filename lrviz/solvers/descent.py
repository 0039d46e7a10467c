"""Gradient descent: batch, stochastic and mini-batch are one solver with one dial."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from lrviz.solvers.exact import Solution, solve
from lrviz.solvers.inputs import Array, Indices, dataset, parameters, positive, whole_number
from lrviz.solvers.model import Model, log
from lrviz.solvers.stepper import Stepper

Status = Literal["converged", "diverged", "stopped"]


@dataclass(frozen=True, repr=False, eq=False)
class Run(Model):
    path: Array
    losses: Array
    steps: Indices  # the step number of each row of path: 0, 1, 2, ... unless it was thinned
    status: Status

    def __repr__(self) -> str:
        return self._describe(
            f"Gradient descent {self.status} after {self.steps[-1]:,} steps, "
            f"training MSE {self.losses[-1]:.6g}"
        )


def gradient_descent(
    X: ArrayLike,
    y: ArrayLike,
    learning_rate: float | None = None,
    batch_size: int | None = None,
    epochs: int | None = None,
    shuffle: bool = True,
    seed: int = 0,
    start: ArrayLike | None = None,
    decay: float = 0.0,
) -> Run:
    """Descend J = MSE/2 from `start` (intercept first; zeros by default).

    With a `learning_rate` α, each step is θ ← θ − α (1/B) Xᵀ(Xθ − y) on the data as given. With
    none, the features are standardised, the rate is chosen, and results are in original units.
    `batch_size=None` uses every row in each step, and 1 is SGD. `epochs=None` runs until the
    minimum or a cap. In epoch e = 0, 1, ... the rate is α / (1 + decay · e).
    """
    data = dataset(X, y)
    m, d = data.X.shape
    rate = None if learning_rate is None else positive(learning_rate, "learning_rate")
    size = m if batch_size is None else min(whole_number(batch_size, "batch_size"), m)
    epochs = None if epochs is None else whole_number(epochs, "epochs")
    decay = positive(decay, "decay", or_zero=True)
    order = whole_number(seed, "seed", least=0) if shuffle else None
    theta = parameters(start, d)

    # The bowl about the exact solution gives each loss, and each full-batch gradient, without
    # another pass over the data. It also tells the run whether it has arrived.
    best = solve(data.X, data.y)
    if rate is None:
        features, target = best.standardize(data.X), data.y - best.shift[-1]
        stepper = Stepper(
            features, target, best.standard_bowl(), _standard(theta, best), size, order
        )
        _steer(stepper, epochs, decay)
        steps, path, losses = stepper.trail()
        anchor = (best.shift[:-1], float(_original(path[-1:], best, shifted=True)[0, 0]))
        path = _original(path, best)
        path[0] = theta
    else:
        stepper = Stepper(data.X, data.y, best.bowl(), theta, size, order)
        stepper.advance(
            epochs or _cap(stepper, 2e6), rate, decay, -1.0 if epochs else _goal(stepper)
        )
        steps, path, losses = stepper.trail()
        anchor = (np.zeros(d), float(path[-1, 0]))

    status = judge(stepper, rate, decay)
    message = f"{_explain(stepper, status, rate)} {best.explain_rank(data)}".strip()
    if status == "diverged" or (status == "stopped" and epochs is None) or best.tied.any():
        log.warning(message)
    coef, intercept = path[-1, 1:].copy(), float(path[-1, 0])
    return Run(
        coef, intercept, data.names, message, data.named, anchor, path, losses, steps, status
    )


def judge(stepper: Stepper, rate: float | None, decay: float = 0.0) -> Status:
    if stepper.excess <= _tolerance(stepper, 1e-6, 1e-12):
        return "converged"
    if stepper.overflowed:
        return "diverged"
    if rate is None:
        return "stopped"
    past_limit = rate / (1 + decay * (stepper.epoch - 1)) > stepper.bowl.limit * (1 + 1e-12)
    if stepper.size == stepper.m:
        return "diverged" if past_limit else "stopped"
    # Small batches have no sharp limit, so they are judged by where the loss ends up.
    return "diverged" if stepper.excess > (1 if past_limit else 100) * stepper.scale else "stopped"


def working_rate(stepper: Stepper) -> float:
    """The safe rate, rounded down to two digits so that it can be typed."""
    safe = stepper.safe_rate()
    unit = 10.0 ** (math.floor(math.log10(safe)) - 1)
    return math.floor(safe / unit) * unit


def _steer(stepper: Stepper, epochs: int | None, decay: float) -> None:
    """Start at a safe rate, and halve it whenever the batches' noise is all that is left."""
    stepper.last_size = (
        stepper.size
    )  # or a short last batch would force a tiny rate on the rest
    rate, last = stepper.safe_rate(), epochs or _cap(stepper, 2e7, most=1_000_000)
    goal = -1.0 if epochs else _goal(stepper)
    while stepper.epoch < last and not stepper.overflowed and stepper.excess > goal:
        # Long enough for the flattest direction to show progress if there is any to be had.
        patience = min(1 / (rate * stepper.bowl.flattest * stepper.per_epoch), last / 10)
        before = stepper.excess
        stepper.advance(min(math.ceil(patience), last - stepper.epoch), rate, decay, goal)
        if stepper.size < stepper.m and stepper.excess >= 0.9 * before:
            rate /= 2


def _cap(stepper: Stepper, rows: float, most: int = 1000) -> int:
    """How many epochs to allow when the caller sets no number: a few seconds' work at most."""
    if stepper.size == stepper.m:
        return int(np.clip(2e9 / stepper.bowl.root.size, 100, 100_000))
    return int(np.clip(rows / (stepper.m * max(1, len(stepper.theta) / 10)), 5, most))


def _goal(stepper: Stepper) -> float:
    """Where to stop. Noisy batches cannot polish the last digits in reasonable time."""
    return _tolerance(stepper, 1e-22 if stepper.size == stepper.m else 1e-6, 1e-22)


def _tolerance(stepper: Stepper, of_floor: float, of_variance: float) -> float:
    """An excess loss that counts as nothing; the last term is what rounding alone leaves."""
    bowl = stepper.bowl
    explained = bowl.root[1:] @ bowl.bottom
    rounding = 1e-29 * (float(bowl.mse(0 * bowl.bottom)) or stepper.scale)
    return float(of_floor * bowl.floor + of_variance * explained @ explained + rounding)


def _explain(stepper: Stepper, status: Status, rate: float | None) -> str:
    bowl = stepper.bowl
    if status == "converged":
        return ""
    if status == "diverged" and rate is not None:
        cause = f"past the limit of {bowl.limit:.3g} for these data"
        if stepper.size < stepper.m:
            cause = f"too large for these data in batches of {stepper.size}"
        return (
            f"The run diverged: its learning rate is {cause}. "
            f"Try learning_rate={working_rate(stepper):.2g}, or leave it out to have it chosen."
        )
    advice = "Give it more epochs."
    shrink = (stepper.safe_rate() if rate is None else rate) * bowl.flattest * stepper.step
    if stepper.size < stepper.m and shrink > 10:
        advice = "The batches' noise keeps it moving: use decay, larger batches or more epochs."
    elif stepper.size == stepper.m and rate is not None and rate > 0.99 * bowl.limit:
        advice = f"Each step overshoots by about as much as it gains: try {bowl.limit / 2:.2g}."
    elif bowl.condition > 1000:
        cause = "Features are nearly collinear" if rate is None else "The loss is a narrow ravine"
        cure = "least_squares solves it directly" if rate is None else "standardise the features"
        advice = f"{cause} (condition number {bowl.condition:.2g}), so descent crawls; {cure}."
    return (
        f"The run stopped short of the minimum: after {stepper.epoch:,} epochs its MSE is "
        f"{stepper.excess:.2g} above the smallest possible, {bowl.floor:.6g}. {advice}"
    )


def _standard(theta: Array, best: Solution) -> Array:
    """The same model as θ, written for standardised features and the shifted target."""
    at_mean = theta[0] + (best.shift[:-1] + best.mean) @ theta[1:] - best.shift[-1]
    return np.append(at_mean, theta[1:] * best.spread)


def _original(path: Array, best: Solution, shifted: bool = False) -> Array:
    """Undo `_standard` for each row; if `shifted`, the intercept is the value at best.shift."""
    result: Array = path / np.append(1.0, best.sd)
    origin = best.mean if shifted else best.shift[:-1] + best.mean
    result[:, 0] += best.shift[-1] - result[:, 1:] @ origin
    return result
