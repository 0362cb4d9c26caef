"""Lists symbols in answers, grouped by file and paged."""

from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple, Self, TypeVar

from sidecar.tools.framework.results import Cut
from store.code.model.graph import Confidence, Edge, EdgeKind, Symbol
from store.code.model.limits import INNER_BREAK
from store.errors import SidecarError

Item = TypeVar("Item")

TOP_LEVEL = "(top level)"
ALL = 1 << 30
"""As the limit of a list, this leaves nothing out."""


class Listed(NamedTuple):
    name: str
    qualified_name: str
    file_path: str
    line: int

    @classmethod
    def of(cls, symbol: Symbol) -> Self:
        return cls(symbol.name, symbol.qualified_name, symbol.file_path, symbol.line)


class Linked(NamedTuple):
    """Describes the other end of an edge.

    `line` is the use: in `file_path` for a caller, in the asked symbol for a callee.
    """

    name: str
    qualified_name: str
    file_path: str
    line: int
    confidence: Confidence

    @classmethod
    def of(cls, edge: Edge) -> Self:
        symbol = edge.symbol
        return cls(symbol.name, symbol.qualified_name, symbol.file_path, edge.line, edge.confidence)


class ListedUse(NamedTuple):
    """Describes a user of a symbol, at the `line` of the use."""

    name: str
    qualified_name: str
    file_path: str
    line: int
    confidence: Confidence
    kind: EdgeKind
    """This is `references` for a use that is no call: a value passed on, a decorator, a JSX element, an annotation."""

    @classmethod
    def of(cls, edge: Edge) -> Self:
        return cls(*Linked.of(edge), edge.kind)


def local_name(listed: Listed) -> str:
    """Returns a symbol's name with its class. In a dotted name, the module's part ends where the path's words do."""
    _, separator, local = listed.qualified_name.partition("::")
    if separator:
        return local
    owners = listed.qualified_name.split(".")[:-1]
    stem = listed.file_path.rpartition(".")[0].split("/")
    return ".".join([*(owner for owner in owners[-1:] if owner not in stem), listed.name])


def by_file(
    items: Iterable[Item], word: Callable[[Item], str], path_of: Callable[[Item], str] = attrgetter("file_path")
) -> list[str]:
    """Returns one indented line for each file, in order of first mention: ` path: word, word`."""
    groups: dict[str, list[str]] = {}
    for item in items:
        groups.setdefault(path_of(item), []).append(word(item))
    return [file_line(path, ", ".join(words)) for path, words in groups.items()]


def file_line(path: str, words: str) -> str:
    return f"  {one_line(path)}: {words}"


def one_line(text: str) -> str:
    """Makes text safe to show on one line. A file name with a line break in it could pass for a line of our own."""
    return text if text.isprintable() else repr(text)


def fenced(source: str) -> str:
    """Wraps source in a code block that the source cannot end."""
    fence, shown = "```", source.replace(INNER_BREAK, "\n")
    while fence in source:
        fence += "`"
    return f"{fence}\n{shown}\n{fence}"


def section(title: str, lines: Sequence[str]) -> list[str]:
    """Returns a heading and its lines, or nothing when there are none."""
    return [f"{title}:", *lines] if lines else []


def capped(title: str, lines: Sequence[str], shown: int, total: int) -> list[str]:
    """Returns a section that says how much of it is missing."""
    if total and not shown:
        return [f"{title}: {total} not shown"]
    return section(f"{title} ({shown} of {total})" if shown < total else title, lines)


def symbol_word(symbol: Symbol) -> str:
    return f"{symbol.local_name or TOP_LEVEL} {symbol.line}"


def page(items: Sequence[Item], offset: int, count: int, unit: str = "results") -> tuple[Sequence[Item], Cut | None]:
    """Returns `count` items from `offset`, and the cut unless that is all of them."""
    if offset and offset >= len(items):
        raise SidecarError(f"offset {offset} is past the end: there are {len(items)} {unit}.")
    shown = items[offset : offset + count]
    return shown, None if len(shown) == len(items) else Cut(len(shown), len(items), offset, unit)
