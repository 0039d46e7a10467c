"""Say what each column of a table is good for in a regression."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from lrviz.tables.cells import MISSING, is_number, mostly_numbers

FEW_CATEGORIES = 10
MAX_CATEGORIES = 50
ID_NAME = re.compile(r"(?i:(.*[ _.-])?id)|.*[a-z](Id|ID)|.*编号")
ROW_NUMBER_NAME = re.compile(
    r"unnamed:? \d+|no\.?|nr\.?|#|index|row( ?(number|names?))?|序号|", re.IGNORECASE
)


@dataclass(frozen=True)
class Survey:
    """What a table offers a regression."""

    numeric: list[str]  # possible targets
    target: str  # the default target
    usable: list[str]  # possible features
    features: list[str]  # the default features
    notes: list[str]


class Column(NamedTuple):
    kind: Literal["number", "row number", "category", "unusable"]
    values: pd.Series
    drawback: str = ""  # Why it is not chosen by default; it follows the name in a sentence.


def survey(table: pd.DataFrame) -> Survey:
    """Suggest a target and features, with notes on the columns that need a word."""
    columns = {name: examine(name, values) for name, values in by_name(table).items()}
    numeric = [name for name, column in columns.items() if "number" in column.kind]
    if not numeric:
        reasons = [f"{name!r} {c.drawback or 'is text'}." for name, c in columns.items()]
        raise ValueError(" ".join(["The table has no numeric column to predict.", *reasons[:5]]))
    measured = [name for name in numeric if columns[name].kind == "number"]
    target = ([name for name in measured if not columns[name].drawback] or measured or numeric)[-1]
    usable = [name for name, column in columns.items() if column.kind != "unusable"]
    features, notes = choose(columns, target)
    return Survey(numeric, target, usable, features, [*table.attrs.get("notes", []), *notes])


def by_name(table: pd.DataFrame) -> dict[str, pd.Series]:
    """Return the columns under text names, if the table is large enough to fit anything to."""
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"table must be a pandas DataFrame, not {type(table).__name__}.")
    names = pd.Index([str(name) for name in table.columns])
    if names.has_duplicates:
        raise ValueError(f"Several columns are named {names[names.duplicated()][0]!r}. Rename one.")
    if len(names) < 2:
        raise ValueError(
            f"A regression needs at least 2 columns, and the table has {len(names)}. "
            "If the file has more, name its separator with sep=."
        )
    if len(table) < 2:
        raise ValueError(f"A regression needs at least 2 rows, and the table has {len(table)}.")
    return {name: table.iloc[:, i] for i, name in enumerate(names)}


def choose(columns: dict[str, Column], target: str) -> tuple[list[str], list[str]]:
    """Return the default features for a target, and notes on the choice."""
    others = {name: column for name, column in columns.items() if name != target}
    first = next(iter(columns))
    features = [name for name, column in others.items() if not column.drawback]
    # Whatever its name, a first column of 1, 2, 3, … numbers the rows, unless it is the only x.
    if first in features and len(features) > 1 and _counts_rows(others[first]):
        features.remove(first)
        others[first] = others[first]._replace(drawback="is a row number")
    notes = []
    for name, column in others.items():
        if column.drawback:
            fate = "cannot be used" if column.kind == "unusable" else "is not chosen by default"
            notes.append(f"{name!r} {column.drawback}, so it {fate}.")
        elif column.kind == "category":
            notes.append(f"{name!r} is not numeric, so its categories become columns of 0 and 1.")
    return features, notes


def examine(name: str, values: pd.Series) -> Column:
    """Classify one column. Numbers come back as floats and categories as a Categorical."""
    if values.isna().all():
        return Column("unusable", values, "has no values")
    held = pd.api.types.infer_dtype(values.dropna() if values.dtype == object else values)
    if held.startswith(("date", "time", "period")):
        return Column("unusable", values, "holds dates or times rather than numbers")
    if held == "complex":
        return Column("unusable", values, "holds complex numbers")
    if held in ("integer", "floating", "mixed-integer-float", "decimal"):
        return _numbers(name, values)
    if held == "categorical":
        return _categories(values.cat.remove_unused_categories())

    texts = values.astype(str).where(values.notna())
    if not mostly_numbers(texts.dropna().head(200)):
        return _categories(texts.astype("category"))
    numbers = pd.to_numeric(texts, errors="coerce")
    strays = np.flatnonzero(numbers.isna() & texts.notna() & ~texts.isin(MISSING))
    if len(strays) == 0:
        return _numbers(name, numbers)
    row = next((i for i in strays[:1_000] if not is_number(texts.iloc[i])), strays[0])
    stray = f"{texts.iloc[row][:60]!r} in data row {row + 1}"
    if texts.nunique() <= FEW_CATEGORIES and len(strays) > texts.nunique():
        # Levels such as 1, 2, "3+" repeat; a slip of the keyboard does not.
        column = _categories(texts.astype("category"))
        return column._replace(drawback=f"mixes numbers with text such as {stray}")
    return Column("unusable", values, f"is mostly numbers but has the text {stray}")


def _numbers(name: str, values: pd.Series) -> Column:
    numbers = pd.Series(values.to_numpy(dtype=float, na_value=np.nan), index=values.index)
    known = numbers[np.isfinite(numbers)]
    if known.empty:
        return Column("unusable", values, "has no finite values")
    if ID_NAME.fullmatch(name) and (known % 1 == 0).all():
        return Column("row number", numbers, "is a row number or an ID")
    if ROW_NUMBER_NAME.fullmatch(name) and (known % 1 == 0).all() and known.is_unique:
        return Column("row number", numbers, "is a row number")
    return Column("number", numbers, _weakness(known.min() == known.max(), len(known), len(values)))


def _categories(values: pd.Series) -> Column:
    levels, known = len(values.cat.categories), int(values.count())
    example = str(values.dropna().iloc[0])[:60]
    variety = f"is not numeric and has {levels:,} different values, such as {example!r}"
    if levels > MAX_CATEGORIES:
        return Column("unusable", values, f"{variety} (the limit is {MAX_CATEGORIES})")
    # A category for nearly every row would fit the target perfectly and explain nothing.
    if levels > FEW_CATEGORIES or levels > max(2 * known / 3, 1):
        return Column("category", values, variety)
    return Column("category", values, _weakness(levels == 1, known, len(values)))


def _weakness(constant: bool, known: int, rows: int) -> str:
    if 2 * known < rows:
        return f"is missing in {rows - known:,} of {rows:,} rows"
    return "has the same value in every row" if constant else ""


def _counts_rows(column: Column) -> bool:
    if column.kind != "number":
        return False
    values = column.values.to_numpy()
    return values[0] in (0, 1) and np.array_equal(values, values[0] + np.arange(len(values)))
