"""Turn a table into the X and y of a regression."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from lrviz.solvers.model import log
from lrviz.tables.columns import Column, by_name, choose, examine

MAX_FEATURES = 200
MAX_CELLS = 50_000_000


def prepare(
    table: pd.DataFrame,
    target: str,
    features: Iterable[str] | None = None,
    *,
    quiet: bool = False,
) -> tuple[pd.DataFrame, pd.Series]:
    """Return X and y as floats, without incomplete rows and with categories as 0/1 columns.

    `features=None` takes the columns that `survey` would choose for this target.
    `X.attrs["notes"]` says what was left out and which category is each baseline.
    Rows left out are also logged as a warning, unless `quiet` is true.
    """
    target = str(target)
    y, chosen, notes = _select(by_name(table), target, features)

    gaps = {name: _gaps(column) for name, column in {**chosen, target: y}.items()}
    keep = ~np.logical_or.reduce(list(gaps.values()))
    rows = int(keep.sum())
    where = ", ".join(f"{name!r} ({gap.sum():,})" for name, gap in gaps.items() if gap.any())
    left_out = (
        f"Left out {len(table) - rows:,} of {len(table):,} rows "
        f"for missing or infinite values in {where}."
    )
    if rows < 2:
        raise ValueError(f"Fewer than 2 rows are left. {left_out}")

    # Levels are counted after rows are left out, or an indicator could be all zeros.
    categories = {
        name: column.values[keep].cat.remove_unused_categories()
        for name, column in chosen.items()
        if column.kind == "category"
    }
    _check_size(rows, len(chosen) + sum(len(c.cat.categories) - 2 for c in categories.values()))
    parts = []
    for name, column in chosen.items():
        if name not in categories:
            parts.append((name, column.values.to_numpy()[keep]))
            continue
        # With an intercept, a column for every level would be one too many: they add up to 1.
        baseline, *levels = categories[name].cat.categories
        codes = categories[name].cat.codes.to_numpy()
        parts += [(f"{name} = {level}", codes == i) for i, level in enumerate(levels, 1)]
        notes.append(
            f"The baseline of {name!r} is {str(baseline)!r}: other categories are compared with it."
            if levels
            else f"{name!r} is {str(baseline)!r} in every row used, so it gives no column."
        )
    if not parts:
        raise ValueError(" ".join(["There are no features left.", *notes]))
    names = pd.Index([name for name, _ in parts])
    if names.has_duplicates:
        raise ValueError(f"Two features would be named {names[names.duplicated()][0]!r}.")

    if rows < len(table):
        notes.insert(0, left_out)
        if not quiet:
            log.warning(left_out)
    X = pd.DataFrame(dict(parts), index=table.index[keep], dtype=float)
    X.attrs["notes"] = notes
    return X, pd.Series(y.values.to_numpy()[keep], index=X.index, name=target)


def _select(
    table: dict[str, pd.Series], target: str, features: Iterable[str] | None
) -> tuple[Column, dict[str, Column], list[str]]:
    """Return the target, the features, and notes on a default choice."""
    if isinstance(features, str):
        features = [features]
    names = list(table) if features is None else [str(name) for name in features]
    for name in [target, *names]:
        if name not in table:
            known = ", ".join(map(repr, list(table)[:30])) + ", …" * (len(table) > 30)
            raise ValueError(f"There is no column {name!r}. The columns are {known}.")
    if features is not None and target in names:
        raise ValueError(f"{target!r} is the target, so it cannot also be a feature.")
    columns = {name: examine(name, table[name]) for name in dict.fromkeys([*names, target])}
    y = columns[target]
    if "number" not in y.kind:
        reason = y.drawback or "holds categories"
        raise ValueError(f"The target must be numeric, but {target!r} {reason}.")
    notes: list[str] = []
    if features is None:
        names, notes = choose(columns, target)
    if not names:
        raise ValueError(" ".join(["There are no features. Choose at least one.", *notes[:5]]))
    for name in names:
        if columns[name].kind == "unusable":
            raise ValueError(f"{name!r} {columns[name].drawback}, so it cannot be a feature.")
    return y, {name: columns[name] for name in names}, notes


def _gaps(column: Column) -> np.ndarray:
    gaps = column.values.isna() if column.kind == "category" else ~np.isfinite(column.values)
    return np.asarray(gaps)


def _check_size(rows: int, width: int) -> None:
    if width > MAX_FEATURES:
        raise ValueError(
            f"These features make {width:,} columns; the limit is {MAX_FEATURES}. Choose fewer."
        )
    if rows * width > MAX_CELLS:
        raise ValueError(
            f"{rows:,} rows of {width} columns are over the limit of {MAX_CELLS:,} cells. "
            "Use fewer rows or features."
        )
