"""Gives `understand` its line on the last session that changed a symbol."""

import os
import time
from datetime import date
from functools import partial
from typing import NamedTuple

from hints.quoting import plain
from sidecar.tools.framework.context import ToolContext
from sidecar.tools.past.code import CodeHistory, FileState
from store.code.model.graph import Symbol
from store.errors import SidecarError
from store.memory.recall import source
from store.memory.recall.cache import BusyIndexError, Index, with_index
from store.memory.recall.changes import Changes
from store.sessions.storage.journal import Journal

SECONDS = 0.5
"""The time for taking in edits, which only a journal that is new to the index needs. The next call goes on."""
PATIENCE = 0.05
PROMPT = 100
SINCE = {"restored": "the file is back as it was before", "changed": "the file has changed since"}


class LastChange(NamedTuple):
    session_id: str
    """As much of it as tells it from the others."""
    is_this_session: bool
    date: str
    change: str
    symbol: str
    """The name under which it changed, which may be that of its class."""
    replaced: str
    prompt: str
    in_another_work_tree: bool
    since: FileState

    def line(self, name: str) -> str:
        who = "this session" if self.is_this_session else f"session {self.session_id}"
        what = "it" if self.symbol == name.partition("#")[0] else self.symbol
        what += f" in place of {self.replaced}" * bool(self.replaced)
        where = " in another work tree" * self.in_another_work_tree
        since = f" ({SINCE[self.since]})" if self.since else ""
        why = f", after its prompt: {self.prompt}" * bool(self.prompt)
        return f"last recorded edit: {who} {self.change} {what}{where} on {self.date}{since}{why}"


class UnknownChange(NamedTuple):
    unknown: str = "past sessions are still being indexed"

    def line(self, name: str) -> str:
        return f"last recorded edit: not known, as {self.unknown}"


def last_change(context: ToolContext, symbol: Symbol) -> LastChange | UnknownChange | None:
    """Returns None if no session is known to have changed the symbol."""
    if context.journal is None or not os.path.exists(context.project.journal_path):
        return None
    try:
        return with_index(context.project, partial(_last_change, context, context.journal, symbol), PATIENCE)
    except BusyIndexError:
        return UnknownChange()
    except SidecarError:
        return None


def _last_change(
    context: ToolContext, journal: Journal, symbol: Symbol, index: Index
) -> LastChange | UnknownChange | None:
    changes = Changes(index, journal)
    if not changes.update(time.monotonic() + SECONDS):
        return UnknownChange()
    history = CodeHistory(context, journal, changes)
    found = history.changes_of(symbol.file_path, symbol.key)
    entry = found and source.entries_at(journal, [found[0].entry]).get(found[0].entry)
    if not entry:
        return None
    change, is_elsewhere = found[0], entry.root not in ("", context.project.root)
    return LastChange(
        session_id=plain(source.short_id_of(journal, entry.session_id)),
        is_this_session=context.is_recorded and entry.session_id == context.key.session_id,
        date=str(date.fromtimestamp(change.at)),
        change=change.verb,
        symbol=plain(change.key),
        replaced=plain(changes.replaced_by(change)),
        prompt=plain(source.prompt_before(journal, entry), PROMPT),
        in_another_work_tree=is_elsewhere,
        since="" if is_elsewhere else history.state_after(found, symbol.file_path),
    )
