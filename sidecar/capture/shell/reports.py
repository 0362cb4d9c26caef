"""Reads the output of runs that no command at hand names: those of background jobs, logs, scripts and git's hooks."""

from sidecar.capture.activity import Locator
from sidecar.capture.output.cleaning import readable, without_prefixes
from sidecar.capture.output.findings import Findings, find
from sidecar.capture.output.keeping import as_failed, placed
from sidecar.capture.shell.outcome import error_lines
from sidecar.capture.shell.syntax import Command
from store.sessions.events import Reported, Run, RunScope

_FOREIGN = ("/node_modules/", "/site-packages/", "/tmp/", "/var/folders/")


def report_of(job: str, output: str, exit_code: int | None, *, shows_end: bool) -> Reported:
    """Reads the output of a command that is known only by its job's id or its log's name."""
    text = without_prefixes(readable(output))
    found = find(text) if output.strip() else Findings()
    kinds = dict.fromkeys([*(each.kind for each in found.totals), *(each.kind for each in found.problems)])
    run = Run("", tuple(RunScope(kind, "") for kind in kinds))
    has_passed = any(shows_end or not total.partial for total in found.totals)
    if any(total.failed for total in found.totals) or (found.problems and not has_passed):
        return Reported(job, exit_code, as_failed(run, found, is_whole=False), error_lines(output))
    if exit_code and not found.totals:
        from sidecar.capture.output.misuse import is_misuse

        return Reported(job, None if is_misuse(text) else exit_code, None, error_lines(output))
    return Reported(job, exit_code, run._replace(failed=False) if has_passed else None)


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
