"""Decides how each run of a command line ended, from its share of the output and from the line's exit code."""

import re
from collections.abc import Sequence

from sidecar.capture.activity import Ending, Locator, ParsedRun
from sidecar.capture.output.cleaning import readable, without_prefixes
from sidecar.capture.output.keeping import as_failed, passed_checksums
from sidecar.capture.output.parsing import ParsedOutput, failed_tasks
from sidecar.capture.output.scripts import checkers_among_hooks, failing_folder, started_by
from sidecar.capture.output.sharing import fits, shares_of
from sidecar.capture.shell.filters import NOTHING, VisibleOutput, shown_by
from sidecar.capture.shell.syntax import Script
from store.sessions.commands import tools
from store.sessions.commands.invocation import LOOKING
from store.sessions.events import Problem, Run

STOPPED = frozenset(range(124, 160)) - {128, 134, 139}
"""The exit codes of a program that could not start, ran out of time or was killed. Git's and a crash's are others."""
ANNOUNCING = frozenset("bun composer just make mise pnpm task turbo yarn".split())
"""The task runners that end with a line of their own whenever a task fails."""
_COMPLAINT = (
    r"(?im)^\W*(?:error|fatal|failed|failure|panic|traceback|npm err|err_|\w+(?:error|exception)\b)"
    r"|: (?:fatal )?error\b|\*\*\* |(?-i:\bFAILED\b)"
)
_CUT_SHORT = ("truncated", "stopping after", "Interrupted: ", "panic: ", "Bail out", "--no-fail-fast", "to rerun pass")


def judged(
    candidates: Sequence[ParsedRun],
    script: Script,
    output: str,
    exit_code: int | None,
    locator: Locator,
    ending: Ending,
) -> list[Run]:
    """Returns the runs with their outcomes. One that never started, or that was mistyped, is left out."""
    raw = readable(output)
    views = [_view(script, each.at, output) for each in candidates]
    views = [view._replace(end=False) for view in views] if ending.is_cut else views
    text = without_prefixes(raw, numbered=any(view.numbered for view in views))
    runs = _with_started([each.run for each in candidates], text, locator)
    line = _Line(script, candidates, text, exit_code, ending, failed_tasks(raw))
    open_ones = [at for at, run in enumerate(runs) if line.needs_reading(at, run)]
    shares = dict(zip(open_ones, shares_of([runs[at] for at in open_ones], text, locator), strict=True))
    outcomes = [
        line.outcome(position, run, shares.get(position, ParsedOutput()), views[position])
        for position, run in enumerate(runs)
    ]
    return [_within_member(run, text, locator) for run in line.reconciled(outcomes)]


class _Line:
    """What is known of the whole line, by which each of its runs is judged."""

    def __init__(
        self,
        script: Script,
        candidates: Sequence[ParsedRun],
        text: str,
        exit_code: int | None,
        ending: Ending,
        failed: Sequence[str],
    ) -> None:
        """`failed` are the tasks that their runners say have failed."""
        self._script, self._candidates, self._text = script, candidates, text
        self._exit_code, self._ending, self._failed = exit_code, ending, failed

    def needs_reading(self, position: int, run: Run) -> bool:
        """Tells whether a run may have printed something that we need: it started, and did not plainly pass."""
        earlier = (at for at in range(position) if self._is_blamed(self._candidates[at].run))
        is_skipped = any(self._needs(position, at) for at in earlier)
        return not is_skipped and (self._candidates[position].code != 0 or _needs_names(run))

    def outcome(self, position: int, run: Run, share: ParsedOutput, view: VisibleOutput) -> Run | None:
        """Judges one run by its own share of the output. It is None if the run checked nothing."""
        code, scope = self._candidates[position].code, run.scopes[0]
        run = run._replace(passed=passed_checksums(share))
        if scope.tool == "gofmt" and " -l" in run.command and " -w" not in run.command:
            listed = [Problem("format", "gofmt", path=line) for line in re.findall(r"(?m)^\S+\.go$", self._text)]
            share, code = (ParsedOutput(listed), None) if listed else (share, code)
        has_passes = any(not total.failed for total in share.totals)
        if code == 0:
            is_empty = scope.kind == "test" and not has_passes and ("no tests to run" in self._text or self._ran_none())
            return None if is_empty else run._replace(failed=False)
        if _may_not_have_begun(share) and self._is_misuse():
            return None
        if _shows_failure(share, run, self._text):
            is_cut = any(sign in self._text for sign in _CUT_SHORT)
            return as_failed(run, share, is_whole=view.is_whole, is_cut=is_cut)._replace(sought=_sought(view))
        if not has_passes and self._is_misuse():
            return None
        if (code and code not in STOPPED) or self._is_blamed(run):
            return run._replace(failed=True)
        has_passed = self._ending.has_ended and self._has_passed(position, run, share, view)
        if has_passed:
            return run._replace(failed=False)
        has_finished = self._ending.has_ended and self._exit_code not in STOPPED
        shows_errors = (
            view.is_whole and "/dev/null" not in self._script.pipelines[self._candidates[position].at][0].outputs
        )
        return run._replace(sought="" if not has_finished else "*" if shows_errors else _sought(view))

    def reconciled(self, outcomes: Sequence[Run | None]) -> list[Run]:
        """Applies what the exit code and `&&` say: which run a failure must be, and which runs never started."""
        runs = dict(enumerate(outcomes))
        for position, run in enumerate(outcomes):
            later = [each for each in range(position + 1, len(outcomes)) if self._needs(each, position)]
            if run and run.failed:
                runs |= {each: None for each in later if not _has_failed_too(outcomes[each])}
            elif run and run.failed is None and any(_has_failed_too(outcomes[each]) for each in later):
                runs[position] = run._replace(failed=False)
        kept = {position: run for position, run in runs.items() if run}
        if not any(run.failed for run in kept.values()):
            self._blame(kept)
        return list(kept.values())

    def _blame(self, runs: dict[int, Run]) -> None:
        """Finds the run behind a failure that only the exit code or the client tells of."""
        if self._ending.hid_failure and (hidden := [at for at, run in runs.items() if not run.gives_code]):
            runs[hidden[-1]] = runs[hidden[-1]]._replace(failed=True)
        code, script = self._exit_code, self._script
        if not code or code in STOPPED:
            return
        suspects = [at for at, run in runs.items() if run.gives_code]
        if not suspects:
            return
        places = {self._candidates[at].at for at in suspects}
        others = [
            at
            for at in range(script.status_from, len(script.pipelines))
            if at not in places and script.pipelines[at][0].program not in ("cd", "echo", "export", "source", "set")
        ]
        unknown = [at for at in suspects if runs[at].failed is None]
        is_last = all(at < max(places) for at in others)
        if not others or (is_last and unknown and not _is_known_tool(runs[unknown[-1]]) and not self._git_complains()):
            culprit = (unknown or suspects)[-1]
            command = " && ".join(runs[at].command for at in unknown if runs[at].command)
            runs[culprit] = runs[culprit]._replace(failed=True, command=command or runs[culprit].command)

    def _needs(self, later: int, earlier: int) -> bool:
        """Tells whether a run starts only if an earlier one has passed."""
        first, last = self._candidates[earlier].at, self._candidates[later].at
        is_chained = all(joint == "&&" for joint in self._script.joints[first + 1 : last + 1])
        return is_chained and len(self._script.pipelines[first]) == 1

    def _has_passed(self, position: int, run: Run, share: ParsedOutput, view: VisibleOutput) -> bool:
        """Tells whether output without a failure shows a pass, and does not merely hide the rest."""
        scope, at = run.scopes[0], self._candidates[position].at
        if self._script.joints[at + 1] == "&" or self._exit_code in STOPPED:
            return False
        totals = [total for total in share.totals if fits(total.kind, run)]
        shows_end = view.end and (view.sought is None or "fail" in view.sought.lower())
        if any(not total.partial for total in totals) and (shows_end or not scope.task or len(run.scopes) <= 2):
            return True
        if totals:
            return shows_end
        if self._exit_code and at >= self._script.status_from and run.gives_code:
            return False
        hides_errors = "/dev/null" in self._script.pipelines[at][0].outputs
        if not view.end or view.sought is not None or hides_errors:
            return False
        has_started = not self._script.joints[at] or (self._exit_code == 0 and at >= self._script.status_from)
        if scope.task and scope.tool in ANNOUNCING and has_started and not self._failed and self._text.strip():
            return True
        return scope.kind != "test" and not re.search(_COMPLAINT, self._text)

    def _is_blamed(self, run: Run) -> bool:
        """Tells whether the task's runner said that it failed, by its name or by that of a task within it."""
        name, failed = run.scopes[0].task.lower(), self._failed
        if not name or not failed:
            return False
        others = [each.run.scopes[0].task.lower() for each in self._candidates if each.run.scopes[0].task]
        return len(others) == 1 or any(
            task == name or (task.startswith(name) and task not in others) for task in failed
        )

    def _is_misuse(self) -> bool:
        from sidecar.capture.output.misuse import is_misuse

        return self._exit_code in (126, 127) or is_misuse(self._text, (each.run.command for each in self._candidates))

    def _ran_none(self) -> bool:
        return "0 passed; 0 failed" in self._text or "0 examples, 0 failures" in self._text

    def _git_complains(self) -> bool:
        return "\nfatal: " in self._text or "\nerror: pathspec" in self._text


def _view(script: Script, at: int, output: str) -> VisibleOutput:
    """Returns how much of a run's output was shown, by its own pipeline or by a later look at its log."""
    command, *filters = script.pipelines[at]
    if not command.silenced:
        return shown_by(filters, output)
    for later in script.pipelines[at + 1 :]:
        if later[0].program in LOOKING and not set(command.outputs).isdisjoint(later[0].arguments):
            return shown_by(later, output)
    return NOTHING


def _with_started(runs: list[Run], text: str, locator: Locator) -> list[Run]:
    """Adds to each task the commands that it was seen to start. Among several tasks, those go by their kind."""
    tasks = [run for run in runs if run.scopes[0].task]
    result = []
    for run in runs:
        own = run.scopes[0]
        started = started_by(own, text, locator.folder) if own.task else []
        namesakes = sum(each.scopes[0].kind == own.kind for each in tasks)
        if len(tasks) > 1:
            started = [each for each in started if namesakes == 1 and own.kind in (each.kind, "mixed")]
        if own.tool == "pre-commit":
            started = checkers_among_hooks(own, text)
        result.append(run._replace(scopes=(own, *started)))
    return result


def _within_member(run: Run, text: str, locator: Locator) -> Run:
    """Pins a failure without details on the member of a workspace whose script failed, where a run can settle it."""
    own = run.scopes[0]
    member = failing_folder(text) if run.failed and not run.problems and own.task and own.kind != "mixed" else ""
    if member and (folder := locator.folder(member)) != own.folder and not folder.startswith("/"):
        return run._replace(problems=(Problem(own.kind, path=folder),), unnamed=0)
    return run


def _needs_names(run: Run) -> bool:
    """Tells whether a run that passed leaves its extent to be learnt from the names in its output."""
    own = run.scopes[0]
    is_unexplained = bool(own.task) and not any(each.kind == "test" and not each.task for each in run.scopes)
    return own.kind in ("test", "mixed") and (is_unexplained or own.tool == "go" or bool(own.selectors))


def _shows_failure(share: ParsedOutput, run: Run, text: str) -> bool:
    """Tells whether the output shows a failure. Tests may print what they like before their total passes."""
    if any(total.failed for total in share.totals):
        return True
    passes = [total for total in share.totals if not total.partial and fits(total.kind, run)]
    if not passes or len(run.scopes) > 2 or run.scopes[0].kind == "mixed":
        return bool(share.problems)
    rest = text[passes[-1].end :] if run.scopes[0].task else ""
    return any(problem.text and problem.text[:20] in rest for problem in share.problems)


def _may_not_have_begun(share: ParsedOutput) -> bool:
    """Tells whether the signs of failure are only those that a tool also prints when it is started wrongly."""
    if share.problems:
        return all(map(_is_of_set_up, share.problems))
    return bool(share.totals) and all(total.failed and total.kind == "mixed" for total in share.totals)


def _is_of_set_up(problem: Problem) -> bool:
    """Tells whether Go may only have failed to find or to fetch a package, or a Python linter to find a file."""
    if problem.text.startswith("E902 "):
        return True
    return problem[:2] == ("build", "go") and (problem.text == "setup failed" or "dial tcp" in problem.text)


def _has_failed_too(run: Run | None) -> bool:
    return run is not None and bool(run.failed)


def _is_known_tool(run: Run) -> bool:
    """Tells whether we would have recognised the run's failure in its output."""
    scope = run.scopes[0]
    return not scope.task and scope.tool != tools.LANGUAGES.get(scope.tool)


def _sought(view: VisibleOutput) -> str:
    return (view.sought or "") if view.start and view.end else ""
