"""Finds every line that spells a text, as `grep -F` does. The index says which files to read."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from store.code.model import limits
from store.code.model.graph import File, Symbol
from store.code.model.languages import is_peripheral
from store.code.model.words import IDENTIFIER, identifier_terms, spaced
from store.code.query.reader import IndexReader
from store.code.query.worktree import read_text
from store.code.search.roles import Role, role_of

MAX_FILES = 4_000
MAX_CHARACTERS = 60_000_000
"""Reading this much takes about half a second. What lies beyond is counted."""
LINE_COST = 400
"""Noting a line takes as long as reading this many characters."""
NEVER_READ = ("secret", "too large", "unreadable")
WITHOUT_TERMS = ("generated", "minified", "translation")
SAMPLED_FILES = 60
STEM = 4
MAX_TERMS = 8
MAX_DEFINITIONS = 200
STRING_START = re.compile(r"""(?<!["'])["'`](?:[^"'`]*[:%}]\w? )?$""")
QUOTES = ('"', "'")
ROLE_ORDER: tuple[Role, ...] = ("code", "docs", "tests")


class Spelling(NamedTuple):
    """Describes a file that spells one of the texts."""

    file: File
    lines: list[int]
    definition: Symbol | None
    whole: bool
    """It stands somewhere as a name of its own, and not just inside a longer one."""
    assigned: bool
    """A line gives it a value, as a settings file does."""
    opens_string: bool
    """A string starts with it, as with a message."""
    is_string: bool
    """A string holds it and nothing else, as where a flag is declared or a setting is read."""

    @property
    def line(self) -> int:
        return self.definition.line if self.definition else self.lines[0]


class Spellings(NamedTuple):
    texts: list[str]
    """Those that some file spells."""
    found: list[Spelling]
    """Definitions come first, then code, docs, tests and generated files."""
    unread: Counter[str]
    """The files that may spell a text and were not read, by the reason."""


def find_spellings(reader: IndexReader, texts: Sequence[str], first: Role = "code") -> Spellings:
    named = [symbol for text in texts for symbol in reader.symbols_named(text, MAX_DEFINITIONS) if symbol.key]
    # A test's namesake is no definition of what production code defines.
    definitions = {each.file_path: each for each in reversed([each for each in named if not each.is_test] or named)}
    found, seen, unread = [], set[str](), Counter[str]()
    room = MAX_CHARACTERS
    for position, file in enumerate(_candidates(reader, texts)):
        if file.skipped in NEVER_READ or position >= MAX_FILES or room < 0:
            unread[file.skipped if file.skipped in NEVER_READ else "over the limit"] += 1
            continue
        if file.skipped and not _may_hold(os.path.join(reader.project.root, file.path), texts):
            continue
        source = read_text(reader.project, file.path) or ""
        room -= len(source)
        if here := [text for text in texts if text in source]:
            seen.update(here)
            found.append(_spelling(file, source, here, definitions.get(file.path)))
            room -= LINE_COST * len(found[-1].lines)
    found.sort(key=lambda spelling: _order(spelling, first))
    return Spellings([text for text in texts if text in seen], found, unread)


def first_spelling(reader: IndexReader, text: str) -> File | None:
    """Returns a file that spells a text, in production code if it can. It reads only a few, and so may miss one."""
    query = _query(text)
    files = reader.select_files("f.skipped = '' AND f.id IN (SELECT rowid FROM file_search(?))", query) if query else []
    files.sort(key=lambda file: ROLE_ORDER.index(role_of(file)))
    return next((file for file in files[:SAMPLED_FILES] if text in (read_text(reader.project, file.path) or "")), None)


def _may_hold(path: str, texts: Sequence[str]) -> bool:
    """Looks at a file's bytes alone, since a project may have thousands of translations."""
    try:
        with open(path, "rb", buffering=0) as file:
            data = file.read(min(os.fstat(file.fileno()).st_size, limits.MAX_FILE_BYTES))
    except OSError:
        return False
    return any(text.encode() in data for text in texts)


def _candidates(reader: IndexReader, texts: Sequence[str]) -> list[File]:
    """Lists the files with a text's terms, and those whose terms the index holds in part or not at all."""
    queries = list(map(_query, texts))
    has_terms = "f.id IN (SELECT rowid FROM file_search(?))" if all(queries) else "?"
    # A stamp starts with the file's size, and is empty just after a write.
    is_long = f"f.language = '' AND (f.stamp = '' OR CAST(f.stamp AS INT) > {limits.MAX_TEXT_CHARACTERS})"
    files = reader.select_files(
        f"f.skipped != 'binary' AND (f.skipped IN {NEVER_READ + WITHOUT_TERMS} OR {is_long} OR {has_terms})",
        " OR ".join(f"({query})" for query in queries) if all(queries) else 1,
    )
    return sorted(files, key=lambda file: (bool(file.skipped), file.is_test))


def _query(text: str) -> str:
    """Builds a full-text query that each file with this text matches, even where a longer word holds it."""
    split = map(identifier_terms, re.findall(IDENTIFIER, spaced(text)))
    pieces = [piece for terms in split for piece in terms[:-1] or terms]
    if not pieces:
        return ""
    # The first piece may be the end of another word, and the last may be the start of one.
    *inner, last = pieces[1:] or pieces
    start = last[:STEM].rstrip("y") or last  # Stemming turns a final y into i.
    return " AND ".join([*(f'"{piece}"' for piece in inner[:MAX_TERMS]), f'("{last}" OR "{start}"*)'])


def _spelling(file: File, source: str, texts: Sequence[str], definition: Symbol | None) -> Spelling:
    lines: set[int] = set()
    whole = assigned = opens_string = is_string = False
    for text in texts:
        for line, before, after in _occurrences(source, text):
            lines.add(line)
            if not (_continues(before[-1:], text[0]) or _continues(after[:1], text[-1])):
                whole = True
                assigned = assigned or (not before.strip(" \t\"'") and re.match(r"[\"']?\s*[:=]", after) is not None)
                opens_string = opens_string or STRING_START.search(before) is not None
                is_string = is_string or text[0] in QUOTES or (before[-1:] in QUOTES and after[:1] == before[-1:])
    return Spelling(file, sorted(lines), definition, whole, assigned, opens_string, is_string)


def _occurrences(source: str, text: str) -> Iterator[tuple[int, str, str]]:
    """Yields the line of each occurrence, with some of what stands before and after it on that line."""
    line, counted, position = 1, 0, -1
    while (position := source.find(text, position + 1)) >= 0:
        line, counted = line + source.count("\n", counted, position), position
        end = position + len(text)
        yield line, source[max(0, position - 80) : position].rpartition("\n")[2], source[end : end + 8]


def _continues(neighbour: str, edge: str) -> bool:
    return all(each.isascii() and (each.isalnum() or each == "_") for each in (neighbour, edge))


def _order(spelling: Spelling, first: Role) -> tuple[object, ...]:
    file, definition, role = spelling.file, spelling.definition, role_of(spelling.file)
    return (
        first not in ("code", role),
        definition is None or definition.is_test,
        bool(file.skipped),
        not spelling.whole,
        definition is None,
        ROLE_ORDER.index(role),
        is_peripheral(file.path),
        -definition.rank if definition else 0,
        not file.language,
        not spelling.assigned,
        not spelling.is_string,
        -len(spelling.lines),
        file.path,
    )
