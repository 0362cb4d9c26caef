"""Gives `understand` its line on the last session that changed a symbol."""

import os
import time
from datetime import date
from functools import partial
from typing import NamedTuple

from hints.quoting import plain
from sidecar.tools.framework.context import ToolContext
from store.code.model.graph import Symbol
from store.errors import SidecarError
from store.memory.recall import source
from store.memory.recall.cache import Index, with_index
from store.memory.recall.changes import Changes
from store.sessions.storage.journal import Journal

SECONDS = 0.01
"""The time for taking in edits. With more of them waiting, the line is left out, and the next call goes on."""
PROMPT = 100
VERBS = {"added": "added", "modified": "changed", "signature": "changed", "removed": "removed", "moved": "moved"}


class LastChange(NamedTuple):
    session_id: str
    """As much of it as tells it from the others."""
    date: str
    change: str
    symbol: str
    """The name under which it changed, which may be that of its class."""
    prompt: str
    in_another_work_tree: bool

    def line(self, name: str) -> str:
        what = "it" if self.symbol == name.partition("#")[0] else self.symbol
        where = " in another work tree" * self.in_another_work_tree
        why = f", after the prompt: {self.prompt}" * bool(self.prompt)
        return f"last recorded edit: session {self.session_id} {self.change} {what}{where} on {self.date}{why}"


def last_change(context: ToolContext, symbol: Symbol) -> LastChange | None:
    """Returns None if no session is known to have changed the symbol, or if that cannot be found out at once."""
    if context.journal is None or not os.path.exists(context.project.journal_path):
        return None
    try:
        return with_index(context.project, partial(_last_change, context.journal, symbol), patience=0)
    except SidecarError:
        return None


def _last_change(journal: Journal, symbol: Symbol, index: Index) -> LastChange | None:
    changes = Changes(index, journal)
    if not changes.update(time.monotonic() + SECONDS):
        return None
    for change in changes.history(symbol.file_path, symbol.key)[:1]:
        for entry in source.entries_at(journal, [change.entry]).values():
            return LastChange(
                plain(source.short_id_of(journal, entry.session_id)),
                str(date.fromtimestamp(change.at)),
                VERBS[change.change],
                plain(change.key),
                plain(source.prompt_before(journal, entry), PROMPT),
                entry.root not in ("", journal.project.root),
            )
    return None
