"""Defines the entries of `explore`'s list of matches, and words them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sidecar.tools.explore.areas import CodePosition
from sidecar.tools.explore.literal import Use
from sidecar.tools.framework.listing import TOP_LEVEL, Listed, file_line, local_name, one_line
from store.code.model.graph import CALLABLE

LONGEST_LINE = 110


class Matched(NamedTuple):
    name: str
    qualified_name: str
    file_path: str
    line: int
    kind: str
    signature: str
    doc: str
    """For a file without symbols, this is the line that matched."""


class Occurrence(NamedTuple):
    line: int
    symbol: str
    """This is empty outside any symbol."""
    source: str


class SpellingFile(NamedTuple):
    """Describes a file that spells a literal. Its first fields are those of `Matched`, for its first occurrence."""

    name: str
    qualified_name: str
    file_path: str
    line: int
    kind: str
    signature: str
    doc: str
    defines: bool
    occurrences: Sequence[Occurrence]
    total_occurrences: int


def matched(location: CodePosition, *, described: bool, whole_path: str = "") -> Matched:
    """Describes a location. A route's `whole_path` takes the place of its signature."""
    symbol, path = location.symbol, location.path
    if symbol is None:
        return Matched(path.rpartition("/")[2], path, path, location.line, "file", "", _short(location.text))
    signature, doc = (_short(symbol.signature), _short(symbol.doc)) if described else ("", "")
    return Matched(symbol.name, symbol.qualified_name, path, location.line, symbol.kind, whole_path or signature, doc)


def spelling_file(location: CodePosition, uses: Sequence[Use], most: int, *, with_source: bool) -> SpellingFile:
    first, defines = uses[0], location.symbol is not None
    occurrences = [
        Occurrence(use.line, use.symbol.local_name if use.symbol else "", _short(use.source) if with_source else "")
        for use in uses[:most]
    ]
    head = location if defines else CodePosition(location.path, first.line, first.symbol, first.source * with_source)
    return SpellingFile(*matched(head, described=defines), defines, occurrences, len(uses))


def match_lines(match: Matched | SpellingFile) -> list[str]:
    if isinstance(match, SpellingFile):
        return _spelling_lines(match)
    if (match.kind, match.line, match.doc) == ("file", 1, ""):
        return [f"  {one_line(match.file_path)}"]
    name = "" if match.kind in ("file", "module") else local_name(Listed(*match[:4]))
    # The name may also be part of what stands before it, as in `func (r *Reader) Read(`.
    own = re.escape(match.name)
    found = re.search(rf"(?<!\w){own}(?=[(<\[])", match.signature) if match.kind in CALLABLE else None
    found = found or re.search(rf"(?<!\w){own}(?!\w)", match.signature)
    if match.kind == "route":
        name = match.signature or name
    elif found and name:
        before = "" if match.kind in ("function", "method") else match.signature[: found.start()]
        name = f"{before}{name}{match.signature[found.end() :]}"
    return [file_line(f"{match.file_path}:{match.line}", " - ".join(filter(None, (name, match.doc))) or match.kind)]


def _spelling_lines(match: SpellingFile) -> list[str]:
    """Words each occurrence on a line of its own if it has its source, and else the whole file on one."""
    hidden = match.total_occurrences - len(match.occurrences)
    more = [f"+{hidden} more"] * bool(hidden)
    labels = [
        f"{each.symbol} (definition)" if match.defines and each.line == match.line else each.symbol
        for each in match.occurrences
    ]
    if any(each.source for each in match.occurrences):
        lines = [
            f"{each.line}{label and ' '}{label}: {each.source}"
            for each, label in zip(match.occurrences, labels, strict=True)
        ]
        return [f"  {one_line(match.file_path)}", *(f"    {one_line(line)}" for line in lines + more)]
    by_symbol: dict[str, list[str]] = {}
    for each, label in zip(match.occurrences, labels, strict=True):
        by_symbol.setdefault(label or TOP_LEVEL * any(labels), []).append(str(each.line))
    groups = [one_line(" ".join([label, *lines]).strip()) for label, lines in by_symbol.items()]
    return [file_line(match.file_path, ", ".join(groups + more))]


def _short(text: str) -> str:
    line = " ".join(text.split())
    if len(line) <= LONGEST_LINE:
        return line
    words = line[:LONGEST_LINE].rpartition(" ")[0]
    return (words if len(words) > LONGEST_LINE - 20 else line[:LONGEST_LINE]) + " …"
