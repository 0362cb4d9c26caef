"""Reads which scripts, plug-ins and main modules a package manifest names. It knows nothing of the index."""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from store.code.languages.manifest_text import read_manifest, strings_in

PYTHON_ENTRY = re.compile(r"""(?<![\w.-])([\w.-]+)["']?[ \t]*=[ \t]*["']?([\w.]+):([\w.]+)""")
"""`name = module:object`, which all of Python's manifests spell alike."""
BUILD_FOLDER = re.compile(r"^(?:dist|lib|build|out)/(?:(?:esm|cjs|types)/)?")
SCRIPT_ENDING = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
SOURCE_ENDINGS = (".ts", ".tsx", ".mts", ".js", ".jsx", ".mjs", ".cjs", "/index.ts", "/index.js")


class ObjectEntry(NamedTuple):
    """Names a symbol by its key, in a module or in any module below that."""

    reason: str
    module: str
    key: str


class FileEntry(NamedTuple):
    """Names a module by the paths that it may have, the likeliest first."""

    reason: str
    paths: list[str]


def _python(_path: str, text: str) -> Iterator[ObjectEntry]:
    for name, module, key in PYTHON_ENTRY.findall(text):
        yield ObjectEntry(f"script {name}", module, key)


def _node(path: str, text: str) -> Iterator[FileEntry]:
    package = read_manifest(path, text)
    name, scripts, folder = str(package.get("name", "")), package.get("bin"), posixpath.dirname(path)
    for script, target in (scripts if isinstance(scripts, dict) else {name: scripts}).items():
        if isinstance(target, str):
            yield FileEntry(f"script {script}", _sources_of(folder, target))
    for field in ("main", "module", "exports"):
        for target in strings_in(package.get(field)):
            yield FileEntry(f"package {name}".strip(), _sources_of(folder, target))


def _sources_of(folder: str, target: str) -> list[str]:
    """Lists where a target's source may be. Manifests point at build output, which is seldom checked in."""
    stem = SCRIPT_ENDING.sub("", posixpath.normpath(target))
    bare = BUILD_FOLDER.sub("", stem)
    return [posixpath.join(folder, each + ending) for each in (stem, bare, f"src/{bare}") for ending in SOURCE_ENDINGS]


ENTRY_READERS: dict[str, Callable[[str, str], Iterator[ObjectEntry | FileEntry]]] = {
    "pyproject.toml": _python,
    "setup.cfg": _python,
    "setup.py": _python,
    "package.json": _node,
}
"""The reader of each manifest, by its base name."""
