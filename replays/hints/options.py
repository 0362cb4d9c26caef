"""Holds the options that `hints` and `fit` share: where the sessions and repositories are, and where results go."""

import os
import pickle
from collections import Counter
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple

import click

from hints.wording import counted
from replays.arguments import READABLE
from replays.hints.checkouts import Batch, parse_repositories, plan, sampled
from replays.hints.conversations import read_conversations
from replays.hints.formats import load, load_tasks
from replays.hints.recording import Recording
from store.errors import SidecarError
from store.git import git_output
from store.hashing import sha1_hex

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


class Choice(NamedTuple):
    """Holds the values of the options that say what to replay."""

    sessions: Sequence[Path]
    repos: Sequence[str] = ()
    conversations: Sequence[str] = ()
    samples: Sequence[str] = ()
    tasks: Path | None = None
    keep: Path | None = None


class Input(NamedTuple):
    batches: list[Batch]
    damaged: list[str]
    skipped: dict[str, int]


def input_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the shared options to a command, which gets them as `choice` and `jobs`."""

    @wraps(command)
    def with_choice(**values: Any) -> None:
        command(Choice(*map(values.pop, Choice._fields)), **values)

    decorated: Callable[..., None] = with_choice
    for option in (
        click.option(
            "--jobs", type=click.IntRange(min=1), default=min(MAX_JOBS, os.cpu_count() or 1), help="Processes."
        ),
        click.option(
            "--keep",
            type=click.Path(file_okay=False, writable=True, path_type=Path),
            help="A folder that keeps the indexes and parsed conversations for the next replay.",
        ),
        click.option(
            "--sample", "samples", multiple=True, metavar="[OWNER/NAME=]N", help="Replay N tasks of each repository."
        ),
        click.option("--tasks", type=READABLE, help="SWE-bench rows, for the commit and patch that trajectories lack."),
        click.option(
            "--conversations",
            multiple=True,
            metavar="OWNER/NAME=GIT_DIR",
            help="A clone whose checkpoint branch holds the sessions; one for each.",
        ),
        click.option("--repo", "repos", multiple=True, metavar="OWNER/NAME=GIT_DIR", help="A clone; one for each."),
        click.argument("sessions", nargs=-1, type=click.Path(exists=True, path_type=Path)),
    ):
        decorated = option(decorated)
    return decorated


def read_input(choice: Choice) -> Input:
    """Reads the sessions and plans their replay. It says on standard error what had to be left out."""
    if not choice.sessions and not choice.conversations:
        raise SidecarError("There is nothing to replay. Give SESSIONS, or --conversations OWNER/NAME=GIT_DIR.")
    sizes = _sample_sizes(choice.samples)
    batches, damaged, skipped = _read_files(choice) if choice.sessions else ([], [], Counter())
    batches = [sampled(batch, sizes.get(batch.recordings[0].repo, sizes.get(""))) for batch in batches]
    for name, git_dir in parse_repositories(choice.conversations, "--conversations").items():
        recordings, left_out = _conversations(name, git_dir, sizes.get(name, sizes.get("")), choice.keep)
        batches += [Batch(git_dir, recordings)] if recordings else []
        skipped += left_out
    for reason, count in skipped.items():
        click.echo(f"Skipped {counted(count, 'session')}: {reason}.", err=True)
    if not batches:
        raise SidecarError("No conversation can be replayed. Fetch all branches of the repository, and try again.")
    cache = str(choice.keep.absolute()) if choice.keep else ""
    return Input([batch._replace(cache=cache) for batch in batches], damaged, dict(skipped))


def _read_files(choice: Choice) -> tuple[list[Batch], list[str], Counter[str]]:
    repositories = parse_repositories(choice.repos)
    recordings, damaged = load(choice.sessions, load_tasks(choice.tasks) if choice.tasks else {})
    if damaged:
        click.echo(
            "\n  ".join([f"Skipped {counted(len(damaged), 'damaged line')}:", *damaged[:DAMAGE_SHOWN]]), err=True
        )
    batches, skipped = plan(recordings, repositories)
    return batches, damaged, skipped


def _sample_sizes(samples: Sequence[str]) -> dict[str, int]:
    """Returns the size of each repository's sample, and under "" that of all others."""
    sizes = {}
    for sample in samples:
        name, _, size = sample.rpartition("=")
        if not size.isdecimal() or not int(size):
            raise SidecarError(f"--sample {sample} lacks a number above 0. Write it as --sample 40 or OWNER/NAME=40.")
        sizes[name] = int(size)
    return sizes


def _conversations(
    name: str, git_dir: str, size: int | None, keep: Path | None
) -> tuple[list[Recording], Counter[str]]:
    """Reads a repository's conversations, or takes them from an earlier reading of the same branches."""
    if not keep:
        return read_conversations(name, git_dir, size)
    state = f"{name} {size}".encode() + (git_output(git_dir, "show-ref") or b"")
    kept = keep / "conversations" / f"{sha1_hex(state)}.pickle"
    found: tuple[list[Recording], Counter[str]]
    try:
        found = pickle.loads(kept.read_bytes())
    except (OSError, EOFError, pickle.UnpicklingError, TypeError, AttributeError):
        found = read_conversations(name, git_dir, size)
        try:
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.write_bytes(pickle.dumps(found))
        except OSError as error:
            raise SidecarError(f"Cannot write in {keep}: {error.strerror}. Give --keep another folder.") from error
    return found


def write(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8", errors="replace", newline="\n")
    except OSError as error:
        raise SidecarError(f"Cannot write {path}: {error.strerror}. Name another file.") from error
