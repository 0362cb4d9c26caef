"""Describes what PHPUnit, Pest, PHPStan, Psalm, PHP_CodeSniffer and the PHP parser print."""

from sidecar.capture.output.pattern import FILE, Pattern

_NAME = rf"{FILE}\.php"
_PLACE = rf"(?P<path>{_NAME}):(?P<line>\d+)"

PROBLEMS = (
    Pattern(
        "phpunit",
        "test",
        "::",
        r"\d+\) (?:\w+\\)*(?P<subject>\w+::\w+).*\n(?!This test did not)(?P<text>.*)"
        rf"(?=(?:\n(?!\d+\) ).*){{0,40}}\n(?P<path>{FILE}Test\.php):(?P<line>\d+))?",
    ),
    Pattern("pest", "test", "FAILED  ", r"FAILED  (?:\w+\\)*(?P<subject>\w+ > .+?)(?:  +\w+)?$(?=\n +(?P<text>.+))?"),
    Pattern("phpstan", "types", " Line ", r"(?P<line>\d+)  +(?P<text>[A-Z].*)", heading=rf"Line +({_NAME})"),
    Pattern("psalm", "types", "ERROR: ", rf"ERROR: (?P<rule>\w+) - {_PLACE}:\d+ - (?P<text>.*)"),
    Pattern("phpcs", "lint", "| ERROR", r"(?P<line>\d+) \| ERROR +\| (?:\[.\] )?(?P<text>.*)", heading=r"FILE: (\S+)"),
    Pattern(
        "php",
        "build",
        " error: ",
        rf"(?:PHP )?(?:Parse|Fatal) error: +(?P<text>.*) in (?P<path>{_NAME}) on line (?P<line>\d+)",
    ),
)
TOTALS = (
    Pattern("phpunit", "test", "OK", r"OK(?: \(\d+ tests?, |, but )"),
    Pattern(
        "phpunit",
        "test",
        "Assertions: ",
        r"Tests: \d+, Assertions: \d+(?=, [EF])(?:, Errors: (?P<errors>\d+))?(?:, Failures: (?P<failed>\d+))?",
    ),
    Pattern("pest", "test", " assertion", r"Tests: +(?:(?P<failed>\d+) failed|.*\d+ passed).*\(\d+ assertions?\)"),
    Pattern("phpstan", "types", "[OK]", r"\[OK\] No errors"),
    Pattern("phpstan", "types", "[ERROR] Found", r"\[ERROR\] Found (?P<errors>\d+) error"),
    Pattern("php", "build", "No syntax errors", r"No syntax errors detected", partial=True),
)
PASSES = ()
