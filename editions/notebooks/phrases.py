"""Find the words in a cell and replace them, leaving its code and formulas as they are."""

import re
from collections.abc import Callable

# Takes a phrase, with {1}, {2}… for its formulas and code, and what those stand for.
Reword = Callable[[str, list[str]], str]

PLACEHOLDER = re.compile(r"\{(\d+)\}")
MARKDOWN = re.compile(
    r"^```\w*\n(?P<code>(?s:.*?))^```$|^\$\$(?s:.*?)\$\$$|^</details>$"
    r"|^(?:#+ |- |<details><summary>)?(?P<line>.+?)(?:</summary>)?$",
    re.MULTILINE,
)
INLINE = re.compile(r"\$[^$]+\$|`[^`]+`|(?<=\]\()[^)]+")
BOLD = re.compile(r"\*\*(.+?)\*\*")
FORMULA_WORDS = re.compile(r"(?<=\\text\{)[^{}]+")
# ruff has formatted the cells, so their strings are in double quotes.
PYTHON = re.compile(
    r'lrviz\.check\("\w+"|"\w+_\w+"'  # the name of an exercise, a column or an option
    r'|# (?P<comment>.+)|"(?P<string>(?:\\.|[^"\\\n])*)"'
)
FIELD = re.compile(r"\{[^{}]*\}")


def reword_markdown(source: str, reword: Reword) -> str:
    """Reword each paragraph, heading, list item and table row, and the comments in code blocks."""

    def reword_line(phrase: str, parts: list[str]) -> str:
        # Markdown's ** needs a space where it meets punctuation, and Chinese has no spaces.
        return BOLD.sub(r"<strong>\1</strong>", reword(phrase, parts))

    def replace(match: re.Match[str]) -> str:
        if match.lastgroup == "code":
            return _with_group(match, reword_code(match["code"], reword))
        if match.lastgroup == "line":
            return _with_group(match, _phrase(match["line"], INLINE, reword_line))
        return match[0]

    text = MARKDOWN.sub(replace, source)
    return FORMULA_WORDS.sub(lambda match: _phrase(match[0], FIELD, reword), text)


def reword_code(source: str, reword: Reword) -> str:
    """Reword each comment and string, except those that are plainly names."""

    def replace(match: re.Match[str]) -> str:
        if match.lastgroup is None:
            return match[0]
        return _with_group(match, _phrase(match[match.lastgroup], FIELD, reword))

    return PYTHON.sub(replace, source)


def _with_group(match: re.Match[str], text: str) -> str:
    """What was matched, with `text` in the place of its named group."""
    start, end = match.span(match.lastgroup or 0)
    return match.string[match.start() : start] + text + match.string[end : match.end()]


def _phrase(text: str, fixed: re.Pattern[str], reword: Reword) -> str:
    parts = list(dict.fromkeys(fixed.findall(text)))
    phrase = fixed.sub(lambda match: f"{{{parts.index(match[0]) + 1}}}", text)
    if not re.search("[a-z]{2}", phrase):
        return text
    return PLACEHOLDER.sub(lambda match: parts[int(match[1]) - 1], reword(phrase, parts))
