"""Records a command's runs in the session's state: what fails now, what is settled, and which tests have run."""

import json
from collections.abc import Sequence

from store.sessions.commands import invocation
from store.sessions.commands.outcomes import (
    MAX_COMMAND,
    Failure,
    Job,
    TestRun,
    as_lists,
    problems_of,
    runs_of,
    scopes_in,
)
from store.sessions.events import Ran, Reported, Run
from store.sessions.parts import commands as part
from store.sessions.parts.commands import Commands
from store.sessions.parts.part import Position, put_last, with_last


def record_command(state: Commands, ran: Ran, steps: Sequence[list[str]], now: Position) -> bool:
    """Takes in a command's runs, and what a commit or a push says of older failures. Returns whether a run failed."""
    runs = [run for run in ran.runs or () if run.scopes]
    if ran.runs is None:
        from store.sessions.commands.rerun import runs_in

        runs = list(runs_in(ran))
    if state.is_stashed and not any(words[:2] == ["git", "stash"] for words in steps):
        runs = [run._replace(aside=True) for run in runs]
    for run in runs:
        _record_run(state, run, ran.exit_code, ran.error, now)
    if runs:
        state.last = runs[-1].command or state.last
    for failure in state.failures.values():
        if failure["step"] == now.step and not failure["command"]:
            failure["seen_in"] = invocation.identity(ran.command)
    if ran.job and (waiting := [run for run in runs if run.failed is None or (run.failed and not run.problems)]):
        put_last(state.jobs, ran.job, Job(runs=json.dumps(waiting), step=now.step), part.MAX_JOBS)
    if not ran.failed:
        _moved_on(state, invocation.identity(ran.command) if ran.failed is False else "", steps)
    return any(run.failed for run in runs)


def record_error(state: Commands, ran: Ran, earlier: Failure | None, now: Position) -> Failure:
    """Describes a failed command that is no run. If it could not start, it is no way to run the tests any more."""
    if ran.exit_code in invocation.CANNOT_EXECUTE:
        state.test_runs = {command: run for command, run in state.test_runs.items() if not _is_in(command, ran.command)}
    spellings = [" ".join(each.spelling) for each in invocation.programs(ran.command)]
    working = {spelling: words[0] for spelling in spellings for words in invocation.steps(spelling)}
    scripts = [spelling for spelling, program in working.items() if program not in invocation.ERRANDS]
    return state.note_failure(
        _failure(Run(" && ".join(scripts or working), ()), ran.exit_code, ran.error, now), earlier
    )


def record_report(state: Commands, report: Reported, now: Position) -> None:
    """Gives the runs of a background job or a log the outcome that has come to light, or takes a subagent's."""
    if not report.job:
        if report.run and report.run.scopes:
            _record_run(state, report.run, report.exit_code, "", now)
        return
    job, seen = state.jobs[report.job], report.run
    runs = runs_of(job)
    culprit = _culprit(runs, report)
    for position, run in enumerate(runs):
        if position == culprit:
            found = (seen or run)._replace(command=run.command, scopes=run.scopes, failed=True, aside=run.aside)
        elif (report.exit_code == 0 and run.gives_code) or (seen and seen.failed is False and _shows(seen, run)):
            found = run._replace(failed=False)
        else:
            continue
        _record_run(state, found, report.exit_code, report.error, now, began=job["step"])
    if culprit is not None and not (seen and seen.problems):  # Its log may yet say what failed.
        state.jobs[report.job] = job


def _culprit(runs: Sequence[Run], report: Reported) -> int | None:
    seen = report.run
    if seen and seen.failed and not (report.exit_code == 0 and all(run.gives_code for run in runs)):
        return next((at for at in reversed(range(len(runs))) if _shows(seen, runs[at])), len(runs) - 1)
    is_refusal = bool(report.exit_code) and (report.exit_code or 0) < min(invocation.CANNOT_EXECUTE)
    return 0 if is_refusal and len(runs) == 1 and runs[0].gives_code else None


def _shows(seen: Run, run: Run) -> bool:
    return any(scope.kind in (run.scopes[0].kind, "mixed") or run.scopes[0].kind == "mixed" for scope in seen.scopes)


def _record_run(state: Commands, run: Run, code: int | None, error: str, now: Position, began: int = 0) -> None:
    """Settles what the run covers and lists it if it failed. `began` is the step at which a background job began."""
    own = run.scopes[0]
    if own.kind == "ci" and own.targets and set(own.targets) <= set(state.past_ci):
        return
    if run.aside and (not run.failed or _passes_now(state, run)):
        return
    key = json.dumps(own)
    earlier = state.failures.get(key)
    for old_key, old in list(state.failures.items()):
        from store.sessions.commands.settling import settle

        is_changed = bool(old["pending"]) or max(state.committed_at, state.formatted_at) > old["step"]
        if not run.aside and (not began or old["step"] <= began or old is earlier) and settle(old, run, is_changed):
            _drop(state, old_key, is_past=own.kind != "ci")
    if own.kind == "format":
        state.formatted_at = now.step
    if state.jobs and run.failed is not None and not run.aside:
        from store.sessions.commands.covering import covers_run

        state.jobs = {
            name: job
            for name, job in state.jobs.items()
            if not all(covers_run(run, each.scopes) for each in runs_of(job))
        }
    if run.command and not run.aside and any(scope.kind == "test" for scope in run.scopes):
        test_run = TestRun(command=run.command, scopes=as_lists(run.scopes), failed=run.failed, step=began or now.step)
        oldest = next(iter(state.test_runs.values()), test_run)
        if put_last(state.test_runs, run.command, test_run, part.MAX_TEST_RUNS):
            state.test_runs_lost_at = max(state.test_runs_lost_at, oldest["step"])
    if run.failed:
        failure = state.note_failure(_failure(run, code, error, now), earlier)
        kept = problems_of(state.failures[key]) if key in state.failures else []
        problems = list(dict.fromkeys([*run.problems, *kept]))
        failure["problems"] = as_lists(problems[: part.MAX_FAILURES])
        # Those that the run only counted may be the very ones that were kept from before.
        failure["unnamed"] = max(run.unnamed, len(problems[part.MAX_FAILURES :]))
        failure["scopes"] = as_lists(run.scopes)
        failure["pending"] = ["(while it ran)"] if 0 < began < state.edited_at else []
        state.forgotten += put_last(state.failures, key, failure, part.MAX_FAILURES)


def _passes_now(state: Commands, run: Run) -> bool:
    """Tells whether the tests have passed on the present code, so that failing without it was the point."""
    from store.sessions.commands.covering import covers_problem, covers_run

    passed = [
        Run("", tuple(scopes_in(each)), False)
        for each in state.test_runs.values()
        if each["failed"] is False and each["step"] >= state.edited_at
    ]
    return any(
        covers_run(each, run.scopes) or any(covers_problem(each, problem, run.scopes) for problem in run.problems)
        for each in passed
    )


def _moved_on(state: Commands, identity: str, steps: Sequence[list[str]]) -> None:
    """Drops the failures that a command which did not fail has made out of date."""
    verbs = {word for words in steps if words[0] in ("git", "gh") for word in words[1:4]}
    for key, failure in list(state.failures.items()):
        own = scopes_in(failure)[0]
        if own.kind == "ci":
            is_mended = "commit" in verbs and bool(failure["pending"])
            is_past = is_mended or "push" in verbs or "rerun" in verbs or {"pr", "merge"} <= verbs
        elif not failure["command"] and (own.task in verbs or failure["seen_in"] == (identity or None)):
            is_past = True  # It showed in the output of a script or of one of git's hooks, which has now worked.
        else:
            is_past = "commit" in verbs and (failure["rerun_unseen"] or failure["aside"])
        if is_past:
            _drop(state, key, is_past=True)


def _drop(state: Commands, key: str, *, is_past: bool) -> None:
    own = scopes_in(state.failures.pop(key))[0]
    if own.kind == "ci" and is_past:
        state.past_ci = with_last(state.past_ci, list(own.targets), part.MAX_CI_RUNS)


def _is_in(run_command: str, line: str) -> bool:
    """Tells whether a line started its tests in the same way as a command, whichever tests those were."""
    start = " ".join(run_command.rpartition(" && ")[2].split()[:2])
    return any(" ".join(each.spelling[:2]) == start for each in invocation.programs(line))


def _failure(run: Run, exit_code: int | None, error: str, now: Position) -> Failure:
    from store.sessions.commands.signature import error_signature

    return Failure(
        command=run.command[:MAX_COMMAND],
        seen_in="",
        scopes=[],
        problems=[],
        unnamed=run.unnamed,
        error=error[: part.MAX_ERROR],
        signature=error_signature(run.problems, error),
        exit_code=exit_code,
        step=now.step,
        turn=now.turn,
        times=1,
        repeats=1,
        pending=[],
        tried=[],
        aside=run.aside,
        passes_here=False,
        rerun_unseen=False,
    )
