"""Defines what a section of the summary is given, and the forms in which it offers itself."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from hints.situation import Sources
from hints.summary.checking import CheckedEdits
from hints.wording import counted
from store.code.model.view import CodeView
from store.sessions.session import Session


class SectionContext(NamedTuple):
    session: Session
    code: CodeView
    sources: Sources
    edits: CheckedEdits


class Worth(IntEnum):
    """The order in which room is given out."""

    ESSENTIAL = 0
    """The latest request, edit and failure, however long the session has been."""
    LASTING = 1
    """Rules said to hold for good, and how the session began."""
    COMPLETE = 2
    """Every other rule, and the name of every edited file."""
    OUTLINE = 3
    DETAIL = 4
    EXTRA = 5
    SPARE = 6
    """Older prompts, which may hold a rule in words that no cue catches."""


class Form(NamedTuple):
    """One way to show a section. A section yields its forms from the smallest to the richest."""

    worth: Worth
    lines: Sequence[str]
    """With the heading."""
    left_out: str = ""
    """What this form lacks, such as `3 todos`."""


def list_forms(title: str, items: Sequence[str], noun: str, sizes: dict[Worth, int], more: int = 0) -> Iterator[Form]:
    """Makes the forms of a list, best item first, of which so many items have each worth. `more` are only counted."""
    if items or more:
        yield Form(Worth.ESSENTIAL, [], counted(len(items) + more, noun))
    for size in range(1, min(len(items), max(sizes.values())) + 1):
        worth = min(worth for worth, most in sizes.items() if size <= most)
        rest = len(items) + more - size
        yield Form(worth, bulleted(title, items[:size]), counted(rest, noun) if rest else "")


def bulleted(title: str, items: Sequence[str]) -> list[str]:
    return [f"## {title}", *(f"- {item}" for item in items)]
