"""Ranks symbols for a question, in two passes.

The full-text indexes, and the vectors if there are any, choose a few dozen files. Those are then read, so that each
of their symbols is judged on its body too, which no index holds.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from store.code.model.graph import File, Symbol
from store.code.query.reader import IndexReader
from store.code.search.occurrences import SYNONYM
from store.code.search.question import ParsedQuestion
from store.code.search.signals import Assessor, Body, OfFile, OfSymbol, worth

FILES_READ = 40
CHARACTERS_READ = 1_500_000
FILE_HITS = 300
SYMBOL_HITS = 200
LEADING_FILES = 5
SAME_FILE = (0.0, 1.0, 2.5)
"""What a file's first, second and each later symbol lose, so that the top of the list shows several places."""


class Match(NamedTuple):
    score: float
    """In logits: a match that is 1 below another is about a third as likely to be the answer."""
    file: File
    symbol: Symbol | None
    """None in a file that has no symbols."""
    line: int
    signals: tuple[OfFile, OfSymbol]


def search(
    reader: IndexReader, question: ParsedQuestion, read: Callable[[str], str | None], similar: Mapping[int, float]
) -> list[Match]:
    """Ranks the symbols for a question, best first.

    `similar` holds, for the symbols nearest in meaning, a nearness from 0 to 1 by their id.
    """
    assessor = Assessor(question, similar)
    matches: list[Match] = []
    room = CHARACTERS_READ
    for file, unread in _candidates(reader, question, assessor, similar):
        source = (read(file.path) or "") if room > 0 and not file.skipped else ""
        room -= len(source)
        body = Body(question, source)
        of_file = assessor.of_file(file, unread.text, unread.meaning, body)
        found = sorted(_matches(file, of_file, reader.symbols_in(file.path), assessor, body), key=lambda m: -m.score)
        for place, match in enumerate(found):
            loss = 0 if match.signals[1].is_named else SAME_FILE[min(place, len(SAME_FILE) - 1)]
            matches.append(match._replace(score=match.score - loss))
    return sorted(matches, key=lambda match: (-match.score, match.file.path, match.line))


def varied(matches: list[Match]) -> list[Match]:
    """Reorders matches to lead with the best of several files.

    Whoever opens one of them sees its other matches anyway.
    """
    leading: dict[str, Match] = {}
    for match in matches:
        if len(leading) < LEADING_FILES and not match.signals[1].is_named:
            leading.setdefault(match.file.path, match)
    return sorted(matches, key=lambda match: not (match.signals[1].is_named or match in leading.values()))


def _matches(file: File, of_file: OfFile, symbols: list[Symbol], assessor: Assessor, body: Body) -> Iterator[Match]:
    shared = worth(of_file)
    if symbols:
        for symbol, signals in assessor.of_symbols(symbols, body):
            yield Match(shared + worth(signals), file, symbol, symbol.line, (of_file, signals))
    else:
        line = max(body.together, key=body.together.__getitem__, default=1)
        near = body.together.get(line, 0)
        signals = OfSymbol(in_name=of_file.in_path, in_body=near, anywhere=max(near, of_file.in_path), together=near)
        yield Match(shared + worth(signals), file, None, line, (of_file, signals))


def _candidates(
    reader: IndexReader, question: ParsedQuestion, assessor: Assessor, similar: Mapping[int, float]
) -> list[tuple[File, OfFile]]:
    symbols = [symbol for symbol, _ in reader.search_symbols(question.words, SYMBOL_HITS)]
    symbols += [symbol for name in question.identifiers for symbol in reader.symbols_named(name, FILES_READ)]
    symbols += reader.symbols_by_id(similar)
    best: dict[str, float] = defaultdict(float)
    meaning: dict[str, float] = defaultdict(float)
    for symbol in symbols:
        path = symbol.file_path
        best[path] = max(best[path], worth(assessor.of_symbol(symbol)))
        meaning[path] = max(meaning[path], similar.get(symbol.id, 0))
    text_scores = _text_scores(reader, question)
    files = filter(None, map(reader.file, sorted({*best, *text_scores})))
    assessed = [(file, assessor.of_file(file, text_scores.get(file.path, 0), meaning[file.path])) for file in files]
    # Only symbols with a word in their name or doc line are known so far, so they count for half.
    return sorted(assessed, key=lambda each: -worth(each[1]) - best[each[0].path] / 2)[:FILES_READ]


def _text_scores(reader: IndexReader, question: ParsedQuestion) -> dict[str, float]:
    scores: dict[str, float] = defaultdict(float)
    for words, share in ((question.words, 1 - SYNONYM), (question.words + question.synonyms, SYNONYM)):
        for path, score in reader.search_files(words, FILE_HITS):
            scores[path] += score * share
    best = max(scores.values(), default=0.0)
    return {path: score / best for path, score in scores.items()} if best else {}
