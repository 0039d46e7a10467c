"""The homework's prose, in each language. Code and formulas go in through placeholders."""

from functools import cache
from pathlib import Path

from babel.messages.pofile import read_po

LOCALES = Path(__file__).with_name("locales")


@cache
def catalogue(lang: str) -> dict[str, str]:
    with (LOCALES / f"{lang}.po").open("rb") as file:
        return {
            str(m.id): str(m.string) for m in read_po(file) if m.id and m.string and not m.fuzzy
        }


class Text:
    """A message and the values of its placeholders, to be put into a language later."""

    def __init__(self, message: str, /, **values: object) -> None:
        self.message, self.values = message, values

    def template(self, lang: str) -> str:
        return self.message if lang == "en" else catalogue(lang)[self.message]

    def render(self, lang: str) -> str:
        return self.template(lang).format(**self.values)
