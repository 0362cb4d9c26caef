"""Finds the symbols that package manifests name as scripts, plug-ins or a package's main module."""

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
        if not file.is_test and (text := read_text(reader.project, file.path)):
            for entry in ENTRY_READERS[file.path.rpartition("/")[2]](file.path, text):
                symbol = _first_module(reader, entry) if isinstance(entry, FileEntry) else _object_named(reader, entry)
                found += [(symbol, entry.reason)] if symbol else []
    return sorted(found, key=lambda each: not each[1].startswith("script"))


def _folder_of(file: File) -> str:
    return file.path[: file.path.rfind("/") + 1]


def _object_named(reader: IndexReader, entry: ObjectEntry) -> Symbol | None:
    # A package often hands on what one of its own modules defines.
    inside = [each for each in reader.symbols_named(entry.key.rpartition(".")[2]) if each.key == entry.key]
    inside = [each for each in inside if f"{each.module}.".startswith(f"{entry.module}.")]
    return min(inside, key=lambda each: len(each.module), default=None)


def _first_module(reader: IndexReader, entry: FileEntry) -> Symbol | None:
    return next((module for path in entry.paths if (module := reader.symbol(path, ""))), None)
