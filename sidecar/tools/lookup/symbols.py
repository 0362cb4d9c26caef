"""Finds the symbol that an agent means, in whichever way it was spelled. A choice among several is always stated."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from hints.impact.users import member, members
from hints.quoting import plain
from sidecar.tools.framework.context import ToolContext
from sidecar.tools.framework.errors import UnknownSymbolError
from sidecar.tools.framework.listing import Listed, by_file, symbol_word
from sidecar.tools.lookup.fallbacks import by_specifier, modules_at, near_matches
from sidecar.tools.lookup.paths import missing_path
from sidecar.tools.lookup.routes import by_route
from sidecar.tools.lookup.spelling import bare_name
from store.code.model.graph import CALLABLE, File, Symbol
from store.code.model.languages import is_vendored, language_of
from store.code.query.clones import unindexed_clones
from store.code.query.names import qualified_as
from store.code.query.reader import IndexReader
from store.errors import SidecarError

SEPARATOR = re.compile(r"::|->|[.#\\/]")
AT_LINE = re.compile(r"(.+?)(?::|#L)(\d{1,9})(?:[:-]L?\d+)?")
IN_FILE = re.compile(r"(.+?\.\w+)::?(.+)|(.+?)::(.+)")
FILE_NAME = re.compile(r"((?:\w:)?[^:]*[^:./\\]\.(\w+))(?::.*|#L\d.*)?")
MAX_LENGTH = 1000
MAX_PARTS = 20
MAX_NAMESAKES = 5
MAX_OWNERS = 20
"""A member is looked for in this many namesakes of its owner."""
CONTAINERS = ("class", "interface", "enum", "namespace", "module")
"""Symbols of these kinds are listed with their members."""
DATA_KINDS = ("variable", "field", "property", "module", "namespace")


class MissingFileError(UnknownSymbolError):
    """Reports a file that is not indexed. Its message already names the near files."""

    def __init__(self, context: ToolContext, given: str) -> None:
        super().__init__(str(missing_path(context, given)))
        namesakes = context.code.files_named(context.path(given).rpartition("/")[2])[:MAX_NAMESAKES]
        self.alternatives = [Listed.of(each) for each in modules_at(context.code, (file.path for file in namesakes))]


class Found(NamedTuple):
    symbol: Symbol
    alternatives: Sequence[Symbol] = ()
    note: str = ""
    """Says why this one was chosen, when there were several."""


def find_symbol(context: ToolContext, asked: str) -> Found:
    text = asked[:MAX_LENGTH].strip("`'\" ")
    candidates = list({symbol.id: symbol for symbol in candidates_for(context, text)}.values())
    if not candidates:
        raise _unknown(context, text)
    if len(candidates) == 1:
        return Found(candidates[0])
    best, *others = sorted(candidates, key=lambda symbol: _preference(context, symbol))
    first, second = _preference(context, best), _preference(context, others[0])
    if first[:-1] == second[:-1] and not context.code.is_ranked():
        return Found(best, others, f"{plain(text)!r} is ambiguous ({len(candidates)} matches); chose the first")
    reason = next((why for why, a, b in zip(_REASONS, first, second, strict=True) if a != b), "the first")
    return Found(best, others, f"{plain(text)!r} is ambiguous ({len(candidates)} matches); chose {reason}")


def ambiguity_lines(found: Found, shown: int) -> list[str]:
    others = found.alternatives
    lines = by_file(others[:shown], lambda symbol: f"{symbol_word(symbol)} ({symbol.kind})")
    return [f"{found.note}{'. Alternatives:' * bool(lines)}", *lines] if others else []


def _unknown(context: ToolContext, text: str) -> UnknownSymbolError:
    code, bare = context.code, bare_name(text)
    if (file := FILE_NAME.fullmatch(bare)) and _is_file_name(code, file[1], file[2]):
        return MissingFileError(context, file[1])
    if (folder := context.project.relative(bare)) and code.files(folder):
        return UnknownSymbolError(f"{plain(folder)!r} is a folder. Give it to outline or explore.")
    *qualifiers, name = _parts(bare)[-MAX_PARTS:] or [text]
    unresolved = code.loose_count(name)
    aside = f" There are unresolved calls of that name ({unresolved})." if unresolved else ""
    message = f"No symbol {plain(text)!r} is defined in this project.{aside} Try explore, or path:line."
    message = f"{message} {unindexed_clones(code)}".rstrip()
    siblings = [each for owner in _by_dots(code, qualifiers)[:1] for each in members(code, owner)]
    near = near_matches(code, name, siblings) if siblings else []
    return UnknownSymbolError(message, near if near and not code.symbols_named(name, 1) else near_matches(code, name))


def _is_file_name(code: IndexReader, text: str, ending: str) -> bool:
    """Tells whether a text is a file's name.

    `cart.py` is one. `Cart.total` is not, nor is `reply.json` where something is named `json`.
    """
    if "/" in text or "\\" in text or language_of(text):
        return True
    return not code.symbols_named(ending, 1) and any(path.endswith(f".{ending}") for path in code.paths())


_REASONS = (
    "the one that this session touched",
    "the one that this session touched",
    "the one outside tests",
    "the one outside tests",
    "the one outside vendored code",
    "the class or function",
    "the most used",
)


def _preference(context: ToolContext, symbol: Symbol) -> tuple[bool, bool, bool, bool, bool, bool, float]:
    """Returns the key by which the likeliest of several symbols sorts first.

    A test that the session only read does not outrank production code: agents read tests to learn about the code.
    """
    session = context.session
    edited = session.edits.files.get(symbol.file_path)
    worked_on = symbol.qualified_name in session.queries.symbols or bool(edited and symbol.key in edited["symbols"])
    opened = symbol.file_path in session.files.opened
    return (
        not worked_on,
        not opened or symbol.is_test,
        symbol.is_test,
        not opened,
        is_vendored(symbol.file_path),
        symbol.kind in DATA_KINDS or _is_setter(context.code, symbol),
        -symbol.rank,
    )


def _is_setter(code: IndexReader, symbol: Symbol) -> bool:
    """Tells whether a method repeats the name of a property, which has the uses of both."""
    first = code.symbol(symbol.file_path, symbol.key.partition("#")[0]) if "#" in symbol.key else None
    return first is not None and first.kind == "property"


def candidates_for(context: ToolContext, text: str) -> list[Symbol]:
    code = context.code
    if not text.isidentifier():
        literal = [each for each in code.symbols_named(text) if each.kind != "module"] + qualified_as(code, text)
        if literal and all(each.kind == "route" for each in literal):  # It may be another route's whole path.
            taking = by_route(context, text)
            return [each for each in taking if each in literal] or taking or literal
        if literal:
            return literal
    file = FILE_NAME.fullmatch(text)
    path = file[1] if file and _files(context, file[1]) else ""
    text = path + bare_name(text.removeprefix(path))
    if text.isidentifier():
        named = code.symbols_named(text)
        return [symbol for symbol in named if symbol.kind != "module"] or named
    return _by_place(context, text) or _by_dots(code, _parts(text)[-MAX_PARTS:]) or _by_string(context, text)


def _by_string(context: ToolContext, text: str) -> list[Symbol]:
    if "::" in text and "/" not in text:
        return _in_crate(context, text)
    found = by_route(context, text) or by_specifier(context, text)
    if not found and "/" in text.strip("./"):
        found = modules_at(context.code, context.code.associations.modules_ending(text.strip("./").split("/")))
    # Clients mention a file as `@path`.
    return found or (_by_place(context, text[1:]) if text.startswith("@") else [])


def _in_crate(context: ToolContext, text: str) -> list[Symbol]:
    """Finds a symbol by a path that starts with a crate's name.

    Module rules follow only the head of `name::module::Item`, which need not be the name of any folder.
    """
    crates = by_specifier(context, text)
    inside = _by_dots(context.code, _parts(text)[1:][-MAX_PARTS:]) if crates else []
    return [symbol for symbol in inside if any(_is_below(symbol, crate) for crate in crates)]


def _by_place(context: ToolContext, text: str) -> list[Symbol]:
    """Finds the symbols meant by `path`, `path:line`, and `path::name` with one colon or two."""
    at_line = AT_LINE.fullmatch(text)
    in_file = IN_FILE.fullmatch(text)
    if at_line and (files := _files(context, at_line[1])):
        return _at_line(context.code, files, int(at_line[2]))
    if in_file and (files := _files(context, in_file[1] or in_file[3])):
        return _in_files(context.code, files, in_file[2] or in_file[4])
    return modules_at(context.code, [file.path for file in _files(context, text)])


def _files(context: ToolContext, given: str) -> list[File]:
    """Returns the file at this path, or those whose path ends with it."""
    path = context.project.relative(given.replace("\\", "/"))
    if not path:
        return []
    exact = context.code.file(path)
    named = [exact] if exact else context.code.files_named(path.rpartition("/")[2])
    files = [file for file in named if f"/{file.path}".endswith(f"/{path}")]
    if files and not any(file.language and not file.skipped for file in files):
        why = f"it is skipped as {files[0].skipped}" if files[0].skipped else "its language has no parser"
        raise SidecarError(f"{plain(files[0].path)} has no symbols: {why}. Read the file instead.")
    return files


def _at_line(code: IndexReader, files: Sequence[File], line: int) -> list[Symbol]:
    within = [file for file in files if 1 <= line <= max(file.lines, 1)]
    if not within:
        raise SidecarError(f"{plain(files[0].path)} has lines 1 to {files[0].lines}, so there is no line {line}.")
    found = []
    for file in within:
        around = code.symbols_in(file.path, line, line) or modules_at(code, [file.path])
        # `self.x = ...` in a method defines a field, but whoever points at that line means the method.
        functions = [symbol for symbol in around if symbol.kind in CALLABLE]
        found += (functions or around)[-1:]
    return found


def _in_files(code: IndexReader, files: Sequence[File], name: str) -> list[Symbol]:
    parts = _parts(name)
    inside = [symbol for file in files for symbol in code.symbols_in(file.path) if symbol.key]
    found = (
        [symbol for symbol in inside if name in (symbol.local_name, symbol.key)]
        or [symbol for symbol in inside if _parts(symbol.local_name)[-len(parts) :] == parts]
        or _descend(code, modules_at(code, [file.path for file in files]), parts)
    )
    if not found:
        last = (parts or [name])[-1]
        near = near_matches(code, last, inside) or near_matches(code, last)
        raise UnknownSymbolError(f"{plain(files[0].path)} defines no {plain(name)!r}. Try outline.", near)
    return found


def _by_dots(code: IndexReader, parts: list[str]) -> list[Symbol]:
    """Finds the symbols that a dotted name means.

    It tries whole names first, then what an owner holds, inherits or re-exports, then names with a part skipped.
    """
    if not parts:
        return []
    spelled = [(symbol, _spelling(symbol)) for symbol in code.symbols_named(parts[-1])]
    if exact := [symbol for symbol, spelling in spelled if spelling == parts]:
        return exact
    ending = [symbol for symbol, spelling in spelled if spelling[-len(parts) :] == parts]
    found = ending + _descend(code, _by_dots(code, parts[:-1])[:MAX_OWNERS], parts[-1:])
    return found or [symbol for symbol, spelling in spelled if _is_subsequence(parts, spelling)]


def _descend(code: IndexReader, owners: list[Symbol], parts: Sequence[str]) -> list[Symbol]:
    for name in parts:
        held = (member(code, owner, name) or _reexported(code, owner, name) for owner in owners)
        owners = [symbol for symbol in held if symbol]
    return owners if parts else []


def _reexported(code: IndexReader, owner: Symbol, name: str) -> Symbol | None:
    """Finds a name that a module re-exports.

    It looks through the module's own imports, then through the modules that it imports whole, as `export *` does.
    """
    if owner.kind != "module":
        return None
    modules, seen = [owner], {owner.id}
    for module in modules:
        imported = [edge.symbol for edge in code.outgoing(module, ["imports"])]
        if found := code.symbol(module.file_path, name) or next((s for s in imported if s.name == name), None):
            return found
        for symbol in imported:
            if symbol.kind == "module" and symbol.id not in seen and _is_below(symbol, owner):
                seen.add(symbol.id)
                modules.append(symbol)
    return None


def _is_below(module: Symbol, package: Symbol) -> bool:
    return module.file_path.startswith(package.file_path[: package.file_path.rfind("/") + 1])


def _spelling(symbol: Symbol) -> list[str]:
    return _parts(f"{symbol.module}.{symbol.local_name}")


def _parts(text: str) -> list[str]:
    return [part for part in SEPARATOR.split(text) if part]


def _is_subsequence(parts: Sequence[str], spelling: Sequence[str]) -> bool:
    """Tells whether the parts stand in this order in a symbol's full name.

    Source spells the folder `net-util` as `net_util`.
    """
    remaining = (each.replace("-", "_") for each in spelling)
    return all(part.replace("-", "_") in remaining for part in parts)
