"""Puts each recording on its base commit, by moving one scratch index per repository from commit to commit.

The given repositories are only read.
"""

import os
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, wait
from multiprocessing import get_context
from queue import Queue
from typing import NamedTuple, TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from replays.hints.indexes import Checkout
from replays.hints.recording import Recording
from store.errors import SidecarError
from store.git import git_output

T = TypeVar("T")

SMALLEST_BATCH = 40
"""Fewer recordings than this do not repay the cold index of another process."""
POLL_SECONDS = 0.2


class Batch(NamedTuple):
    """Holds recordings of one repository, in the order of their commits."""

    git_dir: str
    recordings: list[Recording]
    cache: str = ""
    """Names the folder that keeps a copy of each index, if any does."""


BatchWorker = Callable[[Iterator[tuple[Recording, Checkout]]], list[T]]
"""Takes a batch's recordings, each with the index at its commit. It is sent to another process, so it must pickle."""


def parse_repositories(options: Sequence[str], flag: str = "--repo") -> dict[str, str]:
    repositories = {}
    for option in options:
        name, _, folder = option.partition("=")
        if not name or not folder:
            raise SidecarError(f"{flag} {option} lacks a name or a folder. Write it as {flag} OWNER/NAME=GIT_DIR.")
        repositories[name] = os.path.abspath(os.path.expanduser(folder))
        if git_output(repositories[name], "rev-parse", "--git-dir") is None:
            raise SidecarError(f"{folder} is not a git repository. Give {flag} {name}= a clone, bare or not.")
    return repositories


def plan(recordings: Sequence[Recording], repositories: Mapping[str, str]) -> tuple[list[Batch], Counter[str]]:
    """Returns a batch for each repository, and how many recordings were left out for each reason."""
    dated: defaultdict[str, list[tuple[int, Recording]]] = defaultdict(list)
    skipped: Counter[str] = Counter()
    remedies: dict[str, None] = {}
    for recording in recordings:
        if not (name := _repository_of(recording, repositories)):
            skipped[f"no --repo was given for {recording.repo or 'their repository'}"] += 1
            remedies["Add --repo OWNER/NAME=GIT_DIR for each repository."] = None
        elif not (base := _base_commit(recording, repositories[name])):
            reason, remedy = _why_baseless(recording, repositories[name])
            skipped[reason] += 1
            remedies[remedy] = None
        else:
            repo = recording.repo if name == recording.tree else name
            dated[repositories[name]].append((base[0], recording._replace(repo=repo, commit=base[1])))
    if not dated:
        reasons = "; ".join(f"{count} because {reason}" for reason, count in skipped.items())
        raise SidecarError(f"No session can be replayed: left out {reasons}. {' '.join(remedies)}")
    ordered = {folder: sorted(found, key=lambda pair: (pair[0], pair[1].commit)) for folder, found in dated.items()}
    return [Batch(folder, [recording for _, recording in found]) for folder, found in ordered.items()], skipped


def sampled(batch: Batch, size: int | None) -> Batch:
    """Keeps all runs of this many tasks."""
    tasks = list(dict.fromkeys(recording.task or recording.id for recording in batch.recordings))
    drawn = set(in_a_row(tasks, size, batch.recordings[0].repo))
    return batch._replace(recordings=[each for each in batch.recordings if (each.task or each.id) in drawn])


def in_a_row(items: Sequence[T], size: int | None, seed: str) -> Sequence[T]:
    """Takes this many neighbours from a seeded start. The index then moves little, and memory has no gaps."""
    first = random.Random(seed).randrange(len(items) - size + 1) if size and size < len(items) else 0
    return items[first:][:size]


def split(batches: Sequence[Batch], jobs: int) -> list[Batch]:
    """Cuts a batch that would keep one process busy long after the others, unless its sessions share a memory."""
    longest = max(SMALLEST_BATCH, -(-sum(len(batch.recordings) for batch in batches) // jobs))
    pieces = []
    for git_dir, recordings, cache in batches:
        parts = 1 if recordings[0].remembers else -(-len(recordings) // longest)
        size = -(-len(recordings) // parts)
        pieces += [Batch(git_dir, recordings[at : at + size], cache) for at in range(0, len(recordings), size)]
    return pieces


def run_batches(batches: Sequence[Batch], work: BatchWorker[T], jobs: int) -> list[T]:
    """Works through every batch, on up to `jobs` processes, with a progress bar on standard error."""
    batches = sorted(batches, key=lambda batch: -len(batch.recordings))
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("Replaying", total=sum(len(batch.recordings) for batch in batches))
        if min(jobs, len(batches)) == 1:
            return [result for batch in batches for result in work(_checkouts(batch, lambda: progress.advance(bar)))]
        context = get_context("spawn")
        with context.Manager() as manager, ProcessPoolExecutor(min(jobs, len(batches)), context) as pool:
            done: Queue[None] = manager.Queue()
            futures = [pool.submit(_work_apart, batch, work, done) for batch in batches]
            while wait(futures, POLL_SECONDS).not_done:
                progress.update(bar, completed=done.qsize())
            return [result for future in futures for result in future.result()]


def _work_apart(batch: Batch, work: BatchWorker[T], done: "Queue[None]") -> list[T]:
    return work(_checkouts(batch, lambda: done.put(None)))


def _checkouts(batch: Batch, advance: Callable[[], None]) -> Iterator[tuple[Recording, Checkout]]:
    checkout = Checkout(batch.git_dir, batch.cache)
    try:
        for recording in batch.recordings:
            checkout.move_to(recording.commit)
            yield recording, checkout
            advance()
    finally:
        checkout.discard()


def _repository_of(recording: Recording, repositories: Mapping[str, str]) -> str:
    """Returns the name of a recording's repository.

    A transcript knows only the folder that it ran in: that is matched by name, or taken to be the one repository.
    """
    if named := next((name for name in (recording.repo, recording.tree) if name in repositories), ""):
        return named
    if recording.commit and recording.repo:
        return ""
    folders = recording.repo.replace("\\", "/").split("/")
    alike = [name for name in repositories if name.rpartition("/")[2] in folders] or list(repositories)
    return alike[0] if len(alike) == 1 else ""


def _base_commit(recording: Recording, git_dir: str) -> tuple[int, str] | None:
    """Returns the date and hash of a recording's base commit.

    Without a recorded one, it takes the branch as it stood when the session began.
    """
    if recording.commit:
        choices = [[recording.commit]]
    elif recording.began:
        before = ["--first-parent", f"--before=@{int(recording.began) - 1} +0000"]
        choices = [[*before, branch] for branch in (recording.branch, "HEAD") if branch]
    else:
        return None
    for *options, revision in choices:
        found = git_output(git_dir, "rev-list", "-1", "--timestamp", *options, "--end-of-options", revision, "--")
        if found:
            date, commit = found.decode().split()
            return int(date), commit
    return None


def _why_baseless(recording: Recording, git_dir: str) -> tuple[str, str]:
    """Says why a recording has no base commit, and what to do next.

    A later commit cannot stand in, as it may hold the session's own work.
    """
    if recording.commit:
        return f"{git_dir} lacks their base commit", "Fetch the missing commits into the clone."
    if not recording.began:
        return "they record neither a commit nor a start time", "Give sessions that record one of them."
    return (
        f"they began before the first commit of {git_dir}",
        "Give a later session, or run git fetch --unshallow if the clone is shallow.",
    )
