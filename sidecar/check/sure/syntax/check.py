"""Reports a file that an edit has left unable to parse.

A grammar's error proves nothing alone, since our grammars lack some valid syntax. It takes a second witness: the
language's own parser, an unmatched bracket or quote, or a missing `;` or `end` with which the whole file parses.
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sidecar.check.sure.file_checks import EditedFile, Fault
from store.code.model.languages import is_test

if TYPE_CHECKING:
    from tree_sitter import Node

_TEMPLATED = r"\{\{|\{%|<%|@\w+@"
_CONFLICT = r"(?ms)^<{7} .*?^={7}$.*?^>{7} "
_NEEDS_SEMICOLONS = ("java", "csharp", "php", "rust")
_LONG_KNOWN = r"was never closed|^unmatched|does not match opening|^unterminated triple|outside (?:function|loop)"
"""Python's complaints that no later version of the language has made valid. Inside an f-string some have been."""

Error = tuple[int, str]
"""A line, and what is wrong there."""


def broken_syntax(file: EditedFile) -> Iterator[Fault]:
    language = file.language
    if language in ("vue", "svelte"):
        return
    find = _python_error if language == "python" else _grammar_error if language else _data_error
    if (error := find(file)) and not file.is_fixture and (file.known or file.old_text or _is_meant_to_parse(file)):
        yield Fault("syntax", min(error[0], len(file.lines)), f"the file does not parse: {error[1]}")


def _is_meant_to_parse(file: EditedFile) -> bool:
    """Tells whether a new file is surely meant to parse. Tests keep broken input, and templates have holes."""
    is_input = is_test(file.path) and not is_test(file.path.rpartition("/")[2])
    return not is_input and not re.search(_TEMPLATED, file.path + file.text)


def _data_error(file: EditedFile) -> Error | None:
    parse = _toml_error if file.path.endswith(".toml") else _json_error
    error = parse(file.text)
    return error if error and (file.known or not parse(file.old_text)) else None


def _json_error(text: str) -> Error | None:
    """Allows comments and trailing commas, which many readers of `.json` files accept."""
    import json

    from store.jsonc import loads

    try:
        loads(text)
    except json.JSONDecodeError as error:
        is_stream = text.lstrip()[:1] in "{[" and "end of the file" in error.msg and text[error.pos] in "{["
        return None if is_stream or "too deeply" in error.msg else (error.lineno, _lowered(error.msg))
    return None


def _toml_error(text: str) -> Error | None:
    import tomllib

    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        message, _, place = str(error).partition(" (at ")
        line = int(found[0]) if (found := re.search(r"\d+", place)) else text.count("\n") + 1
        return None if _may_be_newer_toml(text, line) else (line, _lowered(message))
    return None


def _may_be_newer_toml(text: str, line: int) -> bool:
    """Looks for what TOML 1.1 adds: inline tables on several lines or with a last comma, escapes, and short times."""
    from sidecar.check.sure.syntax.brackets import newly_unmatched

    written = text.split("\n")[line - 1]
    is_newer = written.count("{") > written.count("}") or re.search(r",\s*\}|\\[ex]|\d\d:\d\d", written)
    return bool(is_newer) and not newly_unmatched("python", "", text)


def _python_error(file: EditedFile) -> Error | None:
    """Asks this interpreter. The project's may be newer, so the grammar, which knows newer syntax, must agree."""
    error = _interpreter_error(file.text)
    if error is None:
        return None
    if not file.known and _interpreter_error(file.old_text):
        return _grammar_error(file)
    line = error.lineno or 1
    is_plain = re.search(_LONG_KNOWN, error.msg) and not re.search(r"""\b[rR]?[fFtT][rR]?["']""", error.text or "")
    if isinstance(error, IndentationError) or is_plain:
        return line, error.msg
    is_newer = re.search(
        r"""\b[rR]?[fFtT][rR]?["']|^\s*(?:lazy |type \w|except\b.*,|(?:async |def |class )+\w+\[)""", error.text or ""
    )
    spans = (node for node in _errors(file.root) if node.start_point.row - 1 <= line <= node.end_point.row + 2)
    if is_newer or error.msg.startswith("f-string") or "unpacking" in error.msg:
        return _grammar_error(file)
    return (line, error.msg) if any(spans) or error.msg != "invalid syntax" else None


def _interpreter_error(text: str) -> SyntaxError | None:
    import _symtable  # type: ignore[import-not-found]  # It parses without making objects of the tree.
    import warnings

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            _symtable.symtable(text, "<edited>", "exec")
        except SyntaxError as error:
            return error
        except (ValueError, RecursionError, MemoryError):
            return None
    return None


def _grammar_error(file: EditedFile) -> Error | None:
    if file.is_large and not file.known and not _changes_marks(file):
        return None
    if not file.root.has_error:
        return None
    from sidecar.check.sure.syntax.brackets import newly_unmatched

    language, old = file.language, "" if file.known else file.old_text
    if (conflict := re.search(_CONFLICT, file.text)) and not re.search(_CONFLICT, old):
        return file.text.count("\n", 0, conflict.start()) + 1, "it has the markers of a merge conflict"
    did_parse, unmatched = not file.parsed(old).has_error, newly_unmatched(language, old, file.text)
    if unmatched and (did_parse or not newly_unmatched(language, "", old)):
        # Among nested brackets the outermost is left over, but the cause is in the edit.
        is_far = file.added_lines and unmatched.line not in file.added_lines
        return min(file.added_lines) if is_far else unmatched.line, unmatched.reason
    return _repairable(file, language) if did_parse else None


def _changes_marks(file: EditedFile) -> bool:
    """Tells, without parsing, whether an edit has changed the balance of brackets, quotes or Ruby's blocks."""
    added, removed = "\n".join(file.lines[line - 1] for line in file.added_lines), "\n".join(file.removed)
    balances = (
        ([text.count(opener) - text.count(closer) for opener, closer in ("()", "[]", "{}")], text.count('"') % 2)
        for text in (added, removed)
    )
    return next(balances) != next(balances) or file.path.endswith(".rb") or "<<<<<<<" in added


def _repairable(file: EditedFile, language: str) -> Error | None:
    """Finds the one missing `;` or `end`, or the one `end` too many, that keeps the file from parsing."""
    line = min(file.added_lines or file.known_lines or [len(file.lines)])
    if language == "ruby":
        if not file.parsed(f"{file.text}\nend").has_error:
            return line, "an `end` is missing"
        return None if file.parsed(f"begin\n{file.text}").has_error else (line, "an `end` closes nothing")
    errors = list(_errors(file.root))
    if language in _NEEDS_SEMICOLONS and len(errors) == 1 and errors[0].is_missing and errors[0].type == ";":
        row, column = errors[0].start_point
        has_branches = re.search(r"(?m)^\s*#\s*el", file.text)  # The grammar reads them all, one after another.
        if not has_branches and not file.lines[row].encode()[column:].strip():
            return row + 1, "a `;` is missing"
    return None


def _errors(node: "Node") -> "Iterator[Node]":
    waiting = [node]
    while waiting:
        each = waiting.pop()
        if each.is_error or each.is_missing:
            yield each
        else:
            waiting += [child for child in reversed(each.children) if child.has_error]


def _lowered(message: str) -> str:
    return message[:1].lower() + message[1:]
