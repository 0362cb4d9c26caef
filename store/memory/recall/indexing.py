"""Brings the searchable turns in the index up to the journal. Only a search and an import do so, and never a hook."""

import json
import time
from collections.abc import Callable, Sequence
from math import inf
from typing import NamedTuple

from store.memory.recall import source
from store.memory.recall.cache import Index, as_array, drop_turns, name_of, writing
from store.memory.recall.terms import terms_of, word_counts
from store.memory.recall.turns import Kind, Turn, turns_of
from store.sessions.storage.journal import Journal

PART = "turns"
UNIT = 10
"""The weight of a word in an answer."""
WEIGHTS: dict[Kind, int] = {
    "prompt": 15, "answer": UNIT, "decision": 15, "remark": 7, "report": 4, "plan": UNIT, "error": UNIT, "command": 4,
    "commit": 25, "link": UNIT, "file": 25, "symbol": 15,
}  # fmt: skip
OPENING = 300
"""A prompt's first characters count twice, since they name its subject."""
BATCH = 40
"""Sessions in one transaction, for which other processes have to wait."""


class Outline(NamedTuple):
    """The numbers of the entries that a turn is shown by."""

    prompts: list[int]
    answers: list[int]
    edits: list[int]
    """One for each file."""
    commits: list[int]
    is_rewound: bool


def update_turns(
    index: Index,
    journal: Journal,
    deadline: float = inf,
    on_progress: Callable[[int, int], None] | None = None,
) -> int:
    """Indexes what is new, the latest sessions first, and returns how many sessions there was no time for."""
    if source.unread(index, journal, PART):
        with writing(index):
            _mark_stale(index, journal)
    stale = [row[0] for row in index.execute("SELECT id FROM sessions WHERE stale IS NOT NULL ORDER BY entry DESC")]
    for done in range(0, len(stale), BATCH):
        if on_progress:
            on_progress(done, len(stale))
        if done and time.monotonic() > deadline:
            return len(stale) - done
        with writing(index):
            _index_again(index, journal, stale[done : done + BATCH])
    return 0


def _mark_stale(index: Index, journal: Journal) -> None:
    numbers = source.unread(index, journal, PART)
    index.executemany(
        """INSERT INTO sessions VALUES (NULL, ?, ?, 0, 0, ?) ON CONFLICT (name)
        DO UPDATE SET entry = excluded.entry, stale = min(excluded.stale, coalesce(stale, excluded.stale))""",
        [(name_of(session_id), entry, at) for session_id, entry, at in source.touched_sessions(journal, numbers)],
    )
    source.mark_read(index, journal, PART, numbers.stop - 1)


def _index_again(index: Index, journal: Journal, sessions: Sequence[int]) -> None:
    """Replaces each session's turns from the last that began before it changed."""
    query = """SELECT id, entry, (SELECT max(at) FROM turns WHERE session = sessions.id AND at <= stale) FROM sessions
        WHERE id IN (SELECT value FROM json_each(?)) AND stale IS NOT NULL"""
    postings = []
    for session, entry, since in index.execute(query, (as_array(sessions),)).fetchall():
        since = -inf if since is None else since
        drop_turns(index, session, since)
        for turn in turns_of(source.entries_from(journal, entry, since)):
            postings += _add(index, session, turn)
        totals = "SELECT coalesce(sum(length), 0), count(*), NULL FROM turns WHERE session = sessions.id"
        index.execute(f"UPDATE sessions SET (length, turns, stale) = ({totals}) WHERE id = ?", (session,))
    index.executemany("INSERT INTO postings VALUES (?, ?, ?, ?, ?)", sorted(postings))


def _add(index: Index, session: int, turn: Turn) -> list[tuple[int, ...]]:
    """Stores a turn, and returns its postings."""
    counted = [(word_counts(text), WEIGHTS[kind], number) for (kind, text), number in turn.passages.items()]
    length = sum(counts.total() for counts, _, _ in counted)
    openings = ((text[:OPENING], number) for (kind, text), number in turn.passages.items() if kind == "prompt")
    counted += [(word_counts(text), WEIGHTS["prompt"], number) for text, number in openings]
    term_of = terms_of({word for counts, _, _ in counted for word in counts})
    weights: dict[int, int] = {}
    best: dict[int, int] = {}
    for counts, weight, number in sorted(counted, key=lambda each: each[1]):
        for word, count in counts.items():
            term = term_of[word]
            weights[term], best[term] = weights.get(term, 0) + weight * count, number
    of = turn.entries_of
    outline = Outline(of("prompt"), of("answer"), of("file"), of("commit"), turn.is_rewound)
    row = (session, turn.at, length, turn.is_settled, json.dumps(outline, separators=(",", ":")))
    number = index.execute("INSERT INTO turns VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid or 0
    index.execute("INSERT INTO turn_terms VALUES (?, ?)", (number, as_array(weights)))
    return [(term, session, number, weight, best[term]) for term, weight in weights.items()]
