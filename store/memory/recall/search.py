"""Searches a repository's sessions, with an index that it first brings up to the journal."""

import time
from collections.abc import Callable, Sequence
from math import inf
from typing import NamedTuple

from store.memory.recall.cache import Index, name_of, with_index
from store.memory.recall.changes import Change, Changes
from store.memory.recall.hits import Hit, read_hit
from store.memory.recall.indexing import update_turns
from store.memory.recall.ranking import Ranker
from store.memory.recall.terms import Question, parse_question
from store.sessions.storage.journal import Journal


class Query(NamedTuple):
    text: str
    limit: int
    asker: str = ""
    """The id of the session that asks."""
    changes: Sequence[Change] = ()
    """Those of the files and symbols that the text names."""
    is_code: bool = False
    """The text is only such a name, so the sessions that changed it come first."""
    deadline: float = inf
    """When to stop indexing."""


class Findings(NamedTuple):
    hits: list[Hit]
    """For a name, those of the sessions that changed the code come first."""
    changing: int
    """How many sessions changed the code, if the query is only its name."""
    matching: int
    """How many sessions have some of the words or changed the code, or else lie in the period."""
    question: Question
    absent: list[str]
    """The words that no session has."""
    unindexed: int


def prepare(journal: Journal, on_progress: Callable[[int, int], None] | None = None) -> None:
    """Brings the whole index up to date, so that the first search need not."""

    def update(index: Index) -> None:
        Changes(index, journal).update()
        update_turns(index, journal, on_progress=on_progress)

    with_index(journal.project, update)


def search(
    index: Index, journal: Journal, query: Query, on_progress: Callable[[int, int], None] | None = None
) -> Findings:
    """Finds the best turn of each of the best sessions, as far as there is time to index them."""
    unindexed = update_turns(index, journal, query.deadline, on_progress)
    question = parse_question(query.text, time.time())
    changed = {change.session: change.at for change in sorted(query.changes, key=lambda change: change.at)}
    entries = [change.entry for change in query.changes]
    with index:
        index.execute("BEGIN")  # Another process may be replacing turns.
        ranker = Ranker(index, question, changed, name_of(query.asker))
        first = ranker.latest_changes(query.limit) if query.is_code else []
        if question.period and not question.words:
            others = ranker.in_period()
            matching = len(others)
        else:
            others, matching = ranker.best(query.limit) if len(first) < query.limit else [], len(ranker.scores)
        ranked = [*first, *(each for each in others if all(each.session != it.session for it in first))]
        hits = [hit for each in ranked[: query.limit] if (hit := read_hit(index, journal, each, entries))]
    return Findings(hits, len(changed) * query.is_code, matching, question, ranker.absent, unindexed)
