"""Ranks symbols for a question, in two passes.

The full-text indexes, and the vectors if there are any, choose a few dozen files. Those are then read, and each of
their symbols is scored on how much of the question its name, its place, its documentation and its body cover.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from store.code.model import File, Symbol
from store.code.reader import IndexReader
from store.code.search.occurrences import SYNONYM, Text
from store.code.search.question import Concept, Question
from store.code.words import identifier_terms

FILES_READ = 30
CHARACTERS_READ = 1_500_000
FILE_HITS = 300
SYMBOL_HITS = 300
DOC_CHARACTERS = 240
TYPICAL_LINES = 40
"""A body of this length needs one occurrence of a word to have it half; a longer one needs more."""
NEAR_LINES = 2
SAME_FILE = 0.8
"""Each further symbol of one file keeps this share of its score, so that the top shows several places."""


class Weights(NamedTuple):
    """Set on the tuning questions of `sidecar-replay questions`. The first five say what a word is worth there."""

    in_name: float = 1.0
    in_owner: float = 0.6
    in_path: float = 0.6
    in_doc: float = 0.7
    in_body: float = 0.6
    name_covered: float = 0.15
    words_together: float = 0.2
    file_text: float = 0.3
    file_path: float = 0.1
    rank: float = 0.02
    exact_name: float = 1.0
    meaning: float = 0.6
    test: float = 0.55
    """These three multiply the score."""
    prose: float = 0.6
    data: float = 0.85


WEIGHTS = Weights()
DATA_KINDS = ("variable", "field", "property", "type", "interface", "module")


class Match(NamedTuple):
    score: float
    file: File
    symbol: Symbol | None
    """None in a file that has no symbols."""
    line: int


def search(
    reader: IndexReader,
    question: Question,
    read: Callable[[str], str | None],
    similar: Mapping[int, float] | None = None,
    weights: Weights = WEIGHTS,
) -> list[Match]:
    """Best first. `similar` holds, for the symbols nearest in meaning, a nearness from 0 to 1 by their id."""
    scorer = _Scorer(question, similar or {}, weights)
    text_scores = _file_scores(reader, question)
    matches: list[Match] = []
    room = CHARACTERS_READ
    for file in _candidates(reader, scorer, text_scores):
        text = (read(file.path) or "") if room > 0 and not file.skipped else ""
        room -= len(text)
        scored = scorer.matches(file, reader.symbols_in(file.path), text, text_scores.get(file.path, 0.0))
        for place, match in enumerate(sorted(scored, key=lambda match: -match.score)):
            is_named = match.symbol is not None and match.symbol.name in question.identifiers
            matches.append(match if is_named else match._replace(score=match.score * SAME_FILE**place))
    return sorted(matches, key=lambda match: (-match.score, match.file.path, match.line))


def _file_scores(reader: IndexReader, question: Question) -> dict[str, float]:
    scores: dict[str, float] = defaultdict(float)
    for path, score in reader.search_files(question.words, FILE_HITS):
        scores[path] += score * (1 - SYNONYM)
    for path, score in reader.search_files(question.words + question.synonyms, FILE_HITS):
        scores[path] += score * SYNONYM
    best = max(scores.values(), default=0.0)
    return {path: score / best for path, score in scores.items()} if best else {}


def _candidates(reader: IndexReader, scorer: "_Scorer", text_scores: dict[str, float]) -> list[File]:
    question = scorer.question
    symbols = [symbol for symbol, _ in reader.search_symbols(question.words, SYMBOL_HITS)]
    symbols += [symbol for name in question.identifiers for symbol in reader.symbols_named(name, FILES_READ)]
    symbols += reader.symbols_by_id(scorer.similar)
    best: dict[str, float] = defaultdict(float)
    for symbol in symbols:
        best[symbol.file_path] = max(best[symbol.file_path], scorer.unread(symbol))
    files = [file for path in {*best, *text_scores} if (file := reader.file(path))]

    def promise(file: File) -> tuple[float, str]:
        return -scorer.prior(file) * (best[file.path] + text_scores.get(file.path, 0.0) / 2), file.path

    return sorted(files, key=promise)[:FILES_READ]


class _Scorer:
    def __init__(self, question: Question, similar: Mapping[int, float], weights: Weights) -> None:
        self.question = question
        self.similar = similar
        self._weights = weights
        self._strengths: dict[str, list[float]] = {}

    def prior(self, file: File) -> float:
        if file.is_test:
            return 1.0 if self.question.wants_tests else self._weights.test
        return 1.0 if file.language and not file.skipped else self._weights.prose

    def unread(self, symbol: Symbol) -> float:
        """What can be said of a symbol without its body."""
        return self._score(symbol, [0.0] * len(self.question.concepts))

    def matches(self, file: File, symbols: list[Symbol], text: str, text_score: float) -> Iterator[Match]:
        concepts, weights, body = self.question.concepts, self._weights, Text(text)
        lines = [body.lines(concept) for concept in concepts]
        together = _together(concepts, lines)
        in_path = _covered(concepts, self._in(file.path))
        shared, prior = weights.file_text * text_score + weights.file_path * in_path, self.prior(file)
        if not symbols:
            line = max(together, key=together.__getitem__, default=1)
            near = together.get(line, 0.0) * (weights.in_body + weights.words_together)
            yield Match(prior * (shared + max(near, in_path * weights.in_name)), file, None, line)
            return
        owners = _owners(symbols, file.lines)
        counts = {symbol.id: [0.0] * len(concepts) for symbol in symbols}
        closest: dict[int, float] = defaultdict(float)
        for position, found in enumerate(lines):
            for line, strength in found.items():
                owner = owners[min(line, len(owners) - 1)]
                counts[owner][position] += strength
                closest[owner] = max(closest[owner], together[line])
        for symbol in symbols:
            if (
                symbol.id in closest
                or symbol.id in self.similar
                or not symbol.key
                or symbol.name in self.question.identifiers
            ):
                half = max(0.5, math.sqrt((symbol.end_line - symbol.start_line + 1) / TYPICAL_LINES))
                score = self._score(symbol, [count / (count + half) for count in counts[symbol.id]])
                score += shared + weights.words_together * closest.get(symbol.id, 0.0)
                yield Match(
                    prior * score * (weights.data if symbol.kind in DATA_KINDS else 1), file, symbol, symbol.line
                )

    def _score(self, symbol: Symbol, in_body: list[float]) -> float:
        weights, concepts = self._weights, self.question.concepts
        in_name = self._in(symbol.name)
        places = (
            (weights.in_name, in_name),
            (weights.in_owner, self._in(symbol.key.rpartition(".")[0])),
            (weights.in_path, self._in(symbol.file_path)),
            (weights.in_doc, self._in(symbol.doc[:DOC_CHARACTERS])),
            (weights.in_body, in_body),
        )
        absent = [1.0] * len(concepts)
        for weight, strengths in places:
            if any(strengths):
                absent = [left * (1 - weight * strength) for left, strength in zip(absent, strengths, strict=True)]
        pieces = max(1, len(identifier_terms(symbol.name)) - 1)
        return (
            _covered(concepts, [1 - left for left in absent])
            + weights.name_covered
            * min(1.0, sum(in_name) / pieces)
            * min(1.0, sum(in_name) / min(2, len(concepts) or 1))
            + weights.rank * math.log1p(symbol.rank)
            + weights.exact_name * (symbol.name in self.question.identifiers)
            + weights.meaning * self.similar.get(symbol.id, 0.0)
        )

    def _in(self, words: str) -> list[float]:
        if words not in self._strengths:
            text = Text(words)
            self._strengths[words] = [text.strength(concept) for concept in self.question.concepts]
        return self._strengths[words]


def _covered(concepts: list[Concept], strengths: list[float]) -> float:
    return sum(concept.weight * strength for concept, strength in zip(concepts, strengths, strict=True))


def _together(concepts: list[Concept], lines: list[dict[int, float]]) -> dict[int, float]:
    """For each line with a word of the question, the share of the question that stands within a few lines of it."""
    together = dict.fromkeys(sorted({line for found in lines for line in found}), 0.0)
    for concept, found in zip(concepts, lines, strict=True):
        near: dict[int, float] = {}
        for line, strength in sorted(found.items(), key=lambda item: item[1]):
            near.update(dict.fromkeys(range(line - NEAR_LINES, line + NEAR_LINES + 1), strength))
        for line in near.keys() & together.keys():
            together[line] += concept.weight * near[line]
    return together


def _owners(symbols: list[Symbol], lines: int) -> list[int]:
    """For each line, the id of the innermost symbol. A field that a method assigns does not take the line from it."""
    owners = [symbols[0].id] * (lines + 2)
    inside_function = 0
    for symbol in symbols[1:]:
        if symbol.kind in DATA_KINDS and symbol.start_line <= inside_function:
            continue
        if symbol.kind in ("function", "method"):
            inside_function = max(inside_function, symbol.end_line)
        owners[symbol.start_line : symbol.end_line + 1] = [symbol.id] * (symbol.end_line - symbol.start_line + 1)
    return owners
