"""Decides which files an outline is about: those that were asked for, and those that they use, nearest first."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import islice, product
from typing import NamedTuple

from hints.quoting import plain
from hints.wording import counted
from sidecar.tools.framework.context import ToolContext
from sidecar.tools.framework.errors import UnknownSymbolError
from sidecar.tools.lookup.paths import missing_path
from sidecar.tools.lookup.symbols import ambiguity_lines, find_symbol
from store.code.model.graph import File, Symbol
from store.errors import SidecarError

FILES_PER_HOP = (20, 8, 4, 4)
"""This many of the most used dependencies are kept at each distance. A hub reaches most of a project in two steps."""
WALKED_FILES = 300
"""Of a larger scope, only the most used files are asked what they depend on."""
SUGGESTED = 4
MAX_PATHS = 50


class OutlineScope(NamedTuple):
    files: list[File]
    within: Symbol | None = None
    is_single: bool = False
    """Says that one file was named, rather than a folder, a pattern or a symbol."""
    notes: Sequence[str] = ()


def find_scope(context: ToolContext, asked: str) -> OutlineScope:
    """Finds the files meant by a file, a folder, a glob, several of those with commas between, or a symbol."""
    if file := context.code.file(context.path(asked)):
        return OutlineScope([_readable(file)], is_single=True)
    found = _files(context, asked)
    if not found and "," in asked:
        parts = list(islice(_listed(asked), MAX_PATHS + 1))
        if len(parts) > MAX_PATHS:
            raise SidecarError(f"`path` lists more than {MAX_PATHS} paths. Give their folder or a glob, or ask twice.")
        for part in filter(None, parts):
            if not (files := _files(context, part)):
                raise missing_path(context, part)
            found += files
    if not found and not context.path(asked):
        raise SidecarError(f"No files are indexed in {context.project.root}.")
    if not found:
        return _by_symbol(context, asked)
    kept = {file.path: file for file in found if not file.skipped and file.lines}
    left_out = Counter(file.skipped or "empty" for file in found if file.path not in kept)
    notes = ["not shown: " + ", ".join(f"{count} {why}" for why, count in left_out.most_common())] if left_out else []
    if not kept:
        raise SidecarError(f"Nothing in {plain(asked)!r} has an outline ({notes[0]}). Give another path.")
    order = sorted(kept.values(), key=lambda file: (not file.language, file.is_test, -file.rank, file.path))
    return OutlineScope(order, notes=notes)


def dependencies(context: ToolContext, scope: OutlineScope, hops: int) -> tuple[list[tuple[File, int]], list[str]]:
    """Returns the files that a scope uses, with their distances, and notes on those that are left out."""
    seen = {file.path for file in scope.files}
    ring = [file for file in scope.files if not file.is_test] or scope.files
    found: list[tuple[File, int]] = []
    more, unwalked = 0, len(ring[WALKED_FILES:]) if hops else 0
    for distance, limit in enumerate(FILES_PER_HOP[:hops], 1):
        used = _used_by(context, ring[:WALKED_FILES], scope.within if distance == 1 else None)
        fresh = sorted(used.keys() - seen, key=lambda path: (-used[path], path))
        seen.update(fresh)
        more += max(0, len(fresh) - limit) * (distance == 1)
        ring = [file for path in fresh[:limit] if (file := context.code.file(path))]
        found += [(file, distance) for file in ring]
    notes = [f"and {counted(more, 'file')} used less"] * bool(more)
    notes += [f"not followed: the dependencies of {counted(unwalked, 'little-used file')}"] * bool(unwalked)
    return found, notes


def _used_by(context: ToolContext, files: Iterable[File], within: Symbol | None) -> Counter[str]:
    if within:
        edges = context.code.uses_in(within.file_path, within.start_line, within.end_line)
        return Counter(edge.symbol.file_path for edge in edges if edge.confidence == "resolved")
    used: Counter[str] = Counter()
    for file in files:
        used.update(context.code.associations.used_files(file.path, -1))
    return used


def _listed(asked: str) -> Iterator[str]:
    """Yields the paths of `a.py, web/{b,c}.ts`."""
    for item in re.findall(r"(?:\{[^{}]*\}|[^,])+", asked):
        pieces = re.split(r"\{([^{}]*)\}", item)
        choices = (piece.split(",") for piece in pieces)
        yield from ("".join(map(str.strip, chosen)) for chosen in product(*choices))


def _files(context: ToolContext, asked: str) -> list[File]:
    path = context.path(asked)
    if file := context.code.file(path):
        return [file]
    if (below := context.code.files(path)) or not re.search(r"[*?]", path):
        return below
    fixed = re.split(r"[*?\[]", path)[0].rpartition("/")[0]
    return [file for file in context.code.files(fixed) if fnmatchcase(file.path, path.replace("**/", "*"))]


def _by_symbol(context: ToolContext, asked: str) -> OutlineScope:
    try:
        found = find_symbol(context, asked)
    except UnknownSymbolError:
        if "::" in asked or not re.search(r"[/\\*]", asked):
            raise
        raise missing_path(context, asked) from None
    file = context.code.file(found.symbol.file_path)
    within = found.symbol if found.symbol.key else None
    return OutlineScope([file] if file else [], within, not within, ambiguity_lines(found, SUGGESTED))


def _readable(file: File) -> File:
    if file.skipped and file.skipped not in ("generated", "nested too deeply", "parser failed"):
        raise SidecarError(f"{plain(file.path)} has no outline: it is left out of the index as {file.skipped}.")
    return file
