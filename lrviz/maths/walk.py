"""A descent in progress: it takes epochs on request and keeps the path within bounds."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from lrviz.maths.bowl import Bowl
from lrviz.maths.inputs import Array, Indices
from lrviz.maths.steps import batch_steps, deal, mini_batch_steps

MOST_ROWS, MOST_NUMBERS = 1_000_000, 20_000_000  # in a path; a longer one is thinned
PIECE = 40_000  # numbers handled at a time, few enough to stay in the processor's cache
HOPELESS = 1e30  # a loss this many times the starting one is not coming back


class Walk:
    def __init__(
        self, X: Array, y: Array, bowl: Bowl, start: Array, size: int, seed: int | None
    ) -> None:
        """Batches of `size` rows, in the order given if `seed` is None."""
        self.X, self.y, self.bowl, self.theta, self.size = X, y, bowl, start, size
        self.m, self.per_epoch = len(y), -(-len(y) // size)
        self.rng = None if seed is None or size == self.m else np.random.default_rng(seed)
        self.last_size = self.m % size or size  # what the last batch's gradient is divided by
        self.step, self.overflowed = 0, False
        self.excess = float(bowl.excess(start))
        # What "a large loss" is measured against, even for a start at the minimum.
        self.scale = max(self.excess, float(bowl.excess(0 * start))) + bowl.floor
        self._stride = 1
        self._pieces = [(np.zeros(1, np.intp), start[None], np.array([self.excess]))]

    @property
    def epoch(self) -> int:
        return self.step // self.per_epoch

    def advance(self, epochs: int, rate: float, decay: float, goal: float = -1.0) -> None:
        """Run more epochs, or fewer if one of them ends with an excess loss of `goal` or less."""
        with np.errstate(over="ignore", invalid="ignore"):
            for path in self._paths(epochs, rate, decay):
                excess = self.bowl.excess(path)
                steps = np.arange(self.step + 1, self.step + 1 + len(path))
                end = len(path)
                if not (sane := excess <= min(HOPELESS * self.scale, 1e300)).all():
                    end = int(sane.argmin())
                    end += bool(np.isfinite(excess[end]))
                    self.overflowed = True
                elif (close := np.flatnonzero(excess <= goal)).size:
                    arrived = close[steps[close] % self.per_epoch == 0]
                    end = int(arrived[0]) + 1 if arrived.size else end
                if end:
                    self._record(steps[:end], path[:end], excess[:end])
                if self.overflowed or (self.excess <= goal and self.step % self.per_epoch == 0):
                    return

    def trail(self) -> tuple[Indices, Array, Array]:
        """The step numbers that were kept, θ at each, and the MSE at each."""
        pieces = list(self._pieces)
        if self.step % self._stride:
            pieces.append((np.array([self.step]), self.theta[None], np.array([self.excess])))
        steps, path, excess = map(np.concatenate, zip(*pieces, strict=True))
        return steps, path, excess + self.bowl.floor

    def safe_rate(self) -> float:
        """A rate at which no possible batch overshoots: 1 over a bound on its curvature."""
        if self.size == self.m:
            return 1 / self.bowl.steepest
        lengths = np.sort(1 + np.einsum("ij,ij->i", self.X, self.X))
        longest = float(lengths[-self.last_size :].mean())
        return 1 / min(longest, self.bowl.steepest * self.m / self.last_size)

    @cached_property
    def _padded(self) -> tuple[Array, Array]:
        """[1, X] and y with a last row of zeros, which pads a batch without pulling on θ."""
        X = np.zeros((self.m + 1, len(self.theta)))
        X[:-1, 0], X[:-1, 1:] = 1, self.X
        return X, np.append(self.y, 0.0)

    def _paths(self, epochs: int, rate: float, decay: float) -> Iterator[Array]:
        width, last = len(self.theta), self.epoch + epochs
        at_once = 128 if self.size == self.m else math.ceil(PIECE / (self.m * width))
        for first in range(self.epoch, last, at_once):
            rates = rate / (1 + decay * np.arange(first, min(first + at_once, last)))
            if self.size == self.m:
                yield batch_steps(self.bowl, self.theta, rates)
                continue
            batches = deal(self.m, self.size, len(rates), self.rng)
            sizes = np.full(self.per_epoch, self.size)
            sizes[-1] = self.last_size
            shares = (rates[:, None] / sizes).ravel()
            count = 64 * math.ceil(PIECE / (64 * self.size * width))
            for at in range(0, len(batches), count):
                piece = slice(at, at + count)
                yield mini_batch_steps(*self._padded, self.theta, batches[piece], shares[piece])

    def _record(self, steps: Indices, path: Array, excess: Array) -> None:
        self.step, self.theta, self.excess = int(steps[-1]), path[-1].copy(), float(excess[-1])
        self._pieces.append(self._thin(steps, path, excess))
        while self.step // self._stride + 2 > max(min(MOST_ROWS, MOST_NUMBERS // path.shape[1]), 3):
            self._stride *= 2
            self._pieces = [self._thin(*piece) for piece in self._pieces]

    def _thin(self, steps: Indices, path: Array, excess: Array) -> tuple[Indices, Array, Array]:
        keep = slice(None) if self._stride == 1 else steps % self._stride == 0
        return steps[keep], path[keep], excess[keep]
