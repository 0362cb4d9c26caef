"""Finds the symbols that package manifests name as scripts, plug-ins or a package's main module."""

import posixpath
import re
from collections.abc import Iterator

from store.code.db.schema import folder_range
from store.code.languages.manifest_text import read_manifest, strings_in
from store.code.model.graph import File, Symbol
from store.code.query.reader import IndexReader
from store.code.query.worktree import read_text

PYTHON_MANIFESTS = ("pyproject.toml", "setup.cfg", "setup.py")
PYTHON_ENTRY = re.compile(r"""(?<![\w.-])([\w.-]+)["']?[ \t]*=[ \t]*["']?([\w.]+):([\w.]+)""")
"""`name = module:object`, which all three spell alike."""
BUILD_FOLDER = re.compile(r"^(?:dist|lib|build|out)/(?:(?:esm|cjs|types)/)?")
SCRIPT_ENDING = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
SOURCE_ENDINGS = (".ts", ".tsx", ".mts", ".js", ".jsx", ".mjs", ".cjs", "/index.ts", "/index.js")


def declared(reader: IndexReader, near: str = "") -> list[tuple[Symbol, str]]:
    """Lists the symbols named by the manifests above, in and below a folder.

    Each comes with its reason; scripts come first, and then the outermost.
    """
    named = (file for name in (*PYTHON_MANIFESTS, "package.json") for file in reader.files_named(name))
    inside, _ = folder_range(near)
    manifests = [file for file in named if file.path.startswith(inside) or inside.startswith(_folder_of(file))]
    found: list[tuple[Symbol, str]] = []
    for file in sorted(manifests, key=lambda file: file.path.count("/")):
        if not file.is_test and (text := read_text(reader.project, file.path)):
            found += _node(reader, file, text) if file.path.endswith(".json") else _python(reader, text)
    return sorted(found, key=lambda each: not each[1].startswith("script"))


def _folder_of(file: File) -> str:
    return file.path[: file.path.rfind("/") + 1]


def _python(reader: IndexReader, text: str) -> Iterator[tuple[Symbol, str]]:
    for name, module, target in PYTHON_ENTRY.findall(text):
        # A package often hands on what one of its own modules defines.
        inside = [each for each in reader.symbols_named(target.rpartition(".")[2]) if each.key == target]
        inside = [each for each in inside if f"{each.module}.".startswith(f"{module}.")]
        if inside:
            yield min(inside, key=lambda each: len(each.module)), f"script {name}"


def _node(reader: IndexReader, manifest: File, text: str) -> Iterator[tuple[Symbol, str]]:
    package = read_manifest(manifest.path, text)
    name, scripts = str(package.get("name", "")), package.get("bin")
    targets = [
        *(
            (target, f"script {key}")
            for key, target in (scripts if isinstance(scripts, dict) else {name: scripts}).items()
        ),
        *(
            (target, f"package {name}".strip())
            for key in ("main", "module", "exports")
            for target in strings_in(package.get(key))
        ),
    ]
    for target, reason in targets:
        if isinstance(target, str) and (module := _source_of(reader, posixpath.dirname(manifest.path), target)):
            yield module, reason


def _source_of(reader: IndexReader, folder: str, target: str) -> Symbol | None:
    """Finds the source module behind a manifest's target.

    Manifests point at build output, which is seldom checked in.
    """
    stem = SCRIPT_ENDING.sub("", posixpath.normpath(target))
    bare = BUILD_FOLDER.sub("", stem)
    paths = (posixpath.join(folder, each + ending) for each in (stem, bare, f"src/{bare}") for ending in SOURCE_ENDINGS)
    return next((module for path in paths if (module := reader.symbol(path, ""))), None)
