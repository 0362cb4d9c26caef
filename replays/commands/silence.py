"""Defines `sidecar-replay silence`, which scores what is said of the calls that the graph lacks."""

import json
from collections import Counter
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

import click

from replays.arguments import FOLDER
from replays.graph.claims import copy_project, our_claims
from replays.graph.references.contract import Request
from replays.graph.references.table import files_of, main_reference, reference_sites
from replays.graph.silence import Outcome, Told, Verdict, outcomes
from sidecar.commands.columns import aligned
from store.code.query.reader import open_index
from store.errors import SidecarError
from store.project import find_project, sidecar_home


@click.command()
@click.argument("projects", nargs=-1, required=True, type=FOLDER)
@click.option("--typescript", type=FOLDER, help="The folder of the npm package `typescript`, version 5.")
@click.option("--tests", default="", help="The command that runs a Ruby or PHP project's tests, which are traced.")
@click.option("--misses", is_flag=True, help="List the silent zeros, and the places not known to be real, on stderr.")
@click.option("--json", "as_json", is_flag=True)
def silence(projects: tuple[Path, ...], typescript: Path | None, tests: str, misses: bool, as_json: bool) -> None:
    """Count the called symbols of PROJECTS that seem to have no use, and the possible places that are real."""
    rows = []
    for project in projects:
        found = _measure(project, typescript, tests)
        rows.append({"project": project.resolve().name, **_figures(found)})
        for line in _misses(found) if misses else ():
            click.echo(line, err=True)
    table = [list(rows[0]), *(list(map(str, row.values())) for row in rows)]
    click.echo(json.dumps(rows) if as_json else "\n".join(aligned(table)))


def _measure(project: Path, typescript: Path | None, tests: str) -> list[Outcome]:
    with TemporaryDirectory() as scratch, TemporaryDirectory() as workshop:
        root, home = copy_project(project, Path(scratch, "tree")), Path(scratch, "state")
        _, languages = our_claims(root, home)
        reference = main_reference(languages)
        if not (paths := files_of(reference, languages)):
            raise SidecarError(f"{project} has no code that a reference can judge. Name a project's source folder.")
        request = Request(root, paths, Path(workshop), typescript, tests)
        sites = reference_sites(reference, request, Path(sidecar_home(), "references"))
        with closing(open_index(find_project(str(root), str(home)), strict=True)) as reader:
            return list(outcomes(reader, sites, paths))


def _figures(found: list[Outcome]) -> dict[str, int]:
    told = Counter(each.told for each in found if each.told)
    verdicts = Counter(place.verdict for each in found for place in each.places)
    return {
        "symbols": len(found),
        "called": told.total(),
        **{name: told[name] for name in get_args(Told)},
        "places": verdicts.total(),
        **{name: verdicts[name] for name in get_args(Verdict)},
    }


def _misses(found: list[Outcome]) -> list[str]:
    symbols = [f"{each.told} {each.symbol.qualified_name}" for each in found if each.told in ("silent", "doubted")]
    places = [place for each in found for place in each.places if place.verdict != "real"]
    return symbols + [f"{each.verdict} {each.path}:{each.line} {each.symbol.qualified_name}" for each in places]
