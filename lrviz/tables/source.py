"""Turn a path or an open file into text."""

import os
from pathlib import Path
from typing import IO

import chardet

from lrviz.tables.workbook import sheet_as_text

Source = str | os.PathLike[str] | IO[bytes] | IO[str]

MAX_BYTES = 500_000_000
# A table has few letters to judge by: given every code page, chardet takes "Größe" for Hebrew.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "gb18030"]
NOT_A_TABLE = "This file is neither text nor an .xlsx workbook. Save the table as .csv or .xlsx."


def load(source: Source, encoding: str | None, sheet: str | int | None) -> tuple[str, bool]:
    """Return the text, with plain line ends, and whether it came from a workbook."""
    content = _content(source)
    is_workbook = isinstance(content, bytes) and content.startswith(b"PK\x03\x04")
    if sheet is not None and not is_workbook:
        raise ValueError("sheet= is for .xlsx workbooks, and this file is not one.")
    if isinstance(content, bytes):
        content = sheet_as_text(content, sheet) if is_workbook else _decode(content, encoding)
    if "\0" in content:
        raise ValueError(NOT_A_TABLE)
    if "\r" in content:
        content = content.replace("\r\n", "\n").replace("\r", "\n")
    return content.removeprefix("\ufeff"), is_workbook


def _content(source: Source) -> bytes | str:
    if isinstance(source, str | os.PathLike):
        if "://" in str(source):
            raise ValueError(f"{source} is a web address. Download the file and give its path.")
        path = Path(source).expanduser()
        if path.is_dir():
            raise IsADirectoryError(f"{path} is a folder. Give the path of a file in it.")
        if not path.exists():
            raise FileNotFoundError(f"There is no file {path.absolute()}.")
        _check_size(path.stat().st_size)
        return path.read_bytes()
    if not hasattr(source, "read"):
        raise TypeError(f"source must be a path or an open file, not {type(source).__name__}.")
    content = source.read()
    _check_size(len(content))
    return content


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"The file is over the limit of {MAX_BYTES / 1e6:g} MB. Use fewer rows.")


def _decode(content: bytes, encoding: str | None) -> str:
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError("This is an old .xls file or has a password. Save it as .xlsx or .csv.")
    if encoding is None:
        guess = chardet.detect(content, max_bytes=MAX_BYTES, include_encodings=ENCODINGS)
        encoding = guess["encoding"]
    if encoding is None:
        raise ValueError(NOT_A_TABLE)
    try:
        return content.decode(encoding)
    except (UnicodeError, LookupError) as error:
        raise ValueError(
            f"The file cannot be read as {encoding} text ({error}). "
            "Name its encoding, such as encoding='gbk' or encoding='cp1252'."
        ) from None
