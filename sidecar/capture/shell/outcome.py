"""Decides whether a command failed, and picks the few lines that say why.

An exit code settles it only when it is the worker's own. After `| tail` or `; echo`, and in a client that sends no
code, the output has to.
"""

import re

from sidecar.capture.activity import Ending, Locator
from sidecar.capture.shell.launching import git_subcommand, launched
from sidecar.capture.shell.syntax import Command, Script
from store.redaction import redact
from store.sessions.commands.invocation import LOOKING, LOOKING_GIT, may_check, runs_tests
from store.sessions.events import Ran, Run

ANSWERS_WITH_ONE = frozenset("[ ack ag cmp command diff egrep fgrep grep pgrep rg test type which".split())
"""Programs whose exit code 1 means "no"."""
# Runners and compilers sum up at the end.
TAIL_LINES = 200
LONGEST_LINE = 200
ERROR_LINES = 4
_REDACTED_SPAN = 5000

_FAILED = (
    r"(?m)^(?:FAILED[ (]|FAIL\b|--- FAIL|ERROR[: ].*\.py|not ok \d|npm (?:ERR!|error)|error(?:\[E\d+\])?: |fatal: "
    r"|panic: |Traceback \(most recent|make.*\*\*\*|\[ERROR\]|Found [1-9]\d* error|[A-Z]\w*Error: )"
    r"|\b[1-9]\d* (?:failed|failing|failures?\b|errors? in )|: error[ :]|BUILD FAIL|: command not found"
)
_PASSED = (
    r"(?m)^(?:OK\b|ok\s|PASS$|Success: |All checks passed|\s*Finished )"
    r"|\b[1-9]\d* pass(?:ed|ing)|\b0 failures|BUILD SUCCESS|^. fail 0$"
)
_COMPLAINTS = ("error", "fail", "assert", "exception", "panic", "fatal", "not found", "no such", "denied", "expected")


def outcome_of(script: Script, output: str, exit_code: int | None, locator: Locator, ending: Ending) -> Ran:
    """Returns how a line ended, with its runs of tests, builds and linters. The caller fills in the command."""
    runs: list[Run] = []
    job = ending.job
    if any(_may_check(pipeline[0], output) for pipeline in script.pipelines):
        from sidecar.capture.shell.runs import runs_of

        runs, log = runs_of(script, output, exit_code, locator, ending)
        job = job or log
    outcomes = {run.failed for run in runs if run.scopes[0].kind != "ci"}
    if True in outcomes or ending.hid_failure:
        failed: bool | None = True
    elif outcomes and not exit_code:
        failed = None if None in outcomes else False
    else:
        failed = failure_of(script, output, exit_code, ending.has_ended and not ending.is_cut)
    if failed and not runs and (starters := [each[0] for each in script.pipelines if _may_start_checks(each[0])]):
        from sidecar.capture.shell.nested_runs import run_within

        hooks = [git_subcommand(each).program for each in starters if each.program == "git"]
        runs = run_within(starters[0], "".join(hooks[:1]), output, locator)
    return Ran("", failed, exit_code, error_lines(output) if failed else "", tuple(runs), job if runs else "")


def failure_of(script: Script, output: str, exit_code: int | None, has_ended: bool) -> bool | None:
    """Tells whether a line failed as a whole. It is None when neither the code nor the output tells."""
    pipelines = script.pipelines
    workers = [at for at, pipeline in enumerate(pipelines) if not all(map(_only_looks, pipeline))]
    if exit_code == 1 and pipelines and _answers_with_one(pipelines[-1][-1]):
        return _verdict(output) if workers else False
    if exit_code:
        return True
    if exit_code == 0:
        workers = [at for at in workers if not _may_fail(script, at)]
    if not workers:
        return None if exit_code is None else False
    is_own_code = workers[0] >= script.status_from and not any(_only_looks(pipelines[at][-1]) for at in workers)
    if exit_code == 0 and is_own_code:
        return False
    verdict = _verdict(output)
    is_all_seen = has_ended and all(_shows_its_end(pipelines[at]) for at in workers)
    return False if verdict is None and is_all_seen and not _complains(_tail(output)) else verdict


def error_lines(output: str) -> str:
    """Returns the last distinct lines that complain, or failing those, the last lines."""
    lines = [line for raw in redact(_tail(output)).splitlines() if (line := raw.strip(" \t=_-─⎯"))]
    complaints = [line for line in lines if _complains(line)]
    chosen = list(dict.fromkeys(reversed(complaints or lines)))[:ERROR_LINES]
    return "\n".join(line[:LONGEST_LINE] for line in reversed(chosen))


def _may_check(command: Command, output: str) -> bool:
    if command.program == "gh":
        asked = " ".join(command.arguments)
        return asked.startswith(("pr checks", "run ")) or "conclusion" in output or "conclusion" in asked
    return may_check(command.spelling)


def _may_start_checks(command: Command) -> bool:
    """Tells whether a program compiles the project before it runs it, or runs what the project defines."""
    program, first = command.program, "".join(command.arguments[:1])
    if program == "git":
        return git_subcommand(command).program in ("commit", "push")
    compiles = program in ("go", "cargo", "dotnet") and first in ("run", "install")
    is_task = program in ("make", "just", "mise", "gradlew", "mvn", "npm", "pnpm", "yarn")
    return compiles or is_task or ".sh" in (program[-3:], first[-3:])


def _may_fail(script: Script, at: int) -> bool:
    """Tells whether the line provides for this pipeline's failure: it tries another way, or was only asking git.

    `make || true` merely hides a failure, and no fallback makes up for failed tests.
    """
    pipeline = script.pipelines[at]
    if at not in script.fallbacks or any(runs_tests(" ".join([each.program, *each.arguments])) for each in pipeline):
        return False
    return pipeline[0].program == "git" or not all(map(_only_looks, script.pipelines[script.fallbacks[at]]))


def _verdict(output: str) -> bool | None:
    """Judges by the last sign of either kind, as tests that pass may print errors. A line with both is a failure."""
    for line in reversed(_tail(output).splitlines()):
        if re.search(_FAILED, line[:LONGEST_LINE]):
            return True
        if re.search(_PASSED, line[:LONGEST_LINE]):
            return "\nFAIL\t" in f"\n{output}"  # Go reports package by package, with no total.
    return None


def _complains(text: str) -> bool:
    lowered = text.lower()
    return any(word in lowered for word in _COMPLAINTS)


def _shows_its_end(pipeline: list[Command]) -> bool:
    return not pipeline[-1].silenced and all(command.program in ("cat", "tail", "tee") for command in pipeline[1:])


def _tail(output: str) -> str:
    text = "\n".join(line[:_REDACTED_SPAN] for line in output.rsplit("\n", TAIL_LINES)[-TAIL_LINES:])
    return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", text) if "\x1b" in text else text


def _only_looks(command: Command) -> bool:
    if command.program == "git":
        return git_subcommand(command).program in LOOKING_GIT
    return command.program in LOOKING


def _answers_with_one(command: Command) -> bool:
    meant = [git_subcommand(command)] if command.program == "git" else launched(command) or [command]
    return meant[-1].program in ANSWERS_WITH_ONE
