"""Ranks test files by their odds of running the changed symbols of one file."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import exp

from hints.impact.runners import ReadFile, is_runnable
from hints.impact.signals import (
    Signals,
    WordSearch,
    file_signals,
    path_signals,
    use_signals,
    word_signals,
)
from hints.impact.subjects import subject_words
from hints.impact.walk import GUESSED, walk
from store.code.model.graph import Symbol
from store.code.model.languages import language_family, language_of, row_of
from store.code.model.view import CodeView
from store.records import NamedTuple

WEIGHTS = {
    "way": 1.2, "known_way": 1.2, "direct": 0.5,
    "uses_file": 1.3, "history": 1.3,
    "name": 1.0, "name_words": 1.5, "class_words": 1.5, "user_words": 1.2, "source_words": 0.6, "module_words": 0.9,
    "namesake": 1.0, "named_for_symbol": 2.4, "user_namesake": 1.0, "folder": 1.0, "size": 0.1,
}  # fmt: skip
"""A file's odds of running the change are the exponential of its weighted signals. See `sidecar-replay tests`."""
GROUNDS = {
    "its class": ("class_words",),
    "its module": ("uses_file", "namesake", "module_words"),
    "its words": ("name", "name_words", "named_for_symbol"),
    "its possible users": ("way", "user_words", "user_namesake"),
    "shared commits": ("history",),
}
"""The words in which a guess is explained, with the signals that each stands for."""

CONFIDENCE = 0.98
"""Files are added until this share of the odds is taken."""
FAINTEST = 0.004
"""A file with less than this share of the best one's odds is not run, however long the tail of such files is."""
MOST_FILES = 10
STEPS, WORDS = 20, 8
"""The symbols that are followed and the words that are looked up, which the changed files share."""
SHORTLIST = 30


class RankedTest(NamedTuple):
    path: str
    is_known: bool
    grounds: Sequence[str] = ()
    """These are the keys of `GROUNDS` that speak for it."""


def likeliest_tests(
    code: CodeView, roots: Sequence[Symbol], search: WordSearch, read: ReadFile, sharers: int
) -> Iterator[RankedTest]:
    """Yields the runnable test files for the changed symbols of one file, the likeliest first."""
    origin = roots[0].file_path
    walked = walk(code, roots, max(STEPS // sharers, STEPS // 4))
    signals = use_signals(walked) | file_signals(code, origin)
    signals |= word_signals(search, roots, walked, read, max(WORDS // sharers, WORDS // 2))
    scores = _scores(signals)
    nearby = code.associations.test_paths(posixpath.dirname(origin), SHORTLIST)
    named = [path for word in subject_words(origin) for path in code.associations.paths_with(word, SHORTLIST)]
    profiles = code.associations.profiles(
        [*sorted(scores, key=lambda path: -scores[path])[:SHORTLIST], *nearby, *named]
    )
    inline = {lead.symbol.file_path for lead in walked.tests}
    if row_of(language_of(origin)).inline_tests and any(symbol.is_test for symbol in code.symbols_in(origin)):
        inline.add(origin)
        profiles |= code.associations.profiles([origin])
    tests = {
        path: profile
        for path, profile in profiles.items()
        if path in inline or (profile.is_test and language_family(path) == language_family(origin))
    }
    signals |= path_signals(roots, walked, tests)
    scores = _scores(signals)
    odds = {path: exp(scores[path]) for path in sorted(tests, key=lambda path: (-scores[path], path))}
    known = {lead.symbol.file_path for lead in walked.tests if lead.certainty != GUESSED}
    total, best, taken, count = sum(odds.values()), 0.0, 0.0, 0
    for path in list(odds)[:SHORTLIST]:
        if odds[path] < FAINTEST * best:
            return
        if not is_runnable(path, read):
            total -= odds[path]
            continue
        grounds = [words for words, names in GROUNDS.items() if any(signals[name].get(path) for name in names)]
        yield RankedTest(path, path in known, grounds)
        best, taken, count = best or odds[path], taken + odds[path], count + 1
        if taken >= CONFIDENCE * total or count == MOST_FILES:
            return


def _scores(signals: Signals) -> dict[str, float]:
    scores: dict[str, float] = defaultdict(float)
    for name, strengths in signals.items():
        for path, strength in strengths.items():
            scores[path] += WEIGHTS[name] * strength
    return scores
