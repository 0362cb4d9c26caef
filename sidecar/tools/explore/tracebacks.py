"""Finds the project's own frames in a pasted traceback, whichever language printed it and on whichever machine."""

import re

from hints.ranking.mentions import named_files
from store.code.model.graph import CALLABLE, Symbol
from store.code.model.view import CodeView

MAX_LINE = 500
MAX_FRAMES = 200
PYTHON_FRAME = re.compile(r'File "(?P<path>[^"]+)", line (?P<line>\d{1,9})(?:, in (?P<name>\w+))?')
OTHER_FRAME = re.compile(r"(?<![\w.@/\\-])(?P<path>[\w.@/\\-]+\.\w+)(?::(?:line )?|\(| on line )(?P<line>\d{1,9})")


def frames(text: str, code: CodeView) -> list[tuple[Symbol, int]]:
    """Returns each frame's symbol and line, innermost first. A lone `path:line` is a place and no traceback."""
    found: dict[Symbol, int] = {}
    for match, context in _written_frames(text)[:MAX_FRAMES]:
        names = set(re.findall(r"\w+", context.replace(match["path"], "")))
        locations = (_symbol_at(code, path, int(match["line"]), names) for path in named_files(match["path"], code))
        if location := max(filter(None, locations), key=lambda location: location[0].name in names, default=None):
            found.setdefault(*location)
    return list(found.items())


def unread_frames(text: str) -> int:
    return max(0, len(_written_frames(text)) - MAX_FRAMES)


def message_of(text: str) -> str:
    """Returns the lines that are no frame and no quoted source."""
    lines = [line[:MAX_LINE] for line in text.splitlines() if line[:1].strip() and not line.startswith("Traceback")]
    return " ".join(line for line in lines if not OTHER_FRAME.search(line))


def _written_frames(text: str) -> list[tuple[re.Match[str], str]]:
    """Returns each frame's place with the text that may name its function, innermost first."""
    if len(text.split(maxsplit=1)) < 2:
        return []
    lines = [line[:MAX_LINE] for line in text.splitlines()]
    python = [(match, match["name"] or "") for match in map(PYTHON_FRAME.search, reversed(lines)) if match]
    others = [(match, match.string) for match in map(OTHER_FRAME.search, lines) if match]
    if "most recent call last" in text or re.search(r"(?m)^E {3}", text):
        others.reverse()
    return python or others


def _symbol_at(code: CodeView, path: str, line: int, names: set[str]) -> tuple[Symbol, int] | None:
    """Returns the symbol and line that a frame means.

    Where the function's name and the line disagree, the traceback is from another version, and the name wins.
    """
    symbols = code.symbols_in(path)
    functions = [symbol for symbol in symbols if symbol.kind in CALLABLE]
    around = [symbol for symbol in functions if symbol.start_line <= line <= symbol.end_line]
    named = [symbol for symbol in functions if symbol.name in names]
    if named and not set(named) & set(around):
        nearest = min(named, key=lambda symbol: abs(symbol.line - line))
        return nearest, nearest.line
    return ((around or symbols[:1])[-1], line) if symbols else None
