"""Asks rust-analyzer about Rust, by way of the SCIP index that it writes."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from replays.graph.references.contract import CallSite, Reference, Request
from replays.graph.references.programs import output, program
from replays.graph.references.rust_project import rust_project
from store.errors import SidecarError

_CALL = rb"(?<!\bfn )\b([A-Za-z_]\w*(?=(?:::<.*?>)?\()|\w+!(?=\s*[(\[{])|[A-Z]\w*(?= \{))"
"""A name before arguments, a macro, or a struct's literal. Only the first can be judged."""
_DOCUMENTS = _OCCURRENCES = _SYMBOL = 2
_PATH = _RANGE = _DEFINITION = 1
_ROLES = 3
"""The numbers of fields in SCIP's messages, and the role of a definition."""


def _sites(request: Request) -> Iterator[CallSite]:
    defined: dict[bytes, set[str]] = defaultdict(set)
    used: dict[str, dict[tuple[int, int], set[bytes]]] = defaultdict(lambda: defaultdict(set))
    for document in map(_fields, _fields(_index(request))[_DOCUMENTS]):
        path = Path(document[_PATH][0].decode()).as_posix()
        for occurrence in map(_fields, document[_OCCURRENCES]):
            row, after = _varint(occurrence[_RANGE][0], 0)
            if any(roles[0] & _DEFINITION for roles in occurrence[_ROLES]):
                defined[occurrence[_SYMBOL][0]].add(path)
            else:
                used[path][row, _varint(occurrence[_RANGE][0], after)[0]].add(occurrence[_SYMBOL][0])
    for path in (each for each in request.paths if each in used):
        for row, line in enumerate((request.root / path).read_bytes().split(b"\n")):
            for call in re.finditer(_CALL, line):
                targets = _targets(used[path].get((row, call.start()), set()), defined)
                yield CallSite(path, row + 1, row + 1, call[1].decode(), targets is not None, targets or [])


def _targets(symbols: set[bytes], defined: dict[bytes, set[str]]) -> list[tuple[str, str]] | None:
    """Returns the function that these symbols name, nothing for a standard one, and None if that is not clear."""
    function = re.search(rb"(\w+)`?\(\)\.$", min(symbols)) if len(symbols) == 1 else None
    if function is None:
        return None
    if len(paths := defined[function.string]) == 1:
        return [(min(paths), function[1].decode())]
    return [] if function.string.split()[2] in (b"core", b"alloc", b"std") else None


def _index(request: Request) -> bytes:
    analyzer = program("rust-analyzer", "Install it with `rustup component add rust-analyzer rust-src`.")
    project = rust_project(request.root, _standard_library(request))
    if not project["crates"]:
        raise SidecarError(f"{request.root.name} has no Cargo.toml with a package. Name the folder of a crate.")
    (request.root / "rust-project.json").write_text(json.dumps(project), encoding="utf-8")
    index = request.scratch / "index.scip"
    output([analyzer, "scip", ".", "--output", str(index)], request.root)
    return index.read_bytes()


def _standard_library(request: Request) -> Path:
    remedy = "Run `rustup component add rust-src`, or set RUST_SRC_PATH to the folder `library` of Rust's source."
    if not (named := os.environ.get("RUST_SRC_PATH")):
        sysroot = output([program("rustc", remedy), "--print", "sysroot"], request.scratch).strip()
        named = f"{sysroot}/lib/rustlib/src/rust/library"
    if not Path(named, "core").is_dir():
        raise SidecarError(f"The source of Rust's standard library is not in {named}. {remedy}")
    return Path(named).resolve()


def _fields(message: bytes) -> dict[int, list[bytes]]:
    """Splits a protocol buffer that holds only numbers and strings into the bytes of each field."""
    fields: dict[int, list[bytes]] = defaultdict(list)
    position = 0
    while position < len(message):
        key, start = _varint(message, position)
        number, position = _varint(message, start)
        if key & 7:  # The number is the length of a string.
            start, position = position, position + number
        fields[key >> 3].append(message[start:position])
    return fields


def _varint(data: bytes, start: int) -> tuple[int, int]:
    """Reads a number, and returns it with the position after it."""
    end = start
    while data[end] & 0x80:
        end += 1
    return sum((byte & 0x7F) << 7 * place for place, byte in enumerate(data[start : end + 1])), end + 1


RUST_ANALYZER = Reference(
    "rust-analyzer", ("rust",), _sites, (Path(__file__), Path(__file__).with_name("rust_project.py"))
)
