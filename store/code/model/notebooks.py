"""Reads a Jupyter notebook as Python source in which each line of code has the number that it has in the file.

Prose and the cells of other languages become comments, IPython's commands become `pass`, and outputs are left out.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from store.code.model.limits import INNER_BREAK

_GAP = re.compile(r"[\s,:]*")
_RUNS_PYTHON = "time|timeit|capture|prun"
_MEASURED = re.compile(rf"^(\s*(?:[\w, ]+= *)?)%(?:{_RUNS_PYTHON})(?: +-\w(?: *\d+)?)* +(?=\w)")
_COMMAND = re.compile(r"(\s*)(?:([\w, ]+=) *)?(?:%%?[a-zA-Z]|!(?!=)|\?|[\w.]+\?\??$)")
_BARE_COMMAND = re.compile(r"(?:pip|conda) install |(?:cd|ls|pwd)(?: [\w./~]|$)")
_FOREIGN_CELL = re.compile(rf"\s*%%(?!(?:{_RUNS_PYTHON})\b)")
_CELL = re.compile(r'\{\s*"cell_type"')
_DAMAGE = (ValueError, IndexError, RecursionError)
_DECODER = json.JSONDecoder(strict=False)

_Piece = tuple[int, str]
"""Where a string of a cell's source starts in the file, and its text."""


def notebook_code(text: str) -> str:
    """Returns a notebook's code. A damaged one gives the cells that are whole.

    Lines of code that share a line of the file are parted by `INNER_BREAK`, and the result then starts with one too.
    """
    cells: list[tuple[bool, list[_Piece]]] = []
    language = "python"
    try:
        for key, start in _entries(text, text.index("{")):
            if key == "metadata":
                language = _language(_DECODER.raw_decode(text, start)[0])
            cells += _cells(text, key, start)
    except _DAMAGE:
        cells = []
        for cell in _CELL.finditer(text):
            with suppress(*_DAMAGE):
                cells += _cell(text, dict(_entries(text, cell.start())))
    rows: list[list[str]] = [[] for _ in range(text.count("\n") + 1)]
    row = counted = 0
    for is_code, pieces in cells:
        for start, line in _rewritten(_lines(pieces), is_code and language.startswith("python")):
            row, counted = row + text.count("\n", counted, start), start
            rows[row].append(line)
    code = "\n".join(map(INNER_BREAK.join, rows))
    return INNER_BREAK + code if INNER_BREAK in code else code


def _entries(text: str, start: int) -> Iterator[tuple[str, int]]:
    """Yields the key, or nothing in a list, and the start of each value in the object or list that starts here."""
    if text[start] not in "[{":
        return
    position = _after_gap(text, start + 1)
    while text[position] not in "]}":
        key = ""
        if text[start] == "{":
            key, end = _DECODER.raw_decode(text, position)
            position = _after_gap(text, end)
        yield key, position
        position = _after_gap(text, _DECODER.raw_decode(text, position)[1])


def _after_gap(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _cells(text: str, key: str, start: int) -> Iterator[tuple[bool, list[_Piece]]]:
    """Yields the cells under a key of the notebook, each with whether it is code. Format 3 has them in worksheets."""
    for _, item in _entries(text, start) if key in ("cells", "worksheets") else ():
        fields = dict(_entries(text, item))
        yield from _cells(text, "cells", fields["cells"]) if "cells" in fields else _cell(text, fields)


def _cell(text: str, fields: dict[str, int]) -> Iterator[tuple[bool, list[_Piece]]]:
    if source := fields.get("source") or fields.get("input"):
        starts = [each for _, each in _entries(text, source)] or [source]
        pieces = ((each, _DECODER.raw_decode(text, each)[0]) for each in starts)
        is_code = text.startswith('"code"', fields.get("cell_type", 0))
        yield is_code, [piece for piece in pieces if isinstance(piece[1], str)]


def _language(metadata: object) -> str:
    for section, key in (("language_info", "name"), ("kernelspec", "language")):
        found = metadata.get(section) if isinstance(metadata, dict) else None
        if isinstance(found, dict) and found.get(key):
            return str(found[key]).lower()
    return "python"


def _lines(pieces: list[_Piece]) -> Iterator[_Piece]:
    """Splits a cell into lines, each with the start of the string that holds it."""
    for start, piece in pieces:
        yield from ((start, line) for line in piece.splitlines())


def _rewritten(cell: Iterator[_Piece], is_python: bool) -> Iterator[_Piece]:
    lines = list(cell)
    is_python = is_python and not _FOREIGN_CELL.match("\n".join(line for _, line in lines[:3]))
    is_continued = False
    for start, line in lines:
        plain = _MEASURED.sub(r"\1", line)
        command = _COMMAND.match(plain)
        if is_continued or not is_python:
            yield start, f"# {line}"
        elif command or _BARE_COMMAND.match(line):
            indent, target = command.groups() if command else ("", "")
            yield start, f"{indent}{target + ' ...' if target else 'pass'}  # {line.strip()}"
        else:
            yield start, plain
        is_continued = bool(command or is_continued) and line.endswith("\\")
