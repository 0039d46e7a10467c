"""Turn a column of text into the numbers, dates or categories that it spells."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from lrviz.tables.cells import DATE, MISSING, mostly, quantity, unit_of
from lrviz.translation import sentences, tr

FEW_CATEGORIES = 10


class UnreadableError(ValueError):
    """A column spells numbers or dates, but not in one clear way."""


def sample(column: pd.Series) -> list[str]:
    """Some cells of a text column, from its whole length."""
    if column.dtype.kind != "O":
        return []
    cells = column.iloc[:: len(column) // 200 + 1].dropna()
    texts = (str(cell).strip() for cell in (cells if len(cells) else column.dropna().head(200)))
    return [text for text in texts if text not in MISSING]


def spells_numbers(column: pd.Series) -> bool:
    return mostly(unit_of(cell) is not None for cell in sample(column))


def spells_dates(column: pd.Series) -> bool:
    cells = sample(column)
    # 2010-11 is no month if 2012-13 stands below it.
    others = [cell for cell in cells if re.search(r"\d", cell) and not DATE.fullmatch(cell)]
    return mostly(map(DATE.fullmatch, cells)) and 10 * len(others) <= len(cells)


def packed_dates(numbers: pd.Series) -> pd.Series | None:
    """The dates, if every number is one, written like 20240301."""
    if numbers.count() < 3 or not 1900e4 < numbers.min() < numbers.max() < 2100e4:
        return None
    dates = pd.to_datetime(numbers.map("{:.10g}".format), format="%Y%m%d", errors="coerce")
    return dates if dates.count() == numbers.count() else None


def trimmed(column: pd.Series) -> pd.Series:
    """Text with no space around it, and with NaN where a value is missing."""
    # Here and below each distinct cell is handled once, which keeps a long column fast.
    codes, distinct = pd.factorize(column)
    texts = [unicodedata.normalize("NFC", str(cell).strip()) for cell in distinct.tolist()]
    values = [np.nan if text in MISSING else text.replace("\xa0", " ") for text in texts]
    # pandas gives a missing value the code -1, which picks the NaN added at the end.
    return pd.Series(np.array([*values, np.nan], dtype=object)[codes], column.index).infer_objects()


def to_numbers(name: str, texts: pd.Series, decimal: str) -> tuple[pd.Series, list[str]]:
    """Numbers without their unit, and notes. Levels such as 1, 2, "3+" stay as they are."""
    found = {str(text): quantity(text, decimal) for text in texts.dropna().unique()}
    # Zero is zero in any unit.
    units = texts.map({text: n.unit for text, n in found.items() if n and n.value}).value_counts()
    unit = next(iter(units.index), "")
    values = {text: n.value for text, n in found.items() if n and (n.unit == unit or not n.value)}
    numbers, rare = texts.map(values).astype(float), len(texts) / 20
    strays = texts[numbers.isna()].dropna()
    if len(found) <= FEW_CATEGORIES and len(strays) > max(len(found), rare):
        return texts, []
    # A word stands for a missing value. A cell with a digit is a value, and only a rare one may go.
    unread = [text for text in strays if re.search(r"\d", text)]
    if len(set(units.index) - {""}) > 1 or len(unread) > max(rare, len(units) == 1):
        cells = _quoted([*list(values)[:1], *unread])
        fault = tr("{name!r} mixes units or spellings, as in {cells}.", name=name, cells=cells)
        raise UnreadableError(sentences(fault, tr("Write all its numbers in one way.")))
    notes = [tr("The numbers in {name!r} are in {unit}.", name=name, unit=unit)] * bool(unit)
    for text in [text for text in values if re.search(r"\(|-\W*$", text)][:1]:
        notes.append(tr("In {name!r}, {cell!r} means {n:g}.", name=name, cell=text, n=values[text]))
    return numbers, notes + _as_missing(name, strays)


def to_dates(name: str, texts: pd.Series, dayfirst: bool | None) -> tuple[pd.Series, list[str]]:
    """Dates, and notes. One order of day, month and year holds for the whole column."""
    found = {text: date for text in texts.dropna().unique() if (date := DATE.fullmatch(text))}
    open_to_doubt = [text for text, date in found.items() if date["any_order"]]
    parts = np.array([re.findall(r"\d+", text)[:3] for text in open_to_doubt], str).reshape(-1, 3)
    readings = {}
    for order in ["mdy", "dmy", "ymd"]:
        day, month, year = (parts[:, order.index(part)] for part in "dmy")
        read = np.array([day, month, year]).T.astype(int)
        if (read[:, :2] <= [31, 12]).all() and all(len(digits) > 1 for digits in year):
            readings[order] = read
    orders = [order for order in readings if dayfirst in (None, order == "dmy")]
    # 13/03/24, 14/03/24 are days in a row. With dashes, years often come first.
    if orders[1:] and len({*parts[:, 0]}) > len({*parts[:, 2]}) and "-" not in open_to_doubt[0][:3]:
        orders = [order for order in orders if order != "ymd"]
    if not orders:
        raise UnreadableError(
            tr("The dates in {name!r} do not fit one order of day and month.", name=name)
        )
    differ = (readings[orders[0]] != [readings[order] for order in orders]).any(axis=(0, 2))
    if dayfirst is None and differ.any():
        example = open_to_doubt[differ.argmax()]
        fault = tr("In {name!r}, {date!r} fits several dates.", name=name, date=example)
        cure = tr("Set dayfirst=True if the day comes before the month, or else dayfirst=False.")
        raise UnreadableError(sentences(fault, cure))
    plain = texts.where(texts.isin(found)).replace({"[年月]": "-", "-$|日": ""}, regex=True)
    dates = pd.to_datetime(plain, errors="coerce", format="ISO8601", utc=True)
    if len(rest := plain[dates.isna()].dropna()):
        first: dict[str, Any] = {"dayfirst": orders[0] == "dmy", "yearfirst": orders[0] == "ymd"}
        later = pd.to_datetime(rest, errors="coerce", format="mixed", utc=True, **first)
        dates = dates.where(dates.notna(), later)
    return dates.dt.tz_localize(None), _as_missing(name, texts[dates.isna()].dropna())


def to_categories(name: str, texts: pd.Series) -> tuple[pd.Series, list[str]]:
    """Categories, and notes. Case, width and spacing follow a word's commonest spelling."""
    usual: dict[str, str] = {}
    spelling = {}
    for text, _ in Counter(texts.dropna().tolist()).most_common():
        word = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
        spelling[text] = usual.setdefault(word, text)
    merged = ", ".join([f"{a!r} → {b!r}" for a, b in spelling.items() if a != b][:5])
    note = tr("In {name!r}, these count as one category: {merged}.", name=name, merged=merged)
    return texts.map(spelling).astype("category"), [note] * bool(merged)


def _as_missing(name: str, strays: pd.Series) -> list[str]:
    note = tr(
        "In {name!r}, cells that cannot be read count as missing ({count:,} in all): {cells}.",
        name=name,
        count=len(strays),
        cells=_quoted(strays),
    )
    return [note] * bool(len(strays))


def _quoted(cells: Iterable[str]) -> str:
    return ", ".join(repr(cell[:60]) for cell in list(dict.fromkeys(cells))[:5])
