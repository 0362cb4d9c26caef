"""Defines what is kept of a file's bytes, wherever the file lies. It is kept by hash and shared between work trees."""

import zlib
from typing import NamedTuple

COMPRESSION = 5


class Contents(NamedTuple):
    lines: int = 0
    skipped: str = ""
    facts: bytes = b""
    """Empty for a file that was not parsed."""
    words: bytes = b""

    def awaits_parsing(self, language: str) -> bool:
        """Says whether these are only the words of a source file, which a first index takes in ahead of its facts."""
        return bool(language) and not (self.facts or self.skipped)


def pack_words(words: str) -> bytes:
    return zlib.compress(words.encode(errors="replace"), COMPRESSION)


def unpack_words(packed: bytes) -> str:
    return zlib.decompress(packed).decode() if packed else ""
