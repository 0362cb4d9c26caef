"""Describes what JavaScript's test runners, linters and bundlers print, and what tsc and Node.js do."""

from sidecar.capture.output.pattern import FILE, Pattern

_NAME = r"(?:[A-Za-z]:)?[^\s:'\"`]+\.(?:[cm]?[jt]sx?|vue|svelte|astro|json|css)"
_FILE = rf"(?P<path>{_NAME})"
_PLACE = rf"{_FILE}:(?P<line>\d+):\d+"
_PROJECT = r"(?:\|?[\w@/-]+\|? +)?"
_TIME = r"(?: [\[(]?[\d.]+ ?m?s[\])]?)?"

PROBLEMS = (
    Pattern(
        "vitest",
        "test",
        "FAIL ",
        rf"FAIL +{_PROJECT}{_FILE}(?: > (?P<subject>.*)| \[ .* \])(?=\n(?! *FAIL)(?P<text>.+))?",
    ),
    Pattern(
        "vitest",
        "test",
        "× ",
        rf"× (?:{_NAME} > )?(?P<subject>.+?) \d+ms$(?=\n +→ (?P<text>.*))?",
        heading=rf"❯ {_PROJECT}({_NAME}) \(",
        fallback=True,
    ),
    Pattern(
        "jest",
        "test",
        "● ",
        r"● (?!Console|Validation|Deprecation|Cannot log)(?:Test suite failed to run|(?P<subject>\S.*))$"
        r"(?=\n\n +(?P<text>.+))?",
        heading=rf"FAIL +{_PROJECT}({_NAME})",
    ),
    Pattern("jest", "test", "FAIL ", rf"FAIL +{_PROJECT}{_FILE}{_TIME}$"),
    Pattern(
        "bun",
        "test",
        "(fail) ",
        rf"(?:error: (?P<text>.+)(?:\n(?!\(fail\)|\(pass\)|error: ).*){{0,40}}\n)?\(fail\) (?P<subject>.+?){_TIME}$",
        heading=rf"({_NAME}):$|\d+ tests? failed:$",
    ),
    Pattern("bun", "test", "✗ ", r"✗ (?P<subject>.+?) \[[\d.]+m?s\]$", heading=rf"({_NAME}):$|\d+ tests? failed:$"),
    Pattern("bun", "test", "# Unhandled error", r"# (?P<text>Unhandled error between tests)", heading=rf"({_NAME}):$"),
    Pattern("playwright", "test", " › ", rf"\d+\) (?:\[[\w -]+\] › )?{_PLACE} › (?P<subject>.+?)[ ─]*$"),
    Pattern("playwright", "test", " failed\n", rf"\[[\w -]+\] › {_PLACE} › (?P<subject>.+?)[ ─]*$", fallback=True),
    Pattern(
        "mocha",
        "test",
        " failing\n",
        r"\d+\) (?P<suite>.+)\n(?: {5,}.*[^:\n]\n){0,4} {5,}(?P<subject>.+):\n+ +(?P<text>.+)",
    ),
    Pattern("node", "test", "test at ", rf"test at {_PLACE}\n✖ (?P<subject>.+?){_TIME}$(?=\n +(?P<text>.+))?"),
    Pattern("node", "test", "✖ ", r"✖ (?P<subject>.+?) \([\d.]+ms\)$(?=\n +(?P<text>\w*Error.+))", fallback=True),
    Pattern("ava", "test", "[fail]: ", r"✘ \[fail\]: (?P<subject>.+)"),
    Pattern("tsc", "types", "): error TS", rf"{_FILE}\((?P<line>\d+),\d+\): error (?P<text>TS\d+: .*)"),
    Pattern("tsc", "types", " - error TS", rf"{_PLACE} - error (?P<text>TS\d+: .*)"),
    Pattern("tsc", "types", "error TS", r"error (?P<text>TS(?!50[25]\d|6053|18003)\d+: .*)"),
    Pattern("tsc", "types", "Type error: ", rf"{_PLACE}\nType error: (?P<text>.*)"),
    Pattern(
        "eslint",
        "lint",
        "rror",
        r"(?P<line>\d+):\d+ +(?:error|Error:) +(?P<text>.*)",
        heading=rf"({_NAME})$",
    ),
    Pattern(
        "biome", "lint", " ━━", rf"{_FILE}(?::(?P<line>\d+):\d+)? (?!format)(?P<rule>\S+).*━\n\n +[×✖] (?P<text>.*)"
    ),
    Pattern("biome", "format", " format ━━", rf"{_FILE} format .*━\n\n +[×✖] (?P<text>.*)"),
    Pattern("oxlint", "lint", "): ", rf"[x×] (?P<text>[\w-]+\(.+\): .*)\n +[,╭][-─]\[{_PLACE}\]"),
    Pattern("prettier", "format", "[warn] ", rf"\[warn\] (?P<path>{FILE}\.\w+)$"),
    Pattern("", "build", "[ERROR] ", rf"[✘X] \[ERROR\] (?P<text>.*)\n\n +{_PLACE}"),
    Pattern("", "build", ": ERROR: ", rf"{_PLACE}: ERROR: (?P<text>.*)"),
    Pattern("", "build", "Module not found", rf"(?:ERROR in )?{_FILE}.*\n(?P<text>Module not found: .*)"),
)
TOTALS = (
    Pattern("jest", "test", "Tests: ", r"Tests: +(?:(?P<failed>\d+) failed, |(?=.*\d passed)).*\d+ total"),
    Pattern("jest", "test", "Test Suites: ", r"Test Suites: +(?P<bad>\d+ failed)", partial=True),
    Pattern("vitest", "test", "Tests  ", r"Tests +(?:(?P<failed>\d+) failed|\d+ passed).*\(\d+\)"),
    Pattern("vitest", "test", "Test Files ", r"Test Files +(?P<bad>\d+ failed)", partial=True),
    Pattern("vitest", "test", "Errors  ", r"Errors +(?P<bad>\d+ errors?)$", partial=True),
    Pattern("bun", "test", " fail", r"(?P<failed>\d+) fail$(?:\n +(?P<bad>\d+ errors?)$)?"),
    Pattern("mocha", "test", " passing", r"\d+ passing \(.*\)(?:\n *\d+ pending)?(?:\n *(?P<failed>\d+) failing)?"),
    Pattern("playwright", "test", " failed\n", r"(?P<failed>\d+) failed\n +(?:\[|\S+:\d+:\d+ ›)"),
    Pattern("playwright", "test", " passed (", r"\d+ passed \([\d.]+m?s?\)"),
    Pattern("node", "test", " fail ", r"[#ℹ] fail +(?P<failed>\d+)$"),
    Pattern("ava", "test", " test", r"(?:(?P<failed>\d+) tests? failed|\d+ tests? passed)$"),
    Pattern("tsc", "types", "Found ", r"Found (?P<errors>\d+) errors? in (?:the same file|\d+ files\.|\S+:\d)"),
    Pattern("eslint", "lint", "✖ ", r"✖ \d+ problems? \((?P<errors>\d+) errors?"),
    Pattern("eslint", "lint", "too many warnings", r"(?P<bad>ESLint found too many warnings)"),
    Pattern("eslint", "lint", "No ESLint", r"✔ No ESLint warnings or errors"),
    Pattern("biome", "lint", "Checked ", r"Checked \d+ files? in .*(?:\nFound (?P<errors>\d+) errors?\.)?"),
    Pattern("biome", "lint", "Some errors were", r"[×✖] (?P<bad>Some errors were emitted)", partial=True),
    Pattern("oxlint", "lint", " and ", r"Found \d+ warnings? and (?P<errors>\d+) errors?"),
    Pattern("prettier", "format", "Code style issues", r"\[warn\] (?P<bad>Code style issues)"),
    Pattern("prettier", "format", "All matched files", r"All matched files use Prettier"),
    Pattern("", "build", "built in ", r"✓ built in "),
    Pattern("", "build", "Compiled successfully", r"(?:✓ )?Compiled successfully", partial=True),
    Pattern("", "build", "Failed to compile", r"(?P<bad>Failed to compile)"),
    Pattern("", "build", "error", r"(?P<bad>error during build:|> Build error occurred)"),
)
PASSES = (
    Pattern("jest", "test", "PASS ", rf"PASS +{_PROJECT}({_NAME})"),
    Pattern("vitest", "test", "✓ ", rf"✓ {_PROJECT}({_NAME}) +\(\d+ tests?\)"),
    Pattern("bun", "test", "(pass) ", rf"\(pass\) (.+?){_TIME}$"),
)
