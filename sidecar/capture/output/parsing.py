"""Finds in a command's output the failing tests, the errors, the totals and what passed, in every format we know."""

import re
from collections.abc import Collection, Iterator, Sequence
from importlib import import_module
from itertools import islice

from sidecar.capture.output.formats import common
from sidecar.capture.output.pattern import Pattern
from store.records import NamedTuple
from store.sessions.events import Problem, RunKind

LANGUAGES = ("python", "js", "go", "rust", "jvm", "dotnet", "ruby", "php", "c")
"""Each has a module in `formats`."""
MAX_MATCHES = 400
"""For one pattern. A run with more problems than this is counted by its total."""


class Total(NamedTuple):
    """A line in which a tool sums up."""

    tool: str
    kind: RunKind
    failed: bool
    problems: int
    """How many it counts; 0 if it gives no number."""
    partial: bool
    end: int
    """Its place in the text."""
    line: str


class ParsedOutput(NamedTuple):
    problems: Sequence[Problem] = ()
    totals: Sequence[Total] = ()
    passed: Sequence[str] = ()
    """The names of tests, files and packages."""


def find(text: str, languages: Collection[str] = ()) -> ParsedOutput:
    """Reads cleaned output in the formats of these languages, or of all."""
    names = [name for name in LANGUAGES if not languages or name in languages]
    formats = [import_module(f"sidecar.capture.output.formats.{name}") for name in (*names, "common")]
    totals = [
        _total(pattern, match) for each in formats for pattern in each.TOTALS for match in _matches(pattern, text)
    ]
    passed = [match[1] for each in formats for pattern in each.PASSES for match in _matches(pattern, text)]
    problems = _problems([pattern for each in formats for pattern in each.PROBLEMS], text)
    return ParsedOutput(problems, sorted(totals, key=lambda total: total.end), passed)


def with_other_runner(found: ParsedOutput, text: str) -> ParsedOutput:
    """Adds what looks like the failures and the total of a test runner whose format we do not know."""
    totals = [_total(pattern, match) for pattern in common.OTHER_TOTALS for match in _matches(pattern, text)]
    return ParsedOutput(
        found.problems or _problems(common.OTHER_PROBLEMS, text), [*found.totals, *totals], found.passed
    )


def failed_tasks(text: str) -> list[str]:
    """Returns the tasks that their runners say have failed. A name is empty where the runner gives none."""
    return [
        match["task"].lower() for sign, regex in common.TASK_FAILURES if sign in text for match in _lines(regex, text)
    ]


def _problems(patterns: Sequence[Pattern], text: str) -> list[Problem]:
    found: dict[tuple[object, ...], Problem] = {}
    claimed: set[int] = set()
    for pattern in patterns:
        if pattern.fallback and any(each[:2] == (pattern.kind, pattern.tool) for each in found.values()):
            found |= _with_whole_messages(found, pattern, text)
            continue
        matches = [match for match in _matches(pattern, text) if match.start() not in claimed]
        claimed.update(match.start() for match in matches)
        for problem in _described(pattern, matches, text):
            key = _key(problem, found)
            known = found.get(key, problem)
            found[key] = Problem._make(old or new for old, new in zip(known, problem, strict=True))
    problems = list(found.values())
    return [problem for problem in problems if not _is_spelt_out(problem, problems)]


def _with_whole_messages(
    found: dict[tuple[object, ...], Problem], details: Pattern, text: str
) -> dict[tuple[object, ...], Problem]:
    """Completes the messages that a runner's summary cut or dropped for lack of width, from its details above."""
    cut = {
        key: each
        for key, each in found.items()
        if each.tool == details.tool and each.subject and (not each.text or each.text.endswith("..."))
    }
    described = list(_described(details, list(_matches(details, text)), text)) if cut else []
    names = [each.subject for each in found.values()]
    whole = {}
    for key, problem in cut.items():
        messages = [each.text for each in described if each.subject == problem.subject.replace("::", ".")]
        is_unique = len(messages) == 1 == names.count(problem.subject)
        if is_unique and messages[0].startswith(problem.text.removesuffix("...")):
            whole[key] = problem._replace(text=messages[0])
    return whole


def _key(problem: Problem, found: dict[tuple[object, ...], Problem]) -> tuple[object, ...]:
    """Makes one test of its several mentions, of which only some name its file."""
    if not problem.subject:
        return (problem.path,) if problem.kind == "test" else (problem.path, problem.line, problem.text)
    known = found.get((problem.subject,))
    is_namesake = known and known.path and problem.path and problem.tool != "go" and known.path != problem.path
    return (problem.subject, problem.path) if is_namesake else (problem.subject,)


def _is_spelt_out(problem: Problem, problems: Sequence[Problem]) -> bool:
    """Tells whether a test, a file or a package that failed as a whole is explained by the problems within it."""
    if problem.subject and problem.tool == "go":
        return any(other.subject.startswith(f"{problem.subject}/") for other in problems)
    if problem.subject or problem.line:
        return False
    if problem.kind == "build" and problem.tool == "go":
        return any(other.kind == "build" and other.line for other in problems)
    inside = (other for other in problems if other.subject)
    return problem.kind == "test" and any(problem.path in (each.path, each.path.rpartition("/")[0]) for each in inside)


def _described(pattern: Pattern, matches: Sequence[re.Match[str]], text: str) -> Iterator[Problem]:
    if not matches:
        return
    from bisect import bisect

    headings = list(_lines(pattern.heading, text)) if pattern.heading else []
    packages = list(_lines(pattern.package, text)) if pattern.package else []
    for match in matches:
        groups = {name: " ".join(value.split()) for name, value in match.groupdict().items() if value}
        path = groups.get("path", "")
        if above := bisect(headings, match.start(), key=re.Match.start):
            path = path or headings[above - 1][1] or ""
        if (below := bisect(packages, match.start(), key=re.Match.start)) < len(packages):
            path = "/".join(filter(None, [packages[below][1], path]))
        joint = " " if pattern.tool == "mocha" else "."
        subject = joint.join(filter(None, [groups.get("suite"), groups.get("subject")]))
        message = " ".join(filter(None, [groups.get("rule"), groups.get("text")]))
        line = int(groups.get("line", "0")[:9])
        yield Problem(pattern.kind, pattern.tool, subject, path.replace("\\", "/").removeprefix("./"), line, message)


def _total(pattern: Pattern, match: re.Match[str]) -> Total:
    groups = match.groupdict()
    count = sum(int((groups.get(name) or "0")[:9]) for name in ("failed", "errors"))
    return Total(
        pattern.tool, pattern.kind, bool(count or groups.get("bad")), count, pattern.partial, match.end(), match[0]
    )


def _matches(pattern: Pattern, text: str) -> Iterator[re.Match[str]]:
    return islice(_lines(pattern.regex, text), MAX_MATCHES) if pattern.sign in text else iter(())


def _lines(regex: str, text: str) -> Iterator[re.Match[str]]:
    return re.finditer(rf"(?m)^[ \t\u2009]*+(?:{regex})", text)
