"""Records the recent commits behind a work tree: which files change together, how often, and under what words.

Indexing keeps these tables in the index, and the reader asks them. Only ancestors of the indexed revision are held, so
a replay of an old commit cannot see its future. This module knows nothing of what the files contain.
"""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from store.code.model.words import terms
from store.git import git_output

WINDOW = 5000
"""Commits kept: years of a busy project, read in under a second."""
SWEEP = 30
"""A commit of more files than this is a reformat or a move, and ties none of them together."""
HALF_LIFE = 150
"""Commits after which a change counts half towards a file's heat."""


class Commit(NamedTuple):
    hash: str
    subject: str
    paths: dict[str, bool]
    """Each with whether the commit added it."""


def update(connection: sqlite3.Connection, git_directory: str, revision: str = "HEAD") -> None:
    """Brings the tables to `revision`, reading only the commits that are new to them. The caller commits.

    Where git or the revision is missing, the history is empty.
    """
    head = _git(git_directory, "rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}").strip()
    if connection.execute("SELECT revision FROM history_head").fetchone() == (head,):
        return
    wanted = _git(git_directory, "rev-list", "--no-merges", f"--max-count={WINDOW}", head).split() if head else []
    ages = {commit: age for age, commit in enumerate(wanted)}
    held: dict[str, int] = dict(connection.execute("SELECT hash, id FROM commits"))
    _drop(connection, [(number,) for commit, number in held.items() if commit not in ages])
    for commit in _read_commits(git_directory, [commit for commit in reversed(wanted) if commit not in held]):
        _add(connection, commit)
    held = dict(connection.execute("SELECT hash, id FROM commits"))
    connection.executemany("UPDATE commits SET age = ? WHERE id = ?", [(ages[name], held[name]) for name in held])
    _count_churn(connection, ages)
    connection.execute("DELETE FROM history_head")
    connection.execute("INSERT INTO history_head VALUES (?)", (head,))


def _drop(connection: sqlite3.Connection, ids: Sequence[tuple[int]]) -> None:
    connection.executemany("DELETE FROM commits WHERE id = ?", ids)
    connection.executemany("DELETE FROM commit_files WHERE commit_id = ?", ids)
    connection.executemany("DELETE FROM commit_text WHERE rowid = ?", ids)


def _add(connection: sqlite3.Connection, commit: Commit) -> None:
    size = len(commit.paths)
    number = connection.execute("INSERT INTO commits VALUES (NULL, ?, ?, 0)", (commit.hash, size)).lastrowid
    if 0 < size <= SWEEP:
        rows = [(number, path, added) for path, added in commit.paths.items()]
        connection.executemany("INSERT INTO commit_files VALUES (?, ?, ?)", rows)
        words = " ".join(terms(commit.subject))
        connection.execute("INSERT INTO commit_text (rowid, words) VALUES (?, ?)", (number, words))


def _count_churn(connection: sqlite3.Connection, ages: dict[str, int]) -> None:
    counts: Counter[str] = Counter()
    heat: defaultdict[str, float] = defaultdict(float)
    for commit, path in connection.execute("SELECT hash, path FROM commits JOIN commit_files ON commit_id = id"):
        counts[path] += 1
        heat[path] += 0.5 ** (ages[commit] / HALF_LIFE)
    connection.execute("DELETE FROM churn")
    connection.executemany("INSERT INTO churn VALUES (?, ?, ?)", [(p, n, round(heat[p], 4)) for p, n in counts.items()])


def _read_commits(git_directory: str, hashes: Sequence[str]) -> Iterator[Commit]:
    """Compares trees only, so a repository that lacks blobs serves as well."""
    if not hashes:
        return
    options = ["--stdin", "--always", "--root", "-r", "-z", "--name-status", "--no-renames", "--format=%x00%x00%H %s"]
    output = _git(git_directory, "diff-tree", *options, feed="".join(f"{commit}\n" for commit in hashes))
    for record in filter(None, (record.strip("\0") for record in output.split("\0\0"))):
        heading, _, names = record.partition("\0")
        commit, _, subject = heading.partition(" ")
        fields = names.removeprefix("\n").split("\0")
        paths = {path: status == "A" for status, path in zip(fields[::2], fields[1::2], strict=False)}
        yield Commit(commit, subject, paths)


def _git(directory: str, *arguments: str, feed: str = "") -> str:
    return (git_output(directory, *arguments, feed=feed.encode()) or b"").decode(errors="replace")
