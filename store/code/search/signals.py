"""Measures what speaks for a symbol as the answer to a question, signal by signal, and what each signal is worth."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from operator import mul
from typing import NamedTuple

from store.code.model.graph import File, Symbol
from store.code.model.languages import is_peripheral
from store.code.model.words import identifier_terms
from store.code.search.occurrences import Text
from store.code.search.question import ParsedQuestion

DOC_CHARACTERS = 300
TYPICAL_LINES = 40
"""A body of this length needs one occurrence of a word to have it half; a longer one needs more."""
NEAR_LINES = 2
DATA_KINDS = ("variable", "field", "property", "type", "interface", "module")


class OfSymbol(NamedTuple):
    """Holds a symbol's signals. `in_…` is the share of the question, by rarity of its words, that stands there."""

    in_name: float = 0
    in_doc: float = 0
    in_body: float = 0
    anywhere: float = 0
    """In the symbol, its class's name or its path: each word counts once."""
    together: float = 0
    """Within a few lines of each other."""
    name_explained: float = 0
    """The share of the name's own words that the question has."""
    is_named: float = 0
    meaning: float = 0
    rank: float = 0
    is_data: float = 0


class OfFile(NamedTuple):
    text: float = 0
    """BM25, as a share of the best."""
    in_text: float = 0
    in_path: float = 0
    name_explained: float = 0
    meaning: float = 0
    length: float = 0
    is_test: float = 0
    is_aside: float = 0
    is_prose: float = 0


# A softmax fit to the tuning questions of `sidecar-replay questions`, rounded. `is_named`, `is_test` and `is_prose`
# are set by hand, because every one of those questions is in plain words and is answered by production code.
SYMBOL_WEIGHTS = OfSymbol(
    in_name=1.8, in_doc=1.5, in_body=3.2, anywhere=5.6, together=1.7, name_explained=0.7, is_named=8, meaning=2,
    rank=0.2, is_data=-2.2,
)  # fmt: skip
FILE_WEIGHTS = OfFile(
    text=3.2, in_text=1.3, in_path=2.5, name_explained=0.2, meaning=1, length=0.1, is_test=-8.5, is_aside=-2,
    is_prose=-3,
)  # fmt: skip


def worth(signals: OfSymbol | OfFile) -> float:
    total: float = sum(map(mul, signals, SYMBOL_WEIGHTS if isinstance(signals, OfSymbol) else FILE_WEIGHTS))
    return total


class Assessor:
    def __init__(self, question: ParsedQuestion, similar: Mapping[int, float]) -> None:
        self._question = question
        self._similar = similar
        self._shares = [concept.weight for concept in question.concepts]
        self._strengths: dict[str, list[float]] = {}

    def of_file(self, file: File, text_score: float, meaning: float, body: "Body | None" = None) -> OfFile:
        stem = file.path.rpartition("/")[2].partition(".")[0]
        return OfFile(
            text=text_score,
            in_text=self._covered([max(found.values(), default=0) for found in body.lines]) if body else 0,
            in_path=self._covered(self._in(file.path)),
            name_explained=self._explained(stem),
            meaning=meaning,
            length=math.log1p(file.lines),
            is_test=file.is_test != self._question.wants_tests,
            is_aside=is_peripheral(file.path),
            is_prose=not file.language or bool(file.skipped),
        )

    def of_symbol(self, symbol: Symbol, counts: Sequence[float] = (), together: float = 0) -> OfSymbol:
        """Measures a symbol's signals. `counts` are how often each word stands in the body, once that has been read."""
        half = max(0.5, math.sqrt((symbol.end_line - symbol.start_line + 1) / TYPICAL_LINES))
        in_body = [count / (count + half) for count in counts or [0] * len(self._shares)]
        in_name, in_doc = self._in(symbol.name), self._in(symbol.doc[:DOC_CHARACTERS])
        around = self._in(symbol.key.rpartition(".")[0]), self._in(symbol.file_path)
        return OfSymbol(
            in_name=self._covered(in_name),
            in_doc=self._covered(in_doc),
            in_body=self._covered(in_body),
            anywhere=self._covered(list(map(max, in_name, in_doc, in_body, *around))),
            together=together,
            name_explained=self._explained(symbol.name),
            is_named=symbol.name in self._question.identifiers,
            meaning=self._similar.get(symbol.id, 0),
            rank=math.log1p(symbol.rank),
            is_data=symbol.kind in DATA_KINDS,
        )

    def of_symbols(self, symbols: list[Symbol], body: "Body") -> Iterator[tuple[Symbol, OfSymbol]]:
        """Measures the symbols of a file that have something to do with the question, and the module."""
        owners = _owners(symbols)
        counts: dict[int, list[float]] = defaultdict(lambda: [0.0] * len(self._shares))
        closest: dict[int, float] = defaultdict(float)
        for position, found in enumerate(body.lines):
            for line, strength in found.items():
                owner = owners[line] if line < len(owners) else owners[0]
                counts[owner][position] += strength
                closest[owner] = max(closest[owner], body.together[line])
        for symbol in symbols:
            is_named = symbol.name in self._question.identifiers
            if symbol.id in counts or symbol.id in self._similar or is_named or not symbol.key:
                yield symbol, self.of_symbol(symbol, counts[symbol.id], closest[symbol.id])

    def _explained(self, name: str) -> float:
        return min(1.0, sum(self._in(name)) / max(1, len(identifier_terms(name)) - 1))

    def _covered(self, strengths: Sequence[float]) -> float:
        total: float = sum(map(mul, self._shares, strengths))
        return total

    def _in(self, words: str) -> list[float]:
        if words not in self._strengths:
            text = Text(words)
            self._strengths[words] = [text.strength(concept) for concept in self._question.concepts]
        return self._strengths[words]


class Body:
    """Finds where the question's words stand in one file."""

    def __init__(self, question: ParsedQuestion, source: str) -> None:
        text = Text(source)
        self.lines = [text.lines(concept) for concept in question.concepts]
        self.together = dict.fromkeys(sorted({line for found in self.lines for line in found}), 0.0)
        """For each line with one of the words, the share of the question that stands near it."""
        for concept, found in zip(question.concepts, self.lines, strict=True):
            near: dict[int, float] = {}
            for line, strength in sorted(found.items(), key=lambda item: item[1]):
                near.update(dict.fromkeys(range(line - NEAR_LINES, line + NEAR_LINES + 1), strength))
            for line in near.keys() & self.together.keys():
                self.together[line] += concept.weight * near[line]


def _owners(symbols: list[Symbol]) -> list[int]:
    """Returns for each line the id of the innermost symbol.

    A field that a method assigns does not take the line from it.
    """
    owners = [symbols[0].id] * (max(symbol.end_line for symbol in symbols) + 1)
    inside_function = 0
    for symbol in symbols[1:]:
        if symbol.kind in DATA_KINDS and symbol.start_line <= inside_function:
            continue
        if symbol.kind in ("function", "method"):
            inside_function = max(inside_function, symbol.end_line)
        owners[symbol.start_line : symbol.end_line + 1] = [symbol.id] * (symbol.end_line - symbol.start_line + 1)
    return owners
