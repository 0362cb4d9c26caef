"""Describes what go test, gotestsum, the Go compiler, go vet, golangci-lint and staticcheck print."""

from sidecar.capture.output.pattern import FILE, Pattern

_PLACE = rf"(?P<path>{FILE}\.go):(?P<line>\d+)"
_PACKAGE = r"FAIL\s+(\S+)\s+[\d.]+s"
_TESTIFY = r"(?:\s*Error Trace:.*(?:\n\s+\S+:\d+$)*\n\s+Error:\s+)?"
"""What testify prints between a test's line and its message."""

PROBLEMS = (
    Pattern(
        "go",
        "test",
        "--- FAIL: ",
        # With `-v`, a test's lines come before its verdict.
        r"=== (?:RUN|NAME|CONT) +(?P<subject>\S+)(?:\n {4}.*){0,300}\n {4}(?P<path>\w+_test\.go):(?P<line>\d+): ?"
        rf"{_TESTIFY}"
        r"(?P<text>.*)(?=(?:\n {8}.*){0,40}\n--- FAIL: (?P=subject) )",
        package=_PACKAGE,
    ),
    Pattern(
        "go",
        "test",
        "--- FAIL: ",
        # What a test logs comes before the line that fails it.
        r"--- FAIL: (?P<subject>\S+).*(?=(?:\n {4}(?! *--- ).*){0,300}"
        rf"\n +(?P<path>\w+_test\.go):(?P<line>\d+): ?{_TESTIFY}(?P<text>.*)|\n(?P<rule>panic: .*))?",
        package=_PACKAGE,
    ),
    Pattern("go", "test", "=== FAIL: ", r"=== FAIL: (?P<path>\S+) (?P<subject>Test\S*)", fallback=True),
    Pattern("go", "test", "FAIL", r"FAIL\s+(?P<path>\S+)\s+[\d.]+s$"),
    Pattern("go", "build", " failed]", r"FAIL\s+(?P<path>\S+) \[(?P<text>(?:build|setup) failed)\]"),
    Pattern(
        "golangci-lint", "lint", ")\n", rf"{_PLACE}(?::\d+)?: (?P<text>[^:].* \((?!typecheck|want |and )[a-z]\w+\))$"
    ),
    Pattern("staticcheck", "lint", ")\n", rf"{_PLACE}:\d+: (?P<text>.* \([A-Z]+\d+\))$"),
    Pattern("go", "build", "import cycle", r"imports \S+.*: (?P<text>import cycle not allowed)"),
    Pattern("go", "build", ".go:", rf"(?:vet: )?{_PLACE}:\d+: (?P<text>.*?)(?: \(typecheck\))?$"),
)
TOTALS = (
    Pattern("go", "test", "ok ", r"ok\s+\S+\s+(?:[\d.]+s|\(cached\))(?!.*no tests to run)", partial=True),
    Pattern("go", "test", "FAIL", r"(?P<bad>FAIL)\s+\S+\s+(?:[\d.]+s|\[\w+ failed\])$", partial=True),
    Pattern("go", "test", "FAIL\n", r"(?P<bad>FAIL)$(?!\nFAIL\s+\S+\s|\nexit status)", partial=True),
    Pattern("go", "test", "PASS\n", r"(?<!run\n)PASS$(?!\nok)", partial=True),
    Pattern("go", "test", "panic: test", r"(?P<bad>panic: test timed out)", partial=True),
    Pattern("go", "test", "DONE ", r"DONE \d+ tests(?:, \d+ skipped)?(?P<bad>, \d+ (?:failure|error))?.* in "),
    Pattern("golangci-lint", "lint", " issues", r"(?P<errors>\d+) issues[.:]$"),
)
PASSES = (
    Pattern("go", "test", "ok ", r"ok\s+(\S+)\s+(?:[\d.]+s|\(cached\))(?!.*no tests to run)"),
    Pattern("go", "test", "--- PASS: ", r"--- PASS: (\S+) "),
)
