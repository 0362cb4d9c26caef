"""Defines Python's module rules: packages, namespace packages, src layouts, scripts and monorepos."""

import sys
from collections.abc import Iterator, Sequence
from posixpath import basename, dirname, join, splitext

from store.code.contract.modules import PRELUDE, Location, Modules, folders_above
from store.code.model.languages import LANGUAGES, is_test

_SOURCE_FOLDERS = ("src", "lib")
_IN_PRELUDE = frozenset(
    {
        "typing", "typing_extensions", "collections", "collections.abc", "abc", "contextlib", "contextvars", "copy",
        "dataclasses", "functools", "itertools", "queue", "weakref", "asyncio", "builtins",
    }
)  # fmt: skip


class PythonModules(Modules):
    def name(self, path: str) -> str:
        """Returns the module's dotted name, from the outermost package or else from the project's folder."""
        folder = dirname(path)
        packages = [each for each in folders_above(path) if each and self._is_package(each)]
        root = dirname(packages[-1]) if packages else self._project_of(folder)
        parts = splitext(path[len(root) :].lstrip("/"))[0].split("/")
        return ".".join(parts[:-1] if parts[-1] == "__init__" and len(parts) > 1 else parts)

    def locate(self, path: str, specifier: str) -> Sequence[Location] | None:
        dotted = specifier.lstrip(".")
        if level := len(specifier) - len(dotted):
            folders = folders_above(path)
            return self._module(join(folders[level - 1], *dotted.split("."))) if level <= len(folders) else ()
        if specifier in _IN_PRELUDE:
            return [Location(PRELUDE)]
        top, *rest = dotted.split(".")
        if top in sys.stdlib_module_names:
            return self._shadowing(path, [top, *rest]) or None
        once, is_ours = self.workspace.once, False
        for find in (self._file, self._folder):
            for root in self._roots(path, top):
                package = once(find, join(root, top))
                if package and package[0].path != path:
                    if found := once(self._module, join(root, top, *rest)):
                        return found
                    is_ours = is_ours or find == self._file
        return () if is_ours else None

    def inside(self, path: str, name: str) -> Sequence[Location]:
        if basename(path).startswith("__init__."):
            return self._module(join(dirname(path), name))
        return () if self.workspace.exists(path) else self._module(join(path, name))

    def injectors(self, path: str) -> Sequence[str]:
        candidates = (join(folder, "conftest.py") for folder in folders_above(path))
        return [each for each in candidates if each != path and self.workspace.exists(each)]

    def _shadowing(self, path: str, names: list[str]) -> list[Location]:
        """Finds a project file that shadows a standard module.

        Only what is beside a script, or at the root, comes before the standard library.
        """
        root = "" if self._is_package(dirname(path)) else dirname(path)
        return [location for location in self._file(join(root, *names)) if location.path != path]

    def _roots(self, path: str, top: str) -> Iterator[str]:
        """Lists the folders that may be on the path when this file runs, likeliest first."""
        yield from self.workspace.once(self._roots_above, dirname(path))
        for package in self.workspace.ending_with(f"{top}/__init__.py"):
            root = dirname(dirname(package))
            if not self._is_package(root) and not is_test(package):
                yield root
        yield from (dirname(each) for each in folders_above(path) if basename(each) == top)

    def _roots_above(self, start: str) -> list[str]:
        roots = []
        for folder in folders_above(join(start, "_")):
            if not folder or not self._is_package(folder) or self._has_manifest(folder):
                roots += [folder, *(join(folder, name) for name in _SOURCE_FOLDERS)]
        return roots

    def _project_of(self, folder: str) -> str:
        for each in folders_above(join(folder, "_")):
            if basename(each) in _SOURCE_FOLDERS or self._has_manifest(each):
                return each
        return ""

    def _module(self, stem: str) -> list[Location]:
        return self._file(stem.rstrip("/")) or self._folder(stem.rstrip("/"))

    def _file(self, stem: str) -> list[Location]:
        candidates = (join(stem, "__init__.py"), f"{stem}.py", join(stem, "__init__.pyi"), f"{stem}.pyi")
        return [Location(each) for each in candidates if self.workspace.exists(each)][:1]

    def _folder(self, stem: str) -> list[Location]:
        return [Location(stem)] if self.workspace.has_folder(stem, "python") else []

    def _is_package(self, folder: str) -> bool:
        return self.workspace.exists(join(folder, "__init__.py"))

    def _has_manifest(self, folder: str) -> bool:
        return any(self.workspace.has_manifest(join(folder, name)) for name in LANGUAGES["python"].manifests)
