"""The homework's prose, in each language. Code and formulas go in through placeholders."""

from pathlib import Path

from editions.catalogues import catalogue

LOCALES = Path(__file__).with_name("locales")


class Text:
    """A message and the values of its placeholders, to be put into a language later."""

    def __init__(self, message: str, /, **values: object) -> None:
        self.message, self.values = message, values

    def template(self, lang: str) -> str:
        return self.message if lang == "en" else catalogue(LOCALES, lang)[self.message]

    def render(self, lang: str) -> str:
        return self.template(lang).format(**self.values)
