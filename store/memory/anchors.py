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

from store.code.model import plain_key
from store.code.saved import read_text
from store.code.text import file_stamp
from store.memory.model import Place
from store.project import Project

SKETCH_LINES = 16
SHORTEST_LINE = 4
"""Shorter lines, such as a closing brace, are in everything."""
SAME_CODE = 0.5
"""More than this share of the sketch must be found again: a shared signature alone is half of a tiny function."""
FEWEST_LINES_APART = 3
"""With fewer, code under another name in another file is too likely a coincidence."""
FOLDER = "folder"


class _Piece(NamedTuple):
    """A symbol, or with no key the whole file."""

    key: str
    lines: Sequence[int]
    hashes: list[int]


class Finder:
    """Reads and parses each file at most once, so it serves one moment only."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._texts: dict[str, str | None] = {}
        self._symbols: dict[str, list[_Piece]] = {}
        self._wholes: dict[str, list[_Piece]] = {}
        self._stamps: dict[str, str] = {}

    @property
    def parsed(self) -> int:
        return len(self._symbols)

    def stamp(self, path: str) -> str:
        """Differs once the file has changed. Empty when it is absent."""
        if path not in self._stamps:
            try:
                status = os.stat(self._project.absolute(path))
                self._stamps[path] = FOLDER if S_ISDIR(status.st_mode) else file_stamp(status)
            except OSError:
                self._stamps[path] = ""
        return self._stamps[path]

    def at(self, path: str, key: str) -> Place | None:
        stamp = self.stamp(path)
        if not stamp:
            return None
        pieces = self._pieces(path, key)
        piece = next((piece for piece in pieces if piece.key == key), None)
        if piece is None:
            return None if key else Place(path, stamp=stamp)
        sketch = sorted(set(piece.hashes))[:SKETCH_LINES]
        checksum = crc32(repr(piece.hashes).encode())
        place = Place(path, key, "current", piece.lines, stamp, checksum, len(piece.hashes), sketch)
        return place._replace(lookalikes=[other.key for other in pieces if other is not piece and _match(place, other)])

    def follow(self, anchor: Place, last: Place, elsewhere: Iterable[str]) -> Place:
        """`anchor` is the code as the note knew it, and `last` is where it was last seen."""
        found = None
        stamp = self.stamp(last.path)
        if last.state != "gone" or stamp != last.stamp:
            found = self.at(last.path, last.key) or self._renamed(last, [last.path]) or self.at(anchor.path, anchor.key)
        found = found or self._renamed(last, (path for path in elsewhere if self._may_hold(path, last)))
        if found is None:
            return last._replace(state="gone", stamp=stamp)
        return found if found.checksum == anchor.checksum else found._replace(state="changed")

    def _renamed(self, last: Place, paths: Iterable[str]) -> Place | None:
        matches = [
            (share, _own_name(piece.key) == _own_name(last.key), path, piece.key)
            for path in paths
            for piece in self._pieces(path, last.key)
            if _may_succeed(last, path, piece.key) and (share := _match(last, piece))
        ]
        return self.at(*max(matches)[2:]) if matches else None

    def _may_hold(self, path: str, last: Place) -> bool:
        """A cheap test before parsing. The line that names the symbol is hashed differently, and is not found."""
        text = self._text(path) if path != last.path and last.sketch else None
        if text is None or (len(last.sketch) < FEWEST_LINES_APART and _own_name(last.key) not in text):
            return False
        (whole,) = self._pieces(path, "")
        return len(set(last.sketch).intersection(whole.hashes)) + 1 > SAME_CODE * len(last.sketch)

    def _pieces(self, path: str, key: str) -> list[_Piece]:
        """The file's symbols if a symbol is wanted, else the file."""
        text = self._text(path)
        if text is None:
            return []
        found = self._symbols if key else self._wholes
        if path not in found:
            found[path] = _symbols(path, text) if key else [_Piece("", (), _hashes(text.split("\n"), ""))]
        return found[path]

    def _text(self, path: str) -> str | None:
        if path not in self._texts:
            self._texts[path] = read_text(self._project, path)
        return self._texts[path]


def _symbols(path: str, text: str) -> list[_Piece]:
    from store.code.extraction.extract import definitions
    from store.code.languages.table import language_of

    lines, language = text.split("\n"), language_of(path)
    return [
        _Piece(
            each.key, (each.start_line, each.end_line), _hashes(lines[each.start_line - 1 : each.end_line], each.name)
        )
        for each in (definitions(language, text.encode(errors="replace")) if language else ())
        if each.key
    ]


def _hashes(lines: Iterable[str], name: str) -> list[int]:
    """Of the lines that say something, without their spacing."""
    unnamed = (_without_word(line, name) if name and name in line else line for line in lines)
    bare = ("".join(line.split()) for line in unnamed)
    return [crc32(line.encode(errors="replace")) for line in bare if len(line) >= SHORTEST_LINE]


def _without_word(line: str, word: str) -> str:
    return "".join(part for part in re.split(r"(\w+)", line) if part != word)


def _match(place: Place, piece: _Piece) -> float:
    """The share of the sketch that the piece holds; 0 when it is other code, such as the class around it."""
    if not place.sketch or not place.size / 2 <= len(piece.hashes) <= place.size * 2:
        return 0
    share = len(set(piece.hashes).intersection(place.sketch)) / len(place.sketch)
    return share - abs(len(piece.hashes) - place.size) / (100 * place.size) if share > SAME_CODE else 0


def _may_succeed(last: Place, path: str, key: str) -> bool:
    if path == last.path:
        return key not in last.lookalikes
    return _own_name(key) == _own_name(last.key) or len(last.sketch) >= FEWEST_LINES_APART


def _own_name(key: str) -> str:
    return plain_key(key).rpartition(".")[2]
