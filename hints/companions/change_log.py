"""Notices that a change lacks the change log entry which nearly all commits of its files came with."""

from hints.companions.clues import Clues
from hints.companions.paths import role_of
from hints.ranking.names import folder_of
from store.records import NamedTuple

COMMITS = 12
FEWEST_COMMITS = 5
HABIT = 0.8
"""The share of them that must have had an entry. docs/evaluation.md says how often whole commits then lack one."""


class MissingEntry(NamedTuple):
    path: str
    """The change log, or the newest entry where each is a file of its own."""
    reason: str


def missing_entry(clues: Clues) -> MissingEntry | None:
    if any(role_of(path) == "log" for path in clues.changed):
        return None
    sources = {delta.path for delta in clues.deltas if role_of(delta.path) == "source"}
    commits = [commit for commit in clues.commits if not sources.isdisjoint(commit.paths)][:COMMITS]
    entries = [
        (logs[0], logs[0] in commit.added)
        for commit in commits
        if (logs := [path for path in commit.paths if role_of(path) == "log"])
    ]
    if len(commits) < FEWEST_COMMITS or len(entries) < HABIT * len(commits):
        return None
    path = entries[0][0]
    habit = f"{len(entries)} of {len(commits)} recent commits of the changed source files had one"
    if folder_of(path) and 2 * sum(is_new for _, is_new in entries) > len(entries):
        return MissingEntry(path, f"the change may need a change log entry of its own beside this one: {habit}")
    return MissingEntry(path, f"the change may need a change log entry: {habit}")
