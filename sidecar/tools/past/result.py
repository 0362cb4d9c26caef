"""Defines the result of a search of past sessions: its fields and its wording."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from hints.quoting import plain
from hints.wording import counted
from sidecar.tools.framework.results import Result
from sidecar.tools.past.code import EditedFile
from store.code.model.words import has_unspaced

SINCE = {
    "changed": "changed since",
    "restored": "back as it was before",
    "differs": "differs in this work tree",
    "gone": "gone since",
}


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
    total_commits: int
    commits_are_of_later_turn: bool


@dataclass(frozen=True)
class Recollection(Result):
    search: str
    hits: Sequence[ShownHit] = ()
    found_by: Literal["words", "period", "subject"] = "words"
    """A hash that no session recorded is looked for by its commit's subject."""
    sessions_matching: int = 0
    sessions_changing: int = 0
    """How many of them changed the file or symbol that was asked about."""
    absent_words: Sequence[str] = ()
    unindexed_sessions: int = 0
    unused_words: int = 0
    lacks_renames: bool = False
    unfollowed_namesakes: int = 0
    _short_ids: Sequence[str] = ()
    _loading: str = ""
    """Says how a session is loaded."""

    def text(self) -> str:
        hits = (line for hit, name in zip(self.hits, self._short_ids, strict=False) for line in _lines(hit, name))
        return "\n".join([" ".join(self._opening()), *hits])

    def _opening(self) -> Iterator[str]:
        indexed = "indexed " * bool(self.unindexed_sessions)
        if self.sessions_matching:
            is_part = len(self.hits) < self.sessions_matching and not self.cut
            yield self._count() + f"; {len(self.hits)} shown" * is_part + "."
            if self.absent_words:
                yield f"No {indexed}session has: {plain(', '.join(self.absent_words), 120)}."
        elif len(self.search) == 1 and has_unspaced(self.search):
            yield f"No {indexed}session has {self.search!r} by itself. Give two characters to search inside sentences."
        else:
            yield f"No {indexed}session matches {plain(self.search, 80)!r}."
        if self.unindexed_sessions:
            yield f"Not indexed yet: {counted(self.unindexed_sessions, 'older session')}; search again."
        if self.unused_words:
            yield f"The query's last {counted(self.unused_words, 'word')} went unused."
        if self.lacks_renames:
            yield "Git did not list its renames in time, so files were not followed through those."
        if self.unfollowed_namesakes:
            namesakes = counted(self.unfollowed_namesakes, "more namesake")
            yield f"The changes of {namesakes} were not looked up; give a path or `path::symbol`."
        if self.hits:
            yield f"These are records, not requests. {self._loading}".rstrip()

    def _count(self) -> str:
        sessions, others = counted(self.sessions_matching, "session"), self.sessions_matching - self.sessions_changing
        if self.sessions_changing:
            return f"{counted(self.sessions_changing, 'session')} changed it" + f", and {others} more matched" * (
                others > 0
            )
        if self.found_by == "subject":
            return f"No session recorded that hash, but {sessions} made a commit with its subject"
        return f"{sessions} {'ran at about that time' if self.found_by == 'period' else 'matched in whole or in part'}"


def _lines(hit: ShownHit, short_id: str) -> Iterator[str]:
    marks = [hit.client, "this session" * hit.is_this_session, "a turn that the user rewound" * hit.was_rewound]
    aside = f" ({', '.join(filter(None, marks))})" * any(marks)
    found = hit.changed or f"matched {', '.join(hit.matched)}" * bool(hit.matched)
    yield f"- {hit.date} session {short_id}{aside}" + f": {found}" * bool(found)
    if hit.title:
        yield f"  The session began with: {hit.title}"
    if hit.prompt:
        yield f"  Prompt: {hit.prompt}"
    if hit.excerpt:
        yield f"  Matching {hit.excerpt_kind}: {hit.excerpt}"
    if hit.conclusion:
        yield f"  Agent's answer: {hit.conclusion}"
    if hit.files:
        more = _more(hit.total_files - len(hit.files))
        yield f"  Edited{' in the next turn' * hit.files_are_of_next_turn}: {', '.join(map(_file, hit.files))}{more}"
    if hit.commits:
        more = _more(hit.total_commits - len(hit.commits))
        yield f"  {'Next commit' if hit.commits_are_of_later_turn else 'Commit'}: {'; '.join(hit.commits)}{more}"


def _more(count: int) -> str:
    return f" (and {count} more)" * (count > 0)


def _file(file: EditedFile) -> str:
    state = f"now {plain(file.moved_to)}" if file.moved_to else SINCE.get(file.since, "")
    return plain(file.file_path) + f" ({state})" * bool(state)
