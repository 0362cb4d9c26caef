"""Finds the symbols that this session works with and that a live peer has changed in another work tree.

A peer's edits only say where to look. What is reported is read from the files of both work trees as they are now.
"""

import os
import re
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from typing import Literal
from zlib import crc32

from hints.peers import Divergence
from sidecar.check.sure.changes import spellings
from sidecar.check.sure.scene import Scene
from sidecar.check.sure.successors import successor_of
from sidecar.peers.history import version_before
from sidecar.peers.workspace import Workspace
from store.code.model.graph import Definition, plain_key
from store.code.model.languages import language_family
from store.code.model.text import content_digest
from store.code.query.worktree import read_bytes
from store.records import NamedTuple
from store.sessions.events import Event, Prompted, Queried, Reshaped, SessionKey
from store.sessions.session import Session
from store.sessions.storage.peers import DatedEdit

CLEARED = "cleared symbols"
"""The mark that lists what was looked into and is no news, so that later hooks need not parse the files again."""
MAX_CLEARED = 400
RECENT_FILES = 40
"""How many of the session's latest edited files are searched for uses."""

Fate = tuple[Literal["renamed", "moved", "reshaped", "removed"], str]
Groups = dict[str, list[Definition]]


class ForeignChange(NamedTuple):
    """A peer's edit in another work tree that removed a symbol or changed its signature."""

    dated: DatedEdit
    symbol: str

    @property
    def place(self) -> tuple[str, str]:
        return self.dated.edit.path, self.symbol

    @property
    def words(self) -> list[str]:
        return spellings(Reshaped(*self.place))


def foreign_changes(space: Workspace) -> list[ForeignChange]:
    latest = {
        (root, path, plain_key(key)): dated
        for (root, path), history in space.histories.items()
        for dated in filter(space.is_foreign, history if root != space.root else ())
        for key, change in dated.edit.symbols
        if key and change in ("removed", "signature")
    }
    return [ForeignChange(dated, key) for (_, _, key), dated in latest.items()]


class OtherTrees:
    def __init__(self, space: Workspace, session: Session, now: float) -> None:
        self._space, self._session, self._now = space, session, now

    def news(self, key: SessionKey, events: Sequence[Event], said: Container[str]) -> Iterator[Divergence]:
        """Yields each change once when the agent is asked about the symbol, and once when its edits involve it."""
        cleared: list[int] = self._space.journal.mark(key, CLEARED) or []
        count = len(cleared)
        for change in foreign_changes(self._space):
            name = " ".join([change.dated.key.session_id, *change.place])
            if f"diverged {name}" in said:
                continue
            if (files := self._suspects(change)) and (state := self._state(change, files)) not in cleared:
                if found := self.in_edits(change):
                    yield found._replace(keys=(f"diverged {name}",))
                    continue
                cleared.append(state)
            is_asked = f"asked {name}" not in said and any(_asks_about(event, change) for event in events)
            if is_asked and (fate := self._fate(change)):
                yield self._described(change, fate, "asks")._replace(keys=(f"asked {name}",))
        if len(cleared) > count:
            self._space.journal.set_mark(key, CLEARED, cleared[-MAX_CLEARED:])

    def _state(self, change: ForeignChange, files: Sequence[str]) -> int:
        """Returns a checksum of all that the verdict on a change depends on."""
        versions = [change.dated.edit.digest, *map(self._space.digest, [change.place[0], *files])]
        return crc32(repr([change.place, versions]).encode())

    def in_edits(self, change: ForeignChange) -> Divergence | None:
        """Describes a change if it still stands, and the session has edited the symbol or code that uses it."""
        files = self._suspects(change)
        if not files or not (fate := self._fate(change)):
            return None
        if self._has_edited(change):
            return self._described(change, fate, "edits")
        place = next((f"{path}:{line}" for path in files for line in self._uses(path, change)), "")
        return self._described(change, fate, "uses")._replace(place=place) if place else None

    def _described(self, change: ForeignChange, fate: Fate, contact: Literal["edits", "uses", "asks"]) -> Divergence:
        dated = change.dated
        peer = self._space.peer(dated.key.session_id, dated.at)
        return Divergence((), peer, dated.root, *change.place, *fate, self._now - dated.at, contact)

    @cached_property
    def _edited(self) -> list[str]:
        """Lists the files that the session has edited in this work tree, the latest first."""
        space = self._space
        return [
            path
            for path in reversed(self._session.edits.files)
            if any(map(space.is_own, space.histories.get((space.root, path), ())))
            and not self._session.edits.is_reverted(path)
        ][:RECENT_FILES]

    def _has_edited(self, change: ForeignChange) -> bool:
        path, symbol = change.place
        keys = self._session.edits.files[path]["symbols"] if path in self._edited else ()
        return any(f"{plain_key(key)}.".startswith(f"{symbol}.") for key in keys)

    def _suspects(self, change: ForeignChange) -> list[str]:
        """Lists the edited files that may involve a symbol, by their text alone."""
        home, words = change.place[0], [word.encode(errors="replace") for word in change.words]
        return [
            path
            for path in self._edited
            if (path == home and self._has_edited(change))
            or (
                language_family(path) == language_family(home)
                and any(word in (self._space.locator.content(path) or b"") for word in words)
            )
        ]

    def _uses(self, path: str, change: ForeignChange) -> list[int]:
        """Lists the lines that surely lead to a symbol, in the parts of a file that the session changed."""
        edit = self._session.edits.files[path]
        outline = self._space.outline(path, self._space.digest(path)) or []
        spans = [(each.start_line, each.end_line) for each in outline if each.key and each.key in edit["symbols"]]
        spans += [(edit["lines"][0], edit["lines"][1])] if edit["lines"] and not spans else []
        is_new = not edit["original"]  # Not every client says that a write created its file.
        links = (link for use in self._scene.resolver.reaches(path, change.words, True) for link in use.links)
        return [
            link.line
            for link in sorted(links, key=lambda link: (link.kind == "imports", link.line))
            if link.confidence == "resolved"
            and (link.target_path, plain_key(link.target_key)) == change.place
            and (is_new or any(start <= link.line <= end for start, end in spans))
        ]

    @cached_property
    def _scene(self) -> Scene:
        return Scene(self._space.locator, self._space.code, self._session, {})

    def _fate(self, change: ForeignChange) -> Fate | None:
        """Compares a symbol here, in the other work tree, and as it was there before the peer's edits."""
        space, (path, key), root = self._space, change.place, change.dated.root
        here, there = _groups(space.outline(path, space.digest(path))), self._in_tree(root, path)
        first = next(dated for dated in space.histories[root, path] if any(_names(dated, key)))
        version = version_before(first.edit)
        before = (None if version is None else _groups(space.outline(path, version))) or {}
        if here is None or there is None or (version is not None and before and key not in before):
            return None
        if key in there:
            shapes = [_shape(each.get(key, [])) for each in (here, there, before)]
            is_news = key in here and shapes[1] not in (shapes[0], shapes[2])
            matters = is_news and (self._has_edited(change) or not _takes_old_calls(here[key], there[key]))
            return ("reshaped", there[key][0].signature) if matters else None
        successor = successor_of(key, before, there) if key in before else ""
        if key not in here:  # This session has removed or renamed it too, which is a clash only if the names differ.
            is_same = any(group[0].name == successor for group in here.values())
            return ("renamed", successor) if successor and not is_same and self._has_edited(change) else None
        if new_home := self._new_home(change):
            return "moved", new_home
        return ("renamed", successor) if successor else ("removed", "")

    def _new_home(self, change: ForeignChange) -> str:
        (home, key), tree = change.place, change.dated.root
        arrivals = (
            path
            for (root, path), history in self._space.histories.items()
            if root == tree and path != home and any("added" in _names(dated, key) for dated in history)
        )
        return next((path for path in arrivals if key in (self._in_tree(tree, path) or {})), "")

    def _in_tree(self, root: str, path: str) -> Groups | None:
        tree = self._space.project._replace(root=root)
        if not os.path.isdir(root):
            return None
        data = read_bytes(tree, path)
        if data is None:
            return None if os.path.lexists(tree.absolute(path)) else {}
        return _groups(self._space.outline(path, content_digest(data), data))


def _names(dated: DatedEdit, key: str) -> list[str]:
    """Lists how an edit changed a symbol's overloads."""
    return [symbol.change for symbol in dated.edit.symbols if plain_key(symbol.key) == key]


def _groups(outline: Sequence[Definition] | None) -> Groups | None:
    groups: Groups = {}
    for definition in outline or ():
        groups.setdefault(plain_key(definition.key), []).append(definition)
    return None if outline is None else groups


def _shape(overloads: Sequence[Definition]) -> set[str]:
    return {"".join(each.signature.split()) for each in overloads}


def _takes_old_calls(old: Sequence[Definition], new: Sequence[Definition]) -> bool:
    """Tells whether each overload has only gained optional parameters."""

    def extends(was: Definition, now: Definition) -> bool:
        kept, present = was.parameters or (), now.parameters or ()
        has_types = now.inputs[: len(was.inputs)] == was.inputs and now.output == was.output
        return has_types and present[: len(kept)] == kept and not any(each.required for each in present[len(kept) :])

    return all(any(extends(was, now) for now in new) for was in old)


def _asks_about(event: Event, change: ForeignChange) -> bool:
    """Tells whether a call of our tools is about the symbol, or a prompt spells it as code and not as a plain word."""
    if isinstance(event, Queried):
        return event.target is not None and (event.target[0], plain_key(event.target[1])) == change.place
    if not isinstance(event, Prompted):
        return False
    name = change.words[-1]
    is_code = "_" in name or name[1:] != name[1:].lower()
    word = re.escape(name)
    pattern = rf"(?<!\w){word}(?!\w)" if is_code else rf"[`.]{word}(?![\w/])|(?<!\w){word}[(`]"
    return name in event.text and re.search(pattern, event.text) is not None
