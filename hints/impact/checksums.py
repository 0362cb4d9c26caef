"""Identifies a statement by its text, so that it is found again after its line has moved."""

from collections.abc import Sequence
from zlib import crc32

LONGEST_CALL = 30
"""A checksum covers at most this many lines. A longer call is told from its neighbours by its start."""


def checksum_at(lines: Sequence[str], line: int) -> int:
    """Returns a checksum of the statement that starts at a line, whatever its layout."""
    text = ""
    for following in lines[line - 1 : line - 1 + LONGEST_CALL]:
        text += "".join(following.split())
        if text.count("(") <= text.count(")"):
            break
    return crc32(text.replace(",)", ")").encode("utf-8", "replace"))
