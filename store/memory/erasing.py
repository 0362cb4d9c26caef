"""Erases a note, a session or a project, so that no file of ours still holds it.

Deleting rows is not enough. Text also stands in hints that quoted it, checkpoints, the spool, free pages, the write-
ahead log, copies of a damaged journal, the report, the index of past sessions, and the log of failures.
"""

import glob
import json
import os
import shutil
import time
from collections.abc import Collection
from contextlib import suppress
from typing import Any, NamedTuple

from store.code.db.removal import DatabaseInUseError, remove_database
from store.errors import SidecarError
from store.memory import rows
from store.memory.expiry import drop_report, drop_session
from store.memory.model import Note, note_prefix
from store.memory.quotations import unquote_session
from store.memory.recall.cache import drop_index
from store.memory.tombstones import write_note_tombstone, write_project_tombstone, write_tombstone
from store.project import Project, path_key
from store.sessions.events import SessionKey
from store.sessions.storage import operations, spool
from store.sessions.storage.journal import Journal, JournalError
from store.sessions.storage.operations import Operation
from store.sessions.storage.repair import damaged_copies
from store.settings import FILE_NAME as SETTINGS_FILE

BUSY_TIMEOUT_SECONDS = 10
"""How long to wait for a reader in another process, whose snapshot keeps old pages in the write-ahead log."""


class Erasure(NamedTuple):
    copies: list[str]
    """Damaged journals that had been set aside. They cannot be edited, so they are deleted whole."""
    notes_kept: int = 0
    """The notes that an erased session wrote on purpose."""


def erase_note(journal: Journal, note_id: int) -> Erasure:
    journal.run(operations.drain_spool(journal.project))
    _erase_rule_notes(journal, [note for note in _rule_notes(journal) if note.id == note_id])
    journal.run(_unquote([note_id]))
    journal.run(rows.delete(note_id))
    return Erasure(scrub(journal))


def erase_session(journal: Journal, session_id: str) -> Erasure:
    """Erases a session with its subagents, what was learned from it, and other sessions' hints that quoted that."""
    journal.run(operations.drain_spool(journal.project))
    _erase_rule_notes(journal, [note for note in _rule_notes(journal) if note.session_id == session_id])
    notes = journal.run(rows.origins_by_id(session_id))
    learned = [note_id for note_id, origin in notes.items() if origin == "journal"]
    rules = [rule["text"] for rule in journal.session(SessionKey(session_id)).rules.kept]
    journal.run(unquote_session(session_id, rules))
    journal.run(_unquote(learned))
    journal.run(drop_session(session_id))
    with suppress(OSError):
        write_tombstone(journal.project.home, session_id, time.time())
    return Erasure(scrub(journal), len(notes) - len(learned))


def erase_project(project: Project) -> bool:
    """Erases a project's sessions, notes and index, but not its settings, and returns whether there was anything."""
    try:
        names = [name for name in os.listdir(project.state_dir) if name != SETTINGS_FILE]
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError as error:
        raise _not_erased(error) from error
    try:
        with suppress(DatabaseInUseError):  # On Windows, this has servers let go. What stays open is reported below.
            for path in glob.glob(os.path.join(glob.escape(project.cache_dir), "*.db")):
                remove_database(path)
        for path in (os.path.join(project.state_dir, name) for name in names):
            with suppress(FileNotFoundError):
                shutil.rmtree(path, onerror=_spare_held_locks) if os.path.isdir(path) else os.remove(path)
    except OSError as error:
        raise _not_erased(error) from error
    with suppress(OSError):
        write_project_tombstone(project, time.time())
        os.rmdir(project.state_dir)
    return bool(names)


def scrub(journal: Journal) -> list[str]:
    """Removes every trace of deleted rows from our files, and returns the set-aside copies that it deleted."""
    project = journal.project
    copies = damaged_copies(project)
    try:
        drop_report(project)
        drop_index(project)
        for path in [*copies, *_unreadable_spool(project)]:
            os.remove(path)
    except OSError as error:
        raise _not_erased(error) from error
    try:
        is_clean = journal.run(_rebuild())
    except JournalError:
        is_clean = False
    if not is_clean:
        raise SidecarError(
            "It is erased from the tables, but another process or a full disk kept the files from being rewritten, "
            "so traces may remain. Close other sessions and run `sidecar forget --expired` to finish."
        )
    return copies


def _spare_held_locks(_operation: object, path: str, failure: tuple[object, BaseException, object]) -> None:
    """Passes over a server's lock, which is empty and which Windows cannot delete, and over the folder that has it."""
    left = os.listdir(path) if os.path.isdir(path) else [path]
    if not left or not all(name.endswith(".lock") for name in left):
        raise failure[1]


def _rule_notes(journal: Journal) -> list[Note]:
    return journal.run(rows.of_rules(path_key(journal.project.root)))


def _erase_rule_notes(journal: Journal, notes: Collection[Note]) -> None:
    """Erases notes that were made from standing rules, so that reading a transcript again does not make them anew."""
    if notes:
        journal.run(_unquote([note.id for note in notes]))
    for note in notes:
        journal.run(rows.delete(note.id))
        with suppress(OSError):
            write_note_tombstone(journal.project, note.subject, time.time())


def _unquote(note_ids: Collection[int]) -> Operation[None]:
    """Takes these notes' lines out of the hints and summaries that were kept. The hints stay, so their counts hold."""
    prefixes = tuple(f"{bullet}{note_prefix(note_id)}" for note_id in note_ids for bullet in ("", "- "))
    for table, column in (("entries", "events"), ("marks", "value")):
        for row, text in (yield f"SELECT rowid, {column} FROM {table} WHERE instr({column}, 'Note ')", {}):
            if any(start in text for start in prefixes):
                text = json.dumps(_without_lines(json.loads(text), prefixes), separators=(",", ":"))
                yield f"UPDATE {table} SET {column} = :text WHERE rowid = :row", {"text": text, "row": row}
    yield "DELETE FROM checkpoints", {}


def _without_lines(value: Any, prefixes: tuple[str, ...]) -> Any:
    if isinstance(value, str):
        return "\n".join(line for line in value.split("\n") if not line.startswith(prefixes))
    if isinstance(value, dict):
        return {name: _without_lines(item, prefixes) for name, item in value.items()}
    return [_without_lines(item, prefixes) for item in value] if isinstance(value, list) else value


def _unreadable_spool(project: Project) -> list[str]:
    """Returns the spooled files that a crash left half written, which no writer will ever drain."""
    found = glob.glob(os.path.join(glob.escape(spool.spool_dir(project)), "*"))
    sound = {path for path, _ in spool.waiting(project)}
    return [path for path in found if sound.isdisjoint((path, path + spool.SUFFIX))]


def _rebuild() -> Operation[bool]:
    yield "VACUUM", {}
    ((busy, *_),) = yield "PRAGMA wal_checkpoint(TRUNCATE)", {}
    return not busy


def _not_erased(error: OSError) -> SidecarError:
    return SidecarError(f"Cannot delete {error.filename}: {error.strerror}. Close other sessions and run this again.")
