"""Chooses the few test files that most likely run a change, and says which of them are only a guess."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from math import exp

from hints.impact.affected import AffectedTest
from hints.impact.command import MAX_FILES, command_for, suite_command
from hints.impact.go_tests import case_names, run_pattern
from hints.impact.runners import ReadFile, run_for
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
from store.code.model.languages import language_of, row_of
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
MOST_FILES, FEW_FILES = 10, 3
SHARE = 3
"""A command runs no more than one in this many test files, unless a few are known to reach the change."""
MAX_CHANGED_FILES = 10
STEPS, WORDS = 60, 24
"""The symbols that are followed and the words that are looked up, which the changed files share."""
SHORTLIST = 60
MAX_COUNTED = 400


class Selection(NamedTuple):
    text: str = ""
    """This is the command."""
    note: str = ""
    """It says what is guessed, and is empty when every file is known to reach the change."""


class _Ranked(NamedTuple):
    path: str
    is_known: bool
    grounds: Sequence[str] = ()


def select_tests(
    code: CodeView, roots: Sequence[Symbol], known: Sequence[AffectedTest], read: ReadFile, passed: Sequence[str] = ()
) -> Selection:
    """Returns a command for a change to `roots`. `known` are the tests that its spread reached, the nearest first."""
    everything = code.associations.test_paths("", MAX_COUNTED)
    share = max(1, min(MOST_FILES, sum(map(_is_named_as_test, everything)) // SHARE))
    room = max(share, FEW_FILES)
    by_file: dict[str, list[Symbol]] = {}
    for root in roots:
        if not root.is_test and language_of(root.file_path):
            by_file.setdefault(root.file_path, []).append(root)
    groups = list(by_file.values())[:MAX_CHANGED_FILES]
    search = WordSearch(code, max(1, len(everything)))
    rankings = [list(_likeliest(code, group, search, read, len(groups))) for group in groups]
    reached = list(dict.fromkeys(test.symbol.file_path for test in known))
    changed = [test.symbol.file_path for test in known if test.depth == 0]
    direct = list(dict.fromkeys(test.symbol.file_path for test in known if test.depth <= 1))
    # Tests that are known to reach the change are all run if they are few. Of many, the ranking picks.
    certain = next((paths for paths in (reached, direct) if len(paths) <= max(room - 2, FEW_FILES)), changed)
    if not rankings:
        certain = reached
    chosen = {path: _Ranked(path, True) for path in certain if run_for(path, read)}
    for place, row in enumerate(zip_longest(*rankings)):
        for each in filter(None, row):
            is_known = each.is_known or each.path in reached
            is_only_one = place == 0 and (len(rankings) > 1 or not chosen)
            if is_only_one or len(chosen) < (room if is_known else share):
                chosen.setdefault(each.path, each._replace(is_known=is_known))
    files = list(chosen.values())[: 2 * MOST_FILES]
    if not files:
        return _last_resort(
            code, roots, bool(everything or known) or _has_inline_tests(code, roots), read, passed, share
        )
    narrow = _go_packages_hold(code, [each.path for each in files]) > max(share, MAX_FILES)
    if narrow:
        files = _fitting_one_pattern(files, len(certain), read)
    paths = [each.path for each in files]
    return Selection(command_for(paths, read, passed, len(paths), narrow=narrow), _note(files))


def _likeliest(
    code: CodeView, roots: Sequence[Symbol], search: WordSearch, read: ReadFile, sharers: int
) -> Iterator[_Ranked]:
    """Yields the runnable test files for the changed symbols of one file, the likeliest first."""
    origin = roots[0].file_path
    walked = walk(code, roots, max(STEPS // sharers, STEPS // 5))
    signals = use_signals(walked) | file_signals(code, origin)
    signals |= word_signals(search, roots, walked, read, max(WORDS // sharers, WORDS // 6))
    scores = _scores(signals)
    nearby = code.associations.test_paths(posixpath.dirname(origin), SHORTLIST)
    named = [path for word in subject_words(origin) for path in code.associations.paths_with(word, SHORTLIST)]
    profiles = code.associations.profiles(
        [*sorted(scores, key=lambda path: -scores[path])[: 2 * SHORTLIST], *nearby, *named]
    )
    inline = {lead.symbol.file_path for lead in walked.tests}
    if language_of(origin) == "rust" and any(symbol.is_test for symbol in code.symbols_in(origin)):
        inline.add(origin)
        profiles |= code.associations.profiles([origin])
    tests = {
        path: profile
        for path, profile in profiles.items()
        if path in inline or (profile.is_test and _family(path) == _family(origin))
    }
    signals |= path_signals(roots, walked, tests)
    scores = _scores(signals)
    odds = {path: exp(scores[path]) for path in sorted(tests, key=lambda path: (-scores[path], path))}
    known = {lead.symbol.file_path for lead in walked.tests if lead.certainty != GUESSED}
    total, taken, count = sum(odds.values()), 0.0, 0
    for path in list(odds)[:SHORTLIST]:
        if not run_for(path, read):
            total -= odds[path]
            continue
        grounds = [words for words, names in GROUNDS.items() if any(signals[name].get(path) for name in names)]
        yield _Ranked(path, path in known, grounds)
        taken, count = taken + odds[path], count + 1
        if taken >= CONFIDENCE * total or count == MOST_FILES:
            return


def _scores(signals: Signals) -> dict[str, float]:
    scores: dict[str, float] = defaultdict(float)
    for name, strengths in signals.items():
        for path, strength in strengths.items():
            scores[path] += WEIGHTS[name] * strength
    return scores


def _last_resort(
    code: CodeView, roots: Sequence[Symbol], has_tests: bool, read: ReadFile, passed: Sequence[str], limit: int
) -> Selection:
    """Offers the whole suite, or else the tests of the nearest folder that has any, when nothing singles one out."""
    if not roots or not has_tests:
        return Selection()
    folder = origin = roots[0].file_path
    if command := suite_command(origin, read, passed):
        return Selection(command, "no test could be singled out, so this runs the whole suite")
    while folder:
        folder = posixpath.dirname(folder)
        if command := command_for(code.associations.test_paths(folder, MAX_COUNTED), read, passed, limit):
            return Selection(command, "no test is known to reach it, so these are only the nearest by folder")
    return Selection()


def _has_inline_tests(code: CodeView, roots: Sequence[Symbol]) -> bool:
    """Tells whether a Rust project has the modules in which tests stand beside the code."""
    is_rust = any(language_of(root.file_path) == "rust" for root in roots)
    return is_rust and any(symbol.is_test for symbol in code.symbols_named("tests"))


def _note(files: Sequence[_Ranked]) -> str:
    guessed = [each for each in files if not each.is_known]
    if not guessed:
        return ""
    grounds = [words for words in GROUNDS if any(words in each.grounds for each in guessed)][:3]
    listed = " and ".join(filter(None, [", ".join(grounds[:-1]), *grounds[-1:]]))
    widened = f", widened to {listed}" * bool(listed)
    if len(guessed) == len(files):
        return f"none of these tests is known to reach it: they are a guess{widened}"
    known = len(files) - len(guessed)
    return f"known to reach it: {known} of these {len(files)} test files; the rest are a guess{widened}"


def _fitting_one_pattern(files: list[_Ranked], least: int, read: ReadFile) -> list[_Ranked]:
    """Drops the least likely files, down to half of them, if that lets a short `-run` pattern name Go's tests."""
    names = [case_names(read(each.path) or "") for each in files]
    for count in range(len(files), max(least, len(files) // 2, 1) - 1, -1):
        if run_pattern(name for own in names[:count] for name in own):
            return files[:count]
    return files


def _go_packages_hold(code: CodeView, paths: Sequence[str]) -> int:
    """Counts the test files that Go would run along with these."""
    folders = {posixpath.dirname(path) for path in paths if path.endswith(".go")}
    inside = (path for folder in folders for path in code.associations.in_folder(folder, MAX_COUNTED))
    return sum(path.endswith("_test.go") for path in inside)


def _is_named_as_test(path: str) -> bool:
    """Tells a file of tests from a fixture or a helper, as far as a path can."""
    name = posixpath.basename(path).lower()
    if name.endswith((".py", ".go", ".rb")):
        return ("test" in name or "spec" in name) and name != "conftest.py"
    return "fixtures/" not in path and "support/" not in path


def _family(path: str) -> str:
    language = language_of(path)
    return row_of(language).family or language
