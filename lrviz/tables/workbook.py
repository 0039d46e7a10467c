"""Write one sheet of an .xlsx workbook as tab-separated text, so that one reader serves both."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

from lrviz.translation import tr

MAX_UNZIPPED_BYTES = 50_000_000
MAX_CELLS = 5_000_000


class WhichSheetError(ValueError):
    def __init__(self, message: str, sheets: list[str]) -> None:
        super().__init__(message)
        self.sheets = sheets


def sheet_as_text(content: bytes, sheet: str | int | None) -> tuple[str, str, list[str]]:
    """The chosen sheet, or else the only visible one with data; its name; and all the names."""
    # Imported here because it is slow to load and most tables are text.
    import openpyxl

    with _reading():
        size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
    if size > MAX_UNZIPPED_BYTES:
        raise ValueError(
            tr(
                "The workbook unzips to {size:.0f} MB, over the limit of {most:g} MB. "
                "Save the sheet as .csv, which reads much faster.",
                size=size / 1e6,
                most=MAX_UNZIPPED_BYTES / 1e6,
            )
        )
    with _reading():
        pages = openpyxl.load_workbook(
            io.BytesIO(content), read_only=True, data_only=True
        ).worksheets
        if sheet is None:
            filled = [page for page in pages if any(any(row) for row in _rows(page))]
            chosen = (
                [page for page in filled if page.sheet_state == "visible"] or filled or pages[:1]
            )
        else:
            chosen = [page for i, page in enumerate(pages) if sheet in (i, page.title)]
        rows = list(_rows(chosen[0])) if len(chosen) == 1 else []
    titles = [page.title for page in chosen or pages]
    if len(chosen) != 1:
        fault = (
            tr("Several sheets hold data.")
            if chosen
            else tr("There is no sheet {sheet!r}.", sheet=sheet)
        )
        cure = tr("Choose one of {titles}, as in sheet={first!r}.", titles=titles, first=titles[0])
        raise WhichSheetError(" ".join([fault, cure]), titles)
    width = max(map(len, rows), default=0)
    if width * len(rows) > MAX_CELLS:
        raise _too_many_cells()
    text = io.StringIO()
    csv.writer(text, delimiter="\t").writerows(row + [""] * (width - len(row)) for row in rows)
    return text.getvalue(), titles[0], [page.title for page in pages]


def as_shown(cell: str) -> str:
    """Write a number from `sheet_as_text` the usual way, for use as a column name."""
    return repr(float(cell)) if re.fullmatch(r"-?\d+e-\d+", cell) else cell


class _TooLargeError(ValueError):
    pass


def _too_many_cells() -> _TooLargeError:
    return _TooLargeError(
        tr(
            "The sheet spans more than {most:,} cells. Copy the table alone to a new file.",
            most=MAX_CELLS,
        )
    )


@contextmanager
def _reading() -> Iterator[None]:
    try:
        # openpyxl warns about styles and extensions, which do not affect the values.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            yield
    except _TooLargeError:
        raise
    except Exception as error:  # A damaged workbook can raise nearly anything.
        raise ValueError(
            tr("This file is damaged or is not an .xlsx workbook. Save the table as .csv or .xlsx.")
        ) from error


def _rows(page: Any) -> Iterator[list[str]]:
    page.reset_dimensions()  # Some programs record a wrong size, which would cut the table short.
    cells = 0
    for row in page.iter_rows(values_only=True):
        cells += max(len(row), 1)
        if cells > MAX_CELLS:
            raise _too_many_cells()
        texts = [_text(value) for value in row]
        while texts and not texts[-1]:
            texts.pop()
        yield texts


def _text(value: object) -> str:
    if isinstance(value, float):
        # 1.234 becomes 1234e-3, which means the same whatever decimal mark the text cells use.
        sign, digits, exponent = Decimal(repr(value)).as_tuple()
        return f"{'-' * sign}{''.join(map(str, digits))}e{exponent}"
    # A line break would put the line numbers in messages out of step with the sheet's rows.
    return "" if value is None else " ".join(str(value).splitlines())
