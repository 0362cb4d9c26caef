"""A short way to the bytecode of our own modules, for a hook, which imports eighty of them.

The standard importer lists each folder and makes a dozen system calls for each module. This reads the same cached
files with the same check that they are current, and leaves any that is not to the standard importer.
"""

import marshal
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import MAGIC_NUMBER
from types import CodeType, ModuleType

PACKAGES = ("sidecar.", "hints.", "store.")
_LOW_32_BITS = 0xFFFFFFFF


def load_quickly() -> None:
    """Unless the interpreter was told to keep other bytecode, or to keep it elsewhere."""
    if not (sys.flags.optimize or sys.pycache_prefix):
        sys.meta_path.insert(0, CachedFinder())


class CachedFinder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if not (path and name.startswith(PACKAGES)):
            return None
        stem = name.rpartition(".")[2]
        if spec := _cached_spec(name, path[0], stem):
            return spec
        folder = f"{path[0]}{os.sep}{stem}"
        if spec := _cached_spec(name, folder, "__init__"):
            spec.submodule_search_locations = [folder]
        return spec


class _Loaded(SourceFileLoader):
    code: CodeType

    def get_code(self, fullname: str) -> CodeType:
        return self.code


def _cached_spec(name: str, folder: str, stem: str) -> ModuleSpec | None:
    source = f"{folder}{os.sep}{stem}.py"
    cached = f"{folder}{os.sep}__pycache__{os.sep}{stem}.{sys.implementation.cache_tag}.pyc"
    loader = _Loaded(name, source)
    try:
        header = _header(os.stat(source))
        with open(cached, "rb", buffering=0) as file:
            data = file.read()
        if not data.startswith(header):
            return None
        loader.code = marshal.loads(data[len(header) :])
    except (OSError, EOFError, ValueError):
        return None
    spec = ModuleSpec(name, loader, origin=source)
    spec.has_location, spec.cached = True, cached
    return spec


def _header(source: os.stat_result) -> bytes:
    """As PEP 552 has it for bytecode that is checked by its source's time and size."""
    fields = (0, int(source.st_mtime), source.st_size)
    return MAGIC_NUMBER + b"".join([(field & _LOW_32_BITS).to_bytes(4, "little") for field in fields])
