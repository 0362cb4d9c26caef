"""Finds where a concept's words stand in a text, also inside identifiers."""

from collections.abc import Iterator

from store.code.search.question import STAND_IN, Concept, ParsedQuestion

NEAR_LINES = 2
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
        return STAND_IN if any(self._has(other.root) for other in concept.stand_ins) else 0.0

    def lines(self, concept: Concept) -> dict[int, float]:
        """Returns the strength on each line that has some."""
        found: dict[int, float] = {}
        for root, strength in (*((other.root, STAND_IN) for other in concept.stand_ins), (concept.root, 1.0)):
            line, counted = 1, 0
            for position in self._positions(root):
                line += self._lower.count("\n", counted, position)
                found[line], counted = strength, position
        return found

    def _has(self, root: str) -> bool:
        return root in self._lower and next(self._positions(root), None) is not None

    def _positions(self, root: str) -> Iterator[int]:
        text, position = self._text, -1
        uncased = not root.islower()  # Such scripts do not show where a word starts or ends.
        while (position := self._lower.find(root, position + 1)) >= 0:
            before = text[position - 1 : position]
            starts_word = text[position].isupper() or not (before.islower() or before.isupper())
            if uncased or (starts_word and (len(root) > SHORT_ROOT or self._ends_plainly(position + len(root), root))):
                yield position

    def _ends_plainly(self, start: int, root: str) -> bool:
        end = start
        while end <= start + LONGEST_ENDING and self._text[end : end + 1].islower():
            end += 1
        ending = self._text[start:end]
        return ending in ENDINGS or ending.removeprefix(root[-1]) in ENDINGS


class Body:
    """Finds where the question's words stand in one file."""

    def __init__(self, question: ParsedQuestion, source: str) -> None:
        text = Text(source)
        self.source = source.split("\n")
        self.lines = [text.lines(concept) for concept in question.concepts]
        self.together = dict.fromkeys(sorted({line for found in self.lines for line in found}), 0.0)
        """For each line with one of the words, the share of the question that stands near it."""
        for concept, found in zip(question.concepts, self.lines, strict=True):
            near: dict[int, float] = {}
            for line, strength in sorted(found.items(), key=lambda item: item[1]):
                near.update(dict.fromkeys(range(line - NEAR_LINES, line + NEAR_LINES + 1), strength))
            for line in near.keys() & self.together.keys():
                self.together[line] += concept.weight * near[line]

    def strengths(self, last: int) -> list[float]:
        """Returns the greatest strength of each concept on the lines up to `last`."""
        return [max((strength for line, strength in found.items() if line <= last), default=0) for found in self.lines]
