"""Describes what GoogleTest, CTest, Catch2, GCC, Clang, MSVC, the linker, CMake and clang-tidy print."""

from sidecar.capture.output.pattern import FILE, Pattern

_FILE = rf"(?P<path>{FILE}\.(?:c|h|cc|cpp|cxx|hpp|hh|m|mm))"

PROBLEMS = (
    Pattern(
        "c",
        "test",
        "[  FAILED  ]",
        rf"(?:{_FILE}:(?P<line>\d+): Failure\n(?P<text>.*)(?:\n(?!\[).*){{0,40}}\n)?"
        r"\[  FAILED  \] (?P<subject>[\w/]+\.[\w/]+)",
    ),
    Pattern("c", "test", ": FAILED:", rf"{_FILE}:(?P<line>\d+): FAILED:\n +(?P<text>.*)"),
    Pattern("ctest", "test", "tests FAILED", r"\d+ - (?P<subject>.+?) \((?!Skipped|Disabled)(?P<text>[A-Z][\w ]+)\)"),
    Pattern("ctest", "test", "***", r"\d+/\d+ Test +#\d+: (?P<subject>\S+) \.+\*\*\*(?!Skipped|Not Run \(D)"),
    Pattern("clang-tidy", "lint", "-as-errors]", rf"{_FILE}:(?P<line>\d+):\d+: error: (?P<text>.*-as-errors\])"),
    Pattern("clang-format", "format", "-Wclang-format", rf"{_FILE}:\d+:\d+: error: (?P<text>code should be \S+)"),
    Pattern("c", "build", "error: ", rf"{_FILE}:(?P<line>\d+)(?::\d+)?: (?:fatal )?error: (?P<text>.*)"),
    Pattern("c", "build", "error C", rf"{_FILE}\((?P<line>\d+)[,\d]*\): (?:fatal )?error (?P<text>C\d+: .*)"),
    Pattern("c", "build", "undefined reference", r".*: (?P<text>undefined reference to .*)"),
    Pattern("cmake", "build", "CMake Error", r"CMake Error at (?P<path>\S+):(?P<line>\d+) .*\n +(?P<text>.*)"),
)
TOTALS = (
    Pattern(
        "c", "test", "[  PASSED  ]", r"\[  PASSED  \] \d+ tests?\.(?:\n\[  FAILED  \] (?P<failed>\d+) )?", partial=True
    ),
    Pattern("ctest", "test", "% tests passed", r"\d+% tests passed(?:, (?P<failed>\d+) tests failed)?"),
    Pattern("c", "test", "All tests passed (", r"All tests passed \("),
    Pattern("c", "test", "test cases: ", r"(?:\[doctest\] )?test cases: .*\| +(?P<failed>\d+) failed"),
    Pattern("ninja", "build", "build stopped", r"(?P<bad>ninja: build stopped)"),
)
PASSES = (
    Pattern("c", "test", "[       OK ]", r"\[ {7}OK \] (\S+)"),
    Pattern("ctest", "test", "  Passed ", r"\d+/\d+ Test +#\d+: (\S+) \.+ +Passed"),
)
