"""Defines `sidecar-replay bench`, which measures speed and size beside codegraph and the floors."""

import json
import os
import shutil
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click

from replays.arguments import FOLDER
from sidecar.commands.columns import aligned
from store.errors import SidecarError

if TYPE_CHECKING:
    from replays.bench.suite import Row


@click.command()
@click.argument("project", type=FOLDER)
@click.option("--codegraph", default="", help="The peer's program, from the npm package @colbymchenry/codegraph.")
@click.option("--beside", type=FOLDER, multiple=True, help="Then measure again with these projects beside PROJECT.")
@click.option("--rounds", type=click.IntRange(2), default=100, show_default=True, help="Hook runs of each kind.")
@click.option("--events", type=click.IntRange(1), default=20_000, show_default=True, help="In the second session.")
@click.option("--sessions", type=click.IntRange(1), default=1000, show_default=True, help="Past ones to search.")
@click.option("--cold-only", is_flag=True, help="Measure only the cold index and the first answers.")
@click.option("--json", "as_json", is_flag=True)
def bench(
    project: Path,
    codegraph: str,
    beside: tuple[Path, ...],
    rounds: int,
    events: int,
    sessions: int,
    cold_only: bool,
    as_json: bool,
) -> None:
    """Measure indexing, hooks and answers on a scratch copy of PROJECT. Run it on an idle machine."""
    if not find_spec("psutil"):
        raise SidecarError("The benchmark needs the measure extra. Install session-sidecar[measure].")
    from replays.bench.suite import Plan, run_suite

    peer = shutil.which(codegraph) if codegraph else ""
    if peer is None:
        raise SidecarError(f"{codegraph} is not a program. Install @colbymchenry/codegraph with npm and name it.")
    with TemporaryDirectory() as scratch:
        plan = Plan(project, peer and os.path.abspath(peer), beside, rounds, events, sessions, cold_only)
        rows = list(run_suite(plan, Path(scratch)))
    if as_json:
        click.echo(json.dumps([{**row._asdict(), "ratio": row.ratio} for row in rows]))
    else:
        click.echo("\n".join(aligned([["", "ours", "reference", "", "ratio", "target", ""], *map(_cells, rows)])))


def _cells(row: "Row") -> list[str]:
    if row.reference is None or row.ratio is None:
        return [row.what, f"{row.ours:,.1f}", "", "", "", "", ""]
    verdict = [f"{row.target:.2f}", "met" if row.ratio <= row.target else "missed"] if row.target else ["", ""]
    return [row.what, f"{row.ours:,.1f}", f"{row.reference:,.1f}", row.against, f"{row.ratio:.2f}", *verdict]
