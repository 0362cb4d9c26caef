"""Safely echoes text that we did not write: paths, names, commands, errors and earlier prompts.

What passes through here stays on one line, so it cannot start a heading or a speaker's turn, and holds no tag that a
client could take for its own wrapper.
"""

import re
from collections.abc import Sequence

ELLIPSIS = "…"
DEFAULT_LIMIT = 200

_TERMINAL_CODE = r"\x1b\[[0-9;?]*[A-Za-z]"
_TAG = r"<\s*/?\s*[\w:|-]+"
_SPEAKERS = ("assistant", "human", "reminder", "system")
_ENDINGS = ("context", "invoke", "output", "response", "result", "snapshot")
_DOUBTFUL = ("command", "function", "hook", "instruction", "notification", "summary", "tool", "user", "|")
"""These tags are also common in real markup, which a hint can afford to spoil and quoted source cannot."""

WRAPPER_TAG = (
    rf"<(?=\|[a-z_]+\||/?\s*(?:[a-z]+[-_:])*"
    rf"(?:{'|'.join(_SPEAKERS)}|(?<=[-_:])(?:{'|'.join(_ENDINGS)}|results|calls?|use))\s*>)"
)
"""Matches the `<` of a tag that is surely a client's wrapper."""


def plain(text: str, limit: int = DEFAULT_LIMIT) -> str:
    """Returns the text as one line of at most `limit` characters, with no control characters and no wrapper tags."""
    if "\x1b" in text:
        text = re.sub(_TERMINAL_CODE, "", text)
    line = " ".join(text.split())
    if not line.isprintable():
        line = "".join(letter for letter in line if letter.isprintable())
    return defuse(line if len(line) <= limit else line[: limit - 1].rstrip() + ELLIPSIS)


def code(text: str, limit: int = DEFAULT_LIMIT) -> str:
    """Wraps the text in a code span that the text cannot end."""
    line = plain(text, limit)
    fence = "`"
    while fence in line:
        fence += "`"
    return f"`{line}`" if fence == "`" else f"{fence} {line} {fence}"


def quoted(text: str, limit: int = DEFAULT_LIMIT) -> str:
    """Puts the user's words between marks that nothing else we echo may use."""
    return f"«{plain(text, limit)}»"


def listing(names: Sequence[str], limit: int) -> str:
    """Joins the first few names, and says how many more there are."""
    shown = ", ".join(plain(name) for name in names[:limit])
    return shown if len(names) <= limit else f"{shown} and {len(names) - limit} more"


def defuse(text: str) -> str:
    """Removes wrapper tags and the marks of the user's words from text of any number of lines."""
    text = text.replace("«", '"').replace("»", '"')
    return re.sub(_TAG, _disarmed, text) if "<" in text else text


def _disarmed(tag: re.Match[str]) -> str:
    """Makes a matched wrapper tag harmless.

    Other markup stays as it is, and so does a type argument such as `List<User>`.
    """
    name, before = tag[0][1:], tag.string[tag.start() - 1 : tag.start()]
    is_type = before.isalnum() and name.isalnum() and name[0].isupper() and not name.isupper()
    is_comparison = name[0].isspace() and "/" not in name and not tag.string.startswith(">", tag.end())
    is_wrapper = any(word in name.lower() for word in (*_SPEAKERS, *_ENDINGS, *_DOUBTFUL))
    return f"‹{name}" if is_wrapper and not is_type and not is_comparison else tag[0]
