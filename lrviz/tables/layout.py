"""Find the separator and the header from a table's first lines."""

import csv
import re
from collections.abc import Iterable, Iterator
from statistics import mode
from typing import NamedTuple

from lrviz.tables.cells import is_number, is_word, mostly_numbers

TOP_ROWS = 60


class Row(NamedTuple):
    line: int
    last_line: int  # A quoted cell may run over several lines.
    cells: list[str]

    def __str__(self) -> str:
        shown = ", ".join(cell for cell in self.cells if cell)
        return f"line {self.line} ({shown[:60]}{'…' * (len(shown) > 60)})"


def split(lines: Iterable[str], sep: str) -> Iterator[Row]:
    """Yield the rows that are not empty. A space as `sep` stands for any run of blanks."""
    if sep == " ":
        # NumPy writes "# " before a header.
        lines = (line.replace("\t", " ").strip().removeprefix("# ") for line in lines)
    reader = csv.reader((line + "\n" for line in lines), delimiter=sep, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield Row(line, reader.line_num, [cell.strip() for cell in cells])
            line = reader.line_num + 1
    except csv.Error:
        raise ValueError(f"Line {line} has an unclosed quote or a very long cell.") from None


def find_separator(lines: list[str]) -> str:
    """Choose the separator that gives the most even rows and the most numbers."""

    def score(sep: str) -> float:
        try:
            rows = [row.cells for row in split(lines[:TOP_ROWS], sep)]
        except ValueError:
            return 0
        width = mode([len(row) for row in reversed(rows)] or [1])
        if width == 1:
            return 0
        even = [row for row in rows if len(row) == width]
        filled = [cell for row in even for cell in row[:50] if cell]
        merit = len(even) / len(rows) + sum(map(is_number, filled)) / max(len(filled), 1)
        # Spaces also occur inside cells, so they must win clearly.
        return 0.8 * merit if sep == " " else merit

    return max("\t;|, ", key=score)


def numeric_columns(rows: list[Row]) -> list[int]:
    """Positions of the columns that hold numbers, judged well below any title."""
    rows = rows[:TOP_ROWS]
    below = [row.cells for row in rows[len(rows) // 2 :]]
    width = max(map(len, below))
    return [i for i in range(width) if mostly_numbers(row[i] for row in below if i < len(row))]


def find_header(rows: list[Row], header: bool | None) -> tuple[Row | None, list[Row]]:
    """Return the row of names, if there is one, and the rows of data."""
    top = rows[:TOP_ROWS]
    numeric = numeric_columns(top)
    width = mode(len(row.cells) for row in reversed(top))

    def values(row: Row) -> list[str]:
        return [row.cells[i] for i in numeric if i < len(row.cells) and row.cells[i]]

    def is_data(row: Row) -> bool:
        return bool(values(row)) and not any(map(is_word, values(row)))

    def is_title(row: Row) -> bool:
        lone = width > 1 and not any(row.cells[1:]) and is_word(row.cells[0])
        return lone or (len(row.cells) != width and not is_data(row) and header is False)

    def merit(row: Row) -> tuple[bool, int]:
        return len(row.cells) == width, sum(map(is_word, row.cells))

    # Two rows of data together, since one could be a line of a title, such as "Rows, 200".
    first = next((i for i in range(len(top)) if all(map(is_data, top[i : i + 2]))), len(top))
    start = next((i for i, row in enumerate(top) if not is_title(row)), 0)
    above = top[start:first] if numeric else top[start : start + 1]
    if header is False:
        return None, rows[start:]
    if not above:
        if header:
            return rows[start], rows[start + 1 :]
        if start and rows[start - 1].last_line + 1 == rows[start].line:
            raise ValueError(
                f"There is one name on {rows[start - 1]}, but {width} fields below it. Pass "
                "header=False if it is a title above the data, header=True if it is a title "
                "above the column names, or sep= if the separator was misjudged."
            )
        if _like_labels(values(top[start]), [values(row) for row in top[start + 1 :]]):
            raise _names_or_data(top[start])
        return None, rows[start:]

    best = max(map(merit, above))
    rivals = [i for i, row in enumerate(above, start) if merit(row) == best]
    # An empty line sets a title apart from the table.
    apart = [i for i in rivals[1:] if rows[i].line > rows[i - 1].last_line + 1]
    at = max([rivals[0], *apart])
    names, data = rows[at], rows[at + 1 :]
    if header is None:
        if values(names) and mostly_numbers(values(names)):
            raise _names_or_data(names)
        for row in above[at + 1 - start :]:
            if any(map(is_word, values(row))) and not any(map(is_number, values(row))):
                raise ValueError(
                    f"Both {names} and {row} have words where the rows below have numbers. "
                    "Leave out the one that is not the column names, as in "
                    f"skip_lines=[{row.line}], or pass header=True if the second is data."
                )
    return names, data


def _like_labels(first: list[str], below: list[list[str]]) -> bool:
    """Whether a row of numbers may be names: years, or the 0, 1, 2 of unnamed columns."""

    def years(cells: list[str]) -> bool:
        return all(re.fullmatch(r"(1[89]|20)\d\d", cell) for cell in cells)

    counting = len(first) > 1 and first == [str(i) for i in range(len(first))]
    fractions = any(not cell.isdigit() for row in below for cell in row)
    two_years = sum(years([cell]) for cell in first) > 1
    if two_years and years(first[1:]):
        return not any(years(row[1:]) for row in below)
    if years(first):
        return not any(map(years, below))
    return counting and (len(first) > 2 or fractions)


def _names_or_data(row: Row) -> ValueError:
    return ValueError(
        f"The first row, {row}, could be column names or data. "
        "Pass header=True for names or header=False for data."
    )


def check_widths(rows: Iterable[Row], width: int, sep: str) -> None:
    """Refuse a row whose values would land in the wrong columns."""
    for row in rows:
        found = len(row.cells)
        if found > width:
            fix = "Put quotes round a value that contains the separator, or pass the right sep="
        elif found < width and sep == " ":
            fix = "Spaces cannot show which value is missing. Write NA in its place"
        else:
            continue
        raise ValueError(
            f"Expected {width} fields but found {found} on {row}. "
            f"{fix}; skip_lines=[{row.line}] leaves the line out."
        )
