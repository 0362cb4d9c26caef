"""Reads a file's comments and docstrings, as documentation for what follows them."""

from functools import cached_property

from tree_sitter import Node

from store.code.extraction.parsing import last_row, text
from store.code.model.text import shortened

MAX_DOC = 300  # Characters.


class Comments:
    def __init__(self, source: bytes, nodes: list[Node]) -> None:
        alone = (node for node in nodes if not source[node.start_byte - node.start_point[1] : node.start_byte].strip())
        self._by_last_row = {last_row(node): node for node in alone}

    def ending_on(self, row: int) -> Node | None:
        return self._by_last_row.get(row)

    def above(self, row: int) -> str:
        """Returns the first paragraph of the comments that end just above a row."""
        lines: list[str] = []
        while comment := self.ending_on(row - 1):
            lines[:0] = [line.strip().removesuffix("*/").lstrip("/*#!") for line in text(comment).split("\n")]
            row = comment.start_point[0]
            if text(comment).startswith("/*"):
                break
        return first_paragraph(lines) if lines else ""

    @cached_property
    def tagged(self) -> list[str]:
        """Lists the comments that declare names for types."""
        return [each for each in map(text, self._by_last_row.values()) if "@typedef" in each or "@import" in each]


def first_paragraph(lines: list[str]) -> str:
    words: list[str] = []
    for line in map(str.strip, lines):
        if line.startswith("@") or (words and not line):
            break
        words += line.split()
    return shortened(" ".join(words).removeprefix("<summary>").partition("</summary>")[0].strip(), MAX_DOC)
