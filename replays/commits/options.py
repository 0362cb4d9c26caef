"""Holds the options that `commits` and `fit-commits` share."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import click

from replays.commits.scratch_tree import ScratchTree

F = TypeVar("F", bound=Callable[..., Any])


def repository_options(command: F) -> F:
    for option in (
        click.option("--seed", default=1, show_default=True, help="Chooses the files that are left out."),
        click.option(
            "--state", type=click.Path(file_okay=False, path_type=Path), help="Keep the work trees and indexes here."
        ),
        click.option(
            "--repo", "repos", multiple=True, required=True, metavar="NAME=GIT_DIR", help="A clone; one for each."
        ),
    ):
        command = option(command)
    return command


def file_name(repo: str) -> str:
    return re.sub(r"[^\w-]", "+", repo)


@contextmanager
def scratch_tree(repo: str, git_dir: str, state: Path | None) -> Iterator[ScratchTree]:
    with (
        TemporaryDirectory(prefix="sidecar-replay-") as scratch,
        closing(ScratchTree(git_dir, (state or Path(scratch)).resolve() / file_name(repo))) as tree,
    ):
        yield tree
