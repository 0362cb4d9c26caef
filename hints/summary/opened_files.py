"""Writes the sections on where the agent has been: its last place, and the files that it will need again."""

from collections.abc import Iterator

from hints.quoting import code, listing, plain
from hints.summary.folders import by_folder, path_text
from hints.summary.section import Form, SectionContext, Worth, bulleted
from hints.wording import counted
from store.sessions.parts.files import OpenedFile

READ_FORMS = (
    # worth, files, of which with line ranges
    (Worth.OUTLINE, 3, 3),
    (Worth.OUTLINE, 10, 5),
    (Worth.DETAIL, 20, 5),
    (Worth.EXTRA, 40, 8),
    (Worth.EXTRA, 70, 12),
)
SHOWN_RANGES = 3
HALF_LIFE = 8
"""After this many more files are opened, a file is half as likely to be wanted again."""
MAX_STATUS = 400
MAX_COMMAND = 160
"""A longer command is left out, since a cut one would do something else."""


def last_place(context: SectionContext) -> Iterator[Form]:
    session = context.session
    items = []
    if path := next((path for path in reversed(session.files.opened) if _exists(context, path)), ""):
        opened = session.files.opened[path]
        edit = session.edits.files.get(path)
        was_edit = edit is not None and edit["step"] == opened["step"]
        spans = [edit["lines"]] if edit and was_edit else [] if opened["whole"] else opened["ranges"][-1:]
        items.append(f"{'Editing' if was_edit else 'Reading'} {path_text(path)}{_spans(spans)}")
    last = session.commands.last
    if 0 < len(last) <= MAX_COMMAND and "\n" not in last and last not in session.commands.test_runs:
        items.append(f"Last command: {code(last, MAX_COMMAND)}")
    if items:
        yield Form(Worth.OUTLINE, bulleted("Where you were", items))
    if status := session.statements.status:
        yield Form(Worth.OUTLINE, bulleted("Where you were", [*items, f"You said: {plain(status, MAX_STATUS)}"]))


def files_read(context: SectionContext) -> Iterator[Form]:
    """Lists the files that the agent read.

    Edited files have their own section, and come here only for their line ranges.
    """
    opened, edited = context.session.files.opened, {edit.path for edit in context.edits.standing}
    worth_of = {path: _need(opened[path], age) for age, path in enumerate(reversed(opened)) if opened[path]["reads"]}
    ranked = sorted(worth_of, key=worth_of.__getitem__, reverse=True)
    for worth, count, detailed in READ_FORMS if ranked else ():
        ranges = {path: _spans(opened[path]["ranges"]) for path in ranked[:detailed] if not opened[path]["whole"]}
        paths = [path for path in ranked if path not in edited or ranges.get(path)]
        shown = [path for path in paths[:count] if _exists(context, path)]
        items = [path_text(path) + ranges.get(path, "") for path in shown[:detailed]]
        items += by_folder(dict.fromkeys(shown[detailed:], ""))
        rest = len(paths[count:])
        if items:
            lines = bulleted("Read, and likely needed again", items)
            at_least = "at least " * bool(context.session.files.forgotten)
            yield Form(worth, lines, f"{at_least}{counted(rest, 'file')} read" if rest else "")


def looked_up(context: SectionContext) -> Iterator[Form]:
    queries = context.session.queries
    tables = {"Explored": queries.areas, "Symbols": queries.symbols, "Impact checked": queries.impacts}
    for worth, count in ((Worth.OUTLINE, 3), (Worth.EXTRA, 8)):
        subjects = {
            name: [plain(subject, 80) for subject in reversed(table) if subject] for name, table in tables.items()
        }
        if items := [f"{name}: {listing(asked, count)}" for name, asked in subjects.items() if asked]:
            yield Form(worth, bulleted("Looked up", items))


def _exists(context: SectionContext, path: str) -> bool:
    return context.sources.disk is None or context.sources.disk.digest(path) is not None


def _need(opened: OpenedFile, age: int) -> float:
    """Rates how likely the agent is to need a file again.

    A file that the agent came back to, above all after a compaction, is one that it will come back to.
    """
    return float((min(opened["reads"], 4) + 2 * (opened["windows"] - 1)) * 0.5 ** (age / HALF_LIFE))


def _spans(spans: list[list[int]]) -> str:
    shown = sorted(span for span in spans[-SHOWN_RANGES:] if span)
    return ":" + ",".join(f"{start}-{end}" if start != end else str(start) for start, end in shown) if shown else ""
