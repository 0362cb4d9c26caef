"""Defines Rust's module rules: the tree of files below a crate's root, and the crates of a Cargo workspace."""

from collections.abc import Sequence
from functools import cached_property
from posixpath import basename, dirname, join, normpath, splitext
from typing import Any, NamedTuple

from store.code.contract.modules import PRELUDE, Location, Modules, folders_above, locations_of, nearest
from store.code.languages.manifest_text import read_manifest
from store.code.model.facts import ADDED_BASE

AT_PATH = "path="
"""Begins the specifier of a module that names its file."""
_TARGET_FOLDERS = ("src/bin", "tests", "examples", "benches")
"""Each file directly in one of these is the root of a crate."""
_TARGETS = ("bin", "test", "example", "bench")
_DEPENDENCIES = ("dependencies", "dev-dependencies", "build-dependencies")


class _Package(NamedTuple):
    name: str
    library: str
    library_name: str
    roots: list[str]
    dependencies: dict[str, str]
    """Package names, by the name that source uses for each."""


class RustModules(Modules):
    def locate(self, path: str, specifier: str) -> Sequence[Location] | None:
        if specifier.startswith(AT_PATH):
            file = normpath(join(dirname(path), specifier.removeprefix(AT_PATH)))
            return [Location(file)] if self.workspace.exists(file) else None
        head, *rest = specifier.split("::")
        if head == "std":
            return [Location(PRELUDE)]
        if head == "self":
            return self._child(path, rest) or None
        if head == "super":
            files = [path]
            for _ in (head, *rest):
                files = [parent for each in files for parent in self._parents(each)]
            return list(map(Location, files))
        if head == "crate":
            return list(map(Location, self._roots(path)))
        return self._child(path, [head]) or self._crate(path, head) or None

    def around(self, path: str, name: str) -> Sequence[Location]:
        if name.endswith("!"):
            return self._macros(path, name)
        return (self.locate(path, name) or ()) if name in ("crate", "super") else self._crate(path, name)

    def inside(self, path: str, name: str) -> Sequence[Location]:
        """Finds a macro that the crate exports.

        An exported macro is a member of its crate's root, in whichever file it is written.
        """
        return self._macros(path, f"{name}!") if basename(path) == "lib.rs" else ()

    def added(self, path: str, key: str, name: str) -> Sequence[Location]:
        member = f"{key.rpartition('.')[2]}.{name}"
        if name == ADDED_BASE:  # It is no definition, so only the folders nearby can be searched for it.
            folders = dict.fromkeys((dirname(path), dirname(dirname(path)), self._folder_below(path)))
            found = [each for folder in folders for each in self.workspace.declared_in(folder, member, path)]
        else:
            found = self.workspace.declaring(member, path)
        return locations_of(each for each in found if "detached" in each.traits)

    def _macros(self, path: str, name: str) -> list[Location]:
        package, macros = self._folder_of_package(path), self.workspace.declaring(name, path)
        return locations_of(nearest(path, (each for each in macros if self._folder_of_package(each.path) == package)))

    def _child(self, path: str, names: Sequence[str]) -> list[Location]:
        stem = join(self._folder_below(path), *names)
        return [Location(each) for each in (f"{stem}.rs", f"{stem}/mod.rs") if self.workspace.exists(each)][:1]

    def _folder_below(self, path: str) -> str:
        return dirname(path) if basename(path) == "mod.rs" or self._is_root(path) else splitext(path)[0]

    def _parents(self, path: str) -> list[str]:
        """Finds the files of the modules that this file may be inside.

        A module beside both a library and a program may belong to either.
        """
        folder = dirname(dirname(path) if basename(path) == "mod.rs" else path)
        if self._is_root(path) or path == "mod.rs":
            return []
        modules = [each for each in (join(folder, "mod.rs"), f"{folder}.rs") if self.workspace.exists(each)]
        if modules:
            return modules[:1]
        roots = [each for each in self.workspace.files_in(folder) if self._is_root(each)]
        name = basename(dirname(path) if basename(path) == "mod.rs" else splitext(path)[0])
        return [each for each in roots if self.workspace.imported_as(each, name) == [f"self::{name}"]][:1] or roots[:1]

    def _roots(self, path: str) -> list[str]:
        while not self._is_root(path):
            parents = self._parents(path)
            if not parents:
                package = self._packages.get(self._folder_of_package(path))
                return [package.library] if package and self.workspace.exists(package.library) else []
            path = parents[0]
        return [path]

    def _is_root(self, path: str) -> bool:
        if basename(path) in ("lib.rs", "main.rs"):
            return True
        folder = self._folder_of_package(path)
        package = self._packages.get(folder)
        if package and package.roots and dirname(path) in map(dirname, package.roots):
            return path in package.roots
        is_target = dirname(path) in (join(folder, each) for each in _TARGET_FOLDERS) and basename(path) != "mod.rs"
        return path.endswith(".rs") and (is_target or path == join(folder, "build.rs"))

    def _crate(self, path: str, name: str) -> list[Location]:
        own = self._packages.get(self._folder_of_package(path))
        if own is None:
            return []
        for package in (own, *self._packages.values()):
            is_wanted = package is own or package.name in own.dependencies.values()
            if (is_wanted and package.library_name == name) or package.name == own.dependencies.get(name):
                return [Location(package.library)] if self.workspace.exists(package.library) else []
        return []

    def _folder_of_package(self, path: str) -> str:
        return next((folder for folder in folders_above(path) if folder in self._packages), "")

    @cached_property
    def _packages(self) -> dict[str, _Package]:
        packages = {}
        for manifest in self.workspace.manifests("Cargo.toml"):
            try:
                fields = read_manifest(manifest, self.workspace.text(manifest))
                packages[dirname(manifest)] = _package(dirname(manifest), fields)
            except (KeyError, AttributeError, TypeError):
                continue  # A workspace without a package of its own, or a manifest in the middle of an edit.
        return packages


def _package(folder: str, manifest: dict[str, Any]) -> _Package:
    name, library = manifest["package"]["name"], manifest.get("lib", {})
    targets = [library, *(target for kind in _TARGETS for target in manifest.get(kind, ()))]
    sections = (
        part.get(kind, {}) for part in (manifest, *manifest.get("target", {}).values()) for kind in _DEPENDENCIES
    )
    return _Package(
        name,
        normpath(join(folder, library.get("path", "src/lib.rs"))),
        library.get("name", name).replace("-", "_"),
        [normpath(join(folder, target["path"])) for target in targets if "path" in target],
        {
            alias.replace("-", "_"): source.get("package", alias) if isinstance(source, dict) else alias
            for section in sections
            for alias, source in section.items()
        },
    )
