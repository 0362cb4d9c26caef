"""Cuts a file into the short texts that the embedding model reads."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from store.code.model.graph import File, Symbol
from store.code.model.words import IDENTIFIER, identifier_terms
from store.code.search.roles import role_of, sections_of

EMBEDDED_KINDS = ("class", "function", "method", "route")
PATH_PARTS = 3
WORDS = 64
"""The length of a passage. The model's time grows with it, and the start of a body says the most."""
FEWEST_WORDS = 10
"""A shorter body adds nothing to its name and doc line."""
MAX_SECTIONS = 40
TESTS_TOGETHER = 5
MAX_TEST_PASSAGES = 12
COMMENT = re.compile(r"\s*(?:#|//|/?\*)")
KEYWORDS = frozenset(
    """
    any async await bool const def elif else elsif end err false fn func function if import int let mut new nil none
    null nullptr override param private pub public readonly return returns self static std str string summary this true
    var void
    """.split()
)


class Passage(NamedTuple):
    key: str
    """The key of the symbol that it describes. It is empty for a passage about the file."""
    text: str


def passages(file: File, symbols: Sequence[Symbol], source: str) -> Iterator[Passage]:
    place = spoken(" ".join((file.path.rpartition(".")[0] or file.path).split("/")[-PATH_PARTS:]))
    lines, role = source.split("\n"), role_of(file)
    if role == "docs":
        starts = sorted({1, *(heading.line for heading in sections_of(file, source))})[:MAX_SECTIONS]
        for start, end in zip(starts, [*starts[1:], len(lines) + 1], strict=True):
            if len(words := _words(lines[start - 1 : end - 1])) >= FEWEST_WORDS:
                yield Passage("", f"{place}. {' '.join(words[:WORDS])}")
    elif role == "tests":
        titles = [heading.title for heading in sections_of(file, source)]
        titles = titles or [symbol.name for symbol in symbols if symbol.kind in EMBEDDED_KINDS]
        for start in range(0, len(titles), TESTS_TOGETHER)[:MAX_TEST_PASSAGES]:
            yield Passage("", f"{place}. {spoken(', '.join(titles[start : start + TESTS_TOGETHER]))}")
    elif file.language:
        chosen = [each for each in symbols if not each.is_test and (each.kind in EMBEDDED_KINDS or each.doc)]
        yield from _of_code(place, chosen, lines)


def spoken(text: str) -> str:
    """Splits the identifiers in a text into words. The model knows words, not identifiers."""

    def apart(word: re.Match[str]) -> str:
        terms = identifier_terms(word[0])
        return " ".join(terms[:-1] or terms) if word[0].isascii() else word[0]

    return re.sub(IDENTIFIER, apart, text)


def with_comment(symbol: Symbol, lines: Sequence[str]) -> int:
    """Returns the first line of the comment above a symbol, or else the symbol's own first line."""
    start = symbol.start_line
    while symbol.id > 0 and 1 < start <= len(lines) and COMMENT.match(lines[start - 2]):
        start -= 1
    return start


def _of_code(place: str, symbols: Sequence[Symbol], lines: Sequence[str]) -> Iterator[Passage]:
    """Yields each symbol's name with its doc line, and the words of its body and of the comment above it."""
    for symbol in symbols:
        yield Passage(symbol.key, f"{place} {spoken(symbol.local_name.replace('.', ' ') + '. ' + symbol.doc)}")
    named = [symbol for symbol in symbols if symbol.key]
    for symbol, following in zip(named, [*named[1:], None], strict=False):
        end = min(symbol.end_line, following.start_line - 1) if following else symbol.end_line
        start = with_comment(symbol, lines) - 1
        words = [word for word in dict.fromkeys(_words(lines[start:end])) if word not in KEYWORDS]
        if len(words) >= FEWEST_WORDS:
            yield Passage(symbol.key, f"{spoken(symbol.name)}: {' '.join(words[:WORDS])}")


def _words(lines: Sequence[str]) -> list[str]:
    return spoken(" ".join(re.findall(IDENTIFIER, "\n".join(lines[:WORDS])))).split()
