"""Finds the test files that are known to reach one changed file, with few enough questions for a hook."""

from collections.abc import Sequence

from hints.impact.subjects import subject_words
from hints.impact.walk import RESOLVED, walk
from store.code.model.languages import is_test
from store.code.model.view import CodeView
from store.records import NamedTuple

MAX_ROOTS = 4
STEPS, EDGES = 6, 40
MAX_USERS = 30


class NearTest(NamedTuple):
    path: str
    is_near: bool
    """It reaches a changed symbol, or is named for the file and uses it. Any other only uses the file."""
    is_direct: bool = False


def nearest_tests(code: CodeView, path: str, keys: Sequence[str]) -> list[NearTest]:
    """Lists the tests for the symbols with these keys, the nearest first. A test file is its own test."""
    file = code.file(path)
    if file.is_test if file else is_test(path):
        return [NearTest(path, is_near=True, is_direct=True)]
    roots = [symbol for key in keys[-MAX_ROOTS:] if key and (symbol := code.symbol(path, key))]
    weights: dict[str, float] = {}
    direct = set()
    for lead in walk(code, roots, STEPS, EDGES, guess=False).tests:
        test = lead.symbol.file_path
        weights[test] = max(weights.get(test, 0.0), lead.weight * (lead.certainty == RESOLVED))
        if lead.depth <= 1 and lead.certainty == RESOLVED:
            direct.add(test)
    users = [user for user in code.associations.using_files(path, MAX_USERS) if is_test(user)]
    subject = subject_words(path)
    namesakes = {test for test in [*weights, *users] if subject_words(test) == subject}
    ordered = sorted({*weights, *users}, key=lambda t: (t not in direct, t not in namesakes, -weights.get(t, -1), t))
    return [NearTest(test, bool(weights.get(test)) or test in namesakes, test in direct) for test in ordered]
