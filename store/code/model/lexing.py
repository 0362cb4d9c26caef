"""Tells code from strings and comments without a parser."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Literal

from store.code.model.languages import Lexis, row_of
from store.code.model.limits import INNER_BREAK

Region = Literal["code", "string", "comment", "doc", "text"]
"""A `doc` is a documentation comment. `text` is markup, or anything in a file that has no parser."""


class LexedText:
    def __init__(self, text: str, language: str) -> None:
        self.text, self.language = text, language
        self._spans: list[tuple[int, int]] = []
        """The strings and comments, as far into the text as has been asked."""

    def around(self, position: int, length: int) -> tuple[str, str]:
        """Returns what the line holds before and after a stretch of text, up to 200 characters of each."""
        before = self.text[max(0, position - 200) : position].rpartition("\n")[2].rpartition(INNER_BREAK)[2]
        return before, self.text[position + length : position + length + 200].partition("\n")[0]

    def region_at(self, position: int) -> Region:
        if not self.language:
            return "text"
        if row_of(self.language).lexis.is_markup and not self._is_in_script(position):
            return "text"
        span = self.span_at(position)
        if span is None:
            return "code"
        opening = self.text[span[0] : span[0] + 3]
        if opening in ("/**", "///", "//!"):
            return "doc"
        if opening in ('"""', "'''") and not self.around(span[0], 0)[0].strip(" \tr"):
            return "doc"
        return "comment" if opening[0] in "#/" else "string"

    def span_at(self, position: int) -> tuple[int, int] | None:
        """Returns the start and the end of the string or comment around a position, with its delimiters."""
        while not (self._spans and self._spans[-1][1] > position) and (match := next(self._unread, None)):
            self._spans.append(match.span())
        at = bisect_right(self._spans, (position, len(self.text))) - 1
        return self._spans[at] if at >= 0 and position < self._spans[at][1] else None

    @cached_property
    def _unread(self) -> Iterator[re.Match[str]]:
        return _lexer(row_of(self.language).lexis).finditer(self.text)

    def _is_in_script(self, position: int) -> bool:
        return self.text.rfind("<script", 0, position) > self.text.rfind("</script", 0, position)


@cache
def _lexer(lexis: Lexis) -> re.Pattern[str]:
    quoted = r"{0}[^{0}\\\n]*(?:\\.[^{0}\\\n]*)*{0}"
    parts = ['""".*?"""', quoted.format('"'), lexis.comment + r"[^\n\v]*"]
    parts += ["'''.*?'''", quoted.format("'")] if lexis.single_quotes else [r"'\\?.'"]
    parts += [r"/\*.*?\*/"] * (lexis.comment == "//") + ["`[^`]*`"] * lexis.backticks
    parts += [r"(?<![:\w]):[a-z_]\w*"] * lexis.symbols
    return re.compile("|".join(parts), re.DOTALL)
