"""Finds the files and symbols that a piece of text names: a prompt, a traceback, a command or a search pattern."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

from hints.ranking.names import base_name
from store.code.model.graph import Symbol
from store.code.model.view import CodeView
from store.code.model.words import IDENTIFIER

MAX_PATHS = 40
MAX_MODULE_PARTS = 6
MAX_NAMESAKES = 12
"""A name that more symbols share than this points nowhere."""
EVERYWHERE = 50
"""When a name has this many symbols, tests included, they are not even fetched."""

_PATH = r"(?<![\w.@-])[\w.@-]++(?:[/\\][\w.@-]++)*+"
_LINE = r"""(?:["'`]?,? line |[:(]|#L)(\d{1,7})"""
_DOTTED = rf"{IDENTIFIER}(?:(?:\.|::|#|->){IDENTIFIER})*"


def named_files(text: str, code: CodeView) -> dict[str, float]:
    """Returns the files that a text names, in the order of their last mention, with how surely each is meant.

    A path may have a foreign beginning, as in a traceback or a link, or be only the end of ours.
    """
    written = [word.strip(".").replace("\\", "/") for word in re.findall(_PATH, text) if "." in word]
    found: dict[str, float] = {}
    namesakes = cache(code.associations.paths_named)
    for word in list(dict.fromkeys(reversed(written)))[:MAX_PATHS]:
        meant = meant_by(word, namesakes(base_name(word)))
        for path in meant if len(meant) <= MAX_NAMESAKES else ():
            found.setdefault(path, 1 / len(meant))
    return dict(reversed(found.items()))


def named_lines(text: str, paths: Iterable[str]) -> dict[str, int]:
    """Returns the last line of each file that the text gives, as compilers, tracebacks and links write one."""
    placed = re.findall(f"({_PATH})(?:{_LINE})?", text)
    given = [(word.replace("\\", "/").rpartition("./")[2], int(line)) for word, line in placed if line]
    return {path: line for path in paths for word, line in given if may_mean(word, path)}


def named_module(parts: Sequence[str], code: CodeView) -> list[str]:
    """Returns the one file, if there is one, whose path ends in the longest beginning of a dotted name."""
    for length in range(min(len(parts), MAX_MODULE_PARTS), 1, -1):
        if found := code.associations.modules_ending(parts[:length]):
            return found if len(found) == 1 else []
    return []


@lru_cache(maxsize=4)  # A survey asks about the same long task several times.
def dotted_names(text: str) -> list[list[str]]:
    """Returns each identifier or chain of them, such as `Cart.total` or `Cart::total`, in parts."""
    return [re.findall(IDENTIFIER, name) for name in re.findall(_DOTTED, text)]


def looks_like_code(word: str) -> bool:
    return "_" in word or not (word[1:].islower() or word.isupper())


def definitions(name: str, code: CodeView, owner: str = "") -> Iterator[tuple[Symbol, float]]:
    """Yields the production symbols of a name, each with how surely it is the one meant. A known owner settles it."""
    if not 0 < code.associations.count_named(name, EVERYWHERE) < EVERYWHERE:
        return
    found = [symbol for symbol in code.symbols_named(name, MAX_NAMESAKES + 1) if not symbol.is_test and symbol.key]
    owned = [symbol for symbol in found if owner and f".{owner}.{name}" in f".{symbol.module}.{symbol.key}"]
    meant = owned or found
    if len(meant) <= MAX_NAMESAKES:
        files = len({symbol.file_path for symbol in meant})
        yield from ((symbol, 1 / files) for symbol in meant)


def meant_by(written: str, namesakes: list[str]) -> list[str]:
    """Returns the files that a written path may mean, among those that share the longest ending with it."""
    ending, *folders = reversed(written.split("/"))
    for folder in folders:
        ending = f"{folder}/{ending}"
        closer = [path for path in namesakes if path.endswith(ending) and f"/{path}".endswith(f"/{ending}")]
        if not closer:
            return [path for path in namesakes if may_mean(written, path)]
        namesakes = closer
    return namesakes


def may_mean(written: str, path: str) -> bool:
    """Tells whether either path is the end of the other."""
    return f"/{path}".endswith(f"/{written}") or written.endswith(f"/{path}")
