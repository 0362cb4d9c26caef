"""Describes what dotnet test, the C# compiler, MSBuild and dotnet format print."""

from sidecar.capture.output.pattern import Pattern

_PLACE = r"(?P<path>[^\n(]+\.(?:cs|razor|cshtml))\((?P<line>\d+),\d+\)"

PROBLEMS = (
    Pattern(
        "dotnet",
        "test",
        "ailed ",
        r"[Ff]ailed (?P<subject>[\w.+]+(?:\(.*\))?) [\[(][<\d .]+m?s.*[\])]$(?=\n +Error Message:\n +(?P<text>.*))?",
    ),
    Pattern("dotnet", "test", "[FAIL]", r"\[xUnit.net [\d:.]+\] +(?P<subject>.+) \[FAIL\]"),
    Pattern("dotnet", "format", ": error ", rf"{_PLACE}: error (?P<text>(?:WHITESPACE|IMPORTS|FINALNEWLINE): .*?) \["),
    Pattern("dotnet", "build", ": error ", rf"{_PLACE}: error (?P<text>[A-Z]+\d+: .*?)(?: \[[^\]]*proj[^\]]*\])?$"),
)
TOTALS = (
    Pattern("dotnet", "test", "ed!  - ", r"(?:Passed|Failed)! +- Failed: +(?P<failed>\d+)", partial=True),
    Pattern("dotnet", "test", "Test summary: ", r"Test summary: total: [1-9]\d*, failed: (?P<failed>\d+)"),
    Pattern("dotnet", "test", "Test Run ", r"Test Run (?:Successful|(?P<bad>Failed))", partial=True),
    Pattern("dotnet", "build", "Build ", r"Build (?:succeeded|(?P<bad>FAILED|failed with))"),
)
PASSES = (Pattern("dotnet", "test", "Passed ", r"Passed ([\w.+]+(?:\(.*\))?) \["),)
