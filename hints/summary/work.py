"""Writes the sections on work that is still open: todos and next steps."""

from collections.abc import Iterator

from hints.quoting import code, listing, plain
from hints.summary.section import Form, SectionContext, Worth, list_forms
from hints.untested import untested_edits
from hints.wording import from_session
from store.sessions.commands.outcomes import MAX_COMMAND


def taken_over(context: SectionContext) -> Iterator[Form]:
    """Says whose work the other sections include, since they call all of it the agent's."""
    if names := list(dict.fromkeys(span[0] for span in context.session.lineage.spans)):
        sessions = " and ".join(f"session {plain(name)}" for name in names)
        yield Form(Worth.ESSENTIAL, [f"You took over {sessions}, whose edits and conclusions count as yours below."])


def todos(context: SectionContext) -> Iterator[Form]:
    part = context.session.todos
    items = [*(("", item) for item in part.open()), *part.open_inherited()]
    lines = [
        plain(item["text"]) + " (in progress)" * (item["status"] == "in_progress") + from_session(source)
        for source, item in sorted(items, key=lambda pair: pair[1]["status"] != "in_progress")
    ]
    return list_forms(
        "Open todos", lines, "todo", {Worth.OUTLINE: 6, Worth.DETAIL: 12, Worth.EXTRA: 25}, part.forgotten
    )


def next_steps(context: SectionContext) -> Iterator[Form]:
    """Lists only what is owed: the tests that have not run since the code that they cover was edited."""
    items = [
        f"Run {code(command, MAX_COMMAND)}: {listing(paths, 2)} changed since it last ran"
        for command, paths in owed_runs(context).items()
    ]
    return list_forms("Next", items, "next step", {Worth.OUTLINE: 1, Worth.DETAIL: 2})


def owed_runs(context: SectionContext) -> dict[str, list[str]]:
    """Lists, under each test command that is not failing anyway, the files that have changed since it ran."""
    standing = {edit.path for edit in context.edits.standing}
    failing_now = {failure["command"] for failure in context.session.commands.failures.values()}
    return {
        command: paths
        for command, edited in untested_edits(context.session, context.code).items()
        if (paths := [path for path in edited if path in standing]) and command not in failing_now
    }
