"""Turn a column of text into the numbers, dates or categories that it spells."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from lrviz.tables.cells import DATE, MISSING, mostly, quantity, unit_of
from lrviz.translation import tr, tr_count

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
        mixed = tr(
            "{name!r} mixes units or spellings, as in {cells}.",
            name=name,
            cells=_quoted([*list(values)[:1], *unread]),
        )
        raise UnreadableError(" ".join([mixed, tr("Write all its numbers in one way.")]))
    notes = [tr("The numbers in {name!r} are in {unit}.", name=name, unit=unit)] * bool(unit)
    return numbers, notes + _as_missing(name, strays)


def to_dates(name: str, texts: pd.Series, dayfirst: bool | None) -> tuple[pd.Series, list[str]]:
    """Dates, and notes. One order of day and month holds for the whole column."""
    found = {text: date for text in texts.dropna().unique() if (date := DATE.fullmatch(text))}
    either = [text for text, date in found.items() if date["either_order"]]
    pairs = np.array([re.findall(r"\d+", text)[:2] for text in either], int).reshape(-1, 2)
    orders = [first for first in (True, False) if (pairs[:, int(first)] <= 12).all()]
    if not orders or (dayfirst is not None and dayfirst not in orders):
        raise UnreadableError(
            tr("The dates in {name!r} do not fit one order of day and month.", name=name)
        )
    if dayfirst is None and len(orders) == 2 and (differ := pairs[:, 0] != pairs[:, 1]).any():
        raise UnreadableError(
            tr(
                "In {name!r}, {date!r} may begin with the day or with the month. "
                "Read the table with dayfirst=True or dayfirst=False.",
                name=name,
                date=either[differ.argmax()],
            )
        )
    dayfirst = bool(either) and (orders[0] if dayfirst is None else dayfirst)
    plain = texts.where(texts.isin(found)).replace({"[年月]": "-", "-$|日": ""}, regex=True)
    dates = pd.to_datetime(plain, errors="coerce", format="ISO8601", utc=True)
    if len(rest := plain[dates.isna()].dropna()):
        later = pd.to_datetime(rest, errors="coerce", format="mixed", dayfirst=dayfirst, utc=True)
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
    note = tr(
        "In {name!r}, spellings of one word count as one category: {merged}.",
        name=name,
        merged=merged,
    )
    return texts.map(spelling).astype("category"), [note] * bool(merged)


def _as_missing(name: str, strays: pd.Series) -> list[str]:
    note = tr_count(
        "In {name!r}, {count} cell could not be read and counts as missing: {cells}.",
        "In {name!r}, {count:,} cells could not be read and count as missing: {cells}.",
        len(strays),
        name=name,
        cells=_quoted(strays),
    )
    return [note] * bool(len(strays))


def _quoted(cells: Iterable[str]) -> str:
    return ", ".join(repr(cell[:60]) for cell in list(dict.fromkeys(cells))[:5])
