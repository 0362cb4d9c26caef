"""Changes one value of a TOML text and keeps the rest, with the same three functions as `jsonc`.

tomlkit files the comments above a table under the table before it, and can move dotted keys into a table that it adds.
So whole tables are added and removed as text where that works, and every result is checked against what was meant.
"""

import re
import tomllib
from contextlib import suppress
from typing import Any

import tomlkit

from sidecar.install.jsonc import Route


def loads(text: str) -> Any:
    return tomllib.loads(text)


def put(text: str, route: Route, value: Any) -> str:
    meant, document = loads(text), tomlkit.parse(text)
    alone: dict[str, Any] = {}
    for tree in (meant, document, alone):
        _parent(tree, route)[route[-1]] = value
    appended = text + ("\n" if text else "") + tomlkit.dumps(alone)
    return _first_that_means(meant, text, appended, document.as_string())


def remove(text: str, route: Route) -> str:
    meant, document = loads(text), tomlkit.parse(text)
    for tree in (meant, document):
        del _parent(tree, route)[route[-1]]
    name = r"\s*\.\s*".join(f"[\"']?{re.escape(str(step))}[\"']?" for step in route)
    # The blank line before the header, the header, and the lines up to the table's last key.
    table = rf"(?m)(?:\r?\n(?=\[))?^[ \t]*\[\s*{name}\s*[.\]].*\n?(?:(?:[ \t\r]*(?:#.*)?\n)*[ \t]*[^\s#\[].*\n?)*"
    cut = re.sub(table, lambda match: "\n" if _joins_lines(match) else "", text)
    return _first_that_means(meant, text, cut, document.as_string())


def _joins_lines(match: re.Match[str]) -> bool:
    before = match.string[: match.start()]
    return bool(before) and not before.endswith("\n") and match.end() < len(match.string)


def _parent(tree: Any, route: Route) -> Any:
    for step in route[:-1]:
        if step not in tree:
            tree[step] = {}
        tree = tree[step]
    return tree


def _first_that_means(meant: dict[str, Any], original: str, *candidates: str) -> str:
    is_crlf = 0 < original.count("\r\n") == original.count("\n")
    for candidate in candidates:
        with suppress(tomllib.TOMLDecodeError):
            if _filled(loads(candidate)) == _filled(meant):
                return re.sub(r"\r?\n", "\r\n", candidate) if is_crlf else candidate
    raise ValueError("the edit would change other settings")


def _filled(tables: dict[str, Any]) -> dict[str, Any]:
    """Leaves out empty tables, since one that only held the removed table may go with it."""
    return {name: value for name, value in tables.items() if value != {}}
