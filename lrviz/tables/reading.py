"""Read a table as someone saved it."""

import io
import re
import unicodedata
import warnings
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from statistics import mode

import numpy as np
import pandas as pd

from lrviz.solvers.model import log
from lrviz.tables import cells, layout
from lrviz.tables.source import Source, load
from lrviz.tables.workbook import as_shown

MAX_COLUMNS = 2_000
SAMPLE_CELLS = 4_000
SAMPLE_CHARACTERS = 4_000_000
# Reading in pieces is faster, but older pandas overlooks an extra field where a piece begins.
PIECES_ARE_SAFE = tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1)
TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|合计|总计|合計|總計)[:：]?", re.IGNORECASE)


def read_table(
    source: Source,
    *,
    sep: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    skip_lines: Collection[int] = (),
) -> pd.DataFrame:
    """Read CSV, TSV, space-separated text or .xlsx from a path or an open file.

    The layout is worked out from the content. Where it could be read in two ways, a ValueError
    names the argument that settles it. `attrs["notes"]` of the result says what was left out.

    sep: the character between fields; " " means any run of blanks.
    decimal: "." or ",".
    header: True if the table has a row of column names, False if it has none.
    encoding: the name of a text encoding, such as "gbk".
    sheet: a sheet's name, or its position from 0.
    skip_lines: lines to leave out, counted from 1 as in an editor.
    """
    _check_options(sep, decimal, header, skip_lines)
    text, is_workbook = load(source, encoding, sheet)
    if text.startswith("```"):
        # A table copied from a chat or a README brings its code fence along.
        text = re.sub(r"^```.*", "", text, flags=re.MULTILINE)
    if skip_lines:
        # Emptied rather than removed, so that messages still give the file's line numbers.
        skip = set(skip_lines)
        text = "\n".join("" if n in skip else line for n, line in enumerate(text.split("\n"), 1))
    lines = text[:SAMPLE_CHARACTERS].split("\n")
    if len(text) > SAMPLE_CHARACTERS and len(lines) > 1:
        lines.pop()
    sep = "\t" if is_workbook else sep or layout.find_separator(lines)
    rows = list(islice(layout.split(lines, sep), 1_000))
    if not rows:
        raise ValueError("The file is empty.")
    widest = max(len(row.cells) for row in rows)
    if widest > MAX_COLUMNS:
        raise ValueError(f"The table has {widest:,} columns; the limit is {MAX_COLUMNS:,}.")
    names, data = layout.find_header(rows, header)
    if not data:
        raise ValueError(f"There are no rows of data below {names}.")

    width = len(names.cells) if names else mode(len(row.cells) for row in data)
    # Some programs end each row of data with a separator.
    spare = all(row.cells[width:] == [""] for row in data)
    width += spare
    layout.check_widths(data, width, sep)
    numeric = layout.numeric_columns(data)
    sample = list(islice(_places(data, numeric), SAMPLE_CELLS))
    mark = decimal or cells.decimal_mark(sample, sep)
    table = _parse(text, data[0].line, width, sep, mark)
    if decimal is None:
        if (
            not is_workbook
            and sep not in ", "
            and mark == "."
            and _points_start_late(sample, table)
        ):
            rest = _places(layout.split(text.split("\n"), sep), numeric)
            sample += islice((pair for pair in rest if "." in pair[1]), SAMPLE_CELLS)
        # Below the sample, a number that disagrees with the mark has left its column as text.
        late = cells.decimal_mark(sample + _unread_numbers(table, mark), sep)
        if late != mark:
            mark, table = late, _parse(text, data[0].line, width, sep, late)
    if spare and table[width - 1].notna().any():
        body = (row for row in layout.split(text.split("\n"), sep) if row.line > data[0].line)
        overfull = (row for row in body if any(row.cells[width - 1 :]))
        layout.check_widths(overfull, width - 1, sep)

    notes = [f"Left out {row}, above the table." for row in rows[: rows.index(names or data[0])]]
    if names is None:
        notes.append("The table has no row of names, so its columns are numbered.")
    table = table.dropna(how="all")
    if _ends_in_totals(table):
        table = table.iloc[:-1]
        notes.append("Left out the last row, which is labelled as a total.")
        log.warning(notes[-1])
    table = pd.DataFrame({i: _tidy(column, mark) for i, column in table.items()}, copy=False)
    typed = names.cells if names else []
    table = _name_columns(table, list(map(as_shown, typed)) if is_workbook else typed)
    table = table.dropna(how="all").reset_index(drop=True)
    if table.empty:
        raise ValueError("The table has no values.")
    table.attrs["notes"] = notes
    return table


def _check_options(sep: object, decimal: object, header: object, skip_lines: object) -> None:
    if sep is not None and not (isinstance(sep, str) and re.fullmatch(r"[\t !#-~]", sep)):
        raise ValueError(f"sep must be one character, such as ';', '\\t' or ' ', not {sep!r}.")
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    if not isinstance(header, bool | None):
        raise ValueError(f"header must be True (there are names) or False, not {header!r}.")
    if not isinstance(skip_lines, Collection) or not all(
        isinstance(line, int) and line > 0 for line in skip_lines
    ):
        raise ValueError(f"skip_lines must list line numbers, as in [1, 2], not {skip_lines!r}.")


def _parse(text: str, first_line: int, width: int, sep: str, decimal: str) -> pd.DataFrame:
    def find_the_bad_line() -> None:
        rows = layout.split(text.split("\n"), sep)
        layout.check_widths((row for row in rows if row.line >= first_line), width, sep)

    def read_csv(in_pieces: bool) -> pd.DataFrame:
        body = io.BytesIO(text.encode())
        for _ in range(first_line - 1):
            body.readline()
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            return pd.read_csv(
                body,
                sep=r"\s+" if sep == " " else sep,
                decimal=decimal,
                header=None,
                names=list(range(width)),
                index_col=False,
                na_values=list(cells.MISSING),
                keep_default_na=False,
                skipinitialspace=True,
                low_memory=in_pieces,
            )

    try:
        table = read_csv(in_pieces=PIECES_ARE_SAFE)
        # A column read as numbers in one piece and as text in another has lost its spelling.
        if any(pd.api.types.infer_dtype(table[i]).startswith("mixed") for i in table):
            table = read_csv(in_pieces=False)
    except pd.errors.ParserError as error:
        find_the_bad_line()
        if "EOF inside string" in str(error):
            line = max(row.line for row in layout.split(text.split("\n"), sep))
            raise ValueError(f"Line {line} has an unclosed quote.") from None
        raise ValueError(f"The rows do not line up: {error}") from None
    if sep == " " and table.iloc[:, -1].hasnans:
        find_the_bad_line()
    return table


def _places(rows: Iterable[layout.Row], columns: list[int]) -> Iterator[tuple[str, str]]:
    for row in rows:
        yield from ((f"line {row.line}", row.cells[i]) for i in columns if i < len(row.cells))


def _points_start_late(sample: list[tuple[str, str]], table: pd.DataFrame) -> bool:
    """Whether pandas met a point that the sample lacks, as when sorted counts reach 1.001."""
    if any("." in cell for _, cell in sample):
        return False
    floats = table.select_dtypes(float).to_numpy()
    return bool((floats > np.floor(floats)).any())


def _is_text(column: pd.Series) -> bool:
    return not pd.api.types.is_numeric_dtype(column)


def _unread_numbers(table: pd.DataFrame, decimal: str) -> list[tuple[str, str]]:
    found = []
    for _, column in table.items():
        if _is_text(column) and cells.mostly_numbers(map(str, column.dropna().head(200))):
            marked = column.dropna().astype(str).drop_duplicates()
            marked = marked[marked.str.contains("," if decimal == "." else ".", regex=False)]
            found += [(f"data row {i + 1}", marked[i]) for i in marked.index[:1_000]]
    return found


def _ends_in_totals(table: pd.DataFrame) -> bool:
    last = table.tail(1)
    return any(
        TOTAL.fullmatch(str(cell).strip()) and (table[i] == cell).sum() == 1
        for i in last
        for cell in last[i]
    )


def _tidy(column: pd.Series, decimal: str) -> pd.Series:
    """Trim a column that pandas left as text, and read the numbers that it could not."""
    if not _is_text(column):
        return column
    # Each distinct value is handled once, which keeps a long column of categories fast.
    codes, distinct = pd.factorize(column)
    texts = [unicodedata.normalize("NFC", str(cell).strip()) for cell in distinct.tolist()]
    texts = [text.replace("\N{NO-BREAK SPACE}", " ") for text in texts]
    values: list[object] = [np.nan if text in cells.MISSING else text for text in texts]
    if cells.mostly_numbers(texts[:200]):
        numbers = [cells.number(text, decimal) for text in texts]
        # $5 beside €5, or 5% beside 0.05, are not on one scale.
        if len({cells.sign(t) for t, n in zip(texts, numbers, strict=True) if n is not None}) == 1:
            values = [v if n is None else n for v, n in zip(values, numbers, strict=True)]
    # pandas gives a missing value the code -1, which picks the NaN added at the end.
    lookup = np.array([*values, np.nan], dtype=object)
    return pd.Series(lookup[codes], index=column.index).infer_objects()


def _name_columns(table: pd.DataFrame, header: list[str]) -> pd.DataFrame:
    typed = dict(enumerate(header))
    kept = [i for i in range(table.shape[1]) if typed.get(i) or table[i].notna().any()]
    names: list[str] = []
    for position, i in enumerate(kept, 1):
        name = base = typed.get(i) or f"{'unnamed' if header else 'column'} {position}"
        copy = 1
        while name in names or (name != base and name in typed.values()):
            copy += 1
            name = f"{base} ({copy})"
        names.append(name)
    return table[kept].set_axis(names, axis="columns")
