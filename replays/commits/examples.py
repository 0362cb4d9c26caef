"""Turns commits into examples for fitting: the shortlist and its signals, whole and with files left out."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from hints.companions.paths import is_lock_file, role_of
from replays.commits.scratch_tree import ScratchTree
from replays.commits.selection import Commit
from sidecar.capture.disk.locator import DiskLocator
from sidecar.check.change import ChangedFile
from sidecar.check.likely.companions.finder import delta_of_file, text_of
from sidecar.check.likely.companions.survey import survey
from store.errors import SidecarError

LEFT_OUT = 3
"""The most files that are left out of one commit, each in an example of its own."""
LOG_WEIGHT = 0.125
"""A change log is left out too, or it would never be ranked. It counts little, as nearly any commit may lack one."""


class Example(NamedTuple):
    repo: str
    commit: str
    left_out: str
    """Empty for a whole commit."""
    files: int
    """In the whole commit."""
    weight: float
    paths: list[str]
    signals: list[str]
    values: NDArray[np.float32]
    """A row for each path and a column for each signal."""

    @property
    def is_incomplete(self) -> bool:
        """Whether it is a case of the measurement, which never leaves out a change log."""
        return bool(self.left_out) and role_of(self.left_out) != "log"


def examples_of(tree: ScratchTree, repo: str, commit: Commit, seed: int) -> Iterator[Example]:
    """The index stays at the parent for all of them, as it does for a hook that runs without a server."""
    tree.move_to(commit.parent)
    files = [ChangedFile(path, tree.blob(old), tree.blob(new)) for path, old, new in commit.files]
    deltas = [delta_of_file(file) for file in files if not is_lock_file(file.path)]
    removable = commit.removable(seed)[:LEFT_OUT]
    logs = [path for path, old, new in commit.files if old and new and role_of(path) == "log"][:1]
    weights = {path: 1 / len(removable) for path in removable} | dict.fromkeys(logs, LOG_WEIGHT) | {"": 1.0}
    locator = DiskLocator(tree.project, tree.project.root)
    with tree.index() as code:
        for left_out, weight in weights.items():
            changed = frozenset(file.path for file in files) - {left_out}
            if kept := [delta for delta in deltas if delta.path != left_out]:
                shortlist = survey(code, kept, changed, lambda path: text_of(locator, path)).signals
                yield Example(repo, commit.hash, left_out, len(files), weight, *as_table(shortlist))


def as_table(shortlist: Mapping[str, Mapping[str, float]]) -> tuple[list[str], list[str], NDArray[np.float32]]:
    names = sorted({name for signals in shortlist.values() for name in signals})
    rows = [[signals.get(name, 0.0) for name in names] for signals in shortlist.values()]
    return list(shortlist), names, np.array(rows, np.float32).reshape(len(rows), len(names))


def write_examples(path: Path, examples: Sequence[Example]) -> None:
    described = json.dumps([example[:-1] for example in examples]).encode()
    values = np.concatenate([example.values.ravel() for example in examples])
    with path.open("wb") as file:
        np.savez(file, values=values, described=np.frombuffer(described, np.uint8))


def read_examples(path: Path) -> list[Example]:
    try:
        with np.load(path) as saved:
            values, described = saved["values"], json.loads(saved["described"].tobytes())
    except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
        raise SidecarError(f"{path} is not a cache of examples. Delete it, or give --cache another folder.") from error
    examples, end = [], 0
    for repo, commit, left_out, files, weight, paths, signals in described:
        start, end = end, end + len(paths) * len(signals)
        table = values[start:end].reshape(len(paths), len(signals))
        examples.append(Example(repo, commit, left_out, files, weight, paths, signals, table))
    return examples
