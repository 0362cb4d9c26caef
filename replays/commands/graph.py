"""Defines `sidecar-replay graph`, which scores resolved calls against jedi and the TypeScript compiler."""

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
from replays.graph.references import reference_sites
from replays.graph.scoring import Score, score
from sidecar.commands.columns import aligned
from store.errors import SidecarError
from store.project import sidecar_home

OURS = "sidecar"
_FAMILIES = {"jedi": ("python",), "tsc": ("typescript", "tsx", "javascript")}


class _Row(NamedTuple):
    project: str
    reference: str
    tool: str
    score: Score


@click.command()
@click.argument("projects", nargs=-1, required=True, type=FOLDER)
@click.option("--typescript", type=FOLDER, help="The folder of the npm package `typescript`, version 5.")
@click.option("--codegraph", default="", help="The peer's program, to score it as well.")
@click.option("--misses", is_flag=True, help="List our wrong and missed calls on stderr.")
@click.option("--json", "as_json", is_flag=True)
def graph(projects: tuple[Path, ...], typescript: Path | None, codegraph: str, misses: bool, as_json: bool) -> None:
    """Score the cross-file calls of each of PROJECTS, in its main language."""
    peer = shutil.which(codegraph) if codegraph else ""
    if peer is None:
        raise SidecarError(f"{codegraph} is not a program. Install @colbymchenry/codegraph with npm and name it.")
    rows = [row for project in projects for row in _measure(project, typescript, peer and os.path.abspath(peer))]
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


def _measure(project: Path, typescript: Path | None, peer: str) -> Iterator[_Row]:
    with TemporaryDirectory() as scratch:
        root = copy_project(project, Path(scratch, "tree"))
        claims, languages = our_claims(root, Path(scratch, "state"))
        files = {name: [path for path in languages if languages[path] in kinds] for name, kinds in _FAMILIES.items()}
        reference = max(files, key=lambda name: len(files[name]))
        paths = sorted(files[reference])
        if not paths:
            raise SidecarError(
                f"{project} has no Python, TypeScript or JavaScript, and no other language has a reference."
            )
        if reference == "tsc" and typescript is None:
            raise SidecarError(f"{project} needs the compiler. Run `npm install typescript@5` and pass --typescript.")
        cache = Path(sidecar_home(), "references")
        sites = reference_sites(root, paths, typescript if reference == "tsc" else None, cache)
        yield _Row(root.name, reference, OURS, score(claims, sites, set(paths)))
        if peer:
            theirs = codegraph_claims(root, Path(scratch, "peer"), peer)
            yield _Row(root.name, reference, "codegraph", score(theirs, sites, set(paths)))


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
