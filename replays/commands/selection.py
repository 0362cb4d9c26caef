"""Defines `sidecar-replay tests`, which measures whether the test command runs the tests that execute a function."""

import json
import shlex
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from statistics import fmean

import click

from replays.selection.scoring import RARE, Case, score
from replays.selection.tracing import Traces, trace_project
from sidecar.commands.columns import aligned
from store.code.index.indexer import Indexer
from store.code.query.reader import open_index
from store.code.query.worktree import read_text
from store.errors import SidecarError
from store.project import find_project


@click.command("tests")
@click.argument("projects", nargs=-1, required=True, metavar="NAME=DIR...")
@click.option(
    "--traces",
    "saved",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder that holds each project's traces as NAME.json, or is to hold them.",
)
@click.option("--runner", help="Make missing traces with this Python, this `go`, or this Node.js test command.")
@click.option("--count", type=click.IntRange(1), help="Score at most this many functions of each project.")
@click.option("--misses", is_flag=True, help="List the functions whose tests were not run.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def traced_tests(
    projects: tuple[str, ...], saved: Path, runner: str | None, count: int | None, misses: bool, as_json: bool
) -> None:
    """Score the test command against traced runs, beside two baselines. Tracing runs the project's own tests."""
    rows: dict[str, dict[str, dict[str, float]]] = {}
    everything: list[Case] = []
    for name, _, folder in (each.partition("=") for each in projects):
        if not folder or not Path(folder).is_dir():
            raise SidecarError(f"Give NAME=DIR with a project's folder; {name}={folder} is not that.")
        project = find_project(folder)
        with Indexer(project) as indexer:
            indexer.refresh()
        with closing(open_index(project, strict=True)) as code:
            traces = _traces(saved / f"{name}.json", Path(project.root), code.paths(), runner)
            cases = list(score(code, cache(partial(read_text, project)), traces, count))
        if not cases:
            raise SidecarError(f"No function of {folder} is executed by 1 to {RARE} of the traced test files.")
        rows[name] = _figures(cases)
        everything += cases
    rows["all"] = _figures(everything)
    click.echo(json.dumps(rows) if as_json else _table(rows))
    for case in everything if misses else ():
        if not (own := case.outcomes["sidecar"]).hit:
            click.echo(f"{case.function} is executed by {', '.join(case.executing)}, not by: {own.command}", err=True)


def _traces(file: Path, root: Path, paths: list[str], runner: str | None) -> Traces:
    if not file.exists():
        if not (runner or "").strip():
            raise SidecarError(f"{file} does not exist. Give `--runner` to make it.")
        made = trace_project(root, paths, shlex.split(runner or ""))
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(made), encoding="utf-8")
    try:
        stored = json.loads(file.read_bytes())
        return {test: {path: list(map(int, lines[path])) for path in lines} for test, lines in stored.items()}
    except (ValueError, TypeError, AttributeError, LookupError) as error:
        raise SidecarError(f"{file} holds no traces. Delete it, and give `--runner` to make it again.") from error


def _figures(cases: list[Case]) -> dict[str, dict[str, float]]:
    by_method = {method: [case.outcomes[method] for case in cases] for method in cases[0].outcomes}
    return {
        method: {
            "functions": len(outcomes),
            "hit_rate": round(fmean(each.hit for each in outcomes), 3),
            "share_run": round(fmean(each.share for each in outcomes), 3),
            "no_command": sum(not each.command for each in outcomes),
        }
        for method, outcomes in by_method.items()
    }


def _table(rows: dict[str, dict[str, dict[str, float]]]) -> str:
    lines = [["project", "method", *rows["all"]["sidecar"]]]
    lines += [[name, method, *map(str, row.values())] for name in rows for method, row in rows[name].items()]
    return "\n".join(aligned(lines))
