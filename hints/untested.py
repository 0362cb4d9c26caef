"""Finds which edited code has not been through its tests since, for the hint and the summary alike."""

from store.code.model.view import CodeView
from store.sessions.commands.invocation import test_targets
from store.sessions.session import Session

CHECKED_FILES = 20
"""This many of the latest edits are checked. Each costs a look at the graph."""


def untested_edits(session: Session, code: CodeView) -> dict[str, list[str]]:
    """Returns the source files edited after their tests last ran, latest first, under the command that ran those."""
    runs = [(run, test_targets(run["command"])) for run in reversed(session.commands.test_runs.values())]
    untested: dict[str, list[str]] = {}
    for path in list(reversed(session.edits.files))[:CHECKED_FILES] if runs else ():
        step = session.edits.files[path]["step"]
        if all(run["step"] >= step for run, _ in runs) or not ((file := code.file(path)) and file.language):
            continue
        tests = [path, *(user for user in code.file_links(path)[1] if "test" in user.lower() or "spec" in user.lower())]
        run = next((run for run, targets in runs if not targets or _reaches(targets, tests)), None)
        if run and run["step"] < step:
            untested.setdefault(run["command"], []).append(path)
    return untested


def _reaches(targets: list[str], paths: list[str]) -> bool:
    """Tells whether a command's targets take in any of these test files.

    Runners name tests by file, folder or dotted module, and not always from the root.
    """
    places = [f"/{path.rpartition('.')[0]}/".replace(".", "/") for path in paths]
    for target in targets:
        name = target.partition("::")[0]
        if any(path == name or path.endswith(f"/{name}") for path in paths):
            return True
        parts = [part for part in name.replace(".", "/").split("/") if part and not part[0].isupper()]
        while len(parts) > 2 and "/" not in name and parts[-2].startswith("test"):
            parts.pop()
        if parts and any(f"/{'/'.join(parts)}/" in place for place in places):
            return True
    return False
