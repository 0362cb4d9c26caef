"""Measures what speaks for a symbol as the answer to a question, signal by signal, and what each signal is worth."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from operator import mul
from typing import NamedTuple

from store.code.model.graph import File, Symbol
from store.code.model.languages import is_peripheral
from store.code.model.words import identifier_terms
from store.code.search.occurrences import Body, Text
from store.code.search.passages import with_comment
from store.code.search.question import ParsedQuestion
from store.code.search.roles import is_fixture, role_of
from store.code.search.witnesses import Witnessed

DOC_CHARACTERS = 300
HEAD_LINES = 40
TYPICAL_LINES = 40
"""A body of this length needs one occurrence of a word to have it half; a longer one needs more."""
DATA_KINDS = ("variable", "field", "property", "type", "interface", "module")


class Nearness(NamedTuple):
    """Holds how near in meaning to the question the nearest symbols and files are, from 0 to 1."""

    symbols: Mapping[int, float]
    files: Mapping[str, float]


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
    in_head: float = 0
    """In its first lines, which say what it is for."""
    name_explained: float = 0
    meaning: float = 0
    length: float = 0
    is_test: float = 0
    is_aside: float = 0
    is_prose: float = 0
    is_fixture: float = 0
    is_unwanted: float = 0
    """The question asks for tests or docs, and this is something else."""
    changed: float = 0
    """This and the next two say how well its commits, tests and docs match."""
    tested: float = 0
    documented: float = 0


# Started from a softmax fit, and adjusted one weight at a time on the tuning questions of `sidecar-replay questions`.
# `is_named`, `is_test`, `is_prose`, `is_fixture` and `is_unwanted` are set by hand: few questions bear on them.
SYMBOL_WEIGHTS = OfSymbol(
    in_name=1.8, in_doc=1, in_body=3, anywhere=6.5, together=1.7, name_explained=1, is_named=8, meaning=3, rank=0.2,
    is_data=-1.5,
)  # fmt: skip
FILE_WEIGHTS = OfFile(
    text=3.2, in_text=0.8, in_head=2.5, in_path=2.5, name_explained=0.2, meaning=8, length=0.1, is_test=-8.5,
    is_aside=-2, is_prose=-3, is_fixture=-6, is_unwanted=-12, changed=1.3, tested=1, documented=1.5,
)  # fmt: skip


def worth(signals: OfSymbol | OfFile) -> float:
    total: float = sum(map(mul, signals, SYMBOL_WEIGHTS if isinstance(signals, OfSymbol) else FILE_WEIGHTS))
    return total


class Assessor:
    def __init__(self, question: ParsedQuestion, near: Nearness, witnessed: Witnessed) -> None:
        self._witnessed = witnessed
        self._question = question
        self._similar, self._similar_files = near
        self._shares = [concept.weight for concept in question.concepts]
        self._strengths: dict[str, list[float]] = {}

    def of_file(self, file: File, text_score: float, body: Body | None = None) -> OfFile:
        stem = file.path.rpartition("/")[2].partition(".")[0]
        wants_code = self._question.role == "code"
        changed, tested, documented = (scores.get(file.path, 0) for scores in self._witnessed)
        return OfFile(
            text=text_score,
            in_text=self._covered(body.strengths(file.lines)) if body else 0,
            in_head=self._covered(body.strengths(HEAD_LINES)) if body else 0,
            in_path=self._covered(self._in(file.path)),
            name_explained=self._explained(stem),
            meaning=self._similar_files.get(file.path, 0),
            length=math.log1p(file.lines),
            is_test=wants_code and file.is_test,
            is_aside=self._question.role != "docs" and is_peripheral(file.path),
            is_prose=(self._question.role != "docs" and not file.language) or bool(file.skipped),
            is_fixture=self._question.role == "tests" and is_fixture(file),
            is_unwanted=not wants_code and role_of(file) != self._question.role,
            changed=changed,
            tested=tested,
            documented=documented,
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

    def of_symbols(self, symbols: list[Symbol], body: Body) -> Iterator[tuple[Symbol, OfSymbol]]:
        """Measures the symbols of a file that have something to do with the question, and the module."""
        owners = _owners(symbols, body.source)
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


def _owners(symbols: list[Symbol], lines: Sequence[str]) -> list[int]:
    """Returns for each line the id of the innermost symbol.

    A comment belongs to the symbol below it. A field that a method assigns does not take the line from it.
    """
    owners = [symbols[0].id] * (max(symbol.end_line for symbol in symbols) + 1)
    inside_function = 0
    for symbol in symbols[1:]:
        if symbol.kind in DATA_KINDS and symbol.start_line <= inside_function:
            continue
        if symbol.kind in ("function", "method"):
            inside_function = max(inside_function, symbol.end_line)
        start = with_comment(symbol, lines)
        owners[start : symbol.end_line + 1] = [symbol.id] * (symbol.end_line - start + 1)
    return owners
