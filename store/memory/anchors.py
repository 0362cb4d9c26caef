"""Finds a note's code on disk: unchanged, changed, under a new name or in another file, or gone.

It reads the files themselves, since the index may lag behind an edit. Code is known again by hashes of its lines, with
its own name left out; no line is stored.
"""

import os
import re
from collections.abc import Iterable, Sequence
from stat import S_ISDIR
from typing import NamedTuple
from zlib import crc32

from store.code.model.graph import plain_key
from store.code.model.text import file_stamp
from store.code.query.worktree import read_text
from store.memory.model import Anchor
from store.project import Project

SKETCH_LINES = 16
SHORTEST_LINE = 4
"""The shortest line that is hashed. Shorter ones, such as a closing brace, are in everything."""
SAME_CODE = 0.5
"""More than this share of the sketch must be found again: a shared signature alone is half of a tiny function."""
FEWEST_LINES_APART = 3
"""The fewest lines by which code is known under another name in another file. Fewer may be a coincidence."""
FOLDER = "folder"


class _Region(NamedTuple):
    """Holds the line hashes of a symbol or, when it has no key, of a whole file."""

    key: str
    lines: Sequence[int]
    hashes: list[int]


class AnchorFinder:
    """Makes anchors and follows them. It reads and parses each file at most once, so it serves one reply only."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._texts: dict[str, str | None] = {}
        self._symbols: dict[str, list[_Region]] = {}
        self._wholes: dict[str, list[_Region]] = {}
        self._stamps: dict[str, str] = {}

    @property
    def parsed(self) -> int:
        return len(self._symbols)

    def stamp(self, path: str) -> str:
        """Returns a value that changes with the file, and is empty when the file is absent."""
        if path not in self._stamps:
            try:
                status = os.stat(self._project.absolute(path))
                self._stamps[path] = FOLDER if S_ISDIR(status.st_mode) else file_stamp(status)
            except OSError:
                self._stamps[path] = ""
        return self._stamps[path]

    def at(self, path: str, key: str) -> Anchor | None:
        """Returns an anchor for this file, folder or symbol, or None if it is not there."""
        stamp = self.stamp(path)
        if not stamp:
            return None
        regions = self._regions(path, key)
        region = next((region for region in regions if region.key == key), None)
        if region is None:
            return None if key else Anchor(path, stamp=stamp)
        sketch = sorted(set(region.hashes))[:SKETCH_LINES]
        checksum = crc32(repr(region.hashes).encode())
        anchor = Anchor(path, key, "current", region.lines, stamp, checksum, len(region.hashes), sketch)
        return anchor._replace(
            lookalikes=[other.key for other in regions if other is not region and _match(anchor, other)]
        )

    def follow(self, anchor: Anchor, last: Anchor, elsewhere: Iterable[str]) -> Anchor:
        """Returns where a note's code is now. `anchor` is that code as the note knew it, and `last` as last seen."""
        found = None
        stamp = self.stamp(last.path)
        if last.state != "gone" or stamp != last.stamp:
            found = self.at(last.path, last.key) or self._renamed(last, [last.path]) or self.at(anchor.path, anchor.key)
        found = found or self._renamed(last, (path for path in elsewhere if self._may_hold(path, last)))
        if found is None:
            return last._replace(state="gone", stamp=stamp)
        return found if found.checksum == anchor.checksum else found._replace(state="changed")

    def _renamed(self, last: Anchor, paths: Iterable[str]) -> Anchor | None:
        matches = [
            (share, _own_name(region.key) == _own_name(last.key), path, region.key)
            for path in paths
            for region in self._regions(path, last.key)
            if _may_succeed(last, path, region.key) and (share := _match(last, region))
        ]
        return self.at(*max(matches)[2:]) if matches else None

    def _may_hold(self, path: str, last: Anchor) -> bool:
        """Tells cheaply, before any parsing, whether a file may hold the code.

        The line that names the symbol is hashed differently here, so one more match is allowed for.
        """
        text = self._text(path) if path != last.path and last.sketch else None
        if text is None or (len(last.sketch) < FEWEST_LINES_APART and _own_name(last.key) not in text):
            return False
        (whole,) = self._regions(path, "")
        return len(set(last.sketch).intersection(whole.hashes)) + 1 > SAME_CODE * len(last.sketch)

    def _regions(self, path: str, key: str) -> list[_Region]:
        """Returns the file's symbols if a symbol is wanted, or else the whole file."""
        text = self._text(path)
        if text is None:
            return []
        found = self._symbols if key else self._wholes
        if path not in found:
            found[path] = _symbols(path, text) if key else [_Region("", (), _hashes(text.split("\n"), ""))]
        return found[path]

    def _text(self, path: str) -> str | None:
        if path not in self._texts:
            self._texts[path] = read_text(self._project, path)
        return self._texts[path]


def _symbols(path: str, text: str) -> list[_Region]:
    from store.code.languages.registry import definitions
    from store.code.model.languages import language_of

    lines, language = text.split("\n"), language_of(path)
    return [
        _Region(
            each.key, (each.start_line, each.end_line), _hashes(lines[each.start_line - 1 : each.end_line], each.name)
        )
        for each in (definitions(language, text.encode(errors="replace")) if language else ())
        if each.key
    ]


def _hashes(lines: Iterable[str], name: str) -> list[int]:
    """Hashes the lines that say something, without their spacing and without the symbol's own name."""
    unnamed = (_without_word(line, name) if name and name in line else line for line in lines)
    bare = ("".join(line.split()) for line in unnamed)
    return [crc32(line.encode(errors="replace")) for line in bare if len(line) >= SHORTEST_LINE]


def _without_word(line: str, word: str) -> str:
    return "".join(part for part in re.split(r"(\w+)", line) if part != word)


def _match(anchor: Anchor, region: _Region) -> float:
    """Returns the share of the sketch that the region holds, or 0 if it is other code, such as the class around it."""
    if not anchor.sketch or not anchor.size / 2 <= len(region.hashes) <= anchor.size * 2:
        return 0
    share = len(set(region.hashes).intersection(anchor.sketch)) / len(anchor.sketch)
    return share - abs(len(region.hashes) - anchor.size) / (100 * anchor.size) if share > SAME_CODE else 0


def _may_succeed(last: Anchor, path: str, key: str) -> bool:
    if path == last.path:
        return key not in last.lookalikes
    return _own_name(key) == _own_name(last.key) or len(last.sketch) >= FEWEST_LINES_APART


def _own_name(key: str) -> str:
    return plain_key(key).rpartition(".")[2]
