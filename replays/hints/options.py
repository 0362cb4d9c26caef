"""Holds the options that `hints` and `fit` share: where the sessions and repositories are, and where results go."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import click

from hints.wording import counted
from replays.arguments import READABLE
from replays.hints.checkouts import Batch, parse_repositories, plan
from replays.hints.formats import load, load_tasks
from store.errors import SidecarError

F = TypeVar("F", bound=Callable[..., Any])

DAMAGE_SHOWN = 5
MAX_JOBS = 4
"""At most this many processes run by default. Each holds an index, and repeats a cold start."""


class Writable(click.Path):
    """Checks that an output path can be written before a long replay, and not after it."""

    def __init__(self) -> None:
        super().__init__(dir_okay=False, writable=True, path_type=Path)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not os.access(folder := Path(value).parent, os.W_OK):
            self.fail(f"the folder {folder} is missing or cannot be written.", param, ctx)
        return super().convert(value, param, ctx)


class Input(NamedTuple):
    batches: list[Batch]
    damaged: list[str]
    skipped: dict[str, int]


def input_options(command: F) -> F:
    for option in (
        click.option(
            "--jobs", type=click.IntRange(min=1), default=min(MAX_JOBS, os.cpu_count() or 1), help="Processes."
        ),
        click.option("--tasks", type=READABLE, help="SWE-bench rows, for the commit and patch that trajectories lack."),
        click.option("--repo", "repos", multiple=True, metavar="OWNER/NAME=GIT_DIR", help="A clone; one for each."),
        click.argument("sessions", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path)),
    ):
        command = option(command)
    return command


def read_input(sessions: Sequence[Path], repos: Sequence[str], tasks: Path | None) -> Input:
    """Reads the sessions and plans their replay. It says on standard error what had to be left out."""
    repositories = parse_repositories(repos)
    recordings, damaged = load(sessions, load_tasks(tasks) if tasks else {})
    if damaged:
        click.echo(
            "\n  ".join([f"Skipped {counted(len(damaged), 'damaged line')}:", *damaged[:DAMAGE_SHOWN]]), err=True
        )
    batches, skipped = plan(recordings, repositories)
    for reason, count in skipped.items():
        click.echo(f"Skipped {counted(count, 'session')}: {reason}.", err=True)
    return Input(batches, damaged, dict(skipped))


def write(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8", errors="replace", newline="\n")
    except OSError as error:
        raise SidecarError(f"Cannot write {path}: {error.strerror}. Name another file.") from error
