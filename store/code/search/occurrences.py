"""Finds where a concept's words stand in a text, also inside identifiers."""

from collections.abc import Iterator

from store.code.search.question import Concept

SYNONYM = 0.45
"""What a stand-in is worth beside the word itself."""
SHORT_ROOT = 3
LONGEST_ENDING = 4
"""A short root counts only with an ending such as -ing or -ged: `log` is in `logged` and not in `logarithm`."""
ENDINGS = frozenset(("", "s", "e", "es", "ed", "ing", "er", "ers"))


class Text:
    def __init__(self, text: str) -> None:
        lower = text.lower()
        self._text = text if len(lower) == len(text) else lower
        self._lower = lower

    def strength(self, concept: Concept) -> float:
        """Returns 1 if the word is there, less for a stand-in, and else 0."""
        if self._has(concept.root):
            return 1.0
        return SYNONYM if any(map(self._has, concept.synonym_roots)) else 0.0

    def lines(self, concept: Concept) -> dict[int, float]:
        """Returns the strength on each line that has some."""
        found: dict[int, float] = {}
        for root, strength in (*((root, SYNONYM) for root in concept.synonym_roots), (concept.root, 1.0)):
            line, counted = 1, 0
            for position in self._positions(root):
                line += self._lower.count("\n", counted, position)
                found[line], counted = strength, position
        return found

    def _has(self, root: str) -> bool:
        return root in self._lower and next(self._positions(root), None) is not None

    def _positions(self, root: str) -> Iterator[int]:
        text, position = self._text, -1
        while (position := self._lower.find(root, position + 1)) >= 0:
            starts_word = position == 0 or not text[position - 1].isalpha() or text[position].isupper()
            if starts_word and (len(root) > SHORT_ROOT or self._ends_plainly(position + len(root), root)):
                yield position

    def _ends_plainly(self, start: int, root: str) -> bool:
        end = start
        while end <= start + LONGEST_ENDING and self._text[end : end + 1].islower():
            end += 1
        ending = self._text[start:end]
        return ending in ENDINGS or ending.removeprefix(root[-1]) in ENDINGS
