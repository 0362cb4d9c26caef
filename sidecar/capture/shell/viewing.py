"""Works out which lines of which files a pipeline shows, through `cat`, `sed -n`, `head`, `tail`, `nl` and `awk`."""

import re
from collections.abc import Callable, Sequence

from sidecar.capture.activity import Locator
from sidecar.capture.shell.options import sed_options, split_options
from sidecar.capture.shell.syntax import Command
from store.records import NamedTuple
from store.sessions.events import Read

END = 1_000_000
"""The last line, while the file's length is not known."""
MAX_FILES = 30
"""Clients cut longer output, so the agent did not see more."""
HEAD_LINES = 10
_LONGEST_NUMBER = 9

Span = tuple[int, int]
"""Inclusive. A negative start counts from the end of the file."""
_WHOLE = [(1, END)]


class View(NamedTuple):
    files: list[str]
    spans: list[Span]


def reads_of(pipeline: Sequence[Command], locator: Locator) -> list[Read]:
    """Returns the reads of a pipeline in which every stage passes lines on as they are, the last to the agent."""
    views = [view for command in pipeline if (view := view_of(command))]
    if len(views) < len(pipeline) or pipeline[-1].silenced:
        return []
    spans = views[0].spans
    for view in views[1:]:
        spans = [span for outer in spans for inner in view.spans if (span := _narrowed(outer, inner))][:MAX_FILES]
    words = views[0].files or [pipeline[0].stdin]
    paths = [path for word in words for path in locator.expand(word, pipeline[0].folder) if locator.is_file(path)]
    return [Read(path, _lines(span, locator.length(path))) for path in paths[:MAX_FILES] for span in spans]


def view_of(command: Command) -> View | None:
    """Returns what one program shows, or None if it does not show lines of its input."""
    viewer = _VIEWERS.get(command.program)
    return viewer(command.arguments) if viewer else None


def _lines(span: Span, length: int | None) -> Span | None:
    """Returns a span as lines of a file. It is None for the whole file, and where the unknown length matters."""
    start, end = span
    if length:
        start, end = max(1, length + start + 1) if start < 0 else min(start, length), min(end, length)
    return None if start < 0 or end == END or (start, end) == (1, length) else (start, end)


def _plain(valued: str = "") -> Callable[[list[str]], View]:
    return lambda arguments: View(split_options(arguments, valued).operands, _WHOLE)


def _head(arguments: list[str]) -> View:
    options = split_options(arguments, "n c lines bytes")
    count = (options.values("n", "lines", "#") or [str(HEAD_LINES)])[-1]
    return View(options.operands, [(1, _number(count) or END)])


def _tail(arguments: list[str]) -> View:
    options = split_options(arguments, "n c lines bytes")
    count = (options.values("n", "lines", "#") or [str(HEAD_LINES)])[-1]
    start = _number(count[1:]) if count.startswith("+") else -_number(count.lstrip("-"))
    return View(options.operands, [(start or 1, END)])


def _bat(arguments: list[str]) -> View:
    options = split_options(arguments, "r l line-range language style theme")
    ranges = [text.partition(":") for text in options.values("r", "line-range")]
    return View(options.operands, [(_number(first) or 1, _number(last) or END) for first, _, last in ranges] or _WHOLE)


def _sed(arguments: list[str]) -> View | None:
    options = sed_options(arguments)
    if options.has("i", "in-place"):
        return None
    script = ";".join(options.values("e")).replace(" ", "")
    if not options.has("n", "quiet", "silent"):
        return View(options.operands, [(1, _number(script.removesuffix("q")) or END)])
    spans = []
    for instruction in script.replace("{", "").split(";"):
        first, _, last = instruction.rstrip("}").removesuffix("p").partition(",")
        if instruction.rstrip("}").endswith("p") and (start := _number(first)):
            end = start + _number(last[1:]) if last.startswith("+") else _number(last or first) or END
            spans.append((start, max(start, end)))
    return View(options.operands, spans[:MAX_FILES] or _WHOLE)


def _awk(arguments: list[str]) -> View | None:
    program, *files = split_options(arguments, "F v f").operands or [""]
    bounds = re.findall(r"NR *([<>=]=?) *(\d{1,9})", program)
    if not bounds:
        return View(files, _WHOLE) if program.startswith("/") else None
    starts = [int(line) + (sign == ">") for sign, line in bounds if not sign.startswith("<")]
    ends = [int(line) - (sign == "<") for sign, line in bounds if not sign.startswith(">")]
    start = max(1, min(starts, default=1))
    return View(files, [(start, max(start, max(ends, default=END)))])


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) <= _LONGEST_NUMBER else 0


def _narrowed(outer: Span, inner: Span) -> Span | None:
    """Returns the file's lines that remain when `inner` is taken from the output of `outer`."""
    if outer[0] < 0:
        return outer
    if inner[0] < 0:
        return inner if outer[1] == END else (max(outer[0], outer[1] + inner[0] + 1), outer[1])
    start, end = outer[0] + inner[0] - 1, min(outer[1], outer[0] + inner[1] - 1)
    return (start, end) if start <= end else None


_VIEWERS: dict[str, Callable[[list[str]], View | None]] = {
    "awk": _awk,
    "bat": _bat,
    "cat": _plain(),
    "cut": _plain("b c d f"),
    "head": _head,
    "less": _plain(),
    "more": _plain(),
    "nl": _plain("b n s v w"),
    "sed": _sed,
    "tail": _tail,
}
