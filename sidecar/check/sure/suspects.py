"""Names the files that may use a symbol. The index only narrows the search, so it may be behind or absent."""

import re
from collections.abc import Callable, Collection, Iterable

from sidecar.check.sure.scene import Scene
from store.code.model.graph import Edge, EdgeKind
from store.code.model.words import identifier_terms
from store.code.resolution.inspection import SymbolRef

FEW_FILES = 40
"""If no more files spell a name, all are judged. Otherwise the graph says which of them can mean the symbol."""
_WORD_START = re.compile(rb"(?<!\w)|(?<=\\[nt])")
"""A notebook spells a line break as `\\n`."""
_WORD_END = re.compile(rb"(?!\w)")


class Suspects:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._code, self._codebase = scene, scene.code, scene.codebase
        self._unindexed: dict[str, list[str]] = {}

    def spelling(self, words: Iterable[str], like: str) -> list[str]:
        """Lists the files that may spell one of these words, in the languages that can use the file `like`."""
        words = list(words)
        indexed = [path for word in words for path in self._holding(word)]
        return self._kin([*self.unindexed(words, like), *indexed], like)

    def unindexed(self, words: Collection[str], like: str) -> list[str]:
        """Lists the files that spell one of these words and of which the index may know too little."""
        family = self._scene.locator.family(like)
        if family not in self._unindexed:
            self._unindexed[family] = self._kin(self._codebase.unindexed, like)
        return [path for path in self._unindexed[family] if self._scene.is_late or self.spells(path, words)]

    def spells(self, path: str, words: Collection[str]) -> bool:
        data = self._scene.locator.content(path) or b""
        pieces = (_longest_piece(word).encode(errors="replace") for word in words)
        return any(_has_word(data, piece) for piece in pieces)

    def users(
        self, place: SymbolRef, kinds: Collection[EdgeKind] = (), is_suspect: Callable[[Edge], object] = bool
    ) -> list[str] | None:
        """Lists the files from which the graph has such an edge to a symbol, or None if it lacks the symbol."""
        symbols = self._code.symbols_keyed(*place)
        edges = (edge for symbol in symbols for edge in self._code.incoming(symbol, kinds))
        return list(dict.fromkeys(edge.symbol.file_path for edge in edges if is_suspect(edge))) if symbols else None

    def around(
        self,
        place: SymbolRef,
        words: Collection[str],
        kinds: Collection[EdgeKind] = (),
        is_suspect: Callable[[Edge], object] = bool,
    ) -> list[str]:
        """Lists the files that may use a symbol that still stands."""
        users = self.users(place, kinds, is_suspect)
        if users is None:
            return self.spelling(words, place[0])
        return list(dict.fromkeys([*self.unindexed(words, place[0]), *users]))

    def _holding(self, word: str) -> Iterable[str]:
        piece = _longest_piece(word)
        terms = identifier_terms(piece) if len(piece) > 1 and not piece[0].isdigit() else ()
        return self._code.holding(terms[-1]) if terms else sorted(self._codebase.paths)

    def _kin(self, paths: Iterable[str], like: str) -> list[str]:
        family = self._scene.locator.family(like)
        return [path for path in dict.fromkeys(paths) if self._scene.locator.family(path) == family]


def _has_word(data: bytes, word: bytes) -> bool:
    at = data.find(word)
    while at >= 0 and not (_WORD_START.match(data, at) and _WORD_END.match(data, at + len(word))):
        at = data.find(word, at + 1)
    return at >= 0


def _longest_piece(word: str) -> str:
    return max(re.findall(r"\w+", word), key=len, default="_")
