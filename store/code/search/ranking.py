"""Ranks symbols for a question, in two passes.

The full-text indexes, the witnesses, and the vectors if there are any, choose a few dozen files. Those are then read,
so that each of their symbols is judged on its body too, which no index holds.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from store.code.model.graph import File, Symbol
from store.code.query.reader import IndexReader
from store.code.search.occurrences import Body
from store.code.search.question import STAND_IN, ParsedQuestion
from store.code.search.roles import is_fixture, role_of, sections_of
from store.code.search.signals import SYMBOL_WEIGHTS, Assessor, Nearness, OfFile, OfSymbol, worth
from store.code.search.witnesses import Witnessed, witnessed

FILES_READ = 40
CHARACTERS_READ = 1_500_000
FILE_HITS = 300
SYMBOL_HITS = 200
LEADING_FILES = 5
WEAK = 7.0
"""A match this far below the best is a thousandth as likely, and not worth its tokens."""
SAME_FILE = (0.0, 1.0, 2.5)
"""What a file's first, second and each later symbol lose, so that the top of the list shows several places."""


class Match(NamedTuple):
    score: float
    """In logits: a match that is 1 below another is about a third as likely to be the answer."""
    file: File
    symbol: Symbol | None
    """None for a section, and in a file that has no symbols."""
    line: int
    signals: tuple[OfFile, OfSymbol]


def search(
    reader: IndexReader, question: ParsedQuestion, read: Callable[[str], str | None], near: Nearness
) -> list[Match]:
    """Ranks the symbols for a question, best first."""
    matching = _text_scores(reader, question)
    said = witnessed(reader, question, matching, read) if question.role == "code" else Witnessed({}, {}, {})
    assessor = Assessor(question, near, said)
    paths = {path for scores in said for path in scores}
    matches: list[Match] = []
    room = CHARACTERS_READ
    for file, unread in _candidates(reader, question, assessor, near, matching, paths):
        source = (read(file.path) or "") if room > 0 and not file.skipped else ""
        room -= len(source)
        body = Body(question, source)
        symbols = _sections(file, source) or reader.symbols_in(file.path)
        of_file = assessor.of_file(file, unread.text, body)
        found = sorted(_matches(file, of_file, symbols, assessor, body), key=lambda match: -match.score)
        for place, match in enumerate(found):
            loss = 0 if match.signals[1].is_named else SAME_FILE[min(place, len(SAME_FILE) - 1)]
            matches.append(match._replace(score=match.score - loss))
    return sorted(matches, key=lambda match: (-match.score, match.file.path, match.line))


def shortlist(matches: list[Match]) -> list[Match]:
    """Leads with the symbols of the very name asked for and the best of several files, and drops the weak rest.

    Whoever opens one of those files sees its other matches anyway.
    """
    leading: dict[str, Match] = {}
    for match in matches:
        if len(leading) < LEADING_FILES:
            leading.setdefault(match.file.path, match)
    first = [match for match in matches if match.signals[1].is_named or leading.get(match.file.path) is match]
    best = max((match.score - SYMBOL_WEIGHTS.is_named * match.signals[1].is_named for match in first), default=0)
    return first + [match for match in matches if match.score >= best - WEAK and match not in first]


def _matches(file: File, of_file: OfFile, symbols: list[Symbol], assessor: Assessor, body: Body) -> Iterator[Match]:
    shared = worth(of_file)
    if symbols:
        for symbol, signals in assessor.of_symbols(symbols, body):
            yield Match(
                shared + worth(signals), file, symbol if symbol.id > 0 else None, symbol.line, (of_file, signals)
            )
    else:
        line = max(body.together, key=body.together.__getitem__, default=1)
        near = body.together.get(line, 0)
        signals = OfSymbol(in_name=of_file.in_path, in_body=near, anywhere=max(near, of_file.in_path), together=near)
        yield Match(shared + worth(signals), file, None, line, (of_file, signals))


def _sections(file: File, source: str) -> list[Symbol]:
    """Dresses a file's sections as symbols, so that a title counts as a name. Their ids are below 0."""
    found = sections_of(file, source)
    last = source.count("\n") + 1
    whole = Symbol(-1, "", "", "namespace", file.path, "", 1, 1, last, "", "", None, False, file.is_test, 0)
    ends = [*(each.line - 1 for each in found[1:]), last]
    sections = [
        whole._replace(id=-1 - line, name=title, key=str(line), line=line, start_line=line, end_line=end)
        for (title, line, _, _), end in zip(found, ends, strict=False)
    ]
    return [whole, *sections] if sections else []


def _candidates(
    reader: IndexReader,
    question: ParsedQuestion,
    assessor: Assessor,
    near: Nearness,
    matching: Mapping[File, float],
    paths: set[str],
) -> list[tuple[File, OfFile]]:
    symbols = [symbol for symbol, _ in reader.search_symbols(question.words, SYMBOL_HITS)]
    symbols += [symbol for name in question.identifiers for symbol in reader.symbols_named(name, FILES_READ)]
    symbols += reader.symbols_by_id(near.symbols)
    best: dict[str, float] = defaultdict(float)
    for symbol in symbols:
        path = symbol.file_path
        best[path] = max(best[path], worth(assessor.of_symbol(symbol)))
    others = {*best, *paths, *near.files}.difference(file.path for file in matching)
    files = sorted([*matching, *filter(None, map(reader.file, others))], key=lambda file: file.path)
    assessed = [(file, assessor.of_file(file, matching.get(file, 0))) for file in files]
    # Only symbols with a word in their name or doc line are known so far, so they count for half.
    return sorted(assessed, key=lambda each: -worth(each[1]) - best[each[0].path] / 2)[:FILES_READ]


def _text_scores(reader: IndexReader, question: ParsedQuestion) -> dict[File, float]:
    """Returns the files with the question's words, best first. The best of those in the wanted role has 1."""
    scores: dict[str, float] = defaultdict(float)
    for words, share in ((question.words, 1 - STAND_IN), (question.words + question.synonyms, STAND_IN)):
        for path, score in reader.search_files(words, FILE_HITS):
            scores[path] += score * share
    files = list(filter(None, map(reader.file, sorted(scores, key=lambda path: -scores[path]))))
    wanted = (file for file in files if role_of(file) == question.role and not is_fixture(file))
    best = next((scores[file.path] for file in wanted), max(scores.values(), default=0))
    return {file: min(1, scores[file.path] / best) for file in files} if best else {}
