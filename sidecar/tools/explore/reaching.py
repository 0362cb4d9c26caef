"""Answers "which tests cover NAME?" from the graph, where no test spells the name and so a text search finds none."""

from collections import Counter
from typing import NamedTuple

from hints.impact.affected import affected_tests
from hints.impact.spread import is_test_case, spread
from hints.quoting import code
from sidecar.tools.explore.literal import ECHOED
from sidecar.tools.framework.context import ToolContext
from sidecar.tools.lookup.symbols import find_symbol
from store.code.model.graph import Symbol
from store.code.search.literals import literals_in
from store.code.search.spellings import find_spellings
from store.errors import SidecarError

FIRST_OF_FILE = 3
"""This many tests of each file come before the rest, so that the first page names several files."""


class Reaching(NamedTuple):
    summary: str
    tests: list[Symbol]


def reaching_tests(context: ToolContext, asked: str) -> Reaching | None:
    literals = literals_in(asked)
    if literals.role != "tests" or not literals.alone or literals.plain or len(literals.texts) != 1:
        return None
    try:
        found = find_symbol(context, literals.texts[0])
    except SidecarError:
        return None
    symbol = found.symbol
    if symbol.is_test or not symbol.key or found.alternatives or not literals.texts[0].endswith(symbol.name):
        return None
    if any(each.file.is_test for each in find_spellings(context.code, literals.texts).found):
        return None
    affected = affected_tests(context.code, [symbol], spread(context.code, [symbol]))
    reached = [each.symbol for each in affected if not each.is_namesake]
    tests = list(dict.fromkeys([each for each in reached if is_test_case(context.code, each)] or reached))
    seen, later = Counter[str](), set()
    for test in tests:
        seen[test.file_path] += 1
        if seen[test.file_path] > FIRST_OF_FILE:
            later.add(test)
    summary = (
        f"No test spells {code(literals.texts[0], ECHOED)} ({code(f'{symbol.file_path}:{symbol.line}', 200)}). "
        "These may reach it through the code that they use, the nearest first; others may too."
    )
    return Reaching(summary, sorted(tests, key=later.__contains__)) if tests else None
