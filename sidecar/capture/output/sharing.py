"""Shares the problems and totals in one output out among the runs that printed it."""

from collections.abc import Sequence

from sidecar.capture.activity import Locator
from sidecar.capture.output.keeping import placed
from sidecar.capture.output.parsing import ParsedOutput, Total, find, with_other_runner
from sidecar.capture.output.scripts import failing_folder
from store.sessions.commands import tools
from store.sessions.events import Problem, Run, RunKind


def shares_of(runs: Sequence[Run], text: str, locator: Locator) -> list[ParsedOutput]:
    """Gives each problem and each total to the run that most likely printed it."""
    if not runs:
        return []
    languages = {tools.LANGUAGES.get(scope.tool, "") for run in runs for scope in run.scopes[1:] or run.scopes}
    found = find(text, () if "" in languages else languages)
    if "" not in languages and any(run.scopes[0].task for run in runs) and not (found.problems or found.totals):
        found = find(text)  # A package script may start a tool of any language.
    if any(fits("test", run) for run in runs) and not any(each.kind == "test" for each in found.totals):
        found = with_other_runner(found, text)
    kinds = {(run.scopes[0].kind, run.scopes[0].tool) for run in runs}
    ends = [total.end for total in found.totals if total.kind == runs[0].scopes[0].kind]
    if len(runs) > 1 and len(kinds) == 1 and len(ends) == len(runs):  # One tool ran several times, in this order.
        pieces = [text[start:end] + "\n" for start, end in zip([0, *ends], [*ends[:-1], len(text)], strict=False)]
        return [shares_of([run], piece, locator)[0] for run, piece in zip(runs, pieces, strict=True)]
    problems: list[list[Problem]] = [[] for _ in runs]
    totals: list[list[Total]] = [[] for _ in runs]
    for total in found.totals:
        for at in _likeliest(total.kind, total.tool, runs):
            totals[at].append(total)
    member = failing_folder(text) if found.problems else ""
    for problem in found.problems:
        at = _author(problem, runs, totals)
        folder = locator.folder(member) if member and runs[at].scopes[0].task else runs[at].scopes[-1].folder
        problems[at].append(placed(problem, folder, locator))
    has_problems = any(problems)
    return [
        ParsedOutput(mine, [total for total in sums if mine or not (total.failed and has_problems)], found.passed)
        for mine, sums in zip(problems, totals, strict=True)
    ]


def _author(problem: Problem, runs: Sequence[Run], totals: Sequence[Sequence[Total]]) -> int:
    places = _likeliest(problem.kind, problem.tool, runs)
    if problem.kind == "build":  # Tests and linters repeat the compiler's errors.
        places = [at for at, sums in enumerate(totals) if any(total.failed for total in sums)] or places
    if len(places) > 1:
        from store.sessions.commands.covering import covers_problem

        origin = [runs[0].scopes[0]._replace(kind="ci", selectors=("",))]
        places = [at for at in places if covers_problem(runs[at], problem, origin)] or places
    return places[-1]


def _likeliest(kind: RunKind, tool: str, runs: Sequence[Run]) -> list[int]:
    """Returns the places of the runs that fit a tool's line best: by kind, then by tool, then by language."""
    language = tools.LANGUAGES.get(tool, "")

    def fit(run: Run) -> tuple[bool, bool, bool, bool]:
        speaks = not language or any(tools.LANGUAGES.get(scope.tool, "") in ("", language) for scope in run.scopes)
        is_tool = any(scope.tool == tool and not scope.task for scope in run.scopes)
        return speaks, fits(kind, run), is_tool, run.scopes[0].kind != "format"

    ranks = [fit(run) for run in runs]
    return [at for at, each in enumerate(ranks) if each == max(ranks)]


def fits(kind: RunKind, run: Run) -> bool:
    """Tells whether a run was meant to do this kind of checking."""
    return kind == "mixed" or run.scopes[0].kind in (kind, "mixed")
