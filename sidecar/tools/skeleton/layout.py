"""Skeletons as text. Every token of layout is paid once per symbol, so there is little of it."""

import posixpath
from collections.abc import Iterator, Sequence
from itertools import groupby

from sidecar.tools.listing import by_file, file_line
from sidecar.tools.skeleton.contents import Entry, Skeleton

MAX_IMPORTED_NAMES = 3
"""A longer list is left out: the module says enough."""
MAX_EXPORTS = 60


def block(skeleton: Skeleton) -> str:
    """One file at the depth of names or more."""
    lines = [f"{_printable(skeleton.file_path)} ({skeleton.lines} lines){_remark(skeleton.doc)}"]
    if skeleton.imports:
        lines.append("imports: " + ", ".join(_imported(*each) for each in skeleton.imports.items()))
    if exports := skeleton.exports:
        more = f" and {len(exports) - MAX_EXPORTS} more" * (len(exports) > MAX_EXPORTS)
        lines.append(f"exports: {', '.join(exports[:MAX_EXPORTS])}{more}")
    lines += _names(skeleton.symbols) if skeleton.depth == "names" else _signatures(skeleton.symbols)
    return "\n".join(lines)


def short_lines(skeletons: Sequence[Skeleton]) -> list[str]:
    """A line for each brief file, and a line for each folder of those that are only named."""
    lines = []
    for skeleton in skeletons:
        if skeleton.symbols:
            names = ", ".join(entry.name for entry in skeleton.symbols)
            lines.append(file_line(skeleton.file_path, names + f" +{skeleton.omitted}" * bool(skeleton.omitted)))
    bare = [_printable(skeleton.file_path) for skeleton in skeletons if not skeleton.symbols]
    return lines + by_file(bare, posixpath.basename, lambda path: f"{posixpath.dirname(path) or '.'}/")


def _printable(path: str) -> str:
    return path if path.isprintable() else repr(path)[1:-1]


def _imported(module: str, names: Sequence[str]) -> str:
    return f"{module} ({' '.join(names)})" if 0 < len(names) <= MAX_IMPORTED_NAMES and names != ["default"] else module


def _remark(doc: str) -> str:
    return f" # {doc}" if doc else ""


def _signatures(entries: Sequence[Entry]) -> Iterator[str]:
    for (level, is_field), run in groupby(entries, lambda entry: (entry.level, entry.kind == "field")):
        indent = " " * level
        if is_field:
            fields = list(run)
            yield f"{indent}{fields[0].line} " + "; ".join(entry.signature for entry in fields)
            continue
        for entry in run:
            span = entry.line if entry.end_line <= entry.line else f"{entry.line}-{entry.end_line}"
            yield f"{indent}{span} {entry.signature or entry.name}{_remark(entry.doc)}"


def _names(entries: Sequence[Entry]) -> Iterator[str]:
    """`Cart 10: add 12, total 20` for each container, and a line for each run of other top-level names."""
    groups: list[list[Entry]] = []
    for entry in entries:
        if entry.level == 0 or not groups:
            groups.append([])
        groups[-1].append(entry)
    for is_container, run in groupby(groups, lambda group: len(group) > 1):
        if is_container:
            yield from (f"{_word(top)}: {', '.join(map(_word, members))}" for top, *members in run)
        else:
            yield ", ".join(_word(group[0]) for group in run)


def _word(entry: Entry) -> str:
    return f"{entry.name} {entry.line}"
