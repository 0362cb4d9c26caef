"""Reads the calls around an edit from the text alone, which costs a hook far less than the resolver does."""

import re
from collections.abc import Iterator

from sidecar.check.sure.file_checks import EditedFile
from sidecar.check.sure.unknown.builtins import is_builtin
from store.code.model.languages import row_of
from store.records import NamedTuple

_CALL = r"(\w*(?:\.(?!new\()|->|::))?(?<![\w$@])(\w+)(?:\.new)?\("
_TOKEN = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`|[][(){},]|COMMENT.*"""
_LINES_ABOVE = 12
"""How far above a new argument its call may begin."""
_LONGEST_CALL = 4000  # Characters.


class WrittenCall(NamedTuple):
    name: str
    line: int
    column: int
    qualifier: str
    """The word and the operator just before its name, as in `cart.`."""
    text: str
    """From its name to its closing bracket."""
    items: list[str]
    """What stands between its commas. Only the parser knows for sure that these are its arguments."""


def written_calls(file: EditedFile, language: str) -> Iterator[WrittenCall]:
    lines = file.added_lines | file.shortened_lines
    for line in list(lines):
        above = line - 1
        while above > max(0, line - _LINES_ABOVE) and file.lines[above - 1].rstrip().endswith(("(", ",")):
            lines.add(above)
            above -= 1
    defined = {(each.name, each.line) for each in file.revision.new} if file.revision else set()
    for line in sorted(lines | file.known_lines):
        for found in re.finditer(_CALL, file.lines[line - 1]) if "(" in file.lines[line - 1] else ():
            name = found[2]
            if (name, line) not in defined and (found[1] or not is_builtin(language, name)):
                text = "\n".join(file.lines[line - 1 : line + 2 * _LINES_ABOVE])[found.start(2) : _LONGEST_CALL]
                if split := _split(text, row_of(language).lexis.comment):
                    yield WrittenCall(name, line, found.start(2), found[1] or "", *split)


def _split(text: str, comment: str) -> tuple[str, list[str]] | None:
    """Reads a call from the start of a text, and returns all of it and its items."""
    depth, start, items = 0, text.index("(") + 1, []
    for token in re.finditer(_TOKEN.replace("COMMENT", comment), text):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if depth == 0 or (depth == 1 and token[0] == ","):
            items.append(text[start : token.start()].strip())
            start = token.end()
        elif token[0].startswith(comment) and not text[start : token.start()].strip():
            start = token.end()
        if depth == 0:
            return text[:start], [item for item in items if item]
    return None
