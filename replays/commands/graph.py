"""Defines `sidecar-replay graph`, which scores resolved calls against compilers and traced test runs."""

import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click

from replays.arguments import FOLDER
from replays.graph.claims import codegraph_claims, copy_project, our_claims
from replays.graph.references.contract import Request
from replays.graph.references.table import REFERENCES, files_of, main_reference, reference_sites
from replays.graph.scoring import Score, score
from sidecar.commands.columns import aligned
from store.errors import SidecarError
from store.project import sidecar_home

OURS = "sidecar"
_REFERENCES = {reference.name: reference for reference in REFERENCES}


class _Options(NamedTuple):
    typescript: Path | None
    tests: str
    reference: str | None
    peer: str


class _Row(NamedTuple):
    project: str
    reference: str
    tool: str
    score: Score


@click.command()
@click.argument("projects", nargs=-1, required=True, type=FOLDER)
@click.option("--typescript", type=FOLDER, help="The folder of the npm package `typescript`, version 5.")
@click.option("--tests", default="", help="The command that runs a Ruby or PHP project's tests, which are traced.")
@click.option("--reference", type=click.Choice(list(_REFERENCES)), help="The judge, if not that of the main language.")
@click.option("--codegraph", default="", help="The peer's program, to score it as well.")
@click.option("--misses", is_flag=True, help="List our wrong and missed calls on stderr.")
@click.option("--json", "as_json", is_flag=True)
def graph(
    projects: tuple[Path, ...],
    typescript: Path | None,
    tests: str,
    reference: str | None,
    codegraph: str,
    misses: bool,
    as_json: bool,
) -> None:
    """Score the cross-file calls of each of PROJECTS, in its main language."""
    peer = shutil.which(codegraph) if codegraph else ""
    if peer is None:
        raise SidecarError(f"{codegraph} is not a program. Install @colbymchenry/codegraph with npm and name it.")
    options = _Options(typescript, tests, reference, peer and os.path.abspath(peer))
    rows = [row for project in projects for row in _measure(project, options)]
    figures = list(map(_figures, rows))
    if as_json:
        click.echo(json.dumps(figures))
    else:
        cells = [
            [f"{value:.3f}" if isinstance(value, float) else str(value) for value in row.values()] for row in figures
        ]
        click.echo("\n".join(aligned([list(figures[0]), *cells])))
    for row in (each for each in rows if misses and each.tool == OURS):
        for verdict, claims in (("wrong", row.score.wrong), ("missed", row.score.missed)):
            for path, line, target_path, name in claims:
                click.echo(f"{verdict} {row.project}/{path}:{line} {name} in {target_path}", err=True)


def _measure(project: Path, options: _Options) -> Iterator[_Row]:
    with TemporaryDirectory() as scratch, TemporaryDirectory() as workshop:
        root = copy_project(project, Path(scratch, "tree"))
        claims, languages = our_claims(root, Path(scratch, "state"))
        reference = _REFERENCES[options.reference] if options.reference else main_reference(languages)
        paths = files_of(reference, languages)
        if not paths:
            judges = options.reference or "any reference"
            raise SidecarError(f"{project} has no code that {judges} can judge. Name the folder of a project's source.")
        tools = {OURS: claims}
        if options.peer:  # It goes first, since a reference may leave its build in the tree.
            tools["codegraph"] = codegraph_claims(root, Path(scratch, "peer"), options.peer)
        request = Request(root, paths, Path(workshop), options.typescript, options.tests)
        sites = reference_sites(reference, request, Path(sidecar_home(), "references"))
        for tool, claimed in tools.items():
            yield _Row(root.name, reference.name, tool, score(claimed, sites, set(paths)))


def _figures(row: _Row) -> dict[str, str | float]:
    found = row.score
    return {
        "project": row.project,
        "reference": row.reference,
        "tool": row.tool,
        "precision": round(found.precision, 3),
        "recall": round(found.recall, 3),
        "right": found.right,
        "wrong": len(found.wrong),
        "missed": len(found.missed),
        "unjudged": found.unjudged,
    }
