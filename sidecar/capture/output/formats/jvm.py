"""Describes what Maven, Gradle, JUnit, javac, kotlinc, Checkstyle, ktlint and detekt print."""

from sidecar.capture.output.pattern import FILE, Pattern

_JAVA = rf"(?P<path>{FILE}\.java)"
_KOTLIN = rf"(?P<path>{FILE}\.kts?)"

PROBLEMS = (
    Pattern(
        "mvn",
        "test",
        "[ERROR]   ",
        r"\[ERROR\] {3}(?P<subject>[A-Z][\w$>]*\.\w+)(?::(?P<line>\d+))?\S* ?(?:» )?(?P<text>.*)",
    ),
    Pattern(
        "mvn",
        "test",
        "<<< ",
        r"\[ERROR\] (?:[a-z_\d]+\.)*(?P<subject>[A-Z][\w$]*\.\w+)\S* +(?:-- )?Time elapsed.*<<< (?:FAILURE|ERROR)!"
        r"(?=\n(?P<text>.*))?",
        fallback=True,
    ),
    Pattern(
        "gradle",
        "test",
        " FAILED",
        r"(?:[a-z_\d]+\.)*(?P<suite>[A-Z][\w$]*) > (?P<subject>.+?)(?:\(\))? FAILED$(?=\n +(?P<text>.+))?",
    ),
    Pattern("JUnitCore", "test", "FAILURES!!!", r"\d+\) (?P<subject>\S+)\((?:\w+\.)*(?P<suite>\w+)\)\n(?P<text>.*)"),
    Pattern("checkstyle", "lint", "]\n", rf"(?:\[\S+\] )*\[ERROR\] {_JAVA}:(?P<line>\d+)[:\d]* (?P<text>.* \[\w+\])$"),
    Pattern("javac", "build", ".java:[", rf"\[ERROR\] {_JAVA}:\[(?P<line>\d+),\d+\] (?P<text>.*)"),
    Pattern("javac", "build", ": error: ", rf"{_JAVA}:(?P<line>\d+): error: (?P<text>.*)"),
    Pattern(
        "kotlinc",
        "build",
        ".kt",
        rf"(?:e:|\[ERROR\]) (?:file://)?{_KOTLIN}(?::|: \()(?P<line>\d+)[:,] ?\d+\)?:? (?P<text>.*)",
    ),
    Pattern("kotlinc", "build", ": error: ", rf"{_KOTLIN}:(?P<line>\d+):\d+: error: (?P<text>.*)"),
    Pattern("", "lint", ".kt:", rf"{_KOTLIN}:(?P<line>\d+):\d+:? (?!warning)(?P<text>.*[\[(][\w:-]+[\])])$"),
)
TOTALS = (
    Pattern(
        "mvn",
        "test",
        "Tests run: ",
        r"(?:\[\w+\] )?Tests run: [1-9]\d*, +Failures: (?P<failed>\d+)(?:, Errors: (?P<errors>\d+), Skipped: \d+)?$",
        partial=True,
    ),
    Pattern("JUnitCore", "test", "OK (", r"OK \(\d+ tests?\)"),
    Pattern("gradle", "test", " completed, ", r"\d+ tests? completed, (?P<failed>\d+) failed"),
    Pattern("", "mixed", "BUILD ", r"(?:\[INFO\] )?BUILD (?:SUCCESS|(?P<bad>FAIL))"),
)
PASSES = ()
