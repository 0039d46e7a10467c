"""The textbook loop, and a check of each sentence that the judge can say about its run."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pytest

import lrviz

SIX, LINE = lrviz.datasets.six_points(), lrviz.datasets.noisy_line()


def textbook(X, y, rate, size, epochs, shuffle=True, seed=0, start=None, decay=0, momentum=0):
    X, rng = np.c_[np.ones(len(y)), X], np.random.default_rng(seed)
    path, velocity = [np.zeros(X.shape[1]) if start is None else np.array(start, float)], 0
    with np.errstate(all="ignore"):
        for epoch in range(epochs):
            order = rng.permutation(len(y)) if shuffle else np.arange(len(y))
            for first in range(0, len(y), size):
                rows = order[first : first + size]
                gradient = X[rows].T @ (X[rows] @ path[-1] - y[rows]) / len(rows)
                velocity = momentum * velocity + gradient
                path.append(path[-1] - rate / (1 + decay * epoch) * velocity)
    return np.array(path)


def mse(X, y, thetas):
    with np.errstate(all="ignore"):
        losses = ((thetas @ np.c_[np.ones(len(y)), X].T - y) ** 2).mean(axis=-1)
    return np.nan_to_num(losses, nan=np.inf, posinf=np.inf)


def paths(scene):
    return [mark.points for marks in scene.marks.values() for mark in marks if mark.is_path]


def texts(marks):
    return [mark.text for mark in marks if mark.kind == "text"]


@dataclass
class Loop:
    """A run by the textbook. `check` fails on any sentence that is false of it, or unknown."""

    X: np.ndarray
    y: np.ndarray
    rate: float
    size: int
    epochs: int
    decay: float = 0
    start: tuple | None = None
    momentum: float = 0

    def __post_init__(self):
        options = {"start": self.start, "decay": self.decay, "momentum": self.momentum}
        self.path = textbook(self.X, self.y, self.rate, self.size, self.epochs, **options)
        self.losses, self.A = mse(self.X, self.y, self.path), np.c_[np.ones(len(self.y)), self.X]
        self.best = np.linalg.lstsq(self.A, self.y)[0]
        self.floor, self.batch = mse(self.X, self.y, self.best), self.size >= len(self.y)
        self.curvatures, self.axes = np.linalg.eigh(self.A.T @ self.A / len(self.y))
        self.limit = 2 * (1 + self.momentum) / self.curvatures[-1]
        self.last_rate = self.rate / (1 + self.decay * (self.epochs - 1))

    def check(self, caption):
        count = re.search(r"the last ([\d,]+) steps", caption)
        self.late = self.losses[-int(count[1].replace(",", "")) :] if count else self.losses[-1:]
        with np.errstate(all="ignore"):
            self.level, self.first = self.late.mean(), self.losses[0]
            if self.level > 10 * max(self.first, 3 * self.floor):
                assert re.search("diverges|unstable|thrown out", caption), caption
            for sentence in re.split(r"(?<=\.) ", caption):
                words = re.sub(NUMBER, "#", sentence)
                numbers = [float(n.replace(",", "")) for n in re.findall(NUMBER, sentence)]
                assert CLAIMS[words](self, *numbers), (sentence, caption, self.rate, self.size)

    def left_along(self, axis, step=-1):
        """The excess loss along one axis of the bowl; axis -1 is the steepest."""
        return self.curvatures[axis] * ((self.path[step] - self.best) @ self.axes[:, axis]) ** 2

    def condition(self, standardised=False):
        if standardised:
            return np.linalg.cond(np.atleast_2d(np.corrcoef(self.A[:, 1:].T)))
        return self.curvatures[-1] / self.curvatures[0]


def near(said, true, digits):
    return said == pytest.approx(true, rel=0.51 * 10.0 ** (1 - digits), abs=1e-20)


def ends(run, level, floor):
    return near(level, run.level, 4) and near(floor, run.floor, 4)


def diverges(run):
    return (run.batch and run.last_rate > run.limit) or run.losses.max() > 1e10 * run.first


def zigzags(run):
    side = np.sign((run.path - run.best) @ run.axes[:, -1])
    return run.batch and (side != side[0]).any() if not run.momentum else run.batch


def noisy(run):
    """The same steps, each on all the data, end much nearer the bottom (or do not rise)."""
    gap = (run.path[0] - run.best) @ run.axes
    rates = run.rate / (1 + run.decay * np.arange(run.epochs)) / (1 - run.momentum)
    shrunk = np.clip(1 - rates[:, None] * run.curvatures, 0, 1) ** -(-len(run.y) // run.size)
    calm = run.curvatures @ (gap * shrunk.prod(axis=0)) ** 2
    excess = run.level - run.floor
    return (
        not run.batch and excess > 0.01 * run.floor and (excess > 2 * calm or run.level > run.first)
    )


def way_left(run):
    """The share of the distance that the same steps leave with no noise, as the late ones begin."""
    gap, steps = (run.path[0] - run.best) @ run.axes, len(run.losses) - 1 - len(run.late)
    rate = np.mean(run.rate / (1 + run.decay * np.arange(run.epochs))) / (1 - run.momentum)
    return np.linalg.norm(gap * np.exp(-rate * run.curvatures * steps)) / np.linalg.norm(gap)


def balls_left(run):
    """That distance over the jitter: how far the late steps are from where no noise would be."""
    gap, steps = (run.path[0] - run.best) @ run.axes, np.arange(len(run.path))[-len(run.late) :]
    rate = np.mean(run.rate / (1 + run.decay * np.arange(run.epochs))) / (1 - run.momentum)
    calm = gap * np.exp(-rate * np.outer(steps, run.curvatures))
    jitter = (run.path[steps] - run.best) @ run.axes - calm
    return np.linalg.norm(calm[0]) / np.sqrt((jitter**2).sum(axis=1).mean())


def safe(run, rate):
    again = replace(run, rate=rate)
    return rate < run.rate and again.losses[-len(again.losses) // 3 :].mean() < max(
        run.first, 3 * run.floor
    )


def slow(run):
    return 1.01 * run.floor < run.level <= run.first * (1 + 1e-9)


def leaps(run, high):
    top = np.diff(run.losses).argmax()
    return run.losses[top + 1] > 1.2 * run.losses[top] and near(
        high, run.losses[top + 1 :].max(), 3
    )


def thrown(run, peak):
    return near(peak, run.losses.max(), 3) and peak > run.first


def long_row(run, limit):
    return (
        run.size == 1
        and near(limit, true := 2 / (run.A**2).sum(axis=1).max(), 2)
        and true < run.rate <= run.limit
    )


def past(run, limit):
    return near(limit, run.limit, 3) and run.rate > run.limit


NUMBER = r"\d[\d,]*(?:\.\d+)?(?:e[+-]\d+)?(?<!,)"
CLAIMS = {
    "It reaches the bottom.": lambda run: run.level <= 1.01 * run.floor + 2e-8 * run.y.var(),
    "It is thrown out, to an MSE of #, and then comes back.": lambda run, peak: (
        thrown(run, peak) and run.level <= max(run.first, 3 * run.floor)
    ),
    "It is thrown out, to an MSE of #, and is not back by the end.": lambda run, peak: (
        thrown(run, peak) and run.level > run.first and (run.decay or run.momentum)
    ),
    "It is unstable: late in the run, its average loss is higher than at the start.": lambda run: (
        run.level > run.first and not run.batch
    ),
    "It diverges.": diverges,
    "Its loss leaps up in a single step, and goes as high as #.": leaps,
    "It wanders in a noise ball, because its batches disagree.": lambda run: (
        noisy(run) and ((way_left(run) < 0.15 and balls_left(run) < 3) or run.level > run.first)
    ),
    "It jitters because its batches disagree, and is still on its way down the valley.": (
        lambda run: noisy(run) and (way_left(run) > 0.1 or balls_left(run) > 0.7)
    ),
    "It heads downhill, but too slowly to arrive.": slow,
    "It crawls along a narrow ravine, too slowly to arrive.": lambda run: (
        slow(run)
        and run.condition() > 30
        and run.left_along(-1) < (run.losses[-1] - run.floor) / 10
    ),
    "Its swings have not died away yet.": lambda run: (
        run.level > 1.01 * run.floor and (run.momentum or run.last_rate > run.limit / 2)
    ),
    "α is exactly at the limit, so it bounces for ever.": lambda run: near(run.rate, run.limit, 10),
    "Its steps overshoot, so it zigzags.": zigzags,
    "α is past the limit of #.": lambda run, limit: past(run, limit) and run.last_rate > run.limit,
    "α is past #, the limit even for batch descent.": past,
    "α starts past the limit of #, and decay lowers it.": lambda run, limit: (
        past(run, limit) and run.last_rate < run.limit
    ),
    "α is past the limit of #, so its swings grow, although they are still too small to lift the "
    "loss above its start.": lambda run, limit: past(run, limit) and run.level <= run.first,
    "Above α = #, a step on the longest row makes that row's error larger; above half of that, "
    "it overshoots.": long_row,
    "It was stopped when its MSE grew too large to follow.": lambda run: (
        run.losses.max() > (1e299 if run.decay else 1e28 * run.first)
    ),
    "Decay has made its steps too short to return in time.": lambda run: (
        run.last_rate < run.rate / 2 and run.last_rate < run.limit
    ),
    "The features are nearly collinear.": lambda run: run.condition(standardised=True) > 1000,
    "Standardised features would make the ravine wider.": lambda run: (
        run.condition() > 10 * run.condition(standardised=True)
    ),
    "α = # is safe.": safe,
    "Its MSE ends at #; the lowest possible is #.": ends,
    "In the last # steps its MSE averages #; the lowest possible is #.": lambda run, _, *numbers: (
        ends(run, *numbers)
    ),
}
