"""Tells which tests have run since an edit, and which edited code has not been through its tests since."""

from collections.abc import Sequence

from store.code.model.view import CodeView
from store.sessions.commands.outcomes import TestRun, scopes_in
from store.sessions.session import Session

CHECKED_FILES = 20
"""The latest edits; each costs a look at the graph."""


def untested_edits(session: Session, code: CodeView) -> dict[str, list[str]]:
    """Lists the source files edited after their tests last ran, the latest first, under the command of that run."""
    runs = session.commands.test_runs.values()
    untested: dict[str, list[str]] = {}
    for path in list(reversed(session.edits.files))[:CHECKED_FILES] if runs else ():
        step = session.edits.files[path]["step"]
        if all(run["step"] >= step for run in runs) or session.edits.is_reverted(path):
            continue
        if not ((file := code.file(path)) and file.language):
            continue
        tests = [user for user in code.file_links(path)[1] if "test" in user.lower() or "spec" in user.lower()]
        if (run := last_run_of(session, [path, *tests])) and run["step"] < step:
            untested.setdefault(run["command"], []).append(path)
    return untested


def last_run_of(session: Session, paths: Sequence[str]) -> TestRun | None:
    """Returns the latest run of tests that took in any of these files. Its `step` compares with an edit's."""
    from store.sessions.commands.covering import covers_file

    latest_first = sorted(session.commands.test_runs.values(), key=lambda run: -run["step"])
    return next((run for run in latest_first if any(covers_file(scopes_in(run), path) for path in paths)), None)
