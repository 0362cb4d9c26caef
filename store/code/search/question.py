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
from store.code.model.words import FILLER, IDENTIFIER, any_of, identifier_terms, spaced
from store.code.query.reader import IndexReader
from store.code.search.phrases import phrases
from store.code.search.related import related_words
from store.code.search.roles import Role, wanted_role
from store.code.search.vocabulary import IRREGULAR, synonym_groups

MAX_CONCEPTS = 16
"""Of a long text, the rarest words are kept."""
MAX_WORDS = 120
SHORT_QUESTION = 3
"""So few words are keywords or a name, and are taken as they stand."""
SHORTEST_ROOT = 4
CONTRACTION = r"\b[a-z]{1,6}n['’]t\b|['’](?:s|ll|re|ve)\b"
COMMONEST = 0.05
"""No word counts as rarer than one in this share of the files: what is rare in code is often mere English."""
STAND_IN = 0.6
"""What a synonym or a related term is worth beside the word itself."""
ASKING = FILLER | {"makes", "lets", "got", "getting", "things", "ways", "ones", "off", "down"}
"""The words of a question that are not searched for."""


class StandIn(NamedTuple):
    word: str
    root: str


class Concept(NamedTuple):
    word: str
    root: str
    """How the word begins in all its forms: `valid` for `validated`."""
    stand_ins: tuple[StandIn, ...]
    """The words of this project that may mean the same."""
    weight: float
    """Its share of the question. Rare words weigh more, and all add up to 1."""


class ParsedQuestion(NamedTuple):
    concepts: list[Concept]
    compounds: list[str]
    """Its identifiers whole, and neighbouring words joined, as code may spell them: `sign in` as `signin`."""
    identifiers: list[str]
    """The words that may be a symbol's very name: all of a short question's, else those spelled like code."""
    role: Role
    written: list[str]
    """All its telling words, also those that no file has."""

    @property
    def words(self) -> list[str]:
        return [concept.word for concept in self.concepts] + self.compounds

    @property
    def synonyms(self) -> list[str]:
        return [stand_in.word for concept in self.concepts for stand_in in concept.stand_ins]


def parse_question(text: str, reader: IndexReader) -> ParsedQuestion:
    role, text = wanted_role(text)
    written = _written_words(text)[:MAX_WORDS]
    split = [terms for terms in map(identifier_terms, written) if terms]
    pieces = [IRREGULAR.get(piece, piece) for terms in split for piece in terms[:-1] or terms][: 2 * MAX_WORDS]
    named = {piece for terms in split for piece in terms[:-1]}
    meant = _without_phrases(pieces, named) if len(written) > SHORT_QUESTION else pieces
    words = list(dict.fromkeys([piece for piece in meant if piece not in ASKING] or pieces))
    compounds = [terms[-1] for terms in split if len(terms) > 1]
    compounds += [a + b for a, b in pairwise(pieces) if a not in FILLER and len(words) <= MAX_CONCEPTS]
    identifiers = [word for word in written if len(written) == 1 or len(identifier_terms(word)) > 1]
    concepts = _concepts(words, reader)
    return ParsedQuestion(concepts, list(dict.fromkeys(compounds)), list(dict.fromkeys(identifiers)), role, words)


def unused_words(text: str) -> int:
    """Counts the words at the end of a question that are not searched for."""
    return max(0, len(_written_words(wanted_role(text)[1])) - MAX_WORDS)


def _written_words(text: str) -> list[str]:
    return re.findall(IDENTIFIER, re.sub(CONTRACTION, " ", spaced(text)))


def _without_phrases(pieces: list[str], named: set[str]) -> list[str]:
    """Puts one word for each phrase such as `work out`, whose own words would lead astray.

    `named` are the pieces of identifiers, which mean what they say.
    """
    stems = stems_of(pieces)
    meant, position = [], 0
    while position < len(pieces):
        starting = [] if pieces[position] in named else _phrases().get(stems[position], [])
        fitting = ((len(each), word) for each, word in starting if stems[position : position + len(each)] == each)
        length, word = max(fitting, default=(1, pieces[position]))
        meant.append(word)
        position += length
    return meant


@cache
def _phrases() -> dict[str, list[tuple[list[str], str]]]:
    """Returns the stems of each phrase and its meaning, by its first stem."""
    words = list({word for phrase, _ in phrases() for word in phrase})
    stems = dict(zip(words, stems_of(words), strict=True))
    found: dict[str, list[tuple[list[str], str]]] = {}
    for phrase, meaning in phrases():
        found.setdefault(stems[phrase[0]], []).append(([stems[word] for word in phrase], meaning))
    return found


def _concepts(words: list[str], reader: IndexReader) -> list[Concept]:
    files = reader.value("SELECT max(id) FROM files") or 1

    @cache
    def count(word: str) -> int:
        return reader.value("SELECT count(*) FROM file_search(?)", any_of([word])) or 0

    def rarity(word: str) -> float:
        return math.log(1 + files / (count(word) + COMMONEST * files))

    by_stem = dict(zip(stems_of(words), words, strict=True))
    # A word that the project never uses counts only for its stand-ins.
    known = [stem for stem, word in by_stem.items() if count(word) or stem in _stand_ins()]
    kept = set(sorted(known, key=lambda stem: -rarity(by_stem[stem]))[:MAX_CONCEPTS])
    total = sum(rarity(by_stem[stem]) for stem in kept)
    concepts = []
    for stem, word in by_stem.items():
        if stem in kept:
            others = [
                other for other in _stand_ins().get(stem, {}).values() if other.word not in words and count(other.word)
            ]
            concepts.append(Concept(word, _root(word, stem), tuple(others), rarity(word) / total))
    return concepts


def _root(word: str, stem: str) -> str:
    shared = stem if word.startswith(stem) else stem[:-1]  # Stemming may change the last letter: retry, retri.
    return shared if len(shared) >= SHORTEST_ROOT or shared == stem else word[:SHORTEST_ROOT]


@cache
def _stand_ins() -> dict[str, dict[str, StandIn]]:
    """Returns, for each stem, the words that may stand for it."""
    rows = [*related_words(), *((group, group) for group in synonym_groups())]
    words = list({word for plain, terms in rows for word in (*plain, *terms)})
    stems = dict(zip(words, stems_of(words), strict=True))
    found: dict[str, dict[str, StandIn]] = {}
    for plain, terms in rows:
        for word in plain:
            others = (other for other in terms if stems[other] != stems[word])
            found.setdefault(stems[word], {}).update({o: StandIn(o, _root(o, stems[o])) for o in others})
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
