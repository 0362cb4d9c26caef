"""Describes the output that belongs to none of our languages: TAP, XCTest, ShellCheck, pre-commit and task runners."""

from sidecar.capture.output.pattern import FILE, Pattern

PROBLEMS = (
    Pattern(
        "",
        "test",
        "not ok ",
        r"not ok \d+ (?:- )?(?P<subject>[^#\n]+)$(?!(?:\n +.*){0,6}subtestsFailed)"
        rf"(?=(?:\n +.*){{0,4}}?\n +location: '(?P<path>{FILE}):(?P<line>\d+):.*"
        r"\n.*\n +error: (?:\|-\n +)?(?P<text>.*))?",
    ),
    Pattern(
        "swift",
        "test",
        ": error: -[",
        rf"(?P<path>{FILE}):(?P<line>\d+): error: -\[(?:\w+\.)?(?P<suite>\w+) (?P<subject>\w+)\] : (?P<text>.*)",
    ),
    Pattern("swift", "build", ".swift:", rf"(?P<path>{FILE}\.swift):(?P<line>\d+):\d+: error: (?P<text>.*)"),
    Pattern("shellcheck", "lint", " SC", rf"In (?P<path>{FILE}) line (?P<line>\d+):\n.*\n *\^[-^]* (?P<text>SC.*)"),
    Pattern("pre-commit", "lint", "...Failed", r"(?P<text>\w.*?)\.{3,}Failed$", fallback=True),
)
TOTALS = (
    Pattern("swift", "test", "** TEST ", r"\*\* TEST (?:SUCCEEDED|(?P<bad>FAILED))"),
    Pattern(
        "swift",
        "test",
        "Executed ",
        r"Executed [1-9]\d* tests?, with .*?(?:0 failures|(?P<bad>[1-9]\d* fail))",
        partial=True,
    ),
    Pattern("swift", "build", "** BUILD ", r"\*\* BUILD (?:SUCCEEDED|(?P<bad>FAILED))"),
)
PASSES = ()

TASK_FAILURES = (
    ("ERROR task failed", r"\[(?P<task>[\w:.-]+)\] ERROR task failed"),
    ("*** [", r"g?make(?:\[\d+\])?: \*\*\* \[(?:\S+: )?(?P<task>\S+)\] Error (?!12[67])"),
    ("error: Recipe", r"error: Recipe `(?P<task>\S+)` failed(?!.*code 12[67])"),
    ("error: script", r'error: script "(?P<task>\S+)" exited with code (?!12[67]|13\d|14\d)'),
    ("exited with code", r'error: "(?P<task>\S+)" exited with code [1-9]\b'),
    ("aborted!", r"(?:rake|rails) aborted!(?P<task>)"),
    ("Lifecycle script", r"npm (?:error|ERR!) Lifecycle script `(?P<task>\S+)` failed"),
    ("ELIFECYCLE", r"ELIFECYCLE\s+(?P<task>Test|)(?:Command)? failed(?!.*code 12[67])"),
    ("RECURSIVE_RUN_FIRST_FAIL", r"ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL\s+\S+ (?P<task>\S+): "),
    ("Command failed with exit", r"error Command failed with exit code (?!12[67])(?P<task>)"),
    ("Exited with code", r"\S+ (?P<task>\S+): Exited with code [1-9]\b"),
    ("Failed to run task", r'task: Failed to run task "(?P<task>\S+)"'),
    ("run failed", r"ERROR +run failed: (?P<task>)"),
    ("returned with error", r"Script .* handling the (?P<task>\S+) event returned with error"),
)
"""How each task runner says that a task failed: a text without which it cannot match, and the pattern."""

OTHER_PROBLEMS = (
    Pattern(
        "",
        "test",
        "FAIL",
        rf"FAIL(?:ED)?:? +(?:(?P<path>{FILE}\.\w+)(?:::|$))?(?P<subject>[\w:./\[\]-]*)(?: - (?P<rule>.*))?$"
        r"(?=\n(?P<text>\w*(?:Error|Exception)\b.*))?",
    ),
)
OTHER_TOTALS = (
    Pattern(
        "", "test", " fail", r"(?P<bad>[^\n\"'`]{0,40}(?<![\w.#])[1-9]\d* (?:tests? )?(?:failed|failing|failures?))\b"
    ),
    Pattern("", "test", "FAIL", r"(?P<bad>FAIL(?:ED)?)\b", partial=True),
    Pattern("", "test", "E", r"(?P<bad>[\w.]+(?:Error|Exception))(?:: .*)?\n*\Z"),
    Pattern("", "test", " pass", r"[^\n\"'`]{0,40}(?<![\w.#])[1-9]\d* (?:tests? )?pass(?:ed|ing)\b", partial=True),
    Pattern("", "test", " passed", r"\W*All (?:\w+ ){0,3}tests passed", partial=True),
)
"""How most other test runners sum up. These are tried only on output that holds no total of a tool that we know."""
