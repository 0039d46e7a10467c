"""Tell numbers, missing values and words apart, however they are spelled."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import product

_MISSING = ["", "?", "-", "--", ".", "na", "n/a", "n.a.", "nan", "null", "<na>", "#n/a"]
MISSING = {"".join(s) for word in _MISSING for s in product(*({c, c.upper()} for c in word))}
MISSING |= {"#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!", "–", "—"}

_SIGN = re.compile(r" ?[$€£¥%] ?")
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(inf(inity)?|(?=[{mark}]?\d)"
        rf"(\d*|[1-9]\d{{0,2}}([{thousands} '’]\d{{3}})+)([{mark}]\d*)?(e[+-]?\d+)?)",
        re.IGNORECASE,
    )
    for mark, thousands in [(".", ","), (",", ".")]
}


@lru_cache(maxsize=10_000)
def number(cell: str, decimal: str) -> float | None:
    """Read a cell as a number with this decimal mark, or return None."""
    # NFKC turns full-width digits and no-break spaces into plain ones, but also 10² into 102.
    if not cell.isascii() and not any(c.isdigit() and not c.isdecimal() for c in cell):
        cell = unicodedata.normalize("NFKC", cell).replace("−", "-")
    cell = re.sub(r"^\((.+)\)$", r"-\1", cell.strip())  # Accountants write -5 as (5).
    cell = re.sub(r"^([+-]?)[$€£¥] ?| ?[$€£¥%]$", r"\1", cell)
    if not _NUMBER[decimal].fullmatch(cell):
        return None
    thousands = "," if decimal == "." else "."
    return float(re.sub(f"[{thousands} '’]", "", cell).replace(",", "."))


def is_number(cell: str) -> bool:
    return number(cell, ".") is not None or number(cell, ",") is not None


def is_word(cell: str) -> bool:
    return cell not in MISSING and not is_number(cell)


def mostly_numbers(cells: Iterable[str]) -> bool:
    votes = [is_number(cell) for cell in cells if cell not in MISSING]
    return any(votes) and 2 * sum(votes) >= len(votes)


def sign(cell: str) -> str:
    """Return the currency or percent sign beside a number, if any."""
    return "".join(_SIGN.findall(unicodedata.normalize("NFKC", cell))).strip()


def decimal_mark(cells: Iterable[tuple[str, str]], sep: str) -> str:
    """Find the one decimal mark that fits these (place, cell) pairs."""
    examples: dict[str, str] = {}
    for place, cell in cells:
        with_point, with_comma = number(cell, "."), number(cell, ",")
        if with_point == with_comma:
            continue
        if with_point is None or with_comma is None:
            examples.setdefault("," if with_point is None else ".", f"{cell!r} ({place})")
        elif "," in cell or sep not in ", ":
            # 1.234 between commas or spaces is left out: programs that write those mean a point.
            doubt = f"{cell!r} ({place}) could be {with_point:.12g} or {with_comma:.12g}."
            examples.setdefault("either", doubt)
    fix = "Pass decimal='.' or decimal=',' to say which is the decimal mark."
    if "." in examples and "," in examples:
        raise ValueError(f"{examples['.']} and {examples[',']} use different marks. {fix}")
    if list(examples) == ["either"]:
        raise ValueError(f"{examples['either']} {fix}")
    return "," if "," in examples else "."
