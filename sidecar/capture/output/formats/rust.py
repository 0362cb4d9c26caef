"""Describes what cargo test, nextest, rustc, Clippy and rustfmt print."""

from sidecar.capture.output.pattern import FILE, Pattern

_PLACE = rf"(?P<path>{FILE}\.rs):(?P<line>\d+)"

PROBLEMS = (
    Pattern(
        "cargo",
        "test",
        "panicked at ",
        rf"---- (?P<subject>\S+) stdout ----(?:\n(?!----).*){{0,30}}?"
        rf"\nthread .* panicked at {_PLACE}:\d+:\n(?P<text>.*)",
    ),
    Pattern("cargo", "test", "... FAILED", r"test (?P<subject>.+?)(?: - should panic)? \.\.\. FAILED"),
    Pattern(
        "cargo", "test", "failures:\n    ", r"(?<=    )(?P<subject>[\w:]+)$(?=(?:\n    [\w:]+)*\n\ntest result: F)"
    ),
    Pattern("cargo", "test", "FAIL [", r"FAIL \[ *[\d.]+s\] (?:\(.*\) )?\S+ (?P<subject>\S+)"),
    Pattern(
        "cargo",
        "lint",
        "clippy",
        rf"error: (?P<text>.*)\n +--> {_PLACE}(?=.*(?:\n.+){{0,40}}?(?:clippy|-D warnings))",
    ),
    Pattern("cargo", "build", "--> ", rf"error(?:\[(?P<rule>E\d+)\])?: (?P<text>.*)\n +--> {_PLACE}"),
    Pattern("cargo", "build", ": error", rf"{_PLACE}:\d+: error(?:\[(?P<rule>E\d+)\])?: (?P<text>.*)"),
    Pattern("cargo", "build", "error[E", r"error\[(?P<rule>E\d+)\]: (?P<text>.*)", fallback=True),
    Pattern("cargo", "format", "Diff in ", rf"Diff in (?P<path>{FILE}\.rs)"),
)
TOTALS = (
    Pattern(
        "cargo",
        "test",
        "test result: ",
        r"test result: \w+\. (?!0 passed; 0 f)\d+ passed; (?P<failed>\d+)",
        partial=True,
    ),
    Pattern("cargo", "test", "Summary [", r"Summary \[.*\] .* passed(?:.*? (?P<failed>\d+) failed)?"),
    Pattern("cargo", "test", " failed, to rerun", r"(?P<bad>error: (?:doc)?test failed)", partial=True),
    Pattern("cargo", "build", "could not compile", r"(?P<bad>error: could not compile)"),
    Pattern("cargo", "build", "Finished ", r"Finished .* target\(s\) in "),
)
PASSES = (Pattern("cargo", "test", "... ok", r"test (\S+) \.\.\. ok"),)
