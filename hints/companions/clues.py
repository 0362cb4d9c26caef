"""Holds all that was gathered about a change, from which signals and reasons follow without any more I/O."""

from collections import defaultdict

from hints.companions.delta import Delta
from store.code.model.companions import FileActivity, IncomingUse, PastCommit
from store.records import NamedTuple

LATEST_COMMITS = 250
COMMITS_PER_FILE = 60


class Clues(NamedTuple):
    deltas: list[Delta]
    changed: frozenset[str]
    """Every path of the change, also those that were too many to compare."""
    commits: list[PastCommit]
    """The project's latest commits and the last of each changed file, newest first."""
    commits_by_file: dict[str, list[PastCommit]]
    similar_commits: list[PastCommit]
    """Those whose subjects share words with the change."""
    edited: dict[str, bool]
    """The names of the symbols that hold the edits, each with whether it holds them directly."""
    spelling: dict[str, list[str]]
    """The untouched files that may spell each rare word."""
    relevance: dict[str, float]
    """BM25 scores for the words of the change."""
    lacking: dict[str, list[str]]
    """The new names that nothing defines, each with the untouched files that it seems to be expected in."""
    named: dict[str, list[str]]
    """The untouched files whose paths hold each rare term."""
    defining: dict[str, list[str]]
    """The untouched files that define each name."""
    line_matches: list[list[str]]
    """For some of the edited lines, the untouched files that have all of their words."""
    users: list[IncomingUse]
    imports: dict[str, dict[str, int]]
    """For each changed file, the files that it uses and how often."""
    importers: dict[str, dict[str, int]]
    siblings: list[str]
    """Files of the same folders."""
    namesakes: list[str]
    """Files of the same base names, but for the extension."""
    profiles: dict[str, FileActivity]
    """Those of the changed files."""


class Signals(defaultdict[str, dict[str, float]]):
    """The numbers that speak for each file, by path and then by `family.detail`. A missing one is zero."""

    def __init__(self) -> None:
        super().__init__(dict)

    def add(self, name: str, path: str, value: float) -> None:
        own = self[path]
        own[name] = own.get(name, 0.0) + value

    def keep_greatest(self, name: str, path: str, value: float) -> None:
        own = self[path]
        if value > own.get(name, 0.0):
            own[name] = value
