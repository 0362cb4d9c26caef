"""Says which search terms the full-text index takes for the same, by asking SQLite's own stemmer."""

import sqlite3
from collections.abc import Iterable

from store.code.db.schema import TOKENIZER

REWRITTEN = 2
"""Stemming may change this many letters at the end of what it keeps."""


class Stemmer:
    def __init__(self) -> None:
        self._connection = sqlite3.connect(":memory:", check_same_thread=False)
        self._connection.executescript(
            f"CREATE VIRTUAL TABLE words USING fts5(word, tokenize='{TOKENIZER}');"
            " CREATE VIRTUAL TABLE stems USING fts5vocab(words, row)"
        )

    def beginning(self, term: str) -> str:
        """Returns letters with which every term of the same stem begins."""
        stems = self._ask([term], "SELECT term FROM stems")
        return stems[0][: max(1, len(stems[0]) - REWRITTEN)] if stems and term.isascii() else ""

    def alike(self, term: str, others: Iterable[str]) -> set[str]:
        return set(self._ask(others, "SELECT word FROM words(?)", f'"{term}"'))

    def _ask(self, terms: Iterable[str], query: str, *values: str) -> list[str]:
        try:
            self._connection.executemany("INSERT INTO words VALUES (?)", zip(terms))
            return [found for (found,) in self._connection.execute(query, values)]
        finally:
            self._connection.rollback()
