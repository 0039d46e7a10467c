"""Choose rows of a data set, the same ones every time."""

import numpy as np

from lrviz.solvers.inputs import Indices


def some_rows(m: int, most: int) -> tuple[Indices, str]:
    """All of m rows or `most` of them, and a phrase that owns up to leaving some out."""
    if m <= most:
        return np.arange(m), ""
    return np.random.default_rng(0).choice(m, most, replace=False), f"{most:,} of {m:,} rows"
