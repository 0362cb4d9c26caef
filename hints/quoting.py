"""Safe echo of text that we did not write: paths, names, commands, errors and earlier prompts.

What passes through here stays on one line, so it cannot start a heading or a speaker's turn, and holds no tag that a
client could take for its own wrapper.
"""

import re
from collections.abc import Sequence

ELLIPSIS = "…"
DEFAULT_LIMIT = 200

_TERMINAL_CODE = r"\x1b\[[0-9;?]*[A-Za-z]"
_WRAPPER_WORDS = "system|user|human|assistant|hook|context|snapshot|reminder|tool|function|instruction|command|sidecar"
_TAG_START = rf"(?i)<(?=\s*/|\||[a-z]+[-_:][a-z][^<>]*>|\s*(?-i:{_WRAPPER_WORDS})[\w:-]*\s*>)"


def plain(text: str, limit: int = DEFAULT_LIMIT) -> str:
    """One line of at most `limit` characters, with no control characters and no tags."""
    if "\x1b" in text:
        text = re.sub(_TERMINAL_CODE, "", text)
    line = " ".join(text.split())
    if not line.isprintable():
        line = "".join(letter for letter in line if letter.isprintable())
    return defuse(line if len(line) <= limit else line[: limit - 1].rstrip() + ELLIPSIS)


def code(text: str, limit: int = DEFAULT_LIMIT) -> str:
    """A code span that the text cannot end."""
    line = plain(text, limit)
    fence = "`"
    while fence in line:
        fence += "`"
    return f"`{line}`" if fence == "`" else f"{fence} {line} {fence}"


def quoted(text: str, limit: int = DEFAULT_LIMIT) -> str:
    """The user's words, between marks that nothing else we echo may use."""
    return f"«{plain(text, limit)}»"


def listing(names: Sequence[str], limit: int) -> str:
    """The first few names, and how many more there are."""
    shown = ", ".join(plain(name) for name in names[:limit])
    return shown if len(names) <= limit else f"{shown} and {len(names) - limit} more"


def defuse(text: str) -> str:
    """Text of any number of lines, without closing tags, wrapper tags or the marks of the user's words."""
    text = text.replace("«", '"').replace("»", '"')
    return re.sub(_TAG_START, "‹", text) if "<" in text else text
