"""Decides whether a later command settles an earlier failure. Commands come as words, from `invocation`."""

from store.sessions.commands.invocation import is_test, test_scope

Steps = list[list[str]]

ERRANDS = frozenset("chmod cp curl gh git glab kill ln md5 mkdir mv open read rm rmdir touch wget while xxd".split())
"""Programs that fetch, move or look up. An agent retries them with other arguments, so any success settles them."""
ANY_SUITE = frozenset("bazel just make mise nox task tox".split())
NODE_SUITE = frozenset("bun npm nx pnpm turbo yarn".split())
"""Like `ANY_SUITE`, these have a plain test task that may run the tests of another runner."""
NODE_RUNNERS = frozenset("ava jest mocha node vitest".split())
COMPILING = (["go", "build"], ["go", "vet"], ["cargo", "build"], ["cargo", "check"], ["dotnet", "build"])
"""Commands that must work for the same program's tests to pass."""
MAX_STEPS = 4
MAX_WORDS = 24


def is_errand(words: list[str]) -> bool:
    return words[0] in ERRANDS


def suspects(steps: Steps) -> Steps:
    """Returns the programs of a failed command that must pass before it counts as settled."""
    first = next((position for position, words in enumerate(steps) if is_test(words)), 0)  # What is before sets up.
    work = [words for words in steps[first:] if not is_errand(words)] or steps
    return [words[:MAX_WORDS] for words in work[-MAX_STEPS:]]


def unsettled(failed: Steps, later: Steps, *, passed: bool) -> Steps:
    """Returns the failed programs that the later command did not run again, alone or within a wider run."""
    runs = [words[:MAX_WORDS] for words in later]
    return [words for words in failed if not any(_includes(run, words, passed) for run in runs)]


def _includes(run: list[str], failed: list[str], passed: bool) -> bool:
    if is_test(run) and is_test(failed):
        return _tests_include(run, failed, passed)
    if run[0] != failed[0]:
        return False
    if is_errand(run) or (passed and is_test(run) and failed[:2] in COMPILING and not test_scope(run)[0]):
        return True
    # Options can change what is checked, but more often mend the command itself.
    return [word for word in run if word[:1] != "-"] == [word for word in failed if word[:1] != "-"]


def _tests_include(run: list[str], failed: list[str], passed: bool) -> bool:
    (targets, selected), (failed_targets, failed_selected) = test_scope(run), test_scope(failed)
    if run[0] != failed[0]:
        is_suite = run[0] in ANY_SUITE or (run[0] in NODE_SUITE and failed[0] in NODE_RUNNERS | NODE_SUITE)
        return passed and is_suite and not targets and not selected
    if not selected <= failed_selected:
        return False
    if not targets:  # A plain `test` task need not run `test:e2e`.
        is_other_task = any(target.startswith(("test:", "test-")) for target in failed_targets)
        return not is_other_task or "test" not in run
    return bool(failed_targets) and all(any(_within(inner, outer) for outer in targets) for inner in failed_targets)


def _within(inner: str, outer: str) -> bool:
    return inner == outer or (inner.startswith(outer) and inner[len(outer)] in "/.:[")
