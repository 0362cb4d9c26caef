"""Picks what a run's record keeps of its parsed output."""

from sidecar.capture.activity import Locator
from sidecar.capture.output.parsing import ParsedOutput
from store.code.model.text import shortened
from store.redaction import redact
from store.sessions.commands.arguments import joined
from store.sessions.commands.outcomes import name_checksum
from store.sessions.events import Problem, Run

MAX_PROBLEMS = 20
MAX_PASSED = 120
MAX_TEXT = 200


def as_failed(run: Run, found: ParsedOutput, *, is_whole: bool, is_cut: bool = False) -> Run:
    """Returns a failed run with the problems that are kept of it, and the count of those that are not."""
    totals = {total.line: total for total in found.totals}.values()  # Some clients send a failure's output twice.
    counted = sum(total.problems for total in totals if not total.partial) or sum(total.problems for total in totals)
    problems = tuple(map(_kept, found.problems[:MAX_PROBLEMS]))
    unnamed = max(counted, len(found.problems)) - len(problems)
    is_all_named = bool(problems) and not unnamed and (is_whole or counted > 0)
    is_of_its_kind = {problem.kind for problem in problems} <= {run.scopes[0].kind}
    complete = is_all_named and is_of_its_kind and not is_cut
    return run._replace(failed=True, problems=problems, unnamed=unnamed, complete=complete)


def passed_checksums(found: ParsedOutput) -> tuple[int, ...]:
    """Returns the names that passed. If they are many, files and packages are kept before single tests."""
    names = sorted(dict.fromkeys(found.passed), key=lambda name: "/" not in name)
    return tuple(map(name_checksum, names[:MAX_PASSED]))


def placed(problem: Problem, folder: str, locator: Locator) -> Problem:
    """Makes a problem's path start from the work tree. Go names the package of a test by its import path."""
    path = problem.path
    if not path or (problem.tool == "go" and (problem.kind == "test" or not problem.line)):
        return problem
    if path.startswith("/") or path[1:3] == ":/":
        return problem._replace(path=Locator.locate(locator, path) or path)
    return problem if f"/{path}".startswith(f"/{folder}/") else problem._replace(path=joined(folder, path))


def _kept(problem: Problem) -> Problem:
    subject, text = redact(problem.subject)[:MAX_TEXT], shortened(redact(problem.text), MAX_TEXT)
    return problem._replace(subject=subject, text=text, path=problem.path[-MAX_TEXT:])
