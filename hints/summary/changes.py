"""Writes the sections on what the agent changed, and what it tried and took back."""

from collections.abc import Iterator, Sequence

from hints.quoting import listing, plain
from hints.summary.checking import CheckedEdit
from hints.summary.failures import failure_name
from hints.summary.folders import by_folder, folder_counts, path_text
from hints.summary.section import Form, SectionContext, Worth, bulleted, list_forms
from hints.wording import counted
from store.code.model.graph import plain_key

FILE_CHANGES = {"added": "new", "removed": "deleted"}
SYMBOL_CHANGES = {"signature": "new signature of", "modified": "changed", "added": "added", "removed": "removed"}
REVERTED, PARTLY_REVERTED = "reverted, as it was before your edits", "an edit was taken back"
GONE = "created, now gone"
PARTIAL_SIZES = (5, 10, 20, 40, 60, 80, 110, 150, 200)
"""How many files to try naming when not all fit."""
DETAIL_FORMS = (
    # worth, files with their symbols, symbols for each kind of change
    (Worth.OUTLINE, 3, 2),
    (Worth.OUTLINE, 8, 3),
    (Worth.DETAIL, 16, 4),
    (Worth.EXTRA, 40, 6),
)


def edited(context: SectionContext) -> Iterator[Form]:
    edits, forgotten = context.edits.standing, context.session.edits.forgotten
    if not edits:
        return
    title = f"Edited: {'at least ' * context.session.edits.is_undercounted}{counted(len(edits) + forgotten, 'file')}"
    committed = sum(edit.is_committed for edit in edits)
    is_mixed = 0 < committed < len(edits) + forgotten
    if committed:
        title += f", {committed} of them committed" if is_mixed else ", committed"

    def form(worth: Worth, named: int, detailed: int = 0, symbols: int = 0) -> Form:
        # Naming every file comes before saying which of them are committed.
        with_commits = is_mixed and detailed > 1
        items = [
            path_text(edit.path) + _remarks(edit, with_commits) + _symbols(edit, symbols) for edit in edits[:detailed]
        ]
        items += by_folder({edit.path: _remarks(edit, with_commits) for edit in edits[detailed:named]})
        if edits[named:]:
            items.append(f"and {folder_counts(edit.path for edit in edits[named:])}")
        if unnamed := len(edits[named:]) + forgotten:
            return Form(worth, bulleted(title, items), f"the names of {counted(unnamed, 'edited file')}")
        plainly = sum(bool(edit.edit["symbols"]) for edit in edits[detailed:])
        return Form(worth, bulleted(title, items), f"the symbols of {counted(plainly, 'edit')}" if plainly else "")

    yield Form(Worth.ESSENTIAL, [], counted(len(edits) + forgotten, "edited file"))
    yield form(Worth.ESSENTIAL, 1)
    yield form(Worth.ESSENTIAL, 1, 1, 2)
    for size in PARTIAL_SIZES:
        if size < len(edits):
            yield form(Worth.DETAIL, size, 1, 2)
    yield form(Worth.COMPLETE, len(edits), 1, 2)
    for worth, detailed, symbols in DETAIL_FORMS:
        yield form(worth, len(edits), detailed, symbols)


def edited_elsewhere(context: SectionContext) -> Iterator[Form]:
    paths = list(map(path_text, reversed(context.session.edits.elsewhere)))
    return list_forms("Edited outside this work tree", paths, "outside file", {Worth.COMPLETE: 4, Worth.OUTLINE: 12})


def taken_back(context: SectionContext) -> Iterator[tuple[str, list[str], str]]:
    """Yields each file in which edits were taken back, with the names of their symbols and what came of it."""
    session = context.session
    reverts = {revert["path"]: revert["symbols"] for revert in reversed(session.edits.reverts)}
    standing = {edit.path for edit in context.edits.standing}
    for path in context.edits.undone:
        edit = session.edits.files[path]
        names = _names(reverts.pop(path, ()) or list(edit["symbols"]))
        yield path, names, GONE if edit["change"] == "added" else REVERTED
    for path, keys in reverts.items():
        yield path, _names(keys), PARTLY_REVERTED if path in standing else GONE


def tried(context: SectionContext) -> Iterator[Form]:
    session = context.session
    items = [
        f"{path_text(path)}{f' ({listing(names, 3)})' * bool(names)}: {outcome}"
        for path, names, outcome in taken_back(context)
    ]
    futile = [
        f"{failure_name(failure, 80)} failed the same way after edits to {listing(failure['tried'], 3)}"
        for failure in reversed(session.commands.failures.values())
        if failure["tried"]
    ]
    dead_ends = [f"You: {plain(text, 240)}" for text in reversed(session.statements.dead_ends)]
    items, more = [*futile[:2], *items, *dead_ends[:3]], len(futile[2:]) + len(dead_ends[3:])
    sizes = {Worth.OUTLINE: 3, Worth.DETAIL: 6, Worth.EXTRA: 10}
    return list_forms("Tried or reverted", items, "attempt", sizes, more)


def edit_remarks(standing: CheckedEdit, with_commits: bool = True) -> list[str]:
    """Lists what there is to say of an edited file besides its symbols."""
    remarks = [
        FILE_CHANGES.get(standing.change, ""),
        "committed" if with_commits and standing.is_committed else "",
        f"in the work tree {plain(standing.tree)}" if standing.tree else "",
        "by a subagent" if standing.edit["delegated"] else "",
        "changed on disk since" if standing.drifted and standing.change != "removed" else "",
    ]
    return list(filter(None, remarks))


def _remarks(standing: CheckedEdit, with_commits: bool) -> str:
    return f" ({', '.join(remarks)})" if (remarks := edit_remarks(standing, with_commits)) else ""


def _symbols(standing: CheckedEdit, limit: int) -> str:
    symbols, lines = standing.edit["symbols"], standing.edit["lines"]
    if standing.change == "removed":
        return ""
    groups = []
    for change, verb in SYMBOL_CHANGES.items():
        if names := _names([key for key in reversed(symbols) if symbols[key] == change]):
            groups.append(f"{verb} {listing(names, limit)}")
    groups += ["other symbols too"] * standing.edit["has_more"]
    if not groups and lines and standing.change == "modified":
        groups.append(f"last at line {lines[0]}")
    return f": {'; '.join(groups)}" if groups else ""


def _names(keys: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(plain_key(key) or "top-level code" for key in keys))
