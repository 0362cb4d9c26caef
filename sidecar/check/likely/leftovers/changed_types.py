"""Names the calls to look at after the type of a parameter or a result has changed."""

from collections.abc import Iterator, Sequence

from hints.findings import Finding
from hints.leftovers.edits import Edit
from hints.leftovers.source import FileText
from hints.leftovers.types import Retyping, concerns, reason, retypings
from sidecar.check.context import CheckContext
from sidecar.check.likely.leftovers.search import LeftoverSearch, possibility, search_of
from store.code.model.graph import Edge, EdgeKind
from store.code.model.languages import CONSTRUCTORS, row_of
from store.code.model.text import content_digest

CALLS: tuple[EdgeKind, ...] = ("calls",)
MAX_TYPES = 12
MAX_CALLS = 40
"""Of one function."""
NEARBY = 3
"""Lines. A call this close to an edit has been looked at."""


def changed_types(context: CheckContext) -> Iterator[Finding]:
    search = search_of(context)
    found = [
        retyping
        for edit in search.edits.values()
        for retyping in retypings(edit, is_enforced=not row_of(edit.new.language).calls.descriptive_types)
    ]
    context.skip(max(0, len(found) - MAX_TYPES), "changed type", f"beyond the first {MAX_TYPES}")
    for retyping in found[:MAX_TYPES]:
        symbol = None if context.is_late else context.code.symbol(retyping.path, retyping.function.key)
        if symbol is None:
            context.skip(1, "changed type", "for lack of time" if context.is_late else "whose calls are not indexed")
            continue
        edges = context.code.incoming(symbol, CALLS, MAX_CALLS + 1)
        context.skip(len(edges) > MAX_CALLS, "changed type", f"for its calls beyond the first {MAX_CALLS}")
        by_file: dict[str, list[Edge]] = {}
        for edge in (edge for edge in edges[:MAX_CALLS] if edge.confidence == "resolved"):
            by_file.setdefault(edge.symbol.file_path, []).append(edge)
        for path, calls in by_file.items():
            for line in _lines_to_look_at(context, search, retyping, path, calls):
                yield possibility("changed_type", path, line, reason(retyping))._replace(symbol=symbol.key)


def _lines_to_look_at(
    context: CheckContext, search: LeftoverSearch, retyping: Retyping, path: str, calls: Sequence[Edge]
) -> Iterator[int]:
    source, edit = search.source(path), search.edits.get(path)
    if source is None:
        return
    *owners, name = retyping.function.key.split(".")
    name = owners[-1] if owners and name in CONSTRUCTORS else name
    lines = _saved_lines(context, source, edit, name, [call.line for call in calls])
    context.skip(lines is None, "file", "that calls a function with a changed type, and is newer than the index")
    for call, line in zip(calls, lines or (), strict=False):
        text = source.lines[line - 1 : line + 1] if line else []
        is_open = text and name in text[0] and not (edit and edit.wrote(line - NEARBY, line + NEARBY))
        if is_open and call.arguments and concerns(retyping, call.arguments, name, text):
            yield line


def _saved_lines(
    context: CheckContext, source: FileText, edit: Edit | None, name: str, indexed: list[int]
) -> list[int] | None:
    """Finds where the indexed calls stand in the file as it is saved. A call that is gone has line 0."""
    held = context.code.file(source.path)
    digest = held.digest if held else ""
    if digest == content_digest(context.locator.content(source.path) or b""):
        return indexed
    old = next((file.old for file in context.change.files if file.path == source.path), None)
    if edit and old is not None and digest == content_digest(old):
        return [edit.line_after(line) for line in indexed]
    spelt = [source.line_at(at) for at in source.find(name) if source.text.startswith("(", at + len(name))]
    return spelt if len(spelt) == len(indexed) else None
