"""Finds the runs of tests, builds and linters in a command line, and what its exit code and its shape say of each.

What they printed is read in `sidecar.capture.output`, which is loaded only if the exit code leaves a question open.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from sidecar.capture.activity import UNKNOWN, Ending, Locator, ParsedRun, log_name
from sidecar.capture.shell.launching import git_subcommand
from sidecar.capture.shell.syntax import Command, Script
from store.redaction import redact_command
from store.sessions.commands.invocation import programs
from store.sessions.commands.scopes import scopes_of
from store.sessions.events import Run

MAX_RUNS = 30
"""As many as the rounds of a loop that are followed. A failure of a run before these is taken for theirs."""
SCRATCH = ("/tmp/", "/private/tmp/", "/var/folders/", "/private/var/", "/var/tmp/")
"""What runs in one of these, outside the work tree, is an experiment."""
_PROBE_NAME = r"(?i)(?:^|[/_.-])(?:zz+|tmp|temp|scratch|probe|dbg)[_.-][^/]*$"


def runs_of(
    script: Script, output: str, exit_code: int | None, locator: Locator, ending: Ending
) -> tuple[list[Run], str]:
    """Returns the line's runs with their outcomes, and the name of the log file that took their output, if any."""
    candidates = list(_candidates(script, output, exit_code, locator))[-MAX_RUNS:]
    runs = [each.run._replace(failed=False) for each in candidates]
    if any(_leaves_questions(each) for each in candidates):
        from sidecar.capture.shell.judging import judged

        runs = judged(candidates, script, output, exit_code, locator, ending)
    written = [path for each in candidates for step in script.pipelines[each.at] for path in _written(step)]
    return [*runs, *_ci_runs(script, output)], next(filter(None, map(log_name, written)), "")


def _candidates(script: Script, output: str, exit_code: int | None, locator: Locator) -> Iterator[ParsedRun]:
    for at, pipeline in enumerate(script.pipelines):
        command = pipeline[0]
        if not scopes_of(list(command.spelling)):
            continue
        from store.sessions.commands.rerun import prepares, rerun_command

        folder = "" if UNKNOWN in command.folder else locator.folder(command.folder)
        earlier = [each[0].spelling for each in script.pipelines[:at]]
        set_up = [redact_command(" ".join(words)) for words in earlier if prepares(words)]
        spelling = _redacted(command.spelling)
        for scope in scopes_of(spelling, folder):
            targets = tuple(_from_root(target, locator) for target in scope.targets)
            scope = scope._replace(folder=_from_root(scope.folder, locator), targets=() if "" in targets else targets)
            settings = [value for option, value in pairwise(spelling) if option in ("-c", "--config")]
            if "--no-config" in spelling or _is_probe(script, at, [scope.folder, *targets, *settings]):
                continue
            rerun = rerun_command(set_up, folder, spelling, scope)
            gives_code = _keeps_code(script, at) and at >= script.status_from and script.joints[at] != "||"
            run = Run(rerun, (scope,), gives_code=gives_code, aside=_is_aside(script, at))
            yield ParsedRun(run, at, 0 if gives_code and exit_code == 0 else _echoed_code(script, at, output))


def _leaves_questions(candidate: ParsedRun) -> bool:
    """Tells whether the output is needed. Even a run that exits with 0 may have selected no test, or list files."""
    scope = candidate.run.scopes[0]
    may_be_empty = scope.kind == "test" and (scope.tool == "go" or bool(scope.selectors))
    return candidate.code != 0 or bool(scope.task) or may_be_empty or scope.tool in ("gofmt", "pre-commit")


def _redacted(spelling: tuple[str, ...]) -> list[str]:
    line = " ".join(spelling)
    clean = redact_command(line)
    return list(spelling) if clean == line else [word for each in programs(clean) for word in each.spelling]


def _from_root(path: str, locator: Locator) -> str:
    located = Locator.locate(locator, path) if path.startswith("/") or path[1:3] == ":/" else None
    return path if located is None else located


def _keeps_code(script: Script, at: int) -> bool:
    """Tells whether the pipeline's exit code is that of its first program."""
    has_pipefail = any(each[0].program == "set" and "pipefail" in each[0].arguments for each in script.pipelines[:at])
    return (len(script.pipelines[at]) == 1 or has_pipefail) and script.joints[at + 1] != "&"


def _echoed_code(script: Script, at: int, output: str) -> int | None:
    """Reads a run's exit code from the `echo $?`, the `&& echo ok` or the `|| echo failed` that follows it."""
    later = range(at + 1, len(script.pipelines))
    for after in later:
        echo, joint = script.pipelines[after][0], script.joints[after]
        if echo.program == "echo" and (words := " ".join(echo.arguments)):
            spelt = " ".join(echo.spelling)
            is_own = "PIPESTATUS[0]" in spelt or ("$?" in spelt and _keeps_code(script, at))
            if after == at + 1 and is_own and words.count(UNKNOWN) == 1:
                codes = re.findall(r"(?m)^" + re.escape(words).replace(UNKNOWN, r"(\d{1,3})") + "$", output)
                return int(codes[0]) if len(set(codes)) == 1 else None
            if joint and _keeps_code(script, at) and f"\n{words}\n" in f"\n{output}\n":
                return 0 if joint == "&&" else 1 if after == at + 1 else None
        if joint != "&&":
            break
    return None


def _is_probe(script: Script, at: int, places: list[str]) -> bool:
    """Tells whether a run is an experiment: in a scratch folder, or of a test that the line writes and removes."""
    if any(f"{each}/".startswith(SCRATCH) for each in places):
        return True
    written = {path for each in script.pipelines[:at] for step in each for path in _written(step)}
    removed = {word for each in script.pipelines[at + 1 :] if each[0].program == "rm" for word in each[0].arguments}
    tests = {path for path in written if "test" in path.lower() or "spec" in path.lower()}
    return bool(tests & removed) or any(re.search(_PROBE_NAME, path) for path in tests if not path.startswith("/"))


def _is_aside(script: Script, at: int) -> bool:
    """Tells whether the line changes the code before the run and puts it back afterwards."""
    before, after = ([_verb(each[0]) for each in part] for part in (script.pipelines[:at], script.pipelines[at + 1 :]))
    stashes = [verb for verb in before if verb.startswith("stash")]
    if stashes and stashes[-1] == "stash":
        return True
    changes = {"checkout", "restore", "switch", "cp", "mv", "sed", "perl", "python", "python3", "apply"}
    return not changes.isdisjoint(before) and not {"checkout", "restore", "switch", "cp", "mv"}.isdisjoint(after)


def _verb(command: Command) -> str:
    if command.program != "git":
        return command.program
    inner = git_subcommand(command)
    if inner.program == "stash" and inner.arguments[:1] in (["list"], ["show"]):
        return ""
    return "stash pop" if inner.program == "stash" and inner.arguments[:1] in (["pop"], ["apply"]) else inner.program


def _written(command: Command) -> list[str]:
    return [*command.outputs, *(command.arguments if command.program in ("tee", "cp") else ())]


def _ci_runs(script: Script, output: str) -> list[Run]:
    """Reads a line's look at CI. The jobs of several pull requests in one output cannot be told apart."""
    looks = [each for each in script.pipelines if each[0].program == "gh" and _asks_for_ci(each[0].arguments)]
    numbers = {word for each in looks for word in each[0].arguments[2:3] if each[0].arguments[0] == "pr"}
    if not looks or len({word for word in numbers if word.isdecimal()}) > 1:
        return []
    from sidecar.capture.output.ci import ci_run

    run = ci_run(looks[0][0].arguments, output, is_whole=len(looks[0]) == 1)
    return [run] if run else []


def _asks_for_ci(arguments: list[str]) -> bool:
    asked = " ".join(arguments)
    is_of_one = asked.startswith(("pr view", "api ")) and any(
        word in asked for word in ("Rollup", "check-runs", "/jobs")
    )
    return is_of_one or asked.startswith(("pr checks", "run view", "run watch", "run list"))
