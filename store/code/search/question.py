"""Parses a question into concepts. Each is a word with its stem, its stand-ins and its rarity in the project."""

import math
import re
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from store.code.db.schema import TOKENIZER
from store.code.model.words import FILLER, IDENTIFIER, any_of, identifier_terms
from store.code.query.reader import IndexReader
from store.code.search.vocabulary import IRREGULAR, synonym_groups

MAX_CONCEPTS = 16
"""Of a long text, the rarest words are kept."""
MAX_WORDS = 120
SHORTEST_ROOT = 4
CONTRACTION = r"\b[a-z]{1,6}n['’]t\b|['’](?:s|ll|re|ve)\b"
COMMONEST = 0.02
"""No word counts as rarer than one in this share of the files: what is rare in code is often mere English."""


class Concept(NamedTuple):
    word: str
    root: str
    """How the word begins in all its forms: `valid` for `validated`."""
    synonyms: tuple[str, ...]
    synonym_roots: tuple[str, ...]
    weight: float
    """Its share of the question. Rare words weigh more, and all add up to 1."""


class ParsedQuestion(NamedTuple):
    concepts: list[Concept]
    compounds: list[str]
    """Its identifiers whole, and neighbouring words joined, as code may spell them: `sign in` as `signin`."""
    identifiers: list[str]
    """The words that may be a symbol's very name: all of a short question's, else those spelled like code."""

    @property
    def words(self) -> list[str]:
        return [concept.word for concept in self.concepts] + self.compounds

    @property
    def synonyms(self) -> list[str]:
        return [synonym for concept in self.concepts for synonym in concept.synonyms]

    @property
    def wants_tests(self) -> bool:
        """Says whether the question asks for tests.

        `tests of the cart` does; `test runner` asks for a program that is about tests.
        """
        return bool(self.concepts) and self.concepts[0].word in ("tests", "tested")


def parse_question(text: str, reader: IndexReader) -> ParsedQuestion:
    written = re.findall(IDENTIFIER, re.sub(CONTRACTION, " ", text))[:MAX_WORDS]
    split = [terms for terms in map(identifier_terms, written) if terms]
    pieces = [IRREGULAR.get(piece, piece) for terms in split for piece in terms[:-1] or terms]
    words = list(dict.fromkeys([piece for piece in pieces if piece not in FILLER] or pieces))
    compounds = [terms[-1] for terms in split if len(terms) > 1]
    compounds += [a + b for a, b in pairwise(pieces) if a not in FILLER and len(words) <= MAX_CONCEPTS]
    identifiers = [word for word in written if len(written) == 1 or len(identifier_terms(word)) > 1]
    return ParsedQuestion(_concepts(words, reader), list(dict.fromkeys(compounds)), list(dict.fromkeys(identifiers)))


def _concepts(words: list[str], reader: IndexReader) -> list[Concept]:
    files = reader.value("SELECT max(id) FROM files") or 1
    by_stem = dict(zip(stems_of(words), words, strict=True))
    counts = {
        stem: reader.value("SELECT count(*) FROM file_search(?)", any_of([w])) or 0 for stem, w in by_stem.items()
    }
    # A word that the project never uses counts only for its stand-ins.
    rarity = {
        stem: math.log(1 + files / (count + COMMONEST * files))
        for stem, count in counts.items()
        if count or stem in _synonyms()
    }
    kept = set(sorted(rarity, key=rarity.__getitem__, reverse=True)[:MAX_CONCEPTS])
    total = sum(rarity[stem] for stem in kept)
    concepts = []
    for stem, word in by_stem.items():
        if stem in kept:
            others = {other: root for other, root in _synonyms().get(stem, {}).items() if other not in words}
            concepts.append(
                Concept(word, _root(word, stem), tuple(others), tuple(others.values()), rarity[stem] / total)
            )
    return concepts


def _root(word: str, stem: str) -> str:
    shared = stem if word.startswith(stem) else stem[:-1]  # Stemming may change the last letter: retry, retri.
    return shared if len(shared) >= SHORTEST_ROOT or shared == stem else word[:SHORTEST_ROOT]


@cache
def _synonyms() -> dict[str, dict[str, str]]:
    """Returns, for each stem, the words that may stand for it, each with its root."""
    groups = synonym_groups()
    words = [word for group in groups for word in group]
    stems = dict(zip(words, stems_of(words), strict=True))
    found: dict[str, dict[str, str]] = {}
    for group in groups:
        for word in group:
            others = {other: _root(other, stems[other]) for other in group if stems[other] != stems[word]}
            found.setdefault(stems[word], {}).update(others)
    return found


def stems_of(words: Iterable[str]) -> list[str]:
    """Stems words by asking SQLite, so that these are the very stems in the index."""
    words = list(words)
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute(f"CREATE VIRTUAL TABLE words USING fts5(word, tokenize='{TOKENIZER}')")
        connection.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(words, instance)")
        connection.text_factory = lambda data: data.decode(errors="ignore")
        connection.executemany("INSERT INTO words(rowid, word) VALUES (?, ?)", enumerate(words))
        stems = dict(connection.execute("SELECT doc, term FROM stems"))
    return [stems.get(position) or word for position, word in enumerate(words)]
