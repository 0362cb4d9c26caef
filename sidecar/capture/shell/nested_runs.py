"""Finds a failed run of tests or a compiler inside a command that names none: a script, a task or a hook of git's."""

from sidecar.capture.activity import Locator
from sidecar.capture.output.cleaning import readable, without_prefixes
from sidecar.capture.output.keeping import as_failed, placed
from sidecar.capture.output.parsing import find
from sidecar.capture.shell.syntax import Command
from store.sessions.events import Run, RunScope

_FOREIGN = ("/node_modules/", "/site-packages/", "/tmp/", "/var/folders/")


def run_within(command: Command, hook: str, output: str, locator: Locator) -> list[Run]:
    """Finds the tests or the compiler that failed within another command, such as `go run` or a hook of git's.

    `hook` is git's subcommand, if it was git. The run has no command, as none is known that is safe to repeat.
    """
    folder = Locator.locate(locator, ".", command.folder)
    if folder is None:
        return []
    found = find(without_prefixes(readable(output)))
    problems = [placed(problem, folder, locator) for problem in found.problems if problem.subject or problem.line]
    problems = [each for each in problems if not any(part in f"/{each.path}" for part in _FOREIGN)]
    if not problems or not (hook or any(each.kind == "build" for each in problems) or found.totals):
        return []
    scope = RunScope(problems[0].kind, problems[0].tool, hook, folder)
    return [as_failed(Run("", (scope,)), found._replace(problems=problems), is_whole=False)._replace(complete=False)]
