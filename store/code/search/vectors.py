"""Searches symbols by meaning. It keeps their vectors by the hash of the embedded text, and finds the nearest."""

import os
import re
import sqlite3
from contextlib import closing
from hashlib import sha1

import numpy as np
from filelock import FileLock

from store.code.db.cache import open_cache, remove_database
from store.code.db.schema import is_damage
from store.code.index.progress import OnProgress, Progress
from store.code.model.graph import Symbol
from store.code.model.words import IDENTIFIER, identifier_terms
from store.code.query.reader import IndexReader, open_index
from store.code.search.embedder import Embedder
from store.project import Project

TABLES = """
CREATE TABLE meta(key TEXT PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE vectors(digest BLOB NOT NULL UNIQUE, vector BLOB NOT NULL);
"""
EMBEDDED = "NOT (f.is_test OR s.in_test) AND (s.kind IN ('class', 'function', 'method', 'route') OR s.doc != '')"
BATCH = 32
PATH_PARTS = 3
SCALE = 400
"""Components of a unit vector of some hundred dimensions stay within a third, so this fills a signed byte."""
NEAREST = 200
BLOCK = 4096


def build_vectors(project: Project, model: str, progress: OnProgress | None = None) -> int:
    """Embeds what is new and publishes the work tree's matrix. Returns how many texts were new."""
    with FileLock(_store_path(project) + ".lock"), closing(open_index(project, strict=True)) as reader:
        try:
            return _build(reader, model, progress)
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
        remove_database(_store_path(project))
        return _build(reader, model, progress)


class SemanticSearch:
    """Answers from the last matrix that was published, and with nothing until there is one."""

    def __init__(self, project: Project, model: str) -> None:
        self._path = _matrix_path(project)
        self._model = model
        self._embedder: Embedder | None = None
        self._loaded = 0
        self._basis = ""

    def nearest(self, question: str, reader: IndexReader) -> dict[int, float]:
        """Returns symbol ids with a nearness that runs from 1 for the best down to 0 for the last."""
        if not self._load() or self._basis != _basis(reader, self._model) or not len(self._ids):
            return {}
        self._embedder = self._embedder or Embedder(self._model, download=False)
        asked = self._embedder.embed([_spoken(question)])[0]
        blocks = [self._matrix[start : start + BLOCK] for start in range(0, len(self._ids), BLOCK)]
        scores = np.concatenate([block.astype(np.float32) @ asked for block in blocks])
        best = np.argsort(-scores)[:NEAREST]
        low, high = scores[best[-1]], scores[best[0]]
        return {int(self._ids[i]): float((scores[i] - low) / (high - low)) if high > low else 1.0 for i in best}

    def _load(self) -> bool:
        try:
            written = os.stat(self._path).st_mtime_ns
            if written != self._loaded:
                with np.load(self._path) as saved:
                    self._ids, self._matrix, self._basis = saved["ids"], saved["matrix"], str(saved["basis"])
                self._loaded = written
        except (OSError, ValueError, EOFError):
            return False
        return True


def _build(reader: IndexReader, model: str, progress: OnProgress | None) -> int:
    symbols = reader.select_symbols(EMBEDDED)
    texts = [_describe(symbol) for symbol in symbols]
    digests = [sha1(text.encode(), usedforsecurity=False).digest() for text in texts]
    with closing(open_cache(_store_path(reader.project), TABLES, model)) as store:
        known: dict[bytes, bytes] = dict(store.execute("SELECT digest, vector FROM vectors"))
        new = {digest: text for digest, text in zip(digests, texts, strict=True) if digest not in known}
        waiting = sorted(new, key=lambda digest: len(new[digest]))  # Texts of one length need little padding.
        embedder = Embedder(model, download=True)
        for start in range(0, len(waiting), BATCH):
            batch = waiting[start : start + BATCH]
            vectors = np.clip(embedder.embed([new[digest] for digest in batch]) * SCALE, -127, 127).astype(np.int8)
            rows = [(digest, vector.tobytes()) for digest, vector in zip(batch, vectors, strict=True)]
            known.update(rows)
            with store:
                store.executemany("INSERT INTO vectors VALUES (?, ?)", rows)
            if progress:
                progress(Progress("embedding", start + len(batch), len(waiting)))
    matrix = np.array([np.frombuffer(known[digest], np.int8) for digest in digests])
    path = _matrix_path(reader.project)
    with open(path + ".new", "wb") as file:
        np.savez(file, ids=np.array([symbol.id for symbol in symbols]), matrix=matrix, basis=_basis(reader, model))
    os.replace(path + ".new", path)
    return len(new)


def _describe(symbol: Symbol) -> str:
    place = " ".join(symbol.file_path.rpartition(".")[0].split("/")[-PATH_PARTS:])
    return _spoken(f"{place} {symbol.local_name.replace('.', ' ')}. {symbol.doc}")


def _spoken(text: str) -> str:
    """Splits the identifiers in a text into words. The model knows words, not identifiers."""

    def apart(word: re.Match[str]) -> str:
        terms = identifier_terms(word[0])
        return " ".join(terms[:-1] or terms)

    return re.sub(IDENTIFIER, apart, text)


def _basis(reader: IndexReader, model: str) -> str:
    """Names the index and the model that vectors belong to.

    Ids mean nothing in a rebuilt index, nor vectors under another model.
    """
    return f"{reader.meta('identity')} {model}"


def _store_path(project: Project) -> str:
    return os.path.join(project.cache_dir, "vectors.db")


def _matrix_path(project: Project) -> str:
    return project.index_path + ".vectors"
