"""Chooses the few test files that most likely run a change, and says which of them are only a guess."""

import posixpath
from collections.abc import Iterable, Sequence
from itertools import islice, zip_longest

from hints.impact.affected import AffectedTest
from hints.impact.command import MAX_FILES, command_for, suite_command
from hints.impact.go_tests import case_names, run_pattern
from hints.impact.odds import GROUNDS, MOST_FILES, RankedTest, likeliest_tests
from hints.impact.runners import ReadFile, is_runnable
from hints.impact.signals import (
    WordSearch,
)
from hints.impact.spread import MAX_DEPTH
from store.code.model.graph import Symbol
from store.code.model.languages import language_of, row_of
from store.code.model.view import CodeView
from store.records import NamedTuple

FEW_FILES = 3
SHARE = 3
"""A command runs no more than one in this many test files, unless a few are known to reach the change."""
MAX_CHANGED_FILES = 10
MAX_COUNTED = 400


class Selection(NamedTuple):
    text: str = ""
    """This is the command."""
    note: str = ""
    """It says what is guessed, and is empty when every file is known to reach the change."""


def select_tests(
    code: CodeView, roots: Sequence[Symbol], known: Sequence[AffectedTest], read: ReadFile, passed: Sequence[str] = ()
) -> Selection:
    """Returns a command for a change to `roots`. `known` are the tests that its spread reached, the nearest first."""
    total = code.associations.count_tests(MAX_COUNTED)
    share = MOST_FILES if total == MAX_COUNTED else _share_of(code.associations.test_paths("", MAX_COUNTED))
    room = max(share, FEW_FILES)
    production = [root for root in roots if not root.is_test and language_of(root.file_path)]
    if _are_called_by_tests(production, known, read):
        nearest = (path for path in _paths(known) if is_runnable(path, read))
        changed = len(_paths(test for test in known if test.depth == 0))
        files = [RankedTest(path, True) for path in islice(nearest, min(room, MAX_FILES) + min(changed, MOST_FILES))]
    else:
        search = WordSearch(code, max(1, total))
        files = _widened(code, production, known, search, read, share)
    if not files:
        has_tests = bool(total or known) or _has_inline_tests(code, roots)
        return _last_resort(code, roots, read, passed, share) if roots and has_tests else Selection()
    narrow = _go_packages_hold(code, [each.path for each in files]) > max(share, MAX_FILES)
    if narrow:
        needed = {test.symbol.file_path for test in known if test.depth <= 1}
        least = max((place for place, each in enumerate(files, 1) if each.path in needed), default=1)
        files = _fitting_one_pattern(files, max(least, len({root.file_path for root in production})), read)
    paths = [each.path for each in files]
    namesakes = _paths(test for test in known if test.is_namesake)
    files = [RankedTest(each.path, False, ["its module"]) if each.path in namesakes else each for each in files]
    changed_files = len({root.file_path for root in production})
    cut = f"chosen for {MAX_CHANGED_FILES} of {changed_files} changed files" * (changed_files > MAX_CHANGED_FILES)
    note = "; ".join(filter(None, [_note(files), cut]))
    return Selection(command_for(paths, read, passed, len(paths), narrow=narrow), note)


def _are_called_by_tests(roots: Sequence[Symbol], known: Sequence[AffectedTest], read: ReadFile) -> bool:
    """Tells whether the graph settles the choice: there is no production symbol, or one that a test calls itself."""
    if len(roots) != 1:
        return not roots
    return any(is_runnable(path, read) for path in _paths(test for test in known if test.calls)[:FEW_FILES])


def _widened(
    code: CodeView,
    roots: Sequence[Symbol],
    known: Sequence[AffectedTest],
    search: WordSearch,
    read: ReadFile,
    share: int,
) -> list[RankedTest]:
    """Takes the known tests if they are few, and then the likeliest for each changed file in turn."""
    room = max(share, FEW_FILES)
    by_file: dict[str, list[Symbol]] = {}
    for root in roots:
        by_file.setdefault(root.file_path, []).append(root)
    groups = list(by_file.values())[:MAX_CHANGED_FILES]
    rankings = [likeliest_tests(code, group, search, read, len(groups)) for group in groups]
    reached, direct, changed = (_paths(test for test in known if test.depth <= depth) for depth in (MAX_DEPTH, 1, 0))
    certain = next((paths for paths in (reached, direct) if len(paths) <= max(room - 2, FEW_FILES)), changed)
    chosen = {path: RankedTest(path, True) for path in certain[:MOST_FILES] if is_runnable(path, read)}
    for place, row in enumerate(zip_longest(*rankings)):
        for each in filter(None, row):
            is_known = each.is_known or each.path in reached
            is_needed = place == 0 and (len(rankings) > 1 or not chosen)
            if is_needed or len(chosen) < (room if is_known else share):
                chosen.setdefault(each.path, each._replace(is_known=is_known))
        if len(chosen) >= room:
            break
    return list(chosen.values())


def _paths(tests: Iterable[AffectedTest]) -> list[str]:
    return list(dict.fromkeys(test.symbol.file_path for test in tests))


def _last_resort(
    code: CodeView, roots: Sequence[Symbol], read: ReadFile, passed: Sequence[str], limit: int
) -> Selection:
    """Offers the whole suite, or else the tests of the nearest folder that has any, when nothing singles one out."""
    folder = origin = roots[0].file_path
    if command := suite_command(origin, read, passed):
        return Selection(command, "no test could be singled out, so this runs the whole suite")
    while folder:
        folder = posixpath.dirname(folder)
        if command := command_for(code.associations.test_paths(folder, MAX_COUNTED), read, passed, limit):
            return Selection(command, "no test is known to reach it, so these are only the nearest by folder")
    return Selection()


def _has_inline_tests(code: CodeView, roots: Sequence[Symbol]) -> bool:
    """Tells whether the project has the modules in which tests stand beside the code."""
    is_usual = any(row_of(language_of(root.file_path)).inline_tests for root in roots)
    return is_usual and any(symbol.is_test for symbol in code.symbols_named("tests"))


def _note(files: Sequence[RankedTest]) -> str:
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


def _fitting_one_pattern(files: list[RankedTest], least: int, read: ReadFile) -> list[RankedTest]:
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


def _share_of(tests: Sequence[str]) -> int:
    return max(1, min(MOST_FILES, sum(map(_is_named_as_test, tests)) // SHARE))


def _is_named_as_test(path: str) -> bool:
    """Tells a file of tests from a fixture or a helper, as far as a path can."""
    name = posixpath.basename(path).lower()
    if name.endswith((".py", ".go", ".rb")):
        return ("test" in name or "spec" in name) and name != "conftest.py"
    return "fixtures/" not in path and "support/" not in path
