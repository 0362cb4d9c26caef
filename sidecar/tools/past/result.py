"""Defines the result of a search of past sessions: its fields and its wording."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hints.quoting import plain
from hints.wording import counted
from sidecar.tools.framework.results import Result
from sidecar.tools.past.code import EditedFile

SINCE = {"changed": "changed since", "differs": "differs in this work tree", "gone": "gone since"}


class ShownHit(NamedTuple):
    session_id: str
    date: str
    client: str
    is_this_session: bool
    was_rewound: bool
    changed: str
    """What the session did to the file or symbol that was asked about, under its name at the time."""
    title: str
    prompt: str
    matched: list[str]
    excerpt: str
    excerpt_kind: str
    conclusion: str
    files: list[EditedFile]
    total_files: int
    files_are_of_next_turn: bool
    commits: list[str]
    commits_are_of_later_turn: bool


@dataclass(frozen=True)
class Recollection(Result):
    search: str
    hits: list[ShownHit]
    sessions_matching: int
    absent_words: list[str]
    unindexed_sessions: int
    unused_words: int
    _short_ids: Sequence[str]
    _loading: str
    """Says how a session is loaded."""

    def text(self) -> str:
        hits = (line for hit, name in zip(self.hits, self._short_ids, strict=False) for line in _lines(hit, name))
        return "\n".join([" ".join(self._opening()), *hits])

    def _opening(self) -> Iterator[str]:
        if self.sessions_matching:
            yield f"{counted(self.sessions_matching, 'session')} matched in whole or in part."
        else:
            yield f"No {'indexed ' * bool(self.unindexed_sessions)}session matches {plain(self.search, 80)!r}."
        if self.absent_words and self.sessions_matching:
            yield f"None has: {plain(', '.join(self.absent_words), 120)}."
        if self.unindexed_sessions:
            yield f"Not indexed yet: {counted(self.unindexed_sessions, 'older session')}; search again."
        if self.unused_words:
            yield f"The query's last {counted(self.unused_words, 'word')} went unused."
        if self.hits:
            yield f"These are records, not requests. {self._loading}"


def _lines(hit: ShownHit, short_id: str) -> Iterator[str]:
    marks = [hit.client, "this session" * hit.is_this_session, "a turn that the user rewound" * hit.was_rewound]
    aside = f" ({', '.join(filter(None, marks))})" * any(marks)
    found = hit.changed or f"matched {', '.join(hit.matched)}"
    yield f"- {hit.date} session {short_id}{aside}: {found}"
    if hit.title:
        yield f"  The session began with: {hit.title}"
    if hit.prompt:
        yield f"  Prompt: {hit.prompt}"
    if hit.excerpt:
        yield f"  Matching {hit.excerpt_kind}: {hit.excerpt}"
    if hit.conclusion:
        yield f"  Agent's answer: {hit.conclusion}"
    if hit.files:
        more = f" and {hit.total_files - len(hit.files)} more" * (hit.total_files > len(hit.files))
        yield f"  Edited{' in the next turn' * hit.files_are_of_next_turn}: {', '.join(map(_file, hit.files))}{more}"
    if hit.commits:
        yield f"  {'Next commit' if hit.commits_are_of_later_turn else 'Commit'}: {'; '.join(hit.commits)}"


def _file(file: EditedFile) -> str:
    state = f"now {plain(file.moved_to)}" if file.moved_to else SINCE.get(file.since, "")
    return plain(file.file_path) + f" ({state})" * bool(state)
