"""Applies each commit uncommitted on its parent, whole and with a file left out, and runs the product's check."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from hints.companions.model import Model
from hints.findings import Candidate, Finding
from replays.commits.baselines import Answer, baselines
from replays.commits.scratch_tree import ScratchTree
from replays.commits.selection import Commit
from sidecar.capture.disk.locator import DiskLocator
from sidecar.check.baseline import read_change
from sidecar.check.context import CheckContext
from sidecar.check.likely.companions import finder
from sidecar.check.table import run_check
from sidecar.commands.check import SECONDS
from store.errors import SidecarError


class Trial(NamedTuple):
    """One run of the check."""

    repo: str
    commit: str
    left_out: str
    """Empty for a whole commit."""
    changed: list[str]
    findings: list[Finding]
    candidates: list[Candidate]
    unchecked: list[str]
    baselines: dict[str, Answer]

    @property
    def elsewhere(self) -> list[Finding]:
        """The findings about files that the change does not touch."""
        return [finding for finding in self.findings if finding.file_path not in self.changed]

    @property
    def answers(self) -> dict[str, Answer]:
        """The check's answer, and then the baselines'."""
        ranked = [candidate.file_path for candidate in self.candidates]
        return {"check": Answer(ranked, [finding.file_path for finding in self.elsewhere]), **self.baselines}


def try_commit(tree: ScratchTree, repo: str, commit: Commit, model: Model, seed: int) -> Iterator[Trial]:
    """A commit of one file is only tried whole."""
    tree.move_to(commit.parent)
    remaining = commit.files
    for left_out in (*commit.removable(seed)[:1], ""):
        tree.apply(file for file in remaining if file.path != left_out)
        remaining = [file for file in remaining if file.path == left_out]
        locator = DiskLocator(tree.project, tree.project.root)
        change = read_change(locator, commit.parent)
        with tree.index() as code, patch.object(finder, "shipped_model", lambda: model):
            _, findings, candidates, unchecked = run_check(CheckContext(locator, code, change, SECONDS))
            others = baselines(code, change)
        changed = [file.path for file in commit.files if file.path != left_out]
        yield Trial(repo, commit.hash, left_out, changed, list(findings), list(candidates), list(unchecked), others)


def append_trials(path: Path, trials: Iterable[Trial]) -> None:
    with path.open("a", encoding="utf-8") as file:
        file.write("".join(f"{json.dumps(trial._asdict())}\n" for trial in trials))


def read_trials(path: Path) -> list[Trial]:
    try:
        saved = [Trial(**json.loads(line)) for line in path.read_bytes().splitlines()]
        return [
            trial._replace(
                findings=[Finding(*finding) for finding in trial.findings],
                candidates=[Candidate(*candidate) for candidate in trial.candidates],
                baselines={name: Answer(*answer) for name, answer in trial.baselines.items()},
            )
            for trial in saved
        ]
    except (ValueError, TypeError, AttributeError) as error:
        raise SidecarError(f"{path} holds no trials. Delete it, or give --trials another name.") from error
