"""Reads the names by which the agent finds its work again from a shell command: branch, commit, pull request, plan."""

from collections.abc import Sequence

from sidecar.capture.activity import UNKNOWN, Locator
from sidecar.capture.shell.syntax import Command
from store.sessions.events import Event, UsedPlan

FORGE_PROGRAMS = ("gh", "glab")
VIEWERS = ("cat", "head", "nl", "sed", "tail")
_TELLING = frozenset("branch checkout cherry-pick commit push rev-parse revert status switch worktree".split())
"""Only a git command with one of these words is worth the import of its reader."""


def landmarks(commands: Sequence[Command], line: str, output: str, has_passed: bool, locator: Locator) -> list[Event]:
    """Returns the events for them. `has_passed` says that the line has ended, and that nothing shows a failure."""
    events: list[Event] = []
    if any(command.program == "git" and not _TELLING.isdisjoint(command.arguments) for command in commands):
        from sidecar.capture.shell.git import git_events

        events += git_events(commands, line, output, has_passed, locator)
    if calls := [command for command in commands if command.program in FORGE_PROGRAMS]:
        from sidecar.capture.shell.forges import forge_events

        events += forge_events(calls, output, has_passed)
    viewed = [(word, each.folder) for each in commands if each.program in VIEWERS for word in each.arguments]
    for path, folder in viewed if has_passed else ():
        if path.endswith(".md") and path[0] in "/~" and UNKNOWN not in path and locator.locate(path, folder) is None:
            from store.sessions.prose.plans import is_plan_file

            events += [UsedPlan(path, "read")] * is_plan_file(path)
    return events
