"""Defines the index's tables and how values are kept in them. Hooks read through it, so it imports little."""

from store.code.model.graph import Arguments, Confidence, EdgeKind, Parameter, ParameterKind
from store.sqlite import sqlite3

FORMAT = 4
"""Raise it when a table, or what goes into one, changes. An older index is rebuilt and a newer one is left alone."""

EDGE_KINDS: tuple[EdgeKind, ...] = ("calls", "references", "imports", "inherits", "overrides")
KIND_CODES = {kind: code for code, kind in enumerate(EDGE_KINDS)}
CONFIDENCES: tuple[Confidence, ...] = ("possible", "resolved")
PARAMETER_KINDS: dict[str, ParameterKind] = {
    "p": "positional",
    "e": "either",
    "k": "keyword",
    "r": "rest",
    "w": "keywords",
}
LETTER_MEANINGS = {
    letter.upper() if required else letter: (kind, required)
    for letter, kind in PARAMETER_KINDS.items()
    for required in (False, True)
}
PARAMETER_LETTERS = {meaning: letter for letter, meaning in LETTER_MEANINGS.items()}
SEPARATOR = "\x1f"
TOKENIZER = "porter ascii"
UNPARSED = "unparsed"
"""The stamp of a source file of which a first index has only the words so far. No file on disk has it."""

INDEX_TABLES = f"""
CREATE TABLE meta(key TEXT PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE files(
    id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, name TEXT NOT NULL, language TEXT NOT NULL, is_test INT NOT NULL,
    lines INT NOT NULL, digest TEXT NOT NULL, stamp TEXT NOT NULL, skipped TEXT NOT NULL,
    module TEXT NOT NULL DEFAULT '', rank REAL NOT NULL DEFAULT 0);
CREATE INDEX files_by_name ON files(name);
CREATE INDEX skipped_sources ON files(path) WHERE skipped != '' AND language != '';
-- Files whose edges are out of date. Filled in the transaction that outdates them, so a crash loses nothing.
CREATE TABLE unlinked(file_id INTEGER PRIMARY KEY);
CREATE TABLE depends(file_id INTEGER PRIMARY KEY, keys BLOB NOT NULL);
CREATE TABLE unresolvable(file_id INTEGER PRIMARY KEY, problem TEXT NOT NULL);
-- What each path held until `at`; an empty digest means that it did not exist.
CREATE TABLE superseded(path TEXT NOT NULL, at REAL NOT NULL, digest TEXT NOT NULL);
CREATE INDEX superseded_by_time ON superseded(at);
CREATE TABLE symbols(
    id INTEGER PRIMARY KEY, file_id INT NOT NULL, name TEXT NOT NULL, key TEXT NOT NULL, kind TEXT NOT NULL,
    line INT NOT NULL, start_line INT NOT NULL, end_line INT NOT NULL, signature TEXT NOT NULL, doc TEXT NOT NULL,
    parent_id INT, exported INT NOT NULL, parameters TEXT, decorators TEXT NOT NULL, rank REAL NOT NULL,
    in_test INT NOT NULL);
CREATE INDEX symbols_by_file ON symbols(file_id);
CREATE INDEX symbols_by_name ON symbols(name);
CREATE TABLE edges(
    file_id INT, line INT, position INT, source_id INT NOT NULL, target_id INT NOT NULL, kind INT NOT NULL,
    resolved INT NOT NULL, arguments NOT NULL, PRIMARY KEY(file_id, line, position)) WITHOUT ROWID;
CREATE TABLE loose(
    file_id INT, line INT, position INT, source_id INT NOT NULL, name TEXT NOT NULL, kind INT NOT NULL, arguments,
    missing_path TEXT, missing_key TEXT, PRIMARY KEY(file_id, line, position)) WITHOUT ROWID;
CREATE TABLE links(file_id INT, target_id INT, weight INT NOT NULL, PRIMARY KEY(file_id, target_id)) WITHOUT ROWID;
CREATE INDEX links_by_target ON links(target_id, weight);
-- Without a copy of their text, so deleting a row takes the values that it was inserted with.
CREATE VIRTUAL TABLE file_search USING fts5(path, body, content='', tokenize='{TOKENIZER}');
CREATE VIRTUAL TABLE symbol_search USING fts5(name, owner, doc, content='', tokenize='{TOKENIZER}');
"""

HISTORY_TABLES = f"""
CREATE TABLE history_head (revision TEXT NOT NULL);
-- A commit's age is the number of commits after it.
CREATE TABLE commits (id INTEGER PRIMARY KEY, hash TEXT NOT NULL, size INTEGER NOT NULL, age INTEGER NOT NULL);
CREATE TABLE commit_files (
    commit_id INTEGER NOT NULL, path TEXT NOT NULL, added INTEGER NOT NULL, PRIMARY KEY (commit_id, path)
) WITHOUT ROWID;
CREATE INDEX commit_files_by_path ON commit_files (path);
CREATE VIRTUAL TABLE commit_text USING fts5(words, tokenize='{TOKENIZER}');
CREATE TABLE churn (path TEXT PRIMARY KEY, commits INTEGER NOT NULL, heat REAL NOT NULL) WITHOUT ROWID;
"""

LATE_INDEXES = (
    "CREATE INDEX IF NOT EXISTS edges_by_target ON edges(target_id, kind, resolved, source_id)",
    "CREATE INDEX IF NOT EXISTS loose_by_name ON loose(name, kind)",
)
"""Made after the first linking: sorting once is quicker, and packs tighter, than inserting row by row."""

_IMPORTS = "SELECT DISTINCT file_id, line FROM {} WHERE kind = " + str(KIND_CODES["imports"])
COUNTS = f"""SELECT printf('%d %d %d %d %d', (SELECT count(*) FROM files), (SELECT count(*) FROM symbols),
    (SELECT count(*) FROM edges), (SELECT count(*) FROM ({_IMPORTS.format("edges")} UNION {_IMPORTS.format("loose")})),
    (SELECT count(*) FROM ({_IMPORTS.format("loose")})))"""
"""Files, symbols, edges, imports and unresolved imports. It reads every edge, so its result is kept with the ranks."""

DEFINING = "SELECT DISTINCT path FROM symbols s CROSS JOIN files f ON f.id = s.file_id WHERE s.name = ?"
"""The files that have a symbol of a name."""

FACTS_TABLES = """
CREATE TABLE meta(key TEXT PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE contents(
    digest TEXT NOT NULL, language TEXT NOT NULL, lines INT NOT NULL, skipped TEXT NOT NULL, stored_at REAL NOT NULL,
    facts BLOB NOT NULL, words BLOB NOT NULL, UNIQUE(digest, language));
"""


def is_damage(error: sqlite3.Error) -> bool:
    """Says whether the file is at fault, and not the disk or another process."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or str(error).startswith("no such table")


def damage_marker(index_path: str) -> str:
    """Returns the path of the file that a reader creates when it meets damage. The next refresh then rebuilds."""
    return index_path + ".damaged"


def pack_arguments(arguments: Arguments) -> int | str:
    """Packs a call's arguments into one column.

    No arguments at all are kept as an empty string, which Python hands to SQLite far quicker than None.
    """
    positional, keywords, spread = arguments
    return " ".join((str(positional), str(int(spread)), *keywords)) if keywords or spread else positional


def unpack_arguments(packed: int | str) -> Arguments | None:
    if isinstance(packed, int):
        return Arguments(packed)
    if not packed:
        return None
    positional, spread, *keywords = packed.split(" ")
    return Arguments(int(positional), tuple(keywords), spread == "1")


def pack_parameters(parameters: tuple[Parameter, ...] | None) -> str | None:
    """Packs each parameter as a letter for its kind, a capital if it is required, and then its name."""
    if parameters is None:
        return None
    return SEPARATOR.join([PARAMETER_LETTERS[kind, required] + name for name, kind, required in parameters])


def unpack_parameters(packed: str | None) -> tuple[Parameter, ...] | None:
    if packed is None:
        return None
    return tuple(Parameter(each[1:], *LETTER_MEANINGS[each[0]]) for each in packed.split(SEPARATOR) if each)
