"""Reports the new calls that their function does not accept.

Nearly every call fits a definition that the index has, or has none in the project. Only the rest load the resolver.
"""

import re
from collections.abc import Iterator
from posixpath import dirname

from hints.impact.fit import Parameters, rejection
from sidecar.check.sure.changes import module_word
from sidecar.check.sure.file_checks import EditedFile, Fault
from sidecar.check.sure.unknown.written_calls import WrittenCall, written_calls
from store.code.model.graph import CALLABLE, Arguments, Symbol, plain_key
from store.code.model.languages import row_of

_VALUES = ("variable", "field", "property")


def wrong_arguments(file: EditedFile) -> Iterator[Fault]:
    language = file.language
    if not language or row_of(language).calls.any_count:
        return
    doubtful = [call for call in written_calls(file, language) if _is_doubtful(file, call, language)]
    if doubtful and not file.is_fixture:
        from sidecar.check.sure.unknown.callees import call_faults

        yield from call_faults(file, doubtful)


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
    key = f"{owner}.{call.name}" if is_type else _declared_method(file, owner, call.name) or call.name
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


def _declared_method(file: EditedFile, receiver: str, name: str) -> str:
    """Returns the key of a method of the one type that a file writes for a receiver, if the index has it."""
    methods = [each for each in file.scene.code.symbols_named(name) if "." in each.key] if receiver else []
    keys = {".".join(plain_key(each.key).split(".")[-2:]) for each in methods}
    if len(keys) < 2:
        return ""
    written = re.findall(rf"\b([A-Z]\w*) {receiver}\b|\b{receiver}(?:: | )(?:&mut |[&*])?([A-Z]\w*)", file.text)
    types = {before or after for before, after in written}
    return key if len(types) == 1 and (key := f"{types.pop()}.{name}") in keys else ""


def _is_near(file: EditedFile, call: WrittenCall, symbol: Symbol, *, is_only: bool) -> bool:
    path, owner = symbol.file_path, symbol.key.rpartition(".")[0].rpartition(".")[2]
    if file.scene.locator.family(path) != file.scene.locator.family(file.path):
        return False
    if path == file.path or path in file.used_files:
        return True
    if owner:
        return owner in file.text
    words = (module_word(path), dirname(path).rpartition("/")[2])
    return (is_only and not call.qualifier) or dirname(path) == dirname(file.path) or any(map(file.spells, words))
