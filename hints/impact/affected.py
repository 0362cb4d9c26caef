"""Finds the tests that a change reaches, nearest first."""

import posixpath
from collections.abc import Sequence
from typing import NamedTuple

from hints.impact.spread import MAX_DEPTH, Dependent, Spread, is_test_case
from store.code.model.graph import Symbol
from store.code.model.view import CodeView
from store.code.model.words import terms

TEST_WORDS = frozenset({"test", "tests", "spec", "specs"})
DOUBT = 1.5
"""A test counts as this much further off when the way to it is only possible."""
MAX_PAIRED = 12
"""Tests named after a file are looked for in this many impacted files, nearest first."""


class AffectedTest(NamedTuple):
    symbol: Symbol
    """This is a test, a test's class or helper, or a test file's top level."""
    line: int
    depth: int
    """Counts the uses between the test and the change. It is 0 for a test that is itself changed."""
    calls: str = ""
    """This is the name of the changed symbol that it surely calls, if it calls one directly."""
    is_namesake: bool = False
    """It is only named after an impacted file, and uses that."""


def affected_tests(code: CodeView, roots: Sequence[Symbol], spread: Spread) -> list[AffectedTest]:
    """Returns the tests that a change reaches, grouped by file.

    The nearest come first, then those named after the changed code, then the files with most tests; helpers come last.
    """
    found = [AffectedTest(root, root.line, 0) for root in roots if root.is_test]
    found += [_reached_test(each) for each in spread.reached if each.symbol.is_test]
    found += _namesake_tests(code, roots, spread, {test.symbol.file_path for test in found})
    by_file: dict[str, list[AffectedTest]] = {}
    for test in found:
        by_file.setdefault(test.symbol.file_path, []).append(test)
    subject = {word for root in roots for word in (*terms(root.name), *_stem_words(root.file_path))}
    possible = {each.symbol.id for each in spread.reached if each.edge.confidence != "resolved"}

    def nearness(path: str) -> tuple[bool, float, int, int, str]:
        tests = by_file[path]
        depth = min(test.depth + DOUBT * (test.symbol.id in possible) for test in tests)
        is_helper = not any(word in _stem(path).lower() for word in TEST_WORDS) and not any(
            is_test_case(code, test.symbol) for test in tests
        )
        return is_helper, depth, -len(subject.intersection(terms(path))), -len(tests), path

    ordered = []
    for path in sorted(by_file, key=nearness):
        ordered += sorted(by_file[path], key=lambda test: (not is_test_case(code, test.symbol), test.depth, test.line))
    return ordered


def _reached_test(reached: Dependent) -> AffectedTest:
    is_sure = (reached.depth, reached.edge.kind, reached.edge.confidence) == (1, "calls", "resolved")
    return AffectedTest(reached.symbol, reached.edge.line, reached.depth, reached.via * is_sure)


def _namesake_tests(code: CodeView, roots: Sequence[Symbol], spread: Spread, known: set[str]) -> list[AffectedTest]:
    """Returns the tests named after an impacted file that they use. They often reach it in ways that no graph sees."""
    depths = {root.file_path: 2 for root in roots if not root.is_test}
    for each in spread.production:
        if len(depths) >= MAX_PAIRED:
            break
        if each.edge.confidence == "resolved":
            depths.setdefault(each.symbol.file_path, min(each.depth + 2, MAX_DEPTH))
    found = []
    for path, depth in depths.items():
        namesake = _namesake(code, path)
        if namesake and namesake.file_path not in known:
            known.add(namesake.file_path)
            found.append(AffectedTest(namesake, 1, depth, is_namesake=True))
    return found


def _namesake(code: CodeView, path: str) -> Symbol | None:
    """Returns the test file that is named after this file.

    Of several, it takes the one whose path is most like the file's.
    """
    words, stem = _stem_words(path), _stem(path).lower().replace("_", "")
    alike = [user for user in code.possible_users(path) if stem in user.lower().replace("_", "")]
    tests = [user for user in alike if _stem_words(user) == words and (file := code.file(user)) and file.is_test]
    own = set(terms(path))
    tests.sort(key=lambda test: len(own.symmetric_difference(terms(test))))
    return next((code.symbol(test, "") for test in tests if path in code.associations.used_files(test, -1)), None)


def _stem(path: str) -> str:
    return posixpath.basename(path).rpartition(".")[0]


def _stem_words(path: str) -> set[str]:
    return {word for word in terms(_stem(path)) if not any(mark in word for mark in TEST_WORDS) or word == _stem(path)}
