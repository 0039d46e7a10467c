"""An edition's own words in another language."""

from functools import cache
from pathlib import Path

from babel.messages.pofile import read_po


@cache
def catalogue(locales: Path, lang: str) -> dict[str, str]:
    with (locales / f"{lang}.po").open("rb") as file:
        return {
            str(m.id): str(m.string) for m in read_po(file) if m.id and m.string and not m.fuzzy
        }
