"""Keeps a current index for each work tree that calls ask about.

A server follows it, and a command refreshes it once.
"""

import os
import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager, closing, nullcontext
from typing import TYPE_CHECKING, Protocol

from sidecar.tools.framework.early import unfinished_notice
from store.code.index.indexer import LOCK_SECONDS, IndexBusyError, Indexer
from store.code.index.progress import Progress, unpack_progress
from store.code.query.reader import IndexReader, open_index
from store.errors import SidecarError
from store.project import Project, find_project, joined

if TYPE_CHECKING:
    from store.code.early.reader import EarlyReader

MAX_FOLLOWED = 4
"""This many work trees are watched at once. Each costs a watcher and a parser process."""


class Index(Protocol):
    problem: str

    @property
    def progress(self) -> Progress | None: ...

    def early(self) -> AbstractContextManager["EarlyReader | None"]: ...

    def fresh(self, paths: Iterable[str] = ()) -> IndexReader: ...

    def close(self) -> None: ...


class Indexes:
    def __init__(self, *, live: bool) -> None:
        self._live = live
        self._open: dict[str, Index] = {}

    def of(self, project: Project) -> Index:
        index = self._open.pop(project.root, None) or self._start(project)
        self._open[project.root] = index
        if len(self._open) > MAX_FOLLOWED:
            self._open.pop(next(iter(self._open))).close()
        return index

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1].close()

    def _start(self, project: Project) -> Index:
        if not self._live:
            return RefreshedOnce(project)
        from store.code.live.index import LiveIndex  # With the watcher, which no command needs.

        index = LiveIndex(project)
        index.start()
        return index


def work_tree(project: Project, given: str) -> Project:
    """Returns the work tree that the `project` argument names.

    Another repository is refused: it is outside the root.
    """
    if not given:
        return project
    folder = joined(project.root, os.path.expanduser(given))
    if not os.path.isdir(folder):
        raise SidecarError(f"`project` must be a work tree's folder, and {given[:200]!r} is no folder. Omit it.")
    other = find_project(folder, project.home)
    if other.repository == project.repository:
        return other
    if project.relative(folder) is not None:
        return project
    raise SidecarError(f"`project` must be a work tree of {project.repository}, and {given[:200]!r} is not. Omit it.")


def notice(index: Index) -> str:
    """Returns what an answer must admit about the index behind it."""
    if progress := index.progress:
        return unfinished_notice(progress)
    return f"Indexing failed, so this may be out of date: {index.problem}" if index.problem else ""


def announce_wait(project: Project) -> None:
    """Tells whoever runs a command why it stands still."""
    with closing(open_index(project)) as reader:
        progress = unpack_progress(reader.meta("progress"))
    busy = f"Another process is indexing {project.root}{f' ({progress})' if progress else ''}."
    print(f"{busy} Waiting for it, for up to {LOCK_SECONDS / 60:.0f} minutes...", file=sys.stderr, flush=True)


class RefreshedOnce:
    """The index of a command. A `brief` one asks a few questions, and can do with the ranks as they are."""

    def __init__(self, project: Project, *, brief: bool = False) -> None:
        self.problem = ""
        self.progress: Progress | None = None
        self._reader = open_index(project, strict=True, brief=brief)
        if sys.stderr.isatty() and not os.path.exists(project.index_path):
            print(f"Indexing {project.root} for the first time...", file=sys.stderr)
        try:
            with Indexer(project, on_wait=announce_wait) as indexer:
                indexer.refresh(rerank=not brief)
        except IndexBusyError:
            self.progress = unpack_progress(self._reader.meta("progress")) or Progress("checking")

    def early(self) -> AbstractContextManager[None]:
        return nullcontext()

    def fresh(self, paths: Iterable[str] = ()) -> IndexReader:
        return self._reader

    def close(self) -> None:
        self._reader.close()
