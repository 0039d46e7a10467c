"""Least squares, accurate whatever the offsets, units and rank of the columns."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike

from lrviz.solvers.bowl import Bowl
from lrviz.solvers.inputs import Array, Data, dataset
from lrviz.solvers.model import Model, log

EPS = float(np.finfo(float).eps)
ROWS = 4000  # read at a time, few enough to stay in the processor's cache


@dataclass(frozen=True, repr=False, eq=False)
class Fit(Model):
    rank: int

    def __repr__(self) -> str:
        return self._describe(f"Least squares fit, rank {self.rank}")


def least_squares(X: ArrayLike, y: ArrayLike, fit_intercept: bool = True) -> Fit:
    """The model with the smallest MSE on X and y.

    Where many models tie, it is the one whose standardised weights are shortest, and
    `message` names the columns responsible.
    """
    data = dataset(X, y)
    best = solve(data.X, data.y, fit_intercept)
    if message := best.explain_rank(data):
        log.warning(message)
    anchor = (best.shift[:-1], float(best.shift[-1] + best.theta[0]))
    return Fit(best.theta[1:], best.intercept, data.names, message, data.named, anchor, best.rank)


@dataclass(frozen=True, eq=False)
class Solution:
    """The best θ for the columns [X, y] − shift, and what was learnt on the way to it."""

    shift: Array
    theta: Array
    floor: float  # the smallest MSE
    mean: Array  # of each shifted feature
    sd: Array  # of each feature; infinite for a constant one, which standardises it to zero
    root: Array  # rootᵀroot is the features' correlation matrix
    rank: int
    parameters: int
    tied: Array  # 0 for a feature whose weight the data settle, up to 1 for one they do not

    @property
    def intercept(self) -> float:
        return float(self.shift[-1] + self.theta[0] - self.shift[:-1] @ self.theta[1:])

    @property
    def spread(self) -> Array:
        """`sd` for multiplying by: zero for a constant feature."""
        return np.nan_to_num(self.sd, posinf=0)

    def bowl(self) -> Bowl:
        """The loss for the data as given."""
        root = self._with_ones(self.root * self.spread)
        root[0, 1:] = self.shift[:-1] + self.mean
        return Bowl(root, np.append(self.intercept, self.theta[1:]), self.floor, self.rank)

    def standard_bowl(self) -> Bowl:
        """The loss for standardised features and the shifted target."""
        weights = self.theta[1:]
        bottom = np.append(self.theta[0] + self.mean @ weights, weights * self.spread)
        return Bowl(self._with_ones(self.root), bottom, self.floor, self.rank)

    def standardize(self, X: Array) -> Array:
        return (X - self.shift[:-1] - self.mean) / self.sd

    def explain_rank(self, data: Data) -> str:
        if not self.tied.any():
            return ""
        names, constant = np.array(data.names, dtype=object), np.isinf(self.sd)
        causes = []
        if constant.any():
            causes.append(f"constant columns, given weight 0: {_listed(names[constant])}")
        if (dependent := (self.tied > 0) & ~constant).any():
            causes.append(f"columns that depend on one another: {_listed(names[dependent])}")
        if len(data.X) <= len(names):
            causes.append(f"only {len(data.X)} row(s) for {len(names)} feature(s)")
        return (
            f"The rank is only {self.rank}, for {self.parameters} parameters, so this is one of "
            f"many fits that give the same best predictions. X has {'; '.join(causes)}."
        )

    @staticmethod
    def _with_ones(block: Array) -> Array:
        root = np.zeros((block.shape[0] + 1, block.shape[1] + 1))
        root[0, 0], root[1:, 1:] = 1, block
        return root


def solve(X: Array, y: Array, fit_intercept: bool = True) -> Solution:
    m, d = X.shape
    shift = _middling(X, y) if fit_intercept else np.zeros(d + 1)

    def pieces() -> Iterator[Array]:
        """Made afresh for each pass, which is quicker than finding memory for a whole copy."""
        for first in range(0, m, ROWS):
            yield _shifted(X[first : first + ROWS], y[first : first + ROWS], shift, fit_intercept)

    R = _cholesky_factor(pieces(), fit_intercept) if m >= d + 2 else None
    whole = None
    if R is None:
        whole = _shifted(X, y, shift, fit_intercept)
        R = _orthogonal_factor(whole, fit_intercept)

    # Below its first row, R describes the centred columns: the ones have absorbed the means.
    mean, centred, rhs = R[0, 1:-1] / R[0, 0], R[1:, 1:-1], R[1:, -1]
    length = np.hypot.reduce(centred, axis=0, initial=0.0)
    # A column is known only to the rounding of its original size, however small its spread.
    noise = EPS * np.sqrt(m) * np.abs(shift[:-1] + mean)
    length[length <= noise] = np.inf
    root = centred / length
    U, singular, V = np.linalg.svd(root, full_matrices=False)
    real = singular > np.abs(V) @ (noise / length) + 8 * EPS * (d + np.sqrt(m))
    U, singular, V = U[:, real], singular[real], V[real]
    inverse = V.T / singular / length[:, None]

    theta = np.empty(d + 1)
    theta[1:] = inverse @ (U.T @ rhs)
    theta[0] = R[0, -1] / R[0, 0] - mean @ theta[1:]
    # One round of refinement: fit the residuals too, and add that fit on.
    pull, squares = np.zeros(d + 1), 0.0
    for Z in pieces() if whole is None else [whole]:
        A = Z[:, :-1]
        residuals = Z[:, -1] - A @ theta
        pull += residuals @ A if whole is None else _exact_product(A, residuals)
        squares += float(residuals @ residuals)
    half = (pull[1:] - mean * pull[0]) @ inverse
    correction = inverse @ half
    theta[1:] += correction
    theta[0] += pull[0] / m - mean @ correction
    floor = max(float(squares - half @ half - pull[0] ** 2 / m), 0.0) / m

    tied = 1 - (V * V).sum(axis=0)
    tied[tied < 1e-9] = 0
    ones = bool(fit_intercept)
    rank = len(singular) + ones
    return Solution(shift, theta, floor, mean, length / np.sqrt(m), root, rank, d + ones, tied)


def _middling(X: Array, y: Array) -> Array:
    """A value from near the middle of each column of [X, y].

    Unlike the mean, a value from the column itself subtracts without rounding from its
    neighbours, and turns a constant column into exact zeros.
    """
    every = len(y) // 32 + 1
    sample = np.sort(np.column_stack([X[::every], y[::every]]), axis=0)
    return np.asarray(sample[len(sample) // 2])


def _shifted(X: Array, y: Array, shift: Array, fit_intercept: bool) -> Array:
    """[1, X, y] less the shift; with no intercept, [0, X, y]."""
    columns = np.empty((X.shape[1] + 2, len(X)))
    columns[0], columns[1:-1], columns[-1] = bool(fit_intercept), X.T, y
    columns[1:] -= shift[:, None]
    return columns.T


def _cholesky_factor(pieces: Iterator[Array], fit_intercept: bool) -> Array | None:
    """R of Z = QR from the normal equation: quick, but None unless well conditioned."""
    gram = reduce(np.add, (Z.T @ Z for Z in pieces))[:-1]
    if not fit_intercept:
        gram[0, 0] = 1
    if gram.diagonal().min() < 1e-200:
        return None
    length = np.sqrt(gram.diagonal())
    scaled = gram[:, :-1] / length / length[:, None]
    if np.linalg.eigvalsh(scaled)[0] < 1e-5:
        return None
    lower = np.linalg.cholesky(scaled)
    return np.column_stack([lower.T * length, np.linalg.solve(lower, gram[:, -1] / length)])


def _orthogonal_factor(Z: Array, fit_intercept: bool) -> Array:
    """R of Z = QR by reflections, which do not square the condition number."""
    if not fit_intercept:
        R = np.pad(np.linalg.qr(Z[:, 1:], mode="r"), ((1, 0), (1, 0)))
        R[0, 0] = 1
        return R
    return np.asarray(np.linalg.qr(Z, mode="r"))


def _exact_product(A: Array, r: Array) -> Array:
    """Aᵀr with extra digits. At the minimum it cancels to nothing but rounding error.

    The leading bits of A and r are so few that their products add up exactly, which leaves
    rounding only in the far smaller remainder.
    """
    bits = (52 - len(r).bit_length()) // 2

    def leading(values: Array) -> Array:
        big = np.ldexp(1.0, np.frexp(np.abs(values).max(axis=0))[1] + 53 - bits)
        return np.asarray(values + big - big)

    A_high, r_high = leading(A), leading(r)
    return r_high @ A_high + ((r - r_high) @ A_high + r @ (A - A_high))


def _listed(names: np.ndarray) -> str:
    more = f" and {len(names) - 12:,} more" if len(names) > 12 else ""
    return ", ".join(f"'{name}'" for name in names[:12]) + more
