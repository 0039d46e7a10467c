"""The language of figures, messages and feedback.

Each text is a whole sentence with named placeholders, so that a translator can reorder it.
"""

import gettext

_catalogue = gettext.NullTranslations()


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
