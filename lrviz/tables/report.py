"""Lesson 9's results in words, a table and code. Users' text is escaped here and only here."""

from html import escape

import numpy as np

from lrviz.solvers.exact import Fit
from lrviz.solvers.inputs import Array
from lrviz.solvers.metrics import mse, r2

_CODE = """\
import lrviz
from sklearn.model_selection import train_test_split

table = {load}
X, y = lrviz.prepare(table, target={target!r}, features={features!r})
{split}
fit = lrviz.least_squares(X_train, y_train)
print(fit)
print("{part} MSE", lrviz.mse(y_{name}, fit.predict(X_{name})))"""
_SPLIT = "X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=42)"
_NO_SPLIT = "X_train, y_train = X, y  # too few rows to hold any out"


def code(load: str, target: str, features: list[str], held_out: bool) -> str:
    split, part, name = (
        (_SPLIT, "held-out", "test") if held_out else (_NO_SPLIT, "training", "train")
    )
    return _CODE.format(
        load=load, target=target, features=features, split=split, part=part, name=name
    )


def paragraph(text: str, bad: bool = False) -> str:
    colour = "var(--jp-error-color1)" if bad else "inherit"
    style = f"line-height: 1.3; margin: 2px; color: {colour}"
    return f'<p role="status" style="{style}">{escape(text)}</p>'


def listing(text: str) -> str:
    style = "line-height: 1.3; white-space: pre-wrap; user-select: all"
    return (
        paragraph("This code repeats what you chose:")
        + f'<pre style="{style}">{escape(text)}</pre>'
    )


def results(fit: Fit, target: str, parts: dict[str, tuple[Array, Array]], notes: list[str]) -> str:
    """`parts` maps "training" and "held-out" to their targets and predictions."""
    weights = [[name, f"{weight:.5g}"] for name, weight in zip(fit.names, fit.coef, strict=True)]
    model = [["feature", f"change in {target} per unit"], ["(intercept)", f"{fit.intercept:.5g}"]]
    errors = [["", "rows", "MSE", "RMSE", "R²"]]
    for name, (y, predicted) in parts.items():
        loss, score = mse(y, predicted), f"{r2(y, predicted):.3f}" if np.ptp(y) else "undefined"
        errors.append([name, f"{len(y):,}", f"{loss:.5g}", f"{loss**0.5:.5g}", score])
    style = "display: flex; flex-wrap: wrap; gap: 8px 40px; align-items: start; margin: 8px 0"
    tables = f'<div style="{style}">{_table(model + weights)}{_table(errors)}</div>'
    return tables + paragraph(" ".join(notes))


def _table(rows: list[list[str]]) -> str:
    def cells(row: list[str], tag: str) -> str:
        style = "padding: 0 8px; white-space: pre-wrap; text-align: "
        return "".join(
            f'<{tag} style="{style}{"right" if i else "left"}">{escape(cell)}</{tag}>'
            for i, cell in enumerate(row)
        )

    body = "".join(f"<tr>{cells(row, 'td' if i else 'th')}</tr>" for i, row in enumerate(rows))
    box = "max-height: 232px; overflow-y: auto"
    return f'<div style="{box}"><table style="line-height: 1.25">{body}</table></div>'
