"""Searches by meaning. It keeps the vectors of passages by the hash of their text, and finds the nearest."""

import json
import os
import sqlite3
from collections.abc import Container, Mapping
from contextlib import closing
from hashlib import sha1
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from store.code.db.cache import open_cache
from store.code.db.removal import remove_database
from store.code.db.schema import is_damage
from store.code.index.progress import OnProgress, Progress
from store.code.model.graph import File
from store.code.model.text import content_digest, decode_code
from store.code.query.reader import IndexReader, open_index
from store.code.query.worktree import read_bytes
from store.code.search.embedder import Embedder
from store.code.search.passages import passages, spoken
from store.code.search.roles import role_of, wanted_role
from store.code.search.signals import Nearness
from store.project import Project

TABLES = """
CREATE TABLE meta(key TEXT PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE vectors(digest TEXT NOT NULL UNIQUE, vector BLOB NOT NULL);
-- The symbol's key and the digest of each passage of a file, as JSON, so that an edit has only one file cut again.
CREATE TABLE passages(path TEXT PRIMARY KEY, contents TEXT NOT NULL, entries TEXT NOT NULL);
"""
BATCH = 16
SCALE = 400
"""Components of a unit vector of some hundred dimensions stay within a third, so this fills a signed byte."""
NEAREST_PASSAGES = 300
NEAREST_FILES = 100
SPAN = 0.35
"""What is this much less alike than the best, by cosine, has nothing to do with the question."""
BLOCK = 4096

Entries = list[tuple[str, str]]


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
        self._saved: dict[str, NDArray[Any]] = {}

    def nearest(self, question: str, reader: IndexReader) -> Nearness:
        """Finds the symbols and files, of the role that the question asks for, that are nearest to it.

        A file counts by its best passage and by the mean of them all, which tells its subject from a passing remark.
        """
        role, asked = wanted_role(question)
        saved = self._load()
        if str(saved.get("basis")) != _basis(reader, self._model) or role not in saved["roles"]:
            return Nearness({}, {})
        self._embedder = self._embedder or Embedder(self._model, download=False)
        vector = self._embedder.embed([spoken(asked)])[0]
        matrix, starts, wanted = saved["matrix"], saved["starts"], saved["roles"] == role
        blocks = (matrix[start : start + BLOCK].astype(np.float32) for start in range(0, len(matrix), BLOCK))
        scores = np.concatenate([block @ vector for block in blocks])
        of_files = (np.maximum.reduceat(scores, starts) / SCALE + np.add.reduceat(scores, starts) / saved["norms"]) / 2
        has_symbol = np.repeat(wanted, np.diff(starts, append=len(scores))) & (saved["ids"] > 0)
        return Nearness(
            _nearest(saved["ids"][has_symbol], scores[has_symbol] / SCALE, NEAREST_PASSAGES),
            _nearest(saved["paths"][wanted], of_files[wanted], NEAREST_FILES),
        )

    def _load(self) -> dict[str, NDArray[Any]]:
        try:
            written = os.stat(self._path).st_mtime_ns
            if written != self._loaded:
                with np.load(self._path) as saved:
                    self._saved, self._loaded = dict(saved), written
        except (OSError, ValueError, EOFError):
            return {}
        return self._saved


def _nearest(keys: NDArray[Any], scores: NDArray[Any], limit: int) -> dict[Any, float]:
    """Returns the best keys, each with the nearness of its best score."""
    best = np.argsort(scores)[-limit:]
    nearness = 1 - (scores.max(initial=-1) - scores[best]) / SPAN
    return {key: near for key, near in zip(keys[best].tolist(), nearness.tolist(), strict=True) if near > 0}


def _build(reader: IndexReader, model: str, progress: OnProgress | None) -> int:
    with closing(open_cache(_store_path(reader.project), TABLES, model)) as store:
        known: dict[str, bytes] = dict(store.execute("SELECT digest, vector FROM vectors"))
        by_file, new = _cut(reader, store, known)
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
    _publish(reader, model, {file: entries for file, entries in by_file.items() if entries}, known)
    return len(new)


def _cut(
    reader: IndexReader, store: sqlite3.Connection, known: Container[str]
) -> tuple[dict[File, Entries], dict[str, str]]:
    """Returns the passages of each file, and by their digests the texts that have no vector yet."""
    kept = {(path, contents): entries for path, contents, entries in store.execute("SELECT * FROM passages")}
    by_file: dict[File, Entries] = {}
    new: dict[str, str] = {}
    with store:
        for file in reader.files():
            if file.skipped or not (file.language or role_of(file) == "docs"):
                continue
            entries = json.loads(kept.get((file.path, file.digest), "null"))
            if entries is None or not all(digest in known for _, digest in entries):
                data, entries = read_bytes(reader.project, file.path) or b"", []
                for key, text in passages(file, reader.symbols_in(file.path), decode_code(file.language, data)):
                    digest = sha1(text.encode(errors="replace"), usedforsecurity=False).hexdigest()
                    entries.append((key, digest))
                    new |= {} if digest in known else {digest: text}
                row = file.path, content_digest(data), json.dumps(entries)
                store.execute("INSERT OR REPLACE INTO passages VALUES (?, ?, ?)", row)
            by_file[file] = entries
    return by_file, new


def _publish(reader: IndexReader, model: str, by_file: Mapping[File, Entries], known: Mapping[str, bytes]) -> None:
    rows = reader.rows("SELECT file_id, key, id FROM symbols WHERE key != ''")
    ids = {(file_id, key): symbol_id for file_id, key, symbol_id in rows}
    blocks = [np.array([np.frombuffer(known[digest], np.int8) for _, digest in each]) for each in by_file.values()]
    path = _matrix_path(reader.project)
    with open(path + ".new", "wb") as output:
        np.savez(
            output,
            basis=_basis(reader, model),
            matrix=np.concatenate(blocks) if blocks else np.empty((0, 0), np.int8),
            ids=np.array([ids.get((file.id, key), 0) for file, entries in by_file.items() for key, _ in entries]),
            starts=np.cumsum([0, *map(len, blocks)])[:-1],
            norms=np.array([np.linalg.norm(block.sum(axis=0)) for block in blocks]),
            paths=np.array([file.path for file in by_file], str),
            roles=np.array([role_of(file) for file in by_file], str),
        )
    os.replace(path + ".new", path)


def _basis(reader: IndexReader, model: str) -> str:
    """Names the index and the model that vectors belong to.

    Ids mean nothing in a rebuilt index, nor vectors under another model.
    """
    return f"{reader.meta('identity')} {model}"


def _store_path(project: Project) -> str:
    return os.path.join(project.cache_dir, "vectors.db")


def _matrix_path(project: Project) -> str:
    return project.index_path + ".vectors"
