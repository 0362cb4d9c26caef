"""Defines the module rules of TypeScript and JavaScript: extensions, index files, `paths`, workspaces and `exports`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from posixpath import dirname, join, normpath, splitext
from typing import Any, NamedTuple

from store.code.contract.modules import PRELUDE, Location, Modules, WorkspaceView, folders_above
from store.code.languages.manifest_text import read_manifest, strings_in
from store.code.model.languages import is_manifest, is_test, language_of

GLOBALS = frozenset(
    {
        "console", "process", "JSON", "Math", "Date", "String", "Number", "Boolean", "Symbol", "Error", "TypeError",
        "RangeError", "RegExp", "Reflect", "Function", "Buffer", "URL", "Intl", "WeakSet", "Uint8Array", "NodeJS",
        "window", "globalThis", "document", "navigator", "fetch", "Request", "Response", "Headers", "AbortController",
        "AbortSignal", "setTimeout", "clearTimeout", "setInterval", "clearInterval", "parseInt", "parseFloat",
        "require", "module", "exports", "arguments", "ReturnType", "Awaited", "Parameters", "HTMLElement",
        "describe", "it", "test", "expect", "beforeEach", "afterEach", "beforeAll", "afterAll",
    }
)  # fmt: skip
"""The commonest. Any other free name may be a global of the project's own, and is kept as unresolved."""

_EXTENSIONS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".vue", ".svelte", ".json")
_SOURCES_OF = {".js": (".ts", ".tsx", ".jsx"), ".jsx": (".tsx",), ".mjs": (".mts",), ".cjs": (".cts",)}
_OUTPUT_FOLDERS = frozenset({"dist", "build", "lib", "out", "esm", "cjs", "es", "types", "mjs"})
_SOURCE_FOLDERS = ("src", "source", "lib", "")
_ENTRY_FIELDS = ("source", "types", "typings", "module", "main")
_ROOT_ALIASES = {"@/": ("src", ""), "~/": ("src", "app", ""), "$lib/": ("src/lib",), "/": ("",)}
"""Set in bundlers' and frameworks' own configuration, which is code; these are the usual meanings."""
_IN_PRELUDE = {
    "react": "React",
    "preact/hooks": "React",
    "vitest": "jest",
    "zustand": "zustand",
    "zustand/vanilla": "zustand",
    "zustand/traditional": "zustand",
    "zustand/middleware": "zustand",
    "zustand/middleware/immer": "zustand",
    "zustand/react/shallow": "zustand",
    "pinia": "pinia",
}
_MAX_EXTENDS = 10


class _Mapping(NamedTuple):
    """Holds what a tsconfig.json or jsconfig.json says about bare specifiers, as paths from the root."""

    base: str | None = None
    paths: Mapping[str, Any] = {}
    paths_from: str = ""
    unwatched: frozenset[str] = frozenset()
    """The files that it was read from, or looked for in, whose names do not show them to be manifests."""


class NodeModules(Modules):
    def __init__(self, workspace: WorkspaceView) -> None:
        super().__init__(workspace)
        self._manifests: dict[str, dict[str, Any]] = {}
        self._mappings: dict[str, list[_Mapping]] = {}

    def locate(self, path: str, specifier: str) -> Sequence[Location] | None:
        specifier = specifier.partition("?")[0]
        if specifier in (".", "..") or specifier.startswith(("./", "../")):
            target = _joined(dirname(path), specifier)
            is_folder = specifier.rpartition("/")[2] in ("", ".", "..")
            return (self._folder(target) if is_folder else self._source(target)) or self._built(target)
        if specifier in _IN_PRELUDE and specifier not in self._packages:
            return [Location(PRELUDE, (_IN_PRELUDE[specifier],))]
        looks_internal = False
        for target, is_certain in self._candidates(path, specifier):
            if found := self._source(target) or self._built(target):
                return found
            looks_internal = looks_internal or is_certain
        return () if looks_internal else None

    def _candidates(self, path: str, specifier: str) -> Iterator[tuple[str, bool]]:
        """Says where a bare specifier may lead, and whether that shows it to be the project's own."""
        for mapping in self._mappings_of(dirname(path)):
            for file in mapping.unwatched:
                self.workspace.exists(file)  # Makes the importer depend on it, as the mapping is shared and cannot.
            pattern, targets = _matched(mapping.paths, specifier)
            for target in targets:
                is_ours = pattern != "*" and "node_modules" not in target
                yield _joined(mapping.paths_from if mapping.base is None else mapping.base, target), is_ours
            if mapping.base is not None:
                yield _joined(mapping.base, specifier), False
        home = next(
            (each for each in folders_above(path) if self.workspace.has_manifest(join(each, "package.json"))), ""
        )
        if specifier.startswith("#"):
            imports = _table(self._manifest(join(home, "package.json")), "imports")
            yield from ((_joined(home, target), True) for target in _matched(imports, specifier)[1])
        yield from ((target, True) for target in self._in_packages(path, specifier))
        for prefix, folders in _ROOT_ALIASES.items():
            if specifier.startswith(prefix):
                yield from ((_joined(home, folder, specifier[len(prefix) :]), True) for folder in folders)

    def _in_packages(self, path: str, specifier: str) -> Iterator[str]:
        name, rest = _split_package(specifier)
        nearby = folders_above(path)
        for folder in sorted(self._packages.get(name, ()), key=lambda each: each not in nearby)[:1]:
            exports = self._manifest(join(folder, "package.json")).get("exports")
            if not (isinstance(exports, dict) and all(key.startswith(".") for key in exports)):
                exports = {".": exports}
            yield from (_joined(folder, target) for target in _matched(exports, f"./{rest}" if rest else ".")[1])
            yield from (_joined(folder, rest), _joined(folder, "src", rest))

    def _source(self, target: str) -> list[Location]:
        return self._file(target) or self._folder(target)

    def _file(self, target: str) -> list[Location]:
        stem, extension = splitext(target)
        candidates = [stem + each for each in _SOURCES_OF.get(extension, ())] + [target]
        candidates += [f"{stem}.d.ts"] if extension in _SOURCES_OF else [target + each for each in _EXTENSIONS]
        return next(([Location(each)] for each in candidates if self.workspace.exists(each)), [])

    def _folder(self, folder: str) -> list[Location]:
        manifest = self._manifest(join(folder, "package.json"))
        for entry in strings_in([manifest.get(field) for field in _ENTRY_FIELDS]):
            target = _joined(folder, entry)
            if found := self._built(target) or self._file(target) or self._file(join(target, "index")):
                return found
        return self._file(join(folder, "index"))

    def _built(self, target: str) -> list[Location]:
        """Finds the source of a file that a build would write."""
        parts = re.sub(r"(\.d)?\.[cm]?[jt]sx?$", "", target).split("/")
        outputs = [position for position, part in enumerate(parts) if part in _OUTPUT_FOLDERS]
        for first in outputs:
            package = "/".join(parts[:first])
            if not self.workspace.has_manifest(join(package, "package.json")):
                continue
            for last in (each for each in outputs if each >= first):
                stems = [_joined(package, folder, *parts[last + 1 :]) for folder in _SOURCE_FOLDERS]
                if self.workspace.exists(f"{stems[-1]}.ts"):  # The package is compiled from its root.
                    return [Location(f"{stems[-1]}.ts")]
                for stem in stems:
                    if found := self._file(stem) or self._file(join(stem, "index")):
                        return [location for location in found if language_of(location.path)]
        return []

    def _mappings_of(self, folder: str) -> list[_Mapping]:
        """Reads the mappings of the nearest configuration, and of those that it refers to."""
        if folder not in self._mappings:
            names = (join(folder, name) for name in ("tsconfig.json", "jsconfig.json", "tsconfig.base.json"))
            files = [each for each in names if self.workspace.has_manifest(each)]
            for file in files[:1]:
                references = self._manifest(file).get("references")
                files += [_joined(folder, each) for each in strings_in(references) if each.endswith(".json")]
            mappings = [self._mapping(file, _Mapping(), _MAX_EXTENDS) for file in files]
            self._mappings[folder] = mappings or (self._mappings_of(dirname(folder)) if folder else [])
        return self._mappings[folder]

    def _mapping(self, file: str, mapping: _Mapping, depth: int) -> _Mapping:
        config, folder = self._manifest(file), dirname(file)
        mapping = _reading(mapping, file)
        for parent in strings_in(config.get("extends")) if depth else ():
            name, rest = _split_package(parent)
            home = next(iter(self._packages.get(name, ())), None)
            target = _joined(folder, parent) if home is None else _joined(home, rest)
            spellings = (target, f"{target}.json", join(target, "tsconfig.json"))
            mapping = _reading(mapping, f"{target.removesuffix('.json')}.json")
            for found in [each for each in spellings if self.workspace.has_manifest(each)][:1]:
                mapping = self._mapping(found, mapping, depth - 1)
        options = _table(config, "compilerOptions")
        if isinstance(options.get("baseUrl"), str):
            mapping = mapping._replace(base=_joined(folder, options["baseUrl"]))
        return mapping._replace(paths=_table(options, "paths"), paths_from=folder) if "paths" in options else mapping

    def _manifest(self, path: str) -> dict[str, Any]:
        if path not in self._manifests:
            self._manifests[path] = read_manifest(path, self.workspace.text(path))
        return self._manifests[path]

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        """Returns the folders of the repository's own packages by name.

        One among test fixtures is nobody's dependency.
        """
        packages: dict[str, list[str]] = {}
        for path in self.workspace.manifests("package.json"):
            name = self._manifest(path).get("name")
            if isinstance(name, str) and (name.startswith("@") or not is_test(path)):
                packages.setdefault(name, []).append(dirname(path))
        return packages


def _reading(mapping: _Mapping, file: str) -> _Mapping:
    return mapping if is_manifest(file) else mapping._replace(unwatched=mapping.unwatched | {file})


def _matched(table: Mapping[str, Any], specifier: str) -> tuple[str, list[str]]:
    """Finds the most specific pattern that fits, and its targets with the star filled in."""
    if specifier in table:
        return specifier, list(strings_in(table[specifier]))
    for pattern in sorted(table, key=lambda each: -each.find("*")):
        prefix, star, suffix = pattern.partition("*")
        if star and specifier.startswith(prefix) and specifier[len(prefix) :].endswith(suffix):
            middle = specifier[len(prefix) : len(specifier) - len(suffix)]
            return pattern, [target.replace("*", middle) for target in strings_in(table[pattern])]
    return "", []


def _table(parent: Mapping[str, Any], name: str) -> dict[str, Any]:
    value = parent.get(name)
    return value if isinstance(value, dict) else {}


def _split_package(specifier: str) -> tuple[str, str]:
    parts = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:length]), "/".join(parts[length:])


def _joined(*parts: str) -> str:
    path = normpath("/".join(part for part in parts if part) or ".")
    return "" if path == "." else path
