"""What every solver returns: a linear model that predicts and prints itself."""

import logging
import textwrap
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lrviz.solvers.inputs import Array, column_names, matrix

# Logged rather than warned: a student sees one plain sentence, each time, with no file paths.
log = logging.getLogger("lrviz")


@dataclass(frozen=True, repr=False, eq=False)
class Model:
    coef: Array
    intercept: float
    names: tuple[str, ...]
    message: str
    _named: bool
    # A point on the model near the data. Predicting from it keeps the digits that
    # intercept + X @ coef would lose when a feature has a huge offset.
    _anchor: tuple[Array, float]

    def predict(self, X: ArrayLike) -> Array:
        """One prediction for each row of X. A DataFrame's columns are matched by name."""
        given = column_names(X)
        if self._named and hasattr(X, "columns") and given != self.names:
            if missing := [name for name in self.names if name not in given]:
                raise ValueError(f"X lacks columns that the model was fitted on: {missing}.")
            X = X.iloc[:, [given.index(name) for name in self.names]]  # type: ignore[union-attr]
        features = matrix(np.atleast_1d(X) if np.isscalar(X) else X, "X")
        if features.shape[1] != len(self.coef):
            raise ValueError(
                f"X has {features.shape[1]} column(s) but the model has {len(self.coef)} "
                "feature(s). Write a single sample as one row: [[x1, x2, ...]]."
            )
        x0, y0 = self._anchor
        return y0 + (features - x0) @ self.coef

    def _describe(self, heading: str) -> str:
        rows = [("intercept", self.intercept), *zip(self.names, self.coef, strict=True)]
        width = max(len(name) for name, _ in rows)
        table = [f"  {name:<{width}}  {value + 0.0:>12.6g}" for name, value in rows]
        return "\n".join([heading, *table, *textwrap.wrap(self.message, 88)])
