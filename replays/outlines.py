"""Measures how many tokens an outline saves over reading a long file whole."""

from collections.abc import Callable, Iterator, Sequence
from statistics import median
from typing import NamedTuple

from hints.situation import Sources
from sidecar.tools.framework.answering import draft
from sidecar.tools.framework.arguments import MAX_NUMBER, check
from sidecar.tools.framework.context import ToolContext
from sidecar.tools.table import tool_named
from store.code.query.reader import IndexReader
from store.sessions.events import SessionKey
from store.sessions.session import Session
from store.settings import Settings

LONG_FILE_LINES = 300
DEPTHS = ("full", "exports", "names")


class Saving(NamedTuple):
    path: str
    is_test: bool
    saved: dict[str, float]
    """Holds the saving at each depth, as a share of the tokens in the file's bare text."""


def savings(reader: IndexReader, count: Callable[[str], int]) -> Iterator[Saving]:
    """Yields the saving on each long source file.

    Files are outlined without a budget, since a cut answer would flatter the figure.
    """
    context = ToolContext(reader.project, reader, Session(), SessionKey(""), Settings(), Sources(), MAX_NUMBER)
    for file in reader.files():
        if file.language and not file.skipped and file.lines > LONG_FILE_LINES and (text := context.read(file.path)):
            whole = count(text)
            saved = {depth: 1 - count(_outline(context, file.path, depth)) / whole for depth in DEPTHS}
            yield Saving(file.path, file.is_test, saved)


def medians(found: Sequence[Saving]) -> dict[str, float]:
    return {"files": len(found)} | {depth: round(median(each.saved[depth] for each in found), 3) for depth in DEPTHS}


def _outline(context: ToolContext, path: str, depth: str) -> str:
    request = check(tool_named("outline"), {"path": path, "depth": depth, "max_tokens": context.max_tokens})
    return draft(request, context, "").fitted.text
