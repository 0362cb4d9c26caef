"""Reports the new calls that their function does not accept.

Nearly every call fits a definition that the index has, or has none in the project. Only the rest load the resolver.
"""

import re
from collections.abc import Iterator
from posixpath import dirname

from hints.impact.fit import Parameters, rejection
from sidecar.check.sure.changes import module_word
from sidecar.check.sure.file_checks import EditedFile, Fault
from sidecar.check.sure.unknown.builtins import is_builtin
from store.code.model.graph import CALLABLE, Arguments, Symbol, plain_key
from store.code.model.languages import language_family, language_of, row_of
from store.records import NamedTuple

_CALL = r"(\w*(?:\.(?!new\()|->|::))?(?<![\w$@])(\w+)(?:\.new)?\("
_TOKEN = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`|[][(){},]|COMMENT.*"""
_VALUES = ("variable", "field", "property")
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


def wrong_arguments(file: EditedFile) -> Iterator[Fault]:
    language = language_of(file.path)
    if not language or row_of(language).calls.any_count:
        return
    doubtful = [call for call in _written_calls(file, language) if _is_doubtful(file, call, language)]
    if doubtful and not file.is_fixture:
        from sidecar.check.sure.unknown.callees import call_faults

        yield from call_faults(file, doubtful)


def _written_calls(file: EditedFile, language: str) -> Iterator[WrittenCall]:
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


def _is_doubtful(file: EditedFile, call: WrittenCall, language: str) -> bool:
    if call.name in file.known_names and call.line in file.known_lines:
        return True
    if file.revision and file.revision.before.data is not None and _is_old(file, call):
        return False
    arguments, is_refused = _arguments(call, language), False
    for parameters in _nearby_parameters(file, call, language):
        if not rejection(arguments, parameters, language):
            return False
        is_refused = True
    if not is_refused or _is_old(file, call):
        return False
    point = (call.line - 1, len(file.lines[call.line - 1][: call.column].encode("utf-8", "replace")))
    node = file.root.descendant_for_point_range(point, point)
    return node is not None and node.text == call.name.encode()  # It is not in a comment or a string.


def _is_old(file: EditedFile, call: WrittenCall) -> bool:
    before = file.old_text.split(call.qualifier + call.text)[:-1]
    return any(not (each[-1:].isalnum() or each.endswith("_")) for each in before)


def _arguments(call: WrittenCall, language: str) -> Arguments:
    from store.code.languages.registry import load_language

    has_keywords = bool(load_language(language).syntax.keywords)
    plain = [item for item in call.items if not item.startswith(("...", "*") if has_keywords else "...")]
    named = [found[1] for item in plain if has_keywords and (found := re.match(r"(\w+) ?(?:=(?![=>])|:(?!:))", item))]
    return Arguments(len(plain) - len(named), tuple(named), len(plain) < len(call.items))


def _nearby_parameters(file: EditedFile, call: WrittenCall, language: str) -> Iterator[Parameters]:
    """Yields the parameters of the definitions that a call may mean, by its name and what its file mentions."""
    code, revisions, constructors = file.scene.code, file.scene.revisions, row_of(language).constructors
    owner = call.qualifier.rstrip(".->:")
    # After a type's name, only that type's member can be meant.
    is_type = owner[:1].isupper() and owner != "Self"
    is_type = is_type and all(each.kind not in _VALUES for each in code.symbols_named(owner, 3))
    key = f"{owner}.{call.name}" if is_type else call.name
    endings = tuple(f".{name}" for name in (key, *(f"{call.name}.{each}" for each in constructors)))
    for path, revision in revisions.items():
        if call.name.encode() in (file.scene.locator.content(path) or b""):
            named = (each for each in revision.new if f".{plain_key(each.key)}".endswith(endings))
            yield from (each.parameters for each in named if each.parameters is not None and each.kind in CALLABLE)
    symbols = (each for each in code.symbols_named(call.name) if each.file_path not in revisions)
    indexed = [each for each in symbols if each.kind == "class" or f".{each.local_name}".endswith(endings)]
    for symbol in (each for each in indexed if _is_near(file, call, each, is_only=len(indexed) == 1)):
        made = (code.symbol(symbol.file_path, f"{symbol.key}.{name}") for name in constructors)
        for function in [symbol] if symbol.kind in CALLABLE else made if symbol.kind == "class" else ():
            if function and (parameters := code.parameters(function)) is not None:
                yield parameters


def _is_near(file: EditedFile, call: WrittenCall, symbol: Symbol, *, is_only: bool) -> bool:
    path, owner = symbol.file_path, symbol.key.rpartition(".")[0].rpartition(".")[2]
    if language_family(path) != language_family(file.path):
        return False
    if path == file.path or path in file.used_files:
        return True
    if owner:
        return owner in file.text
    words = (module_word(path), dirname(path).rpartition("/")[2])
    return (is_only and not call.qualifier) or dirname(path) == dirname(file.path) or any(map(file.spells, words))
