"""Turn what callers pass into float arrays, or say exactly what is wrong with it."""

import math
from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]

LARGEST = 1e100  # leaves room to square a value and add up the squares


@dataclass(frozen=True)
class Data:
    """A checked data set. The arrays may be the caller's own, so nothing writes to them."""

    X: Array
    y: Array
    names: tuple[str, ...]
    named: bool


def dataset(X: ArrayLike, y: ArrayLike) -> Data:
    features, target = matrix(X, "X"), vector(y, "y")
    if len(features) != len(target):
        raise ValueError(f"X has {len(features):,} rows but y has {len(target):,} values.")
    d = features.shape[1]
    given = column_names(X)
    names = given or (("x",) if d == 1 else tuple(f"x{j + 1}" for j in range(d)))
    return Data(features, target, names, named=hasattr(X, "columns"))


def column_names(values: object) -> tuple[str, ...]:
    if hasattr(values, "columns"):
        return tuple(map(str, values.columns))
    name = getattr(values, "name", None)
    return () if name is None else (str(name),)


def matrix(values: ArrayLike, argument: str) -> Array:
    array = _numbers(values, argument)
    return array.reshape(len(array), -1)


def vector(values: ArrayLike, argument: str) -> Array:
    """A column of shape (m, 1) is flattened, so that it cannot broadcast to m by m."""
    array = matrix(values, argument)
    if array.shape[1] != 1:
        raise ValueError(f"{argument} must be one column of numbers, but has shape {array.shape}.")
    return array[:, 0]


def parameters(start: ArrayLike | None, d: int) -> Array:
    theta = np.zeros(d + 1) if start is None else vector(start, "start")
    if len(theta) != d + 1:
        raise ValueError(f"start needs {d + 1} numbers, the intercept first, not {len(theta)}.")
    return theta


def number(value: object, argument: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise ValueError(f"{argument} must be a finite number, not {value!r}.")
    return float(value)


def positive(value: object, argument: str, *, or_zero: bool = False) -> float:
    checked = number(value, argument)
    if checked < 0 or (checked == 0 and not or_zero):
        wanted = "0 or more" if or_zero else "greater than 0"
        raise ValueError(f"{argument} must be {wanted}, not {value}.")
    return checked


def whole_number(value: object, argument: str, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{argument} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def _numbers(values: ArrayLike, argument: str) -> Array:
    try:
        raw = np.asarray(values)
    except ValueError:
        raise ValueError(f"The rows of {argument} have unequal lengths.") from None
    if raw.ndim not in (1, 2):
        found = f"has shape {raw.shape}" if raw.ndim else f"is {values!r:.40}"
        raise ValueError(f"{argument} must be a list or a table of numbers, but {found}.")
    if raw.size == 0:
        raise ValueError(f"{argument} has no {'columns' if len(raw) else 'rows'}.")

    def refuse(index: int, problem: str) -> ValueError:
        row, column = divmod(index, raw.size // len(raw))
        names = column_names(values)
        place = f", column {names[column]!r}" if names else f", column {column}" * (raw.ndim - 1)
        return ValueError(f"{argument} has {problem} at row {row}{place} (counting from 0).")

    if isinstance(values, np.ma.MaskedArray) and values.mask.any():
        raise refuse(int(values.mask.argmax()), "a masked value")
    if raw.dtype.kind in "mMc":
        raise ValueError(f"{argument} holds {raw.dtype} values; convert them to real numbers.")
    if raw.dtype.kind not in "biuf":
        # As objects, so that one word in a list does not turn its numbers into text too.
        cells = np.asarray(values, dtype=object).ravel()
        strays = {kind for kind in set(map(type, cells)) if not _is_numeric(kind)}
        if strays:
            index = next(i for i, cell in enumerate(cells) if type(cell) in strays)
            what = "text" if isinstance(cells[index], str) else "a value that is no number"
            raise refuse(index, f"{what} ({cells[index]!r:.40})")
    array = raw.astype(np.float64, copy=False)
    flat = array.ravel(order="K")
    with np.errstate(all="ignore"):
        # One quick pass that any NaN, infinity or giant spoils. Not @, which wakes BLAS's threads.
        squares = np.einsum("i,i", flat, flat)
    if not squares < LARGEST**2 and (bad := ~(np.abs(array) <= LARGEST)).any():
        value = array.flat[index := int(bad.argmax())]
        giant = "infinity" if math.isinf(value) else f"{value:g}, past the limit of {LARGEST:g},"
        raise refuse(index, "NaN (a missing value)" if math.isnan(value) else giant)
    if raw.dtype.kind in "iu" and squares > 2.0**106:
        _refuse_rounded_integers(raw, array, argument)
    return array


def _is_numeric(kind: type) -> bool:
    return hasattr(kind, "__float__") and not issubclass(kind, str | bytes | np.complexfloating)


def _refuse_rounded_integers(raw: NDArray[np.int64], array: Array, argument: str) -> None:
    """Floats hold integers exactly only up to 2^53; past it, close values would merge."""
    size, spread = np.abs(array).max(axis=0), np.ptp(array, axis=0)
    varies = raw.max(axis=0) != raw.min(axis=0)
    if (lossy := varies & (size > 2.0**53) & (spread < 1e-10 * size)).any():
        raise ValueError(
            f"Column {lossy.argmax()} of {argument} holds integers past 2^53 that differ only in "
            "their last digits, which floats cannot keep. Subtract the smallest one first."
        )
