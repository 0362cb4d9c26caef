"""Defines `sidecar-replay breakage`, which counts how many broken places the edit warning names."""

import json
import math
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import click

from replays.arguments import FOLDER
from replays.breakage.judge import Judge
from replays.breakage.kinds import KINDS
from replays.breakage.mutations import seeded
from replays.breakage.trial import Outcome, try_changes
from sidecar.check.sure import scene
from sidecar.commands.columns import aligned
from store.code.index.indexer import Indexer
from store.code.index.listing import Lister
from store.project import Project, find_project

HEADINGS = ["project", "kind", "changes", "broken", "named", "direct", "named", "warnings", "unjudged", "false"]


@click.command()
@click.argument("folders", nargs=-1, required=True, metavar="DIR...", type=FOLDER)
@click.option("--typescript", type=FOLDER, help="The `typescript` npm package, for projects in that language.")
@click.option("--changes", default=40, show_default=True, type=click.IntRange(1), help="How many of each kind.")
@click.option("--kind", "kinds", multiple=True, type=click.Choice(list(KINDS)), help="Make only changes of this kind.")
@click.option("--seed", default=1, show_default=True)
@click.option("--cache", type=click.Path(file_okay=False, path_type=Path), help="A folder for the compilers' verdicts.")
@click.option("--json", "as_json", is_flag=True, help="With every missed site and false warning.")
def breakage(
    *,
    folders: tuple[Path, ...],
    typescript: Path | None,
    changes: int,
    kinds: tuple[str, ...],
    seed: int,
    cache: Path | None,
    as_json: bool,
) -> None:
    """Break code in a copy of each project, and let its compiler judge the hook's warnings."""
    results: dict[str, dict[str, Outcome]] = {}
    for folder in folders:
        outcomes = results[folder.resolve().name] = {}
        with _copy_of(folder) as project, Indexer(project, workers=1) as indexer:
            root = Path(project.root)
            judge = Judge(root, sorted(Lister(project).paths()), typescript, cache or root.parent / "verdicts")
            for kind in kinds or KINDS:
                if mutations := seeded(judge.corpus, KINDS[kind].mutator, changes, f"{seed} {kind}"):
                    indexer.refresh()
                    outcomes[kind] = try_changes(kind, mutations, judge)
    if as_json:
        report = {name: {kind: _as_json(each) for kind, each in found.items()} for name, found in results.items()}
        click.echo(json.dumps(report))
        return
    rows = []
    for name, found in results.items():
        rows += [*(_row(name, kind, [each]) for kind, each in found.items()), _row(name, "all", list(found.values()))]
    total = _row("all", "all", [each for found in results.values() for each in found.values()])
    click.echo("\n".join(aligned([HEADINGS, *rows, *[total][: len(results) - 1]])))


@contextmanager
def _copy_of(folder: Path) -> Iterator[Project]:
    """Yields a scratch copy of a project, with its own state folder and default settings but for no suggestions."""
    with tempfile.TemporaryDirectory() as scratch:
        root = shutil.copytree(folder, Path(scratch, "project"), symlinks=True, ignore=shutil.ignore_patterns(".git"))
        with (
            patch.dict(os.environ, SIDECAR_HOME=str(Path(scratch, "state")), SIDECAR_HINTS="quiet"),
            patch.object(scene, "MAX_SECONDS", math.inf),  # The result must not depend on the machine's speed.
        ):
            yield find_project(str(root))


def _row(name: str, kind: str, outcomes: Sequence[Outcome]) -> list[str]:
    broken, missed = sum(len(each.broken) for each in outcomes), sum(len(each.missed) for each in outcomes)
    warned, unjudged = sum(len(each.warned) for each in outcomes), sum(len(each.unjudged) for each in outcomes)
    false = _share(sum(len(each.false) for each in outcomes), warned - unjudged)
    changes = sum(each.changes for each in outcomes)
    direct = [site not in each.missed for each in outcomes for site in each.broken if site not in each.indirect]
    named = [str(broken), _share(broken - missed, broken), str(len(direct)), _share(sum(direct), len(direct))]
    return [name, kind, str(changes), *named, str(warned), str(unjudged), false]


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.1%}" if whole else "-"


def _as_json(outcome: Outcome) -> dict[str, object]:
    broken = [[*site, kind] for site, kind in outcome.broken.items()]
    return {**outcome._asdict(), "broken": broken}
