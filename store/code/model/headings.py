"""Finds the structure of text that has no parser: headings in prose, sections in settings, or indented blocks."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

MARKDOWN = (".md", ".mdx", ".markdown")
UNDERLINED = (".rst", ".txt")
SECTIONED = (".toml", ".ini", ".cfg")
BLOCK_LEVELS = 2

FENCE = re.compile(r" {0,3}(`{3,}|~{3,})")
HASHED = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
RULE = re.compile(r"([=\-~^\"'`*+#])\1{2,}\s*")
SECTION = re.compile(r"\[\[?[^\[\]]+\]\]?")
NO_OPENER = re.compile(r"#|//|/?\*|--|<!|</|[\])}]|- |(?:end|else|fi|done)\b")
TEST_CASE = re.compile(r"""([ \t]*)(describe|context|suite|it|test)(?:\.\w+)*[( ]\s*(["'`])(.+?)\3""")
SUITES = ("describe", "context", "suite")


class Heading(NamedTuple):
    title: str
    line: int
    level: int
    """Levels count from 0."""
    kind: str = "section"


def headings(path: str, text: str) -> list[Heading]:
    lines, name = text.split("\n"), path.lower()
    found: list[Heading] = []
    if name.endswith(MARKDOWN):
        found = list(_markdown(lines))
    elif name.endswith(UNDERLINED):
        found = list(_underlined(lines))
    elif name.endswith(SECTIONED):
        found = [Heading(match[0], n, 0) for n, line in enumerate(lines, 1) if (match := SECTION.match(line))]
    return _levelled(found or list(_blocks(lines)))


def declared_tests(text: str) -> list[Heading]:
    """Finds the suites and cases that are declared by calls, as in Jest and RSpec. They define no symbol."""
    matches = ((number, TEST_CASE.match(line)) for number, line in enumerate(text.split("\n"), 1))
    return _levelled(
        [Heading(m[4], number, len(m[1]), "suite" if m[2] in SUITES else "test") for number, m in matches if m]
    )


def _markdown(lines: Sequence[str]) -> Iterator[Heading]:
    fence = "---" if lines[0].rstrip() == "---" else ""  # Front matter ends as it begins.
    for number, line in enumerate(lines, 1):
        if fence:
            fence = "" if number > 1 and line.lstrip().startswith(fence) else fence
        elif opened := FENCE.match(line):
            fence = opened[1]
        elif hashed := HASHED.match(line):
            title = hashed[2].rstrip()
            yield Heading(
                title.rstrip("#").rstrip() if title.rstrip("#").endswith(" ") else title, number, len(hashed[1])
            )
        elif line[:1] in ("=", "-") and RULE.fullmatch(line) and number > 1 and lines[number - 2][:1].isalnum():
            yield Heading(lines[number - 2].strip(), number - 1, 1 + (line[0] == "-"))


def _underlined(lines: Sequence[str]) -> Iterator[Heading]:
    """Yields the underlined headings. reStructuredText ranks its styles of underlining in the order in which they
    appear.
    """
    styles: dict[tuple[str, bool], int] = {}
    for number, (above, title, below) in enumerate(zip(["", *lines], lines, lines[1:], strict=False), 1):
        if title.strip() and RULE.fullmatch(below) and not RULE.fullmatch(title) and len(below) >= len(title.rstrip()):
            yield Heading(title.strip(), number, styles.setdefault((below[0], above == below), len(styles)))


def _blocks(lines: Sequence[str]) -> Iterator[Heading]:
    """Yields the lines that something is indented under, near the margin, and the names of top-level settings."""
    filled = [(n, line.strip(), len(line) - len(line.lstrip())) for n, line in enumerate(lines, 1) if line.strip()]
    around: list[int] = []
    for (number, text, indent), (_, _, next_indent) in zip(filled, [*filled[1:], (0, "", 0)], strict=False):
        around = [outer for outer in around if outer < indent]
        is_key = not around and re.match(r"""["']?[\w.-]+["']?\s*[:=]""", text)
        if (next_indent > indent or is_key) and not NO_OPENER.match(text):
            title = re.split(r"\s*[:=]", text)[0] if next_indent <= indent else text.rstrip("{[(: \\")
            if title and len(around) < BLOCK_LEVELS:
                yield Heading(title, number, len(around))
            around += [indent] * bool(title)


def _levelled(found: Sequence[Heading]) -> list[Heading]:
    """Renumbers the levels without gaps, so that each heading is one below the one that encloses it."""
    around: list[int] = []
    levelled = []
    for heading in found:
        around = [level for level in around if level < heading.level]
        levelled.append(heading._replace(level=len(around)))
        around.append(heading.level)
    return levelled
