"""Judges test commands by traces: a command hits when it runs all of a test file that executes the function."""

import posixpath
import re
import shlex
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hints.impact.affected import affected_tests
from hints.impact.command import command_for
from hints.impact.go_tests import case_names
from hints.impact.runners import ReadFile
from hints.impact.selection import select_tests
from hints.impact.spread import spread
from replays.selection.tracing import Traces
from store.code.model.graph import CALLABLE, Symbol
from store.code.model.languages import is_peripheral
from store.code.model.view import CodeView
from store.code.model.words import terms

RARE = 2
"""A function is a case when at most this many test files execute it. Almost any test would do for the others."""
MAX_MATCHES = 500


class Outcome(NamedTuple):
    command: str
    hit: bool
    share: float
    """The share of the project's test files that the command runs, wholly or in part."""


class Case(NamedTuple):
    function: str
    executing: list[str]
    outcomes: dict[str, Outcome]
    """What each method's command does."""


def rare_functions(code: CodeView, traces: Traces) -> list[tuple[Symbol, set[str]]]:
    """Lists the production functions that few test files execute, each with those files."""
    executed: dict[Symbol, set[str]] = {}
    for path in sorted({path for lines in traces.values() for path in lines if not is_peripheral(path)}):
        functions = [
            each for each in code.symbols_in(path) if each.kind in (*CALLABLE, "property") and not each.is_test
        ]
        innermost = {line: each for each in functions for line in range(each.start_line, each.end_line + 1)}
        for test, lines in traces.items():
            for function in {innermost[line] for line in lines.get(path, ()) if line in innermost}:
                executed.setdefault(function, set()).add(test)
    rare = [(function, tests) for function, tests in executed.items() if len(tests) <= RARE]
    return sorted(rare, key=lambda case: (case[0].file_path, case[0].line, case[0].key))


def score(code: CodeView, read: ReadFile, traces: Traces, limit: int | None = None) -> Iterator[Case]:
    """Asks each method for a command, for all rare functions or for `limit` of them that are evenly spaced."""
    cases = rare_functions(code, traces)
    if limit and len(cases) > limit:
        cases = [cases[number * len(cases) // limit] for number in range(limit)]
    for function, executing in cases:
        known = affected_tests(code, [function], spread(code, [function]))
        matching = [
            path for path, _ in code.search_files(terms(function.qualified_name), MAX_MATCHES) if path in traces
        ]
        commands = {
            "sidecar": select_tests(code, [function], known, read).text,
            "graph only": command_for(dict.fromkeys(test.symbol.file_path for test in known), read),
            "word search": command_for(matching, read),
        }
        ran = {method: files_run(command, traces, read) for method, command in commands.items()}
        outcomes = {
            method: Outcome(commands[method], any(map(files.get, executing)), len(files) / len(traces))
            for method, files in ran.items()
        }
        yield Case(function.qualified_name, sorted(executing), outcomes)


def files_run(command: str, tests: Iterable[str], read: ReadFile) -> dict[str, bool]:
    """Reads from a command's text which test files it runs, and whether Go's `-run` takes in all tests of each."""
    files = {}
    for folder, line in re.findall(r"(?:\(cd (\S+) && )?(.+?)(?: && |$)", command):
        words = shlex.split(line.removesuffix(")") if folder else line)
        targets = {posixpath.normpath(posixpath.join(folder, word)) for word in words}
        pattern = words[words.index("-run") + 1] if "-run" in words else ""
        for test in tests:
            if test in targets:
                files[test] = True
            elif test.endswith(".go") and (posixpath.dirname(test) or ".") in targets:
                matches = [bool(re.search(pattern, name)) for name in case_names(read(test) or "")]
                if any(matches):
                    files[test] = all(matches)
    return files
