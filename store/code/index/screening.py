"""Decides from a file's bytes whether its contents are indexed, and how much of its text."""

from typing import NamedTuple

from store.code.model import limits
from store.code.model.text import decode_code, is_binary


class Screened(NamedTuple):
    text: str
    """The part that is searchable."""
    lines: int
    skipped: str


def screen(language: str, data: bytes) -> Screened:
    if is_binary(data):
        return Screened("", 0, "binary")
    text = decode_code(language, data)
    lines = text.count("\n") + (not text.endswith("\n") and bool(text))
    if reason := limits.skipped_by_text(text, language):
        return Screened("", lines, reason)
    return Screened(text if language else text[: limits.MAX_TEXT_CHARACTERS], lines, "")
