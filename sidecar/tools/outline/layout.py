"""Renders skeletons as text. Every token of layout is paid once per symbol, so there is little of it."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from hints.wording import counted
from sidecar.tools.framework.listing import by_file, file_line
from sidecar.tools.outline.skeleton import BODIES, DATA, Skeleton, SkeletonRow

MAX_EXPORTS = 60
NAMES_PER_LINE = 8
"""A line holds this many names. Only the first has its line number, which costs as much as a name."""
MEMBER_KEYWORD = re.compile(r"^(async )?(?:def|public function|public|func|fn|pub fn) ")
RECEIVER = re.compile(r"\((?:self|cls)(?:, |(?=\)))")
"""Matches a `self` or `cls` parameter, which a member's place already implies."""


def block(skeleton: Skeleton) -> str:
    """Renders one file at the depth of names or more."""
    lines = [f"{_printable(skeleton.file_path)} ({counted(skeleton.lines, 'line')}){_remark(skeleton.doc)}"]
    if skeleton.imports:
        lines.append("imports: " + " ".join(skeleton.imports))
    if exports := skeleton.exports:
        more = f" and {len(exports) - MAX_EXPORTS} more" * (len(exports) > MAX_EXPORTS)
        lines.append(f"exports: {', '.join(exports[:MAX_EXPORTS])}{more}")
    lines += _names(skeleton.symbols) if skeleton.depth == "names" else _signatures(skeleton.symbols)
    return "\n".join(lines)


def short_lines(skeletons: Sequence[Skeleton]) -> list[str]:
    """Returns a line for each brief file, and a line for each folder of those that are only named."""
    lines = []
    for skeleton in skeletons:
        if skeleton.symbols:
            names = ", ".join(entry.name for entry in skeleton.symbols)
            lines.append(file_line(skeleton.file_path, names + f" +{skeleton.omitted}" * bool(skeleton.omitted)))
    bare = [_printable(skeleton.file_path) for skeleton in skeletons if not skeleton.symbols]
    return lines + by_file(bare, posixpath.basename, lambda path: f"{posixpath.dirname(path) or '.'}/")


def _printable(path: str) -> str:
    return path if path.isprintable() else repr(path)[1:-1]


def _remark(doc: str) -> str:
    return f" # {doc}" if doc else ""


def _signatures(entries: Sequence[SkeletonRow]) -> Iterator[str]:
    """Yields a line for each definition, or run of fields and variables. A member ends where the next one starts."""
    for (level, is_data), run in groupby(entries, lambda entry: (entry.level, entry.kind in DATA and not entry.doc)):
        indent = " " * level
        if is_data:
            data = list(run)
            separator = "; " if any(" " in entry.signature for entry in data) else " "
            yield f"{indent}{data[0].line} " + separator.join(entry.signature for entry in data)
            continue
        for entry in run:
            has_span = entry.end_line > entry.line and entry.kind not in BODIES
            signature = RECEIVER.sub("(", MEMBER_KEYWORD.sub(r"\1", entry.signature), 1) if level else entry.signature
            yield f"{indent}{entry.line}{f'-{entry.end_line}' * has_span} {signature or entry.name}{_remark(entry.doc)}"


def _names(entries: Sequence[SkeletonRow]) -> Iterator[str]:
    """Yields `10 Cart: add total` for each container, and one line for each run of other top-level names."""
    groups: list[list[SkeletonRow]] = []
    for entry in entries:
        if entry.level == 0 or not groups:
            groups.append([])
        groups[-1].append(entry)
    for is_container, run in groupby(groups, lambda group: len(group) > 1):
        if is_container:
            yield from (f"{top.line} {top.name}: {_words(members)}" for top, *members in run)
        else:
            tops = [group[0] for group in run]
            pieces = (tops[start : start + NAMES_PER_LINE] for start in range(0, len(tops), NAMES_PER_LINE))
            yield from (f"{piece[0].line} {_words(piece)}" for piece in pieces)


def _words(entries: Sequence[SkeletonRow]) -> str:
    return (", " if any(" " in entry.name for entry in entries) else " ").join(entry.name for entry in entries)
