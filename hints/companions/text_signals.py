"""Derives signals from a shortlisted file's text: the very words and lines of the change that it holds."""

import re
from collections.abc import Iterable
from math import log1p

from hints.companions.clues import Clues
from hints.companions.code_signals import word_kinds
from hints.companions.delta import Delta, is_compound, telling
from hints.ranking.names import base_name

MAX_LINES = 200
FEW_LINES = 8
MAX_FRAGMENTS = 6
MAX_WORDS = 8
"""Of the rare words that the index found in a file, those that are counted in its text."""
MAX_COMMON = 12
SHORTEST_LINE = 12
TOKEN = r"\w+(?:[.-]\d\w*)*|\S"


class Probes:
    """What to look for in the text of other files."""

    def __init__(self, clues: Clues) -> None:
        deltas = clues.deltas
        self.removed = _telling(line for delta in deltas for line in delta.removed)
        self.held: dict[str, set[str]] = {}
        """For each file that was looked at, the removed lines that it has."""
        self.replaced = list(dict.fromkeys(part for delta in deltas for part in _replaced(delta)))[:MAX_FRAGMENTS]
        """Pieces of lines that were replaced by something else."""
        self.kinds = word_kinds(clues)
        self.words: dict[str, list[tuple[str, int]]] = {}
        """For each file, the words that it may spell, the rarest first, each with the number of such files."""
        for word, paths in sorted(clues.spelling.items(), key=lambda found: len(found[1])):
            for path in paths:
                self.words.setdefault(path, []).append((word, len(paths)))
        self.common = telling((word for word, kind in self.kinds.items() if kind != "kept"), MAX_COMMON)
        self.file_names = [name for delta in deltas[:4] if len(name := base_name(delta.path)) > 5]

    def signals_of(self, path: str, text: str) -> dict[str, float]:
        self.held[path] = self._removed_in(text)
        removed = len(self.held[path])
        found = {
            "text.removed": log1p(removed),
            "text.removed_share": removed / (len(self.removed) + 1),
            "text.replaced": sum(part in text for part in self.replaced) / (len(self.replaced) + 0.5),
            "text.coverage": sum(word in text for word in self.common) / (len(self.common) + 1),
            "text.file_name": float(any(name in text for name in self.file_names)),
        }
        for word, files in self.words.get(path, [])[:MAX_WORDS]:
            weight = log1p(text.count(word)) * (1.0 if is_compound(word) else 0.4) / files**0.5
            for name in (f"text.{self.kinds.get(word, 'kept')}", "text.words"):
                found[name] = found.get(name, 0.0) + weight
        return found

    def _removed_in(self, text: str) -> set[str]:
        """Finds the removed lines in a text.

        Searching for a few lines is quicker than splitting the text, and most texts have none of them.
        """
        if len(self.removed) <= FEW_LINES and not any(line in text for line in self.removed):
            return set()
        return self.removed.intersection(map(str.strip, text.split("\n")))


def _telling(lines: Iterable[str]) -> set[str]:
    return set([line for line in lines if len(line) >= SHORTEST_LINE][:MAX_LINES])


def _replaced(delta: Delta) -> list[str]:
    """Returns the tokens in which a removed line differs from a like added one, and one more on each side."""
    found = []
    added = [re.findall(TOKEN, line[:200]) for line in delta.added[:12]]
    for line in delta.removed[:6] if added else ():
        matches = list(re.finditer(TOKEN, line[:200]))
        tokens = [match[0] for match in matches]
        head, tail = max(((_shared(tokens, new), _shared(tokens[::-1], new[::-1])) for new in added), key=sum)
        if tokens and 2 * (head + tail) >= len(tokens):
            first, last = sorted((max(0, head - 2), min(len(tokens) - 1, max(0, len(tokens) - tail))))
            part = line[matches[min(first, len(tokens) - 1)].start() : matches[min(last, len(tokens) - 1)].end()]
            if len(part) > 5 and not any(part in new for new in delta.added):
                found.append(part)
    return found


def _shared(one: list[str], other: list[str]) -> int:
    """Returns the length of their common beginning."""
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
