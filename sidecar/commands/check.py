"""Implements `sidecar check`, which names what the uncommitted work, or all work since a commit, left undone."""

import json
import sys
from collections.abc import Callable

import click

from hints.findings import CheckResult, finding_sections, verdict
from sidecar.capture.disk.locator import DiskLocator
from sidecar.check.baseline import base_commit, read_change, unfinished_merge
from sidecar.check.context import CheckContext
from sidecar.check.table import run_check
from sidecar.commands.current_index import current_index
from sidecar.commands.options import root_option
from store.errors import SidecarError
from store.project import Project, find_project

BROKEN, CANNOT_CHECK = 1, 2
SECONDS = 120.0
"""The time for the check itself, after indexing. Only a change of thousands of files comes near it."""
FEWEST_TOKENS = 100


@click.command()
@click.option("--base", metavar="REF", default="", help="Check all work since this commit or branch.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--max-tokens", type=click.IntRange(min=FEWEST_TOKENS), help="A ceiling on the output.")
@root_option
def check(base: str, as_json: bool, max_tokens: int | None, root: str) -> None:
    """Name what the uncommitted work left undone.

    Exits with 1 if code is surely broken, with 2 if the check cannot run, and otherwise with 0.
    """
    project = find_project(root)
    try:
        result = check_project(project, base)
    except SidecarError as error:
        click.echo(json.dumps({"error": str(error)}) if as_json else f"Error: {error}", err=not as_json)
        sys.exit(CANNOT_CHECK)
    if result.files or as_json:
        click.echo(_fitted(result, _as_json if as_json else _as_text, project, max_tokens))
    else:
        click.echo(f"Nothing has changed since {base}." if base else "There are no uncommitted changes to check.")
    sys.exit(BROKEN if result.sure else 0)


def check_project(project: Project, base: str = "") -> CheckResult:
    """Brings the index up to date, and checks how the work tree differs from HEAD or from `base`."""
    commit = base_commit(project.root, base)
    if problem := unfinished_merge(project.root):
        raise SidecarError(problem)
    locator = DiskLocator(project, project.root)
    change = read_change(locator, commit)
    if not change.paths:
        return CheckResult(0)
    with current_index(project, brief=True) as code:
        context = CheckContext(locator, code, change.without_ignored(code), SECONDS)
        context.is_indexed = True
        return run_check(context)


def _fitted(result: CheckResult, render: Callable[[CheckResult, int], str], project: Project, limit: int | None) -> str:
    """Renders as many findings, and then candidates, as fit the limit."""
    shown = len(result.findings) + len(result.candidates)
    if limit:
        from sidecar.delivery.tokenizer import token_counter

        while shown and token_counter(project.home)(render(result, shown)) > limit:
            shown -= 1 + shown // 10
    return render(result, shown)


def _as_text(result: CheckResult, shown: int) -> str:
    lines = [verdict(result), *finding_sections(result.findings[:shown], result.findings)]
    return "\n".join(lines + ["Raise --max-tokens to see the rest."] * (shown < len(result.findings)))


def _as_json(result: CheckResult, shown: int) -> str:
    findings, candidates = result.findings[:shown], result.candidates[: max(0, shown - len(result.findings))]
    return json.dumps(
        {
            "summary": verdict(result),
            "findings": [finding._asdict() for finding in findings],
            "candidates": [candidate._asdict() for candidate in candidates],
            "unchecked": result.unchecked,
            "omitted": len(result.findings) + len(result.candidates) - shown,
        }
    )
