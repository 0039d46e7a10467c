"""The language of figures, messages and feedback.

Each text is a whole sentence with named placeholders, so that a translator can reorder it.
"""

import gettext
from pathlib import Path

LANGUAGES = ("en", "zh")
LOCALES = Path(__file__).with_name("locales")
_code, _catalogue = "en", gettext.NullTranslations()


def language(code: str | None = None) -> str | None:
    """Speak "en" or "zh" from now on. With no code, say which it is."""
    global _code, _catalogue
    if code is None:
        return _code
    if code not in LANGUAGES:
        words = tr("There is no language {code!r}; there are {all}.", code=code, all=LANGUAGES)
        raise ValueError(words)
    # English has no catalogue: it is what the source says.
    _code, _catalogue = code, gettext.translation("lrviz", LOCALES, [code], fallback=True)
    return None


def tr(message: str, /, **values: object) -> str:
    """`message` in the present language, with `values` in its placeholders."""
    translated = _catalogue.gettext(message) if message else ""
    return translated.format(**values) if values else translated


def tr_count(one: str, many: str, count: int, /, **values: object) -> str:
    """As `tr`, for a message that depends on a `{count}`."""
    return _catalogue.ngettext(one, many, count).format(count=count, **values)


def translatable(message: str) -> str:
    """Mark a text for the catalogue and leave it in English, for `tr` to get when it is shown."""
    return message


def sentences(*some: str) -> str:
    """Whole sentences as one text. Chinese punctuation brings its own space."""
    spaced = (one if one[-1] in "。？！" else one + " " for one in some if one)
    return "".join(spaced).removesuffix(" ")
