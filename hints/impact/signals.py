"""Gathers the signals that a test file runs some changed symbols of one file: uses, names, words and history."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import log, log1p

from hints.impact.runners import ReadFile
from hints.impact.subjects import subject_of, subject_words
from hints.impact.walk import GUESSED, Walk
from store.code.model.graph import FileProfile, Symbol
from store.code.model.view import CodeView
from store.code.model.words import FILLER, IDENTIFIER, identifier_terms, terms

Signals = dict[str, dict[str, float]]
"""For each signal, its strength in each test file that has it."""

COMMON = 300
"""A word in more files than this is not looked up, as it tells little and costs much."""
MAX_LINKED = 100
MAX_NAMED = 6
"""This many changed symbols lend their names and their source."""
MAX_SOURCE_LINES = 80
FAINT = 0.01
"""A way of this weight is worth little. Heavier ones count by their logarithm."""


class WordSearch:
    """Scores test files for words, and looks each word up once."""

    def __init__(self, code: CodeView, total: int) -> None:
        self._associations, self._total = code.associations, total
        self._found: dict[str, dict[str, float]] = {}

    def scores(self, weights: dict[str, float], limit: int) -> dict[str, float]:
        """Adds up the first `limit` words. A word counts for more the fewer test files hold it."""
        scores: dict[str, float] = defaultdict(float)
        for term, weight in list(weights.items())[:limit]:
            for path, score in self._holders(term).items():
                scores[path] += weight * score
        return scores

    def _holders(self, term: str) -> dict[str, float]:
        if term not in self._found:
            is_common = term in FILLER or self._associations.count_with(term, COMMON + 1) > COMMON
            found = {} if is_common else self._associations.tests_with(term, COMMON)
            rarity = log1p(self._total / max(1, len(found))) / log1p(self._total)
            best = max(found.values(), default=0.0) or 1.0
            self._found[term] = {path: rarity * score / best for path, score in found.items()}
        return self._found[term]


def use_signals(walk: Walk) -> Signals:
    heaviest: dict[str, float] = defaultdict(float)
    known: dict[str, float] = defaultdict(float)
    direct = {}
    for lead in walk.tests:
        path = lead.symbol.file_path
        heaviest[path] = max(heaviest[path], lead.weight)
        if lead.certainty != GUESSED:
            known[path] = max(known[path], lead.weight)
            if lead.depth <= 1:
                direct[path] = 1.0
    return {"way": _scaled(heaviest), "known_way": _scaled(known), "direct": direct}


def file_signals(code: CodeView, path: str) -> Signals:
    associations = code.associations
    history = {
        other: strength for other, commits, strength in associations.changed_with(path, MAX_LINKED) if commits > 1
    }
    using = associations.using_files(path, MAX_LINKED)
    tests = {other for other, profile in associations.profiles({*history, *using}).items() if profile.is_test}
    most = log1p(max(using.values(), default=1))
    return {
        "uses_file": {user: log1p(uses) / most for user, uses in using.items() if user in tests},
        "history": _relative({other: strength for other, strength in history.items() if other in tests}),
    }


def word_signals(search: WordSearch, roots: Sequence[Symbol], walk: Walk, read: ReadFile, words: int) -> Signals:
    """Looks for the names of the symbols, their classes and their users, and for about `words` of their source."""
    named = [root for root in roots if root.key][:MAX_NAMED]
    names = [root.name for root in named]
    owners = [owner for root in named for owner in root.local_name.split(".")[:-1]]
    callers: dict[str, float] = {}
    for lead in walk.production:
        for term in identifier_terms(lead.symbol.name) if lead.depth else ():
            callers.setdefault(term, lead.weight)
    lines = (read(roots[0].file_path) or "").splitlines()
    source = "\n".join(line for root in named for line in lines[root.line - 1 : root.end_line][:MAX_SOURCE_LINES])
    longest = sorted(_wholes(re.findall(IDENTIFIER, source)), key=len, reverse=True)
    return {
        "name": search.scores(_wholes(names), words),
        "name_words": search.scores(_pieces(names), words),
        "class_words": search.scores(_pieces(owners), words),
        "user_words": _relative(search.scores(callers, words)),
        "source_words": _relative(search.scores(dict.fromkeys(longest, 1.0), words)),
        "module_words": search.scores(_pieces([subject_of(roots[0].file_path)]), words),
    }


def path_signals(roots: Sequence[Symbol], walk: Walk, tests: dict[str, FileProfile]) -> Signals:
    """Compares each test file's path with those of the changed file and its users, and notes its size."""
    origin = roots[0].file_path
    own, place = _path_words(origin)
    names = _singular(term for root in roots[:MAX_NAMED] for term in terms(root.local_name))
    users: dict[frozenset[str], float] = {}
    for lead in walk.production:
        if lead.symbol.file_path != origin:
            users.setdefault(_path_words(lead.symbol.file_path)[0], lead.weight)
    signals: Signals = defaultdict(dict)
    for path, profile in tests.items():
        words, folders = _path_words(path)
        signals["namesake"][path] = _overlap(own, words)
        signals["named_for_symbol"][path] = len(names & words) / max(1, len(words))
        signals["user_namesake"][path] = users.get(words, 0.0) ** 0.5
        is_beside = posixpath.dirname(path) == posixpath.dirname(origin)
        signals["folder"][path] = 1.0 if is_beside else _overlap(place | own, folders - {"test"})
        signals["size"][path] = log(profile.lines)
    return signals


@lru_cache(maxsize=1 << 12)
def _path_words(path: str) -> tuple[frozenset[str], frozenset[str]]:
    """Returns the words that a file is named for, and those of its folders."""
    return _singular(subject_words(path)), _singular(terms(posixpath.dirname(path)))


def _wholes(names: Iterable[str]) -> dict[str, float]:
    return {term: 1.0 for name in names for term in identifier_terms(name)[-1:]}


def _pieces(names: Iterable[str]) -> dict[str, float]:
    split = [identifier_terms(name)[:-1] or identifier_terms(name) for name in names]
    return {piece: len(pieces) ** -0.5 for pieces in split for piece in pieces}


def _singular(words: Iterable[str]) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in words)


def _overlap(some: frozenset[str], others: frozenset[str]) -> float:
    return len(some & others) / max(1, len(some | others))


def _scaled(weights: dict[str, float]) -> dict[str, float]:
    return {path: log1p(weight / FAINT) / log1p(1 / FAINT) for path, weight in weights.items()}


def _relative(scores: dict[str, float]) -> dict[str, float]:
    best = max(scores.values(), default=0.0) or 1.0
    return {path: score / best for path, score in scores.items()}
