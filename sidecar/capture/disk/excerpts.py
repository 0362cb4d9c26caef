"""The definitions after an edit to one definition of a large file, from parsing that definition alone.

An excerpt can read differently without its surroundings, so it is trusted only if the old one reads as the file did.
"""

from collections.abc import Callable, Sequence

from sidecar.capture.disk.bodies import hunk_between, shifted
from store.code.model.graph import CALLABLE, Definition

LARGE_BYTES = 40_000
"""Parsing a file of this size takes about 20 ms. A smaller one is simply parsed whole."""
LARGEST_SHARE = 0.25
"""Of the file. Two excerpts are parsed, and perhaps in vain."""

Parse = Callable[[bytes], list[Definition] | None]


def after_local_edit(known: Sequence[Definition], old: bytes, new: bytes, parse: Parse) -> list[Definition] | None:
    """None if the edit reaches outside one top-level definition, or adds, removes or renames any."""
    lines = old.splitlines()
    start, removed, added = hunk_between(lines, new.splitlines())
    end, growth = start + len(removed) - 1, len(added) - len(removed)
    touched = [each for each in known if each.key and each.start_line <= max(start, end) and each.end_line >= start]
    outer = max(touched, key=lambda each: each.end_line - each.start_line, default=None)
    if outer is None or outer.start_line > start or outer.end_line < end:
        return None
    touched += _just_before(known, outer, start)
    kept = _excerpt(lines, outer, [each for each in known if each.kind in CALLABLE and each not in touched])
    excerpts = b"\n".join([*kept, b""]), b"\n".join([*kept[: start - 1], *added, *kept[end:], b""])
    if len(excerpts[0]) > LARGEST_SHARE * len(old):
        return None
    before, after = (parse(excerpt) or [] for excerpt in excerpts)
    if [(each.key, each.kind) for each in before] != [(each.key, each.kind) for each in after]:
        return None
    pairs = {_shape(was): (was, now) for was, now in zip(before, after, strict=True)}
    if any(_shape(each) not in pairs for each in touched):
        return None
    was, now = pairs[_shape(outer)]
    # Without its last members a Python class ends early, and the edit may then lie just beyond it.
    may_be_missed = was.end_line < outer.end_line and now.checksum == was.checksum
    if may_be_missed or now.end_line != was.end_line + growth:
        return None
    return [
        _revised(each, *pairs[_shape(each)]) if each in touched else shifted(each, end, growth, is_touched=False)
        for each in known
    ]


def _just_before(known: Sequence[Definition], outer: Definition, start: int) -> list[Definition]:
    """The definitions in `outer` that end last before the edit. Where no bracket closes them, it may extend them."""
    earlier = [each for each in known if outer.start_line < each.start_line and each.end_line < start]
    last = max((each.end_line for each in earlier), default=0)
    return [each for each in earlier if each.end_line == last]


def _excerpt(lines: Sequence[bytes], outer: Definition, bystanders: Sequence[Definition]) -> list[bytes]:
    """The lines of `outer` but for the bystanders in it. Blank ones stand for the rest, so that no line moves."""
    kept = [*[b""] * (outer.start_line - 1), *lines[outer.start_line - 1 : outer.end_line]]
    for each in bystanders:
        if outer.start_line < each.start_line and each.end_line <= outer.end_line:
            kept[each.start_line - 1 : each.end_line] = [b""] * (each.end_line - each.start_line + 1)
    return kept


def _shape(definition: Definition) -> tuple[object, ...]:
    """Without its key, which numbers overloads, and its end, which may have been a bystander's."""
    return definition.name, definition.start_line, definition.line, definition.signature, definition.parameters


def _revised(known: Definition, was: Definition, now: Definition) -> Definition:
    """The checksum changes if the excerpt's did, and is the true one where no bystander was left out."""
    return known._replace(
        line=now.line,
        start_line=now.start_line,
        end_line=known.end_line + now.end_line - was.end_line,
        signature=now.signature,
        parameters=now.parameters,
        decorators=now.decorators,
        checksum=known.checksum ^ was.checksum ^ now.checksum,
    )
