"""Works out a large file's definitions after an edit inside one function, by parsing an excerpt around it.

The result is what parsing the whole file would give. An excerpt can read differently without its surroundings, so it
is trusted only if its old version reads as the old file did.
"""

from collections.abc import Callable, Sequence
from itertools import product
from zlib import crc32

from sidecar.capture.disk.hunks import hunk_between
from store.code.model.graph import CALLABLE, Definition

LARGE_BYTES = 40_000
"""The size from which excerpts are used. Parsing such a file takes about 20 ms."""
LARGEST_SHARE = 0.25
"""The largest part of the file that an excerpt may be. Two excerpts are parsed, and perhaps in vain."""
_OPENING_WORDS = 4
_FROM_SURROUNDINGS = ("key", "kind", "parent", "exported", "is_test")
"""The fields that an excerpt cannot tell."""

Parse = Callable[[bytes], list[Definition] | None]


def after_local_edit(known: Sequence[Definition], old: bytes, new: bytes, parse: Parse) -> list[Definition] | None:
    """Returns the new definitions, or None if the edit reaches outside one function or adds, removes or renames any."""
    old_lines, new_lines = old.split(b"\n"), new.split(b"\n")
    start, removed, added = hunk_between(old_lines, new_lines)
    end, growth = start + len(removed) - 1, len(added) - len(removed)
    touched = [each for each in known if each.key and each.start_line <= max(start, end) and each.end_line >= start]
    functions = [
        each for each in touched if each.kind in CALLABLE and each.start_line <= start and end <= each.end_line
    ]
    if not functions:
        return None
    function, outer = max(functions, key=_length), max(touched, key=_length)
    bystanders = [each for each in known if each.kind in CALLABLE and not _overlap(each, function)]
    kept = _excerpt(old_lines, outer, bystanders)
    excerpts = b"\n".join([*kept, b""]), b"\n".join([*kept[: start - 1], *added, *kept[end:], b""])
    if len(excerpts[0]) - len(kept) > LARGEST_SHARE * len(old):
        return None
    before, after = (parse(excerpt) or [] for excerpt in excerpts)
    if list(map(_identity, before)) != list(map(_identity, after)):
        return None
    pairs = {_shape(was): (was, now) for was, now in zip(before, after, strict=True)}
    _, now = pairs.get(_shape(function), (None, None))
    if not now or (now.start_line, now.end_line) != (function.start_line, function.end_line + growth):
        return None

    def revised(each: Definition) -> Definition | None:
        if not each.key:
            return each._replace(end_line=each.end_line + growth, checksum=crc32(new))
        if not _overlap(each, function):
            return _shifted(each, growth) if each.start_line > end else each
        was, now = pairs.get(_shape(each), (None, None))
        if was is None or now is None or (was.kind != each.kind and _shape(was) != _shape(now)):
            return None
        if (was.end_line, was.checksum) == (each.end_line, each.checksum):
            return now._replace(**{field: getattr(each, field) for field in _FROM_SURROUNDINGS})
        return _grown(each, growth, old_lines, new_lines) if start > each.line and _shape(was) == _shape(now) else None

    found = [definition for each in known if (definition := revised(each))]
    return found if len(found) == len(known) else None


def _excerpt(lines: Sequence[bytes], outer: Definition, bystanders: Sequence[Definition]) -> list[bytes]:
    """Returns the lines of `outer` without its bystanders. Blank lines stand for the rest, so that no line moves."""
    kept = [*[b""] * (outer.start_line - 1), *lines[outer.start_line - 1 : outer.end_line]]
    for each in bystanders:
        if outer.start_line < each.start_line and each.end_line <= outer.end_line:
            kept[each.start_line - 1 : each.end_line] = [b""] * (each.end_line - each.start_line + 1)
    return kept


def _length(definition: Definition) -> int:
    return definition.end_line - definition.start_line


def _overlap(one: Definition, other: Definition) -> bool:
    return one.start_line <= other.end_line and other.start_line <= one.end_line


def _identity(definition: Definition) -> tuple[object, ...]:
    """Returns what an edit must leave alone, because it depends on the rest of the file or affects it."""
    return definition.key, definition.kind, definition.exported, definition.is_test


def _shape(definition: Definition) -> tuple[object, ...]:
    """Returns what finds a definition in the excerpt: not its key, which numbers overloads, nor its end."""
    return definition.name, definition.start_line, definition.line, definition.signature, definition.parameters


def _shifted(definition: Definition, growth: int) -> Definition:
    return definition._replace(
        line=definition.line + growth, start_line=definition.start_line + growth, end_line=definition.end_line + growth
    )


def _grown(owner: Definition, growth: int, old: Sequence[bytes], new: Sequence[bytes]) -> Definition | None:
    """Revises an owner whose bystanders were left out of the excerpt, taking its checksum from the file.

    Its text may begin after a word such as `export` and end before a `;`. The old checksum shows where.
    """
    grown = owner._replace(end_line=owner.end_line + growth)
    was = b"\n".join(old[owner.start_line - 1 : owner.end_line]).strip()
    now = b"\n".join(new[grown.start_line - 1 : grown.end_line]).strip()
    word_starts = [0, *(at + 1 for at, letter in enumerate(was.partition(b"\n")[0]) if letter == ord(" "))]
    for start, end in product(word_starts[:_OPENING_WORDS], (None, -1)):
        if crc32(was[start:end]) == owner.checksum:
            return grown._replace(checksum=crc32(now[start:end]))
    return None
