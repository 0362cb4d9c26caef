"""Finds the copies of edited lines that were not edited with them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from hints.leftovers.edits import Edit, LineChange
from hints.leftovers.source import FileText
from store.code.model.graph import plain_key
from store.records import NamedTuple

CONTEXT = 8
"""The lines on each side of an edit that are compared."""
MAX_REMOVED = 12
"""A longer run was rewritten or moved, which leaves its copies as right as they were."""
SHORTEST_EDIT = 20
"""Characters. Shorter lines, such as `return nil`, are the same everywhere."""
ENOUGH = 120
"""The characters that a copy must share with the edited lines and those around them."""
ENOUGH_AROUND_INSERTION = 200
ENOUGH_IF_REPEATED = 40
"""The same, when the change has already made this edit in two places."""
MAX_COPIES = 3
"""What stands in more places than this is an idiom."""
ALIKE = 0.7
"""The share of their words that two lines of context must have in common, since copies differ in a name or two."""
IDLE = ("#", "//", "*", "/*", '"""', "import ", "from ", "use ", "using ", "package ", "require ", "@")
IMPORT_LIST = r"(?m)^[ \t]*(?:import(?: type| \w+,)? |from \S+ import |(?:pub )?use [\w:]+)[({][^)}]*[)}]"
"""An import in brackets, whose further lines look like code. Files that import alike are no copies of each other."""


class Patch(NamedTuple):
    """One edit with the old lines around it. All are without indentation, comments and blank lines."""

    path: str
    symbol: str
    """The name of the definition that holds it, if any does."""
    removed: Sequence[str]
    added: Sequence[str]
    before: Sequence[str]
    """The nearest comes first."""
    after: Sequence[str]
    times: int = 1
    """How often the change made this very edit."""

    @property
    def anchor(self) -> Sequence[str]:
        """The lines that a copy has exactly. For an insertion those are the ones on both sides."""
        return self.removed or [self.before[0], self.after[0]]


class Copy(NamedTuple):
    path: str
    line: int
    shared: int


def patches(edits: Sequence[Edit]) -> list[Patch]:
    """Lists the edits of code whose copies are worth looking for, the most telling first."""
    written = {line.strip() for edit in edits for change in edit.changes for line in change.added}
    found: dict[tuple[Sequence[str], Sequence[str]], Patch] = {}
    for edit in edits:
        for change in edit.changes if edit.new.role == "source" and edit.old.text and edit.new.text else ():
            patch = _patch(edit, change)
            if patch and not (patch.removed and written.issuperset(patch.removed)):
                known = found.get((patch.removed, patch.added))
                found[patch.removed, patch.added] = known._replace(times=known.times + 1) if known else patch
    return sorted(found.values(), key=lambda patch: (-patch.times, not patch.removed, not patch.added))


def probe(patch: Patch) -> list[list[str]]:
    """Lists sets of words, one of which a copy has. Lines that say little must come with one of their neighbours."""
    own = _longest_words(patch.anchor, 10)
    if not patch.removed or len("".join(patch.removed)) >= _enough(patch):
        return [own]
    return [[*own, word] for side in (patch.before, patch.after) for word in _longest_words(side[:1], 2)]


def copies(patch: Patch, sources: Sequence[FileText], edits: Mapping[str, Edit]) -> list[Copy]:
    found = [copy for source in sources for copy in _copies_in(patch, source, edits.get(source.path))]
    close = [copy for copy in found if copy.shared >= _enough(patch)]
    return close if len(close) <= MAX_COPIES else []


def reason(patch: Patch) -> str:
    place = f"`{patch.symbol}` ({patch.path})" if patch.symbol else patch.path
    if not patch.removed:
        return f"may need the lines that were added to {place}: the code around them is the same here"
    return f"may need the same edit as {place}: the old lines also stand here"


def _enough(patch: Patch) -> int:
    if not patch.removed:
        return ENOUGH_AROUND_INSERTION
    return ENOUGH_IF_REPEATED if patch.times > 1 else ENOUGH


def _longest_words(lines: Sequence[str], count: int) -> list[str]:
    words = set(re.findall(r"[^\W\d]\w{2,}", " ".join(lines)))
    return sorted(words, key=lambda word: (-len(word), word))[:count]


def _patch(edit: Edit, change: LineChange) -> Patch | None:
    if len(change.removed) > MAX_REMOVED or len(change.added) > 2 * MAX_REMOVED:
        return None
    if change.old_start in _import_lines(edit.old):
        return None
    removed, added = _telling(change.removed), _telling(change.added)
    start, lines = change.old_start - 1, edit.old.lines
    end = start + len(change.removed)
    before = _telling(lines[max(0, start - 2 * CONTEXT) : start])[::-1][:CONTEXT]
    after = _telling(lines[end : end + 2 * CONTEXT])[:CONTEXT]
    if _bare(removed) == _bare(added) or not (removed or (before and after)):
        return None
    holders = [each for each in edit.new_definitions[1:] if each.start_line <= change.new_start <= each.end_line]
    symbol = plain_key(max(holders, key=lambda each: each.start_line).key) if holders else ""
    patch = Patch(edit.path, symbol, removed, added, before, after)
    return patch if len("".join(patch.anchor)) >= SHORTEST_EDIT else None


@lru_cache(maxsize=4)
def _import_lines(source: FileText) -> set[int]:
    spans = (match.span() for match in re.finditer(IMPORT_LIST, source.text))
    return {line for start, end in spans for line in range(source.line_at(start), source.line_at(end - 1) + 1)}


def _telling(lines: Sequence[str]) -> tuple[str, ...]:
    return tuple(line for line in map(str.strip, lines) if _is_telling(line))


def _is_telling(line: str) -> bool:
    return bool(line.strip("{}()[];, ")) and not line.startswith(IDLE) and line != "end"


def _bare(lines: Sequence[str]) -> str:
    """Strips what a formatter may change."""
    return "".join(lines).translate(str.maketrans("'", '"', " \t,;(){}"))


def _copies_in(patch: Patch, source: FileText, edit: Edit | None) -> Iterator[Copy]:
    anchor = list(patch.anchor)
    if not all(line in source.text for line in anchor):
        return
    numbered = _numbered(source)
    lines = [line for _, line in numbered]
    for at in (at for at, line in enumerate(lines) if line == anchor[0] and lines[at : at + len(anchor)] == anchor):
        first, last = numbered[at][0], numbered[at + len(anchor) - 1][0]
        start, end = (at, at + len(anchor)) if patch.removed else (at + 1, at + 1)
        above, below = lines[max(0, start - CONTEXT) : start][::-1], lines[end : end + CONTEXT]
        is_done = any(line in above or line in below for line in patch.added[:1] if not patch.removed)
        if is_done or (edit and edit.wrote(first - 1, last + 1)):
            continue
        sides = _shared(patch.before, above), _shared(patch.after, below)
        shared = len("".join(patch.removed)) + sum(sides) if patch.removed else min(sum(sides), 4 * min(sides))
        yield Copy(source.path, first if patch.removed else last, shared)


@lru_cache(maxsize=32)
def _numbered(source: FileText) -> list[tuple[int, str]]:
    return [(number, line) for number, line in enumerate(map(str.strip, source.lines), 1) if _is_telling(line)]


def _shared(ours: Sequence[str], theirs: Sequence[str]) -> int:
    """Counts the characters of the lines that are alike, going outwards until two are not."""
    total = 0
    for own, other in zip(ours, theirs, strict=False):
        left, right = set(re.findall(r"\w+", own)), set(re.findall(r"\w+", other))
        if len(left & right) < ALIKE * max(len(left), len(right)):
            break
        total += len(own)
    return total
