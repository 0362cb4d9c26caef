"""Defines `sidecar-replay breakage`, which counts how many broken calls the edit warning names."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from unittest.mock import patch

import click

from replays.breakage.checkers import mypy_blind_spots, mypy_complaints, tsc_complaints
from replays.breakage.mutations import KINDS, seeded
from replays.breakage.trial import Judge, Outcome, try_changes
from replays.commands.formats import FOLDER
from sidecar.commands.columns import aligned
from store.code.index.indexer import Indexer
from store.code.index.listing import Lister
from store.code.model.languages import language_of
from store.errors import SidecarError
from store.project import Project, find_project

HEADINGS = ["project", "changes", "broken calls", "named", "broken overrides", "named", "warnings", "unjudged", "false"]


@click.command()
@click.argument("folders", nargs=-1, required=True, metavar="DIR...", type=FOLDER)
@click.option("--typescript", type=FOLDER, help="The `typescript` npm package, for projects in that language.")
@click.option("--changes", default=40, show_default=True, type=click.IntRange(1), help="How many of each kind.")
@click.option("--seed", default=1, show_default=True)
@click.option("--json", "as_json", is_flag=True, help="With every missed site and false warning.")
def breakage(folders: tuple[Path, ...], typescript: Path | None, changes: int, seed: int, as_json: bool) -> None:
    """Change signatures in a copy of each project, and let mypy or tsc judge the hook's warnings."""
    results = {folder.resolve().name: _measure(folder, typescript, changes, seed) for folder in folders}
    if as_json:
        report = {name: {kind: _as_json(each) for kind, each in kinds.items()} for name, kinds in results.items()}
        click.echo(json.dumps(report))
        return
    rows = [_row(name, list(kinds.values())) for name, kinds in results.items()]
    total = _row("all", [each for kinds in results.values() for each in kinds.values()])
    click.echo("\n".join(aligned([HEADINGS, *rows, *[total][: len(rows) - 1]])))


def _measure(folder: Path, typescript: Path | None, changes: int, seed: int) -> dict[str, Outcome]:
    with _copy_of(folder) as project, Indexer(project, workers=1) as indexer:
        root, listed = Path(project.root), sorted(Lister(project).paths())
        python = [path for path in listed if path.endswith(".py")]
        typed = [path for path in listed if language_of(path) in ("typescript", "tsx")]
        if len(python) > len(typed):
            paths, check = python, partial(mypy_complaints, root, python)
        elif typed and typescript:
            paths, check = typed, partial(tsc_complaints, root, typed, typescript)
        else:
            raise SidecarError(
                f"{folder} has no Python. For TypeScript, give the compiler's package with --typescript."
            )
        for path in paths:  # A checker obeys these, and would hide the very errors that are counted.
            source = (root / path).read_bytes()
            for silencer in (b"type: ignore", b"@ts-ignore", b"@ts-expect-error", b"@ts-nocheck"):
                source = source.replace(silencer, b"")
            (root / path).write_bytes(source)
        blind_spots = mypy_blind_spots(root, python) if paths is python else set()
        judge, outcomes = Judge(check, check(), blind_spots), {}
        for kind in KINDS:
            if mutations := seeded(root, paths, kind, changes, seed):
                indexer.refresh()
                outcomes[kind] = try_changes(root, mutations, judge)
        return outcomes


@contextmanager
def _copy_of(folder: Path) -> Iterator[Project]:
    """Yields a scratch copy of a project, with its own state folder and default settings but for no suggestions."""
    with tempfile.TemporaryDirectory() as scratch:
        root = shutil.copytree(folder, Path(scratch, "project"), symlinks=True, ignore=shutil.ignore_patterns(".git"))
        with patch.dict(os.environ, SIDECAR_HOME=str(Path(scratch, "state")), SIDECAR_HINTS="quiet"):
            yield find_project(str(root))


def _row(name: str, outcomes: Sequence[Outcome]) -> list[str]:
    cells = [name, str(sum(each.changes for each in outcomes))]
    for kind in ("call", "override"):
        broken = sum(list(each.broken.values()).count(kind) for each in outcomes)
        missed = sum(each.broken[site] == kind for each in outcomes for site in each.missed)
        cells += [str(broken), _share(broken - missed, broken)]
    warned, unjudged = sum(len(each.warned) for each in outcomes), sum(len(each.unjudged) for each in outcomes)
    return [*cells, str(warned), str(unjudged), _share(sum(len(each.false) for each in outcomes), warned - unjudged)]


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.1%}" if whole else "-"


def _as_json(outcome: Outcome) -> dict[str, object]:
    broken = [[*site, kind] for site, kind in outcome.broken.items()]
    return {**outcome._asdict(), "broken": broken}
