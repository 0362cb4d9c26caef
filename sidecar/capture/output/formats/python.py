"""Describes what pytest, unittest, mypy, pyright, ruff, flake8, pylint, black and isort print."""

from sidecar.capture.output.pattern import FILE, Pattern

_FILE = rf"(?P<path>{FILE}\.pyi?)"
_PLACE = rf"{_FILE}:(?P<line>\d+)(?::\d+)?"
_NODE = rf"{_FILE}(?:::(?P<subject>[^\s\[]+(?:\[.*?\])?))?"
_TEST_FILE = rf"(?:{FILE}[/\\])?(?:test\w*|\w+_test)\.py"
"""The first frame under a failing test's heading is the test's own, if it lies in such a file."""

PROBLEMS = (
    Pattern("pytest", "test", "FAILED ", rf"FAILED {_NODE}(?: - (?P<text>.*))?$"),
    Pattern("pytest", "test", "ERROR ", rf"ERROR {_NODE}(?: - (?P<text>.*))?$"),
    Pattern("pytest", "test", ".py::", rf"{_NODE} (?:FAILED|ERROR)\b"),
    Pattern(
        "pytest",
        "test",
        "__ ERROR collecting",
        rf"_+ ERROR collecting {_FILE} _+(?=(?:\n(?!E |__).*){{0,60}}\nE +(?P<text>.*))?",
    ),
    Pattern(
        "pytest",
        "test",
        "__ ",
        r"_{2,} (?P<subject>[\w.]*[tT]est[\w.]*(?:\[.*\])?) _{2,}"
        rf"(?=(?:\n(?!__|{FILE}\.py:\d+:).*){{0,400}}\n(?P<path>{_TEST_FILE}):(?P<line>\d+):)?"
        r"(?=(?:\n(?!E |__).*){0,200}\nE +(?P<text>.*))?",
        fallback=True,
    ),
    Pattern(
        "unittest",
        "test",
        " (",
        r"(?:FAIL|ERROR): \w+ \((?P<subject>[\w.]+)\).*"
        r"(?=(?:\n(?!=====).*){0,80}?\n(?P<text>[\w.]*(?:Error|Exception)\b.*))?",
    ),
    Pattern(
        "loader",
        "build",
        "loading conftest",
        rf"ImportError while loading conftest '{_FILE}'(?=(?:.*\n){{1,60}}?E +(?P<text>.*))?",
    ),
    Pattern("mypy", "types", ": error: ", rf"{_PLACE}: error: (?P<text>.*)"),
    Pattern("pyright", "types", " - error: ", rf"{_PLACE} - error: (?P<text>.*)"),
    Pattern("ty", "types", "error[", rf"error\[[a-z-]+\]: (?P<text>.*)\n +--> {_PLACE}"),
    Pattern("pylint", "lint", ".py:", rf"{_PLACE}: (?P<text>[CEFRW]\d{{4}}: .*)"),
    Pattern("", "lint", ".py:", rf"{_PLACE}: (?P<text>[A-Z]{{1,5}}\d{{1,4}} .*)"),
    Pattern("ruff", "lint", "--> ", rf"(?P<text>(?:[A-Z]{{1,5}}\d{{1,4}} |invalid-syntax).*)\n +--> {_PLACE}"),
    Pattern("ruff", "format", "unformatted: ", rf"unformatted: (?P<text>.*)\n +--> {_FILE}"),
    Pattern("", "format", "ould reformat", rf"(?P<text>[Ww]ould reformat):? {_FILE}"),
    Pattern("isort", "format", "Imports are", rf"ERROR: {_FILE} (?P<text>Imports are incorrectly sorted)"),
)
TOTALS = (
    Pattern(
        "pytest",
        "test",
        " in ",
        r"(?:=+ )?(?=(?:\d+ \w+, )*\d+ (?:failed|passed|error))(?:(?P<failed>\d+) failed,? )?"
        r"(?:\d+ (?!error)[a-z ]+?,? )*(?:(?P<errors>\d+) errors?,? )?(?:\d+ [a-z ]+ )?in [\d.]+ ?s",
    ),
    Pattern("unittest", "test", "\nOK", r"OK(?: \((?:skipped|expected).*\))?$"),
    Pattern(
        "unittest", "test", "FAILED (", r"FAILED \((?:failures=(?P<failed>\d+))?(?:, )?(?:errors=(?P<errors>\d+))?"
    ),
    Pattern("pytest", "test", "FAIL Required", r"(?P<bad>FAIL Required test coverage)"),
    Pattern("tox", "mixed", " seconds)", r"(?:congratulations :\)|(?P<bad>evaluation failed :\())"),
    Pattern("", "lint", "Found ", r"Found (?P<errors>\d+) errors?\.$", partial=True),
    Pattern("mypy", "types", "Success: ", r"Success: no issues found"),
    Pattern("mypy", "types", "Found ", r"Found (?P<errors>\d+) errors? in \d+ files? \("),
    Pattern("pyright", "types", " information", r"(?P<errors>\d+) errors?, \d+ warnings?, \d+ information"),
    Pattern("ruff", "lint", "All checks passed", r"All checks passed!"),
    Pattern("ruff", "lint", " remaining)", r"Found \d+ errors? \(\d+ fixed, (?P<errors>\d+) remaining\)"),
    Pattern("", "format", "would be reformatted", r"(?P<errors>\d+) files? would be reformatted"),
)
PASSES = (
    Pattern("pytest", "test", " PASSED", rf"{FILE}\.py::(\S+) PASSED"),
    Pattern("pytest", "test", ".py .", rf"({FILE}\.py) \.[.sx]* +\[ *\d+%\]\n(?![.sxFE]+ +\[)"),
)
