"""Names the tests that reach a session's change and have not run since its last edit, and those that still fail."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import zip_longest

from hints.findings import LONGEST_REASON, Finding
from hints.impact.command import command_for
from hints.impact.go_tests import build_tags
from hints.impact.nearest import NearTest, nearest_tests
from hints.impact.runners import ReadFile, is_runnable
from hints.quoting import plain
from sidecar.check.context import CheckContext
from store.code.model.languages import language_of
from store.code.query.worktree import read_text
from store.sessions.commands.outcomes import Failure, problems_of, scopes_in
from store.sessions.events import Problem
from store.sessions.session import Session

MAX_CHANGED_FILES = 12
PER_FILE = 3
"""This many test files are asked for on account of one changed file."""
MAX_NAMED = 6
LONGEST_NAME, LONGEST_COMMAND = 80, 200
NOT_RUN = "tests for this change that have not run since it was edited{}. Run `{}`"


def unrun_tests(context: CheckContext) -> Iterator[Finding]:
    session = context.session
    if session is None:
        return
    edits = session.edits.files
    changed = [file.path for file in context.change.files if file.new and file.path in edits and language_of(file.path)]
    changed.sort(key=lambda path: -edits[path]["step"])
    context.skip(
        len(changed[MAX_CHANGED_FILES:]), "changed file", f"for its tests, beyond the last {MAX_CHANGED_FILES}"
    )
    read = cache(partial(read_text, context.code.project))
    reaching: dict[str, list[NearTest]] = {}
    for path in changed[:MAX_CHANGED_FILES]:
        if context.is_late:
            context.skip(1, "changed file", "for its tests, for lack of time")
        elif session.commands.test_runs_lost_at >= edits[path]["step"]:
            context.skip(1, "changed file", "for its tests, as more test commands have run since than are kept")
        else:
            reaching[path] = nearest_tests(context.code, path, list(edits[path]["symbols"]))
    tests = list(dict.fromkeys(test.path for found in reaching.values() for test in found))
    failing = [finding for failure in session.commands.failures.values() for finding in _failing(failure, tests)]
    yield from failing
    named = {finding.file_path for finding in failing}
    due = [_due(session, found, edits[path]["step"], read) for path, found in reaching.items()]
    paths = list(dict.fromkeys(path for row in zip_longest(*due) for path in row if path and path not in named))
    yield from _not_run(session, paths, read)


def _due(session: Session, tests: Sequence[NearTest], edited_at: int, read: ReadFile) -> list[str]:
    """Returns the test files that are worth running for one changed file.

    Once any test that reaches it has run, only those few that use it directly are still asked for.
    """
    near = [test for test in tests if test.is_near]
    unrun = [test for test in near if not _has_run(session, test.path, edited_at, read)]
    if len(unrun) < len(near):
        are_few = sum(test.is_direct for test in near) <= PER_FILE
        unrun = [test for test in unrun if test.is_direct and are_few]
    return [test.path for test in unrun[: 2 * PER_FILE] if is_runnable(test.path, read)][:PER_FILE]


def _has_run(session: Session, path: str, since: int, read: ReadFile) -> bool:
    runs = [scopes_in(run) for run in session.commands.test_runs.values() if run["step"] >= since]
    if not runs:
        return False
    from store.sessions.commands.covering import covers_file

    tags = build_tags(read(path) or "") if path.endswith(".go") else []
    for scopes in runs:
        # What a task such as `make test` passes to Go is not known, so it gets the benefit of the doubt.
        has_tags = any(scope.task or all(tag in scope.variant for tag in tags) for scope in scopes)
        if has_tags and covers_file([scope._replace(variant="") for scope in scopes] if tags else scopes, path):
            return True
    return False


def _not_run(session: Session, paths: Sequence[str], read: ReadFile) -> Iterator[Finding]:
    """Names as many of the files as leave the command whole, since a cut one would do something else."""
    runs = sorted(session.commands.test_runs.values(), key=lambda run: (bool(run["failed"]), -run["step"]))
    for count in range(min(len(paths), MAX_NAMED), 0, -1):
        rest = f" (and {len(paths) - count} more)" if count < len(paths) else ""
        reason = NOT_RUN.format(rest, command_for(paths[:count], read, [run["command"] for run in runs]))
        if len(reason) <= LONGEST_REASON:
            yield from (Finding("untested", False, path, 1, reason) for path in paths[:count])
            return


def _failing(failure: Failure, tests: Sequence[str]) -> Iterator[Finding]:
    """Yields a finding for each of these test files in which a run left failures."""
    if failure["aside"] or failure["rerun_unseen"] or failure["passes_here"]:
        return
    state = "failed before the last edit, and has not run since" if failure["pending"] else "still fails"
    placed = [problem for problem in problems_of(failure) if problem.kind == "test" and problem.path]
    for path in tests:
        own = [problem for problem in placed if _is_in(problem, path)]
        placed = [problem for problem in placed if problem not in own]
        if own:
            name = f"`{plain(own[0].subject, LONGEST_NAME)}`" if own[0].subject else "this test file"
            more = f", like {len(own) - 1} more here" * (len(own) > 1)
            line = own[0].line if own[0].path.endswith(path.rpartition("/")[2]) else 1
            yield Finding("failing", False, path, max(1, line), f"{name} {state}{more}")
    is_placed = any(language_of(problem.path) or problem.kind != "test" for problem in problems_of(failure))
    if 0 < len(failure["command"]) <= LONGEST_COMMAND and not is_placed:
        from store.sessions.commands.covering import covers_file

        scopes = scopes_in(failure)
        if path := next((path for path in tests if covers_file(scopes, path)), ""):
            is_alone = [target.partition("::")[0] for target in scopes[0].targets] == [path]
            said = f", which runs this file, {state}" if is_alone else f" {state}. It did not say in which of its files"
            yield Finding("failing", False, path, 1, f"`{failure['command']}`{said}")


def _is_in(problem: Problem, path: str) -> bool:
    """Tells whether a problem lies in a file. Runners print paths from many starting points."""
    return f"/{path}".endswith(f"/{problem.path}") or problem.path.endswith(f"/{path}")
