"""Reads what a state folder knows of its repository's files, to recognise that repository where no signs can.

That is so for state which an earlier release stored, and for folders that have no commits. The databases are only
read, in whichever format they are, and one that cannot be read says nothing.
"""

import glob
import json
import os
import re
from collections import defaultdict
from contextlib import closing, suppress
from functools import cached_property
from typing import Any

from store.code.model.text import content_digest, file_stamp
from store.code.query.worktree import read_bytes
from store.moves.checkout import Checkout
from store.project import Project, StoredProject, path_key
from store.sessions.events import Edited, Read
from store.sessions.storage.entries import decode_events
from store.sqlite import sqlite3

MOST_ENTRIES = 200
MOST_FILES = 40
FEWEST_UNKNOWN = 3
"""This many files whose contents a repository never had make it another, even if it has files of those names."""
BUSY_SECONDS = 0.2
_STOCK = re.compile(r"(^|/)(\.|LICEN[CS]E|COPYING)")
"""Matches the files that unrelated repositories often have in common."""
_EMPTY = content_digest(b"")


class Traces:
    """Answers whether a checkout is the one that a state folder was written for."""

    def __init__(self, home: str, key: str) -> None:
        self.key = key
        self._stored = StoredProject("", key, home)
        self._indexes = glob.glob(os.path.join(glob.escape(self._stored.cache_dir), "index-*.db"))
        self._written = 0.0
        with suppress(OSError):
            self._written = os.path.getmtime(self._stored.journal_path)

    @cached_property
    def path(self) -> str | None:
        """Returns the path that the key was made from, if a session or an index names it or a work tree inside it."""
        roots = _rows(self._stored.journal_path, "SELECT DISTINCT root FROM sessions")
        roots += [row for index in self._indexes for row in _rows(index, "SELECT value FROM meta WHERE key = 'root'")]
        for (root,) in roots:
            while isinstance(root, str) and root != os.path.dirname(root):
                if path_key(root) == self.key:
                    return root
                root = os.path.dirname(root)
        return None

    def has_written_notes(self) -> bool:
        return bool(_rows(self._stored.journal_path, "SELECT 1 FROM notes WHERE origin != 'journal' LIMIT 1"))

    def has_very_files(self, checkout: Checkout) -> bool:
        """Tells whether a file that was seen is itself there. No copy has its change time."""
        return any(_stamp(checkout, path) in stamps for path, stamps in self._stamps.items())

    def has_moved_files(self, checkout: Checkout) -> bool:
        """Tells whether the files are there as a move leaves them, and not as a clone would have them."""
        kept = sum(
            _stamp(checkout, path).split(":")[:2] in [stamp.split(":")[:2] for stamp in stamps]
            for path, stamps in self._stamps.items()
        )
        if 2 * kept > len(self._stamps):
            return True
        if not self._digests or checkout.made()[0] > self._written:
            return False
        present = self._present(checkout)
        edits = {event.digest for event in self._events if isinstance(event, Edited)} & present
        if edits and edits - (checkout.objects_among(edits) or set()):  # Uncommitted work is in no other clone.
            return True
        return not self._stamps and 2 * len(present) > len(self._digests)

    def has_known_files(self, checkout: Checkout) -> bool:
        """Tells whether the checkout has files with contents that were seen, now or in its history."""
        if self.has_very_files(checkout):
            return True
        contents = self._present(checkout) | (self._in_history(checkout) or set())
        known = [path for path, digests in self._digests.items() if digests & contents]
        is_telling = any(_stamp(checkout, path) and not _STOCK.search(path) for path in known)
        return is_telling or 2 * len(known) > len(self._paths)

    def is_foreign(self, checkout: Checkout) -> bool:
        """Tells whether enough was seen to be sure that the checkout lacks it, now and in its history."""
        if not self._paths or self.has_known_files(checkout):
            return False
        if 2 * sum(bool(_stamp(checkout, path)) for path in self._paths) < len(self._paths):
            return True
        return len(self._digests) >= FEWEST_UNKNOWN and (self._in_history(checkout) is not None or not checkout.git_dir)

    def was_written_for(self, checkout: Checkout) -> bool:
        """Tells whether the checkout has files that were on this disk when the journal was last written."""
        return checkout.made()[1] < self._written and not self.is_foreign(checkout)

    def is_replaced_by(self, checkout: Checkout) -> bool:
        """Tells whether another repository was put at the path after the journal was last written."""
        return 0 < self._written < checkout.made()[1] and self.is_foreign(checkout)

    def _present(self, checkout: Checkout) -> set[str]:
        """Returns the hashes of the files that are there with contents that were seen."""
        project = Project(checkout.path, checkout.path, self._stored.home)
        found = ((read_bytes(project, path), digests) for path, digests in self._digests.items())
        return {digest for data, digests in found if data and (digest := content_digest(data)) in digests}

    def _in_history(self, checkout: Checkout) -> set[str] | None:
        return checkout.objects_among(set().union(*self._digests.values()))

    @property
    def _paths(self) -> set[str]:
        return self._digests.keys() | self._stamps.keys()

    @cached_property
    def _events(self) -> list[Read | Edited]:
        rows = _rows(self._stored.journal_path, f"SELECT events FROM entries ORDER BY id DESC LIMIT {MOST_ENTRIES}")
        return [event for (text,) in rows for event in decode_events(text) if isinstance(event, Read | Edited)]

    @cached_property
    def _indexed(self) -> list[Any]:
        query = f"SELECT path, digest, stamp FROM files LIMIT {MOST_FILES}"
        return _rows(self._stored._replace(root=self.path).index_path, query) if self.path else []

    @cached_property
    def _digests(self) -> dict[str, set[str]]:
        seen = [(event.path, event.digest) for event in self._events]
        seen += [(event.path, event.before) for event in self._events if isinstance(event, Edited)]
        return _grouped([pair for pair in seen + [row[:2] for row in self._indexed] if pair[1] != _EMPTY])

    @cached_property
    def _stamps(self) -> dict[str, set[str]]:
        seen = [(path, stamp) for path, _, stamp in self._indexed]
        for (text,) in _rows(self._stored.journal_path, "SELECT anchor FROM notes WHERE json_valid(anchor)"):
            path, _, _, _, stamp, *_ = json.loads(text)
            seen.append((path, stamp))
        return _grouped([(path, stamp) for path, stamp in seen if stamp.count(":") == 2])


def _grouped(pairs: list[tuple[str, str]]) -> dict[str, set[str]]:
    groups: defaultdict[str, set[str]] = defaultdict(set)
    for path, value in pairs:
        if value and (path in groups or len(groups) < MOST_FILES):
            groups[path].add(value)
    return dict(groups)


def _stamp(checkout: Checkout, path: str) -> str:
    try:
        return file_stamp(os.stat(os.path.join(checkout.path, path)))
    except (OSError, ValueError):
        return ""


def _rows(database: str, query: str) -> list[Any]:
    if os.path.isfile(database):
        with suppress(sqlite3.Error), closing(sqlite3.connect(database, timeout=BUSY_SECONDS)) as connection:
            return connection.execute(query).fetchall()
    return []
