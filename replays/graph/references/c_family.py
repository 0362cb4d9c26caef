"""Asks libclang about C and C++. No build is run: each source file is compiled with all the headers in reach.

A call is judged where its name is written, so not in a macro's body, and no operator, copy or implicit conversion is.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from ctypes import byref, c_uint
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from replays.graph.references.contract import CallSite, Reference, Request
from replays.graph.references.programs import output, program
from store.code.model.languages import C_HEADERS
from store.errors import SidecarError

_FUNCTIONS = ("FUNCTION_DECL", "CXX_METHOD", "CONSTRUCTOR", "FUNCTION_TEMPLATE")
_WRAPPERS = ("UNEXPOSED_EXPR", "PAREN_EXPR")
_FLAGS = "compile_flags.txt"
"""As for clangd, this file in the project's root may list further arguments, one a line."""


class _Call(NamedTuple):
    path: str
    first_line: int
    line: int
    name: str
    callee: str = ""
    """This is the function's USR, if the call can be judged."""


def _sites(request: Request) -> Iterator[CallSite]:
    try:
        from clang import cindex
    except ImportError as error:
        raise SidecarError("Scoring C and C++ needs libclang. Install `session-sidecar[measure]`.") from error
    reader, flags = _Reader(request.root, cindex), _flags(request)
    complaints = []
    for path in (each for each in request.paths if not each.endswith(C_HEADERS)):
        arguments = ["-std=gnu11" if path.endswith(".c") else "-std=gnu++17", *flags]
        options = cindex.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
        unit = cindex.Index.create().parse(request.root / path, arguments, options=options)
        if fatal := [str(each) for each in unit.diagnostics if each.severity == cindex.Diagnostic.Fatal]:
            complaints += fatal  # It is for another platform, or lacks a dependency.
        else:
            reader.read(unit)
    if not reader.calls:
        reason = complaints[0] if complaints else "it has no calls in a source file"
        raise SidecarError(f"libclang found nothing to judge in {request.root.name}: {reason}. Flags go in {_FLAGS}.")
    return map(reader.site, sorted(reader.calls))


def _flags(request: Request) -> list[str]:
    root = request.root
    compiler = program("gcc", "Install GCC, whose standard headers libclang reads.")
    builtin = output([compiler, "-print-file-name=include"], root).strip()
    folders = sorted({root / each for path in request.paths if path.endswith(C_HEADERS) for each in Path(path).parents})
    own = (root / _FLAGS).read_text("utf-8").split("\n") if (root / _FLAGS).exists() else []
    return [
        *("-w", "-ferror-limit=0", f"-working-directory={root}", *filter(None, own), f"-idirafter{builtin}"),
        *(f"-I{each}" if each.name == "include" else f"-iquote{each}" for each in folders),
    ]


class _Reader:
    """Gathers the calls and the functions of a project's translation units."""

    def __init__(self, root: Path, cindex: Any) -> None:
        self.calls: set[_Call] = set()
        self._cindex = cindex
        self._path_of = cache(lambda name: _relative(root, name))
        self._source = cache(lambda path: (root / path).read_bytes())
        self._bodies: dict[str, set[str]] = defaultdict(set)
        self._declarations: dict[str, set[str]] = defaultdict(set)
        self._seen: set[tuple[str, int]] = set()

    def read(self, unit: Any) -> None:
        """Reads what no earlier unit has shown: a header is included by many."""
        shown = set()
        for top in unit.cursor.get_children():
            if (path := self._path(top)) and (path, top.location.offset) not in self._seen:
                shown.add((path, top.location.offset))
                waiting = [top]
                while waiting:
                    self._visit(cursor := waiting.pop())
                    waiting += cursor.get_children()
        self._seen |= shown

    def site(self, call: _Call) -> CallSite:
        """Gives a call its target, which is the function's body. One of several bodies is for the linker to choose."""
        declared, bodies = self._declarations[call.callee], self._bodies[call.callee]
        if not call.callee or len(bodies) > 1 or (declared and not bodies):
            return CallSite(*call[:4], False, [])
        others = [(path, call.name) for path in sorted(declared - bodies)]
        return CallSite(*call[:4], True, [(path, call.name) for path in bodies], others)

    def _visit(self, cursor: Any) -> None:
        kind = _kind(cursor)
        if kind in _FUNCTIONS:
            self._note(cursor)
        elif kind in ("CALL_EXPR", "MACRO_INSTANTIATION") and (path := self._path(cursor)):
            callee, line = cursor.referenced, cursor.location.line
            written = self._written(cursor, callee, path) if callee and _kind(callee) in _FUNCTIONS else 0
            self.calls.add(_Call(path, line, written or line, cursor.spelling, self._note(callee) if written else ""))

    def _note(self, function: Any) -> str:
        """Notes where a function is declared or defined, and returns its USR."""
        usr: str = function.canonical.get_usr()  # That of a body differs where it makes a parameter const.
        if path := self._path(function):
            is_body = function.is_definition() or function.is_pure_virtual_method() or function.is_default_method()
            (self._bodies if is_body else self._declarations)[usr].add(path)
            if _kind(function) == "CONSTRUCTOR" and (of_class := self._path(function.semantic_parent)):
                self._declarations[usr].add(of_class)
        return usr

    def _written(self, call: Any, callee: Any, path: str) -> int:
        """Returns the line on which a call spells its callee's name, or 0."""
        name, source = re.escape(call.spelling.encode()), self._source(path)
        if _kind(callee) == "CONSTRUCTOR":
            line, offset = self._position(call)
            before = source[source.rfind(b"\n", 0, offset) + 1 : offset]
            is_named = re.compile(rb"(?:\w*::)*%b(?:<.*>)?\s*[({;]" % name).match(source, offset)
            is_copy = callee.is_copy_constructor() or callee.is_move_constructor()
            is_declared = re.search(rb"\b%b(?:<.*>)?\s+$" % name, before) and not re.match(rb"\w+\s*=", source[offset:])
            return line if (is_named or is_declared) and not is_copy else 0
        named = next(call.get_children(), call)
        while _kind(named) in _WRAPPERS and (inner := next(named.get_children(), None)):
            named = inner
        line, offset = self._position(named)
        return line if re.compile(rb"%b\b" % name).match(source, offset) and call.spelling.isidentifier() else 0

    def _position(self, cursor: Any) -> tuple[int, int]:
        """Returns a line and an offset. The bindings would give those of the macro for what stands in its arguments."""
        line, offset = c_uint(), c_uint()
        self._cindex.conf.lib.clang_getFileLocation(cursor.location, None, byref(line), None, byref(offset))
        return line.value, offset.value

    def _path(self, cursor: Any) -> str:
        file = cursor.location.file
        return self._path_of(file.name) if file else ""


def _kind(cursor: Any) -> str:
    try:
        return str(cursor.kind.name)
    except ValueError:  # The library knows kinds that its bindings do not.
        return ""


def _relative(root: Path, name: str) -> str:
    path = (root / name).resolve()
    return path.relative_to(root).as_posix() if path.is_relative_to(root) else ""


LIBCLANG = Reference("libclang", ("c", "cpp"), _sites, (Path(__file__),))
