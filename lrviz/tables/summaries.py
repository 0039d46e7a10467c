"""Find rows that only sum up the others, such as totals and averages."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from lrviz.solvers.inputs import Array
from lrviz.tables.cells import quantity
from lrviz.tables.convert import spells_numbers
from lrviz.translation import tr

TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|合计|总计|合計|總計)[:：]?", re.IGNORECASE)
LABEL = re.compile(
    r"\b(totals?|sum|summe|gesamt|overall|averages?|avg|mean|median|std?\.? ?dev\w*|std|sd"
    r"|deviation|min(imum)?|max(imum)?|count)\b|[合总總][计計]|总[和分]|平均|均值|中位|标准差|最[大小高低]",
    re.IGNORECASE,
)
USUAL: list[Callable[[Array], float]] = [np.sum, np.mean]
OTHERS: list[Callable[[Array], float]] = [
    np.median,
    np.min,
    np.max,
    len,
    np.std,
    lambda v: v.std(ddof=1),
]
BEYOND_CHANCE = 1e-3


def without_summaries(table: pd.DataFrame, decimal: str) -> tuple[pd.DataFrame, list[str]]:
    """The table without summary rows at its end or its start, and notes."""
    m = len(table)
    columns = [
        _numbers(c, decimal) for _, c in table.items() if c.dtype.kind in "iuf" or spells_numbers(c)
    ]
    texts = [column for _, column in table.items() if column.dtype.kind == "O"]

    def labelled(row: int, match: Callable[[str], object] = LABEL.search) -> bool:
        # A word that other rows have too is a category.
        return any(match(str(c.iloc[row]).strip()) and (c == c.iloc[row]).sum() == 1 for c in texts)

    def chance(row: int, body: slice) -> float:
        """How likely a row of data is to look this much like a summary of the body."""
        pairs = ((c[row], c[body][np.isfinite(c[body])]) for c in columns if np.isfinite(c[row]))
        if labelled(row):
            agree = [
                any(_agrees(v, f(rest)) for f in USUAL + OTHERS)
                for v, rest in pairs
                if len(rest) > 1
            ]
            return 0 if labelled(row, TOTAL.fullmatch) or 2 * sum(agree) > len(agree) else 1
        chances = set()  # Columns in proportion give equal chances, and are one piece of evidence.
        for value, rest in pairs:
            if len(rest) < 3 or not any(_agrees(value, f(rest)) for f in USUAL):
                return 1
            chances.add(round(_coincidence(value, rest), 9))
        return float(np.prod(list(chances)))

    def shown(row: int) -> str:
        cells = table.iloc[[row]].dropna(axis="columns").astype(object).iloc[0]
        return ", ".join(f"{c:.12g}" if isinstance(c, float) else str(c) for c in cells)[:60]

    end = next((row + 1 for row in range(m - 1, max(m - 10, 0), -1) if not labelled(row)), 1)
    ends = range(max(min(end, m - 2), m - 9, 1), m)
    end = next(
        (e for e in ends if all(chance(r, slice(e)) < BEYOND_CHANCE for r in range(e, m))), m
    )
    start = int(end > 3 and labelled(0) and not chance(0, slice(1, end)))
    notes = [
        tr("Left out the row ({row}), which sums up the others.", row=shown(row))
        for row in [*range(start), *range(end, m)]
    ]
    if end == m > 1 and (labelled(m - 1) or chance(m - 1, slice(m - 1)) < 0.05):
        doubt = tr(
            "The last row ({row}) is kept as data. "
            "If it sums up the others, name its line in skip_lines.",
            row=shown(m - 1),
        )
        notes.append(doubt)
    return table.iloc[start:end], notes


def _numbers(column: pd.Series, decimal: str) -> Array:
    if column.dtype.kind == "O":
        found = {cell: quantity(str(cell), decimal) for cell in column.dropna().unique()}
        column = column.map({cell: number.value for cell, number in found.items() if number})
    return column.to_numpy(dtype=float)


def _last_digit(value: float) -> float:
    """What the last digit is worth: 0.01 for 3.25, and 1 for 60."""
    return 10.0 ** -len(
        np.format_float_positional(value, 12, fractional=False).partition(".")[2].rstrip("0")
    )


def _agrees(value: float, statistic: float) -> bool:
    return abs(value - statistic) <= 0.501 * _last_digit(value) + 1e-9 * abs(value)


def _coincidence(value: float, rest: Array) -> float:
    """The step between possible values, as a share of the range that a real row could fall in."""
    step = _last_digit(value)
    if step == 1 and np.abs(rest).max() < 1e15:  # Round numbers, such as 10, 20, 30, agree easily.
        step = max(np.gcd.reduce((rest - value).astype(np.int64)), 1) if not (rest % 1).any() else 1
    return max(
        step / max(2 * rest.std(), 2 * abs(value - rest.mean()), step), np.mean(rest == value)
    )
