"""Updates the list of what fails with the outcome of one run. A problem goes when a run that covers it lacks it."""

from collections.abc import Sequence

from store.sessions.commands.covering import covers_problem, covers_run, shown_to_pass
from store.sessions.commands.outcomes import Failure, as_lists, problems_of, scopes_in
from store.sessions.commands.scopes import task_kind
from store.sessions.events import Problem, Run, RunScope

_STATIC = ("build", "types", "lint", "format")
_TEST_MARKS = {"go": "--- FAIL:", "bun": "(fail)", "": "FAILED failed"}
"""What each runner prints, in a test's line or in its total, only if a test has failed."""


def settle(failure: Failure, run: Run, is_changed: bool) -> bool:
    """Takes from a failure what the run shows to be mended or reports anew. Returns whether nothing is left of it.

    `is_changed` says whether the code has been edited, formatted or committed since the failure.
    """
    origin, problems = scopes_in(failure), problems_of(failure)
    if origin[0].kind == "ci" or run.scopes[0].kind == "ci":
        left = _left_of_ci(origin, problems, run)
        if run.scopes[0].kind != "ci" and left != problems and (failure["passes_here"] or not is_changed):
            failure["passes_here"] = True
            return False
        failure["problems"] = as_lists(left)
        return bool(problems) and not left
    is_covered = covers_run(run, origin)
    says_as_much = run.complete or (not problems and run.scopes[0].kind == origin[0].kind)
    if is_covered and (run.failed is False or (run.failed and says_as_much)):
        return True
    if not is_changed:  # With nothing mended, a line that `grep` did not show is more likely hidden than gone.
        run = run._replace(sought="")
    left = [problem for problem in problems if not _is_gone(problem, origin, run)]
    is_rerun = is_covered or (bool(left) and all(covers_problem(run, problem, origin) for problem in left))
    if is_rerun and run.failed is None:
        failure["rerun_unseen"] = is_changed
    failure["problems"] = as_lists(left)
    if not is_changed and not is_covered and run.failed and run.problems and _is_part_of(run, origin):
        # The agent asks for the details of what the wider run only counted.
        fresh = [new for new in run.problems if not any(_is_same(old, new) for old in problems)]
        failure["unnamed"] = max(0, failure["unnamed"] - len(fresh) - run.unnamed)
        if not left and not failure["unnamed"]:
            return True
    is_repeat = run.failed and run.command and run.command == failure["command"]
    if is_repeat and {each.kind for each in left} <= {each.kind for each in run.problems} and not run.unnamed:
        return True
    # Errors of a compiler or a linter that were not shown are mended along with those that were.
    has_more = failure["unnamed"] > 0 and all(problem.kind == "test" for problem in problems) and not is_covered
    return bool(problems) and not left and not has_more


def _is_part_of(run: Run, origin: Sequence[RunScope]) -> bool:
    wider = Run("", tuple(origin))
    return all(covers_problem(wider, problem, run.scopes) for problem in run.problems)


def _is_gone(problem: Problem, origin: Sequence[RunScope], run: Run) -> bool:
    if any(_is_same(problem, new) for new in run.problems) or shown_to_pass(run, problem, origin):
        return True
    if not covers_problem(run, problem, origin):
        return False
    if run.failed is False:
        return True
    if run.sought and _would_show(problem, run.sought) and all(new.kind == problem.kind for new in run.problems):
        return True
    if not run.failed:
        return False
    kinds = {new.kind for new in run.problems}
    if problem.kind == "test":
        return run.complete and kinds == {"test"}
    # Tests that ran have compiled, and a newer list of errors stands in for an older one.
    return problem.kind in kinds or (problem.kind == "build" and bool(kinds)) or ("build" in kinds and run.complete)


def _is_same(old: Problem, new: Problem) -> bool:
    if old.kind != new.kind:
        return False
    if old.kind in _STATIC:
        return (old.path, old.text) == (new.path, new.text)
    is_same_file = not old.path or not new.path or old.path.rpartition("/")[2] == new.path.rpartition("/")[2]
    if not old.subject:  # A file or a package that failed as a whole.
        return bool(old.path) and f"{new.path}/".startswith(f"{old.path}/")
    is_same_test = old.subject == new.subject or new.subject.startswith(f"{old.subject}/")
    return is_same_test and (is_same_file or not (_is_home(old.path) and _is_home(new.path)))


def _is_home(path: str) -> bool:
    """Tells whether a failing test's path is surely its own file. Another may be just where the error arose."""
    name = path.rpartition("/")[2]
    return name.endswith((".go", "_test.py")) or (name.startswith("test_") and name.endswith(".py"))


def _would_show(problem: Problem, sought: str) -> bool:
    """Tells whether `grep` would have let the problem's line through, had it been there."""
    if problem.kind == "test":
        line = _TEST_MARKS.get(problem.tool, _TEST_MARKS[""])
    else:
        line = f"{problem.path} {'' if problem.path.endswith('.go') else 'error'} {problem.text}"
    return (sought == "*" and problem.kind != "test") or any(word in line for word in sought.split("|"))


def _left_of_ci(origin: Sequence[RunScope], problems: list[Problem], run: Run) -> list[Problem]:
    """Settles a CI job by a later look at CI, or by a run here of what the job checks."""
    scope = run.scopes[0]
    if origin[0].kind != "ci":
        return problems
    if scope.kind == "ci":
        if scope.package and origin[0].package and scope.package != origin[0].package:
            return problems
        if run.complete or (run.failed and any(problem.kind != "ci" for problem in run.problems)):
            return []
        named = {problem.subject for problem in run.problems}
        is_detailed = any(problem.kind != "ci" for problem in problems)
        return [
            problem
            for problem in problems
            if not shown_to_pass(run, problem, origin) and (is_detailed or problem.subject not in named)
        ]
    if run.failed is not False:
        return problems
    if details := [problem for problem in problems if problem.kind != "ci"]:
        anywhere = [RunScope(details[0].kind, "")]
        return problems if any(not covers_problem(run, problem, anywhere) for problem in details) else []
    kinds = {each.kind for each in run.scopes}
    return [problem for problem in problems if kinds.isdisjoint([task_kind(problem.subject) or "test", "mixed"])]
