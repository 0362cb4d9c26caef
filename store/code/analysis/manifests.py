"""Finds the symbols that package manifests name as scripts, plug-ins or a package's main module."""

from collections.abc import Iterable
from functools import cache

from store.code.languages.manifest_entries import ENTRY_READERS, FileEntry, ObjectEntry
from store.code.model.graph import File, Symbol, folder_range
from store.code.query.reader import IndexReader
from store.code.query.worktree import read_text


def declared(reader: IndexReader, near: str = "") -> list[tuple[Symbol, str]]:
    """Lists the symbols named by the manifests above, in and below a folder.

    Each comes with its reason; scripts come first, and then the outermost.
    """
    named = (file for name in ENTRY_READERS for file in reader.files_named(name))
    inside, _ = folder_range(near)
    manifests = [file for file in named if file.path.startswith(inside) or inside.startswith(_folder_of(file))]
    found: list[tuple[Symbol, str]] = []
    for file in sorted(manifests, key=lambda file: file.path.count("/")):
        found += [(symbol, entry.reason) for entry in _entries(reader, file) if (symbol := _target(reader, entry))]
    return sorted(found, key=lambda each: not each[1].startswith("script"))


class Declarations:
    """Tells whether a manifest above a symbol names it, and looks up only the entries that may."""

    def __init__(self, reader: IndexReader) -> None:
        self._reader = reader
        self._in_folder = cache(self._read_folder)

    def name(self, symbol: Symbol) -> bool:
        path = symbol.file_path
        folders = ["", *(path[: at + 1] for at, letter in enumerate(path) if letter == "/")]
        entries = (entry for folder in folders for entry in self._in_folder(folder))
        alike = (each for each in entries if symbol.key == ("" if isinstance(each, FileEntry) else each.key))
        return any((found := _target(self._reader, each)) and found.id == symbol.id for each in alike)

    def _read_folder(self, folder: str) -> list[FileEntry | ObjectEntry]:
        files = filter(None, (self._reader.file(folder + name) for name in ENTRY_READERS))
        return [entry for file in files for entry in _entries(self._reader, file)]


def _entries(reader: IndexReader, manifest: File) -> Iterable[FileEntry | ObjectEntry]:
    text = None if manifest.is_test else read_text(reader.project, manifest.path)
    return ENTRY_READERS[manifest.path.rpartition("/")[2]](manifest.path, text) if text else ()


def _target(reader: IndexReader, entry: FileEntry | ObjectEntry) -> Symbol | None:
    return _first_module(reader, entry) if isinstance(entry, FileEntry) else _object_named(reader, entry)


def _folder_of(file: File) -> str:
    return file.path[: file.path.rfind("/") + 1]


def _object_named(reader: IndexReader, entry: ObjectEntry) -> Symbol | None:
    # A package often hands on what one of its own modules defines.
    inside = [each for each in reader.symbols_named(entry.key.rpartition(".")[2]) if each.key == entry.key]
    inside = [each for each in inside if f"{each.module}.".startswith(f"{entry.module}.")]
    return min(inside, key=lambda each: len(each.module), default=None)


def _first_module(reader: IndexReader, entry: FileEntry) -> Symbol | None:
    return next((module for path in entry.paths if (module := reader.symbol(path, ""))), None)
