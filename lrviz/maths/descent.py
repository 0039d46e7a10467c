"""Gradient descent: batch, stochastic and mini-batch are one solver with one dial."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from lrviz.maths.exact import Solution, solve
from lrviz.maths.inputs import Array, Indices, dataset, parameters, positive, whole
from lrviz.maths.model import Model, log
from lrviz.maths.walk import Walk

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
    size = m if batch_size is None else min(whole(batch_size, "batch_size"), m)
    epochs = None if epochs is None else whole(epochs, "epochs")
    decay = positive(decay, "decay", or_zero=True)
    order = whole(seed, "seed", least=0) if shuffle else None
    theta = parameters(start, d)

    # The bowl about the exact solution gives each loss, and each full-batch gradient, without
    # another pass over the data. It also tells the run whether it has arrived.
    best = solve(data.X, data.y)
    if rate is None:
        features, target = best.standardize(data.X), data.y - best.shift[-1]
        walk = Walk(features, target, best.standard_bowl(), _standard(theta, best), size, order)
        _steer(walk, epochs, decay)
        steps, path, losses = walk.trail()
        anchor = (best.shift[:-1], float(_original(path[-1:], best, shifted=True)[0, 0]))
        path = _original(path, best)
        path[0] = theta
    else:
        walk = Walk(data.X, data.y, best.bowl(), theta, size, order)
        walk.advance(epochs or _cap(walk, 2e6), rate, decay, -1.0 if epochs else _goal(walk))
        steps, path, losses = walk.trail()
        anchor = (np.zeros(d), float(path[-1, 0]))

    status = judge(walk, rate, decay)
    message = f"{_explain(walk, status, rate)} {best.explain_rank(data)}".strip()
    if status == "diverged" or (status == "stopped" and epochs is None) or best.tied.any():
        log.warning(message)
    coef, intercept = path[-1, 1:].copy(), float(path[-1, 0])
    return Run(
        coef, intercept, data.names, message, data.named, anchor, path, losses, steps, status
    )


def judge(walk: Walk, rate: float | None, decay: float = 0.0) -> Status:
    if walk.excess <= _tolerance(walk, 1e-6, 1e-12):
        return "converged"
    if walk.overflowed:
        return "diverged"
    if rate is None:
        return "stopped"
    past_limit = rate / (1 + decay * (walk.epoch - 1)) > walk.bowl.limit * (1 + 1e-12)
    if walk.size == walk.m:
        return "diverged" if past_limit else "stopped"
    # Small batches have no sharp limit, so they are judged by where the loss ends up.
    return "diverged" if walk.excess > (1 if past_limit else 100) * walk.scale else "stopped"


def working_rate(walk: Walk) -> float:
    """The safe rate, rounded down to two digits so that it can be typed."""
    safe = walk.safe_rate()
    unit = 10.0 ** (math.floor(math.log10(safe)) - 1)
    return math.floor(safe / unit) * unit


def _steer(walk: Walk, epochs: int | None, decay: float) -> None:
    """Start at a safe rate, and halve it whenever the batches' noise is all that is left."""
    walk.last_size = walk.size  # or a short last batch would force a tiny rate on all the rest
    rate, last = walk.safe_rate(), epochs or _cap(walk, 2e7, most=1_000_000)
    goal = -1.0 if epochs else _goal(walk)
    while walk.epoch < last and not walk.overflowed and walk.excess > goal:
        # Long enough for the flattest direction to show progress if there is any to be had.
        patience = min(1 / (rate * walk.bowl.flattest * walk.per_epoch), last / 10)
        before = walk.excess
        walk.advance(min(math.ceil(patience), last - walk.epoch), rate, decay, goal)
        if walk.size < walk.m and walk.excess >= 0.9 * before:
            rate /= 2


def _cap(walk: Walk, rows: float, most: int = 1000) -> int:
    """How many epochs to allow when the caller sets no number: a few seconds' work at most."""
    if walk.size == walk.m:
        return int(np.clip(2e9 / walk.bowl.root.size, 100, 100_000))
    return int(np.clip(rows / (walk.m * max(1, len(walk.theta) / 10)), 5, most))


def _goal(walk: Walk) -> float:
    """Where to stop. Noisy batches cannot polish the last digits in reasonable time."""
    return _tolerance(walk, 1e-22 if walk.size == walk.m else 1e-6, 1e-22)


def _tolerance(walk: Walk, of_floor: float, of_variance: float) -> float:
    """An excess loss that counts as nothing; the last term is what rounding alone leaves."""
    bowl = walk.bowl
    explained = bowl.root[1:] @ bowl.bottom
    rounding = 1e-29 * (float(bowl.mse(0 * bowl.bottom)) or walk.scale)
    return float(of_floor * bowl.floor + of_variance * explained @ explained + rounding)


def _explain(walk: Walk, status: Status, rate: float | None) -> str:
    bowl = walk.bowl
    if status == "converged":
        return ""
    if status == "diverged" and rate is not None:
        cause = f"past the limit of {bowl.limit:.3g} for these data"
        if walk.size < walk.m:
            cause = f"too large for these data in batches of {walk.size}"
        return (
            f"The run diverged: its learning rate is {cause}. "
            f"Try learning_rate={working_rate(walk):.2g}, or leave it out to have it chosen."
        )
    advice = "Give it more epochs."
    shrink = (walk.safe_rate() if rate is None else rate) * bowl.flattest * walk.step
    if walk.size < walk.m and shrink > 10:
        advice = "The batches' noise keeps it moving: use decay, larger batches or more epochs."
    elif walk.size == walk.m and rate is not None and rate > 0.99 * bowl.limit:
        advice = f"Each step overshoots by about as much as it gains: try {bowl.limit / 2:.2g}."
    elif bowl.condition > 1000:
        cause = "Features are nearly collinear" if rate is None else "The loss is a narrow ravine"
        cure = "least_squares solves it directly" if rate is None else "standardise the features"
        advice = f"{cause} (condition number {bowl.condition:.2g}), so descent crawls; {cure}."
    return (
        f"The run stopped short of the minimum: after {walk.epoch:,} epochs its MSE is "
        f"{walk.excess:.2g} above the smallest possible, {bowl.floor:.6g}. {advice}"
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
