"""Describes what RSpec, Minitest, Rails, RuboCop, Sorbet and the Ruby parser print."""

from sidecar.capture.output.pattern import FILE, Pattern

_FILE = rf"(?P<path>{FILE}\.(?:rb|rake))"
_PLACE = rf"{_FILE}:(?P<line>\d+)"

PROBLEMS = (
    Pattern("rspec", "test", "rspec ", rf"rspec '?{_FILE}(?::(?P<line>\d+)|\[[\d:]+\]'?) # (?P<subject>.*)"),
    Pattern(
        "rspec",
        "test",
        "Failure/Error",
        r"\d+\) (?P<subject>.+)\n +Failure/Error:.*(?=\n\n +(?P<text>.+(?:\n +[^\s#].*)?))?",
    ),
    Pattern(
        "rspec",
        "test",
        "error occurred while loading",
        rf"An error occurred while loading {_FILE}\.(?=(?:\n.*){{0,6}}?\n(?P<text>[\w:]+Error:\n.*))?",
    ),
    Pattern(
        "ruby",
        "test",
        ":\n",
        rf"(?:\d+\) )?(?:Failure|Error):\n(?P<subject>[^\n#]+#.+?)(?: \[{_PLACE}\])?:\n"
        r"(?=(?P<text>.*(?:\n +Actual.*)?))",
    ),
    Pattern("ruby", "test", " (", r"(?:FAIL|ERROR) (?P<subject>[\w:]+#.+?) \([\d.]+s\)"),
    Pattern("ruby", "test", "rails test ", rf"(?:bin/)?rails test {_PLACE}$", fallback=True),
    Pattern("", "lint", ".r", rf"{_PLACE}:\d+: (?:[CEFRW]: )?(?!\[Corrected)(?:\[\w+\] )?(?P<text>\w+/[\w/]+: .*)"),
    Pattern("loader", "build", "Error)\n", rf"{_PLACE}:in [`'].*?': (?P<text>.* \([\w:]+Error\))$"),
    Pattern("srb", "types", "srb.help", rf"{_PLACE}: (?P<text>.*) https://srb.help"),
    Pattern("ruby", "build", "syntax error", rf"(?:.*: )?{_PLACE}: (?P<text>syntax errors?.*)"),
)
TOTALS = (
    Pattern(
        "rspec",
        "test",
        " example",
        r"(?!0 examples, 0 failures$)\d+ examples?, (?P<failed>\d+) failures?(?:.* (?P<errors>\d+) errors? occurred)?",
    ),
    Pattern(
        "ruby",
        "test",
        " assertions, ",
        r"[1-9]\d* (?:runs|tests), \d+ assertions, (?P<failed>\d+) failures, (?P<errors>\d+) errors",
    ),
    Pattern("rubocop", "lint", " inspected, ", r"\d+ files? inspected, no offenses"),
    Pattern("rubocop", "lint", " corrected", r"\d+ files? inspected, (\d+) offenses? detected, \1 offenses? corrected"),
    Pattern(
        "rubocop", "lint", " detected", r"\d+ files? inspected, (?P<errors>\d+) offenses? detected(?!.* corrected)"
    ),
    Pattern("ruby", "build", "Syntax OK", r"Syntax OK$"),
)
PASSES = ()
