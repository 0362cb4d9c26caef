"""Defines the module rules of Java, Kotlin, C# and PHP, whose files name their package. Folders only break ties."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from posixpath import basename, dirname, join, normpath, splitext

from store.code.contract.modules import PRELUDE, Declared, Location, Modules, folders_above, locations_of, nearest
from store.code.languages import standard_members
from store.code.languages.manifest_text import read_manifest


class _Packages(Modules):
    standard: tuple[str, ...] = ()
    """How the names begin that the prelude stands for."""
    standard_members: frozenset[str] = frozenset()

    def name(self, path: str) -> str:
        return "".join(self.workspace.packages(path)[:1])

    def locate(self, path: str, specifier: str) -> Sequence[Location] | None:
        if found := self._find(path, specifier, [""]):
            return found
        owner, _, name = specifier.rpartition(".")
        if specifier.startswith(self.standard):
            return [Location(PRELUDE, (name,))]
        # A static member may be inherited, or have been removed: either way, its type knows.
        return [Location(each.path, (*each.names, name)) for each in self._find(path, owner, [""])] or None

    def around(self, path: str, name: str) -> Sequence[Location]:
        found = self._find(path, name, self.workspace.once(self._visible, path))
        return found or ([Location(PRELUDE, (name.rpartition(".")[2],))] if name.startswith(self.standard) else [])

    def extensions(self, path: str, name: str) -> Sequence[Location]:
        found = [each for each in self.workspace.declaring(name, path) if "extension" in each.traits]
        visible = self.workspace.once(self._visible, path) if found else ()
        return locations_of(e for e in found if e.package in visible or e.qualified_name.rpartition(".")[0] in visible)

    def may_be_foreign(self, path: str, name: str) -> bool:
        imported = self.workspace.imported_as(path, name)
        return name.lower() in self.standard_members or not all(self._find(path, each, [""]) for each in imported)

    def is_only_extension(self, path: str, name: str) -> bool:
        """Takes a name for an extension's if no type of the project has it, and a library's type hardly would."""
        is_distinctive = not (name[1:].islower() and not self.workspace.imported_as(path, name))
        if not is_distinctive or self.may_be_foreign(path, name):
            return False
        return all(
            "extension" in each.traits or each.local_name == name for each in self.workspace.declaring(name, path)
        )

    def _visible(self, path: str) -> list[str]:
        """Lists the qualifiers that this file may leave out, in the order of look-up."""
        return [*self.workspace.packages(path), *self.workspace.wildcard_imports(path), ""]

    def _find(self, path: str, name: str, qualifiers: Iterable[str]) -> list[Location]:
        candidates = self.workspace.declaring(name, path) if name else []
        for qualifier in qualifiers if candidates else ():
            whole = f"{qualifier}.{name}".lstrip(".")
            if found := [each for each in candidates if each.qualified_name == whole]:
                return locations_of(self._choose(path, found))
        return []

    def _choose(self, path: str, found: Collection[Declared]) -> list[Declared]:
        """Chooses among declarations of one name.

        Of a type that is declared in parts or for several platforms, one declaration stands for all.
        """
        found = nearest(path, found)
        if any("partial" in each.traits for each in found):
            parts = [each for each in found if "partial" in each.traits]
            first = min(parts, key=lambda each: (len(basename(each.path)), each.path))
            return [first, *(each for each in found if each not in parts)]
        return found


class JvmModules(_Packages):
    standard = ("java.", "kotlin.", "kotlinx.coroutines.")
    standard_members = standard_members.KOTLIN

    def extensions(self, path: str, name: str) -> Sequence[Location]:
        found = [each for each in self.workspace.declaring(name, language="kotlin") if "extension" in each.traits]
        if not found:
            return ()
        visible, imported = self.workspace.once(self._visible, path), self.workspace.imported_as(path, name)
        in_sight = [
            each
            for each in found
            if each.path == path
            or (each.local_name == name and each.package in visible)
            or each.qualified_name in imported
        ]
        if not in_sight and not self.may_be_foreign(path, name):  # One in a type is seen wherever that is `this`.
            in_sight = [each for each in found if each.local_name != name and "private" not in each.traits]
        return locations_of(in_sight)

    def _choose(self, path: str, found: Collection[Declared]) -> list[Declared]:
        """Chooses among declarations of one name.

        An `expect` declaration stands for its `actual` ones, but on their own platform.
        """
        found = [each for each in found if "private" not in each.traits or each.path == path] or found
        if all(each.kind == "function" and "partial" not in each.traits for each in found):
            return _in_nearest_module(path, found)
        found = nearest(path, found)
        own = [each for each in found if _platform(each.path) == _platform(path)]
        return [each for each in own or found if "partial" in each.traits] or own or found


def _in_nearest_module(path: str, found: Collection[Declared]) -> list[Declared]:
    """Keeps the overloads of one module, which may be spread over its source sets."""
    modules = {_module(each.path) for each in nearest(path, found)}
    return [each for each in found if _module(each.path) in modules]


def _platform(path: str) -> str:
    """Returns what a source set shares with that of its tests: `jvm` for `src/jvmMain` and `src/jvmTest`."""
    found = re.search(r"(?:^|/)src/(\w+?)(?:Main|(?:Unit|Instrumented)?Test)/", path)
    return found[1] if found else ""


def _module(path: str) -> str:
    return f"/{dirname(path)}/".partition("/src/")[0]


class DotNetModules(_Packages):
    standard_members = standard_members.DOTNET

    def added(self, path: str, key: str, name: str) -> Sequence[Location]:
        return [Location(part.path, (*part.location.names, name)) for part in self._parts(path, key)]

    def parts(self, path: str, key: str) -> Sequence[Location]:
        return locations_of(part for part in self._parts(path, key) if part.has_bases)

    def _parts(self, path: str, key: str) -> list[Declared]:
        found = [each for each in self.workspace.declaring(key, path) if "partial" in each.traits]
        own = {each.qualified_name for each in found if each.path == path and each.local_name == key}
        project = self._project(path) if own else ""
        return [e for e in found if e.path != path and e.qualified_name in own and self._project(e.path) == project]

    def _visible(self, path: str) -> list[str]:
        enclosing = [
            package.rsplit(".", count)[0]
            for package in self.workspace.packages(path)
            for count in range(package.count(".") + 1)
        ]
        usings = self.workspace.wildcard_imports(path)
        return [
            *enclosing,
            "",
            *(f"{outer}.{using}" for using in usings for outer in enclosing),  # It may be relative to a namespace.
            *usings,
            *self.workspace.once(self._global_usings, self._project(path)),
        ]

    def _global_usings(self, folder: str) -> list[str]:
        """Lists the global usings of the project file, and of the files named for them beside it or in `Properties`."""
        usings = []
        for path in (*self.workspace.files_in(folder), *self.workspace.files_in(join(folder, "Properties"))):
            if path.endswith(".csproj"):
                usings += re.findall(r'<Using\s+Include="([\w.]+)"', self.workspace.text(path))
            elif re.search(r"(?i)(using|import|global)[^/]*\.cs$", path):
                usings += self.workspace.wildcard_imports(path)
        return usings

    def _project(self, path: str) -> str:
        return next((folder for folder in folders_above(path) if folder in self._projects), "")

    @cached_property
    def _projects(self) -> set[str]:
        return set(map(dirname, self.workspace.manifests_like(".csproj")))


class PhpModules(_Packages):
    def locate(self, path: str, specifier: str) -> Sequence[Location] | None:
        if not specifier.endswith(".php"):
            return self._find(path, specifier, [""]) or None
        candidates = (normpath(join(folder, specifier.lstrip("/"))) for folder in folders_above(path))
        return [Location(each) for each in candidates if self.workspace.exists(each)][:1] or None

    def _visible(self, path: str) -> list[str]:
        return [*self.workspace.packages(path), ""]

    def _choose(self, path: str, found: Collection[Declared]) -> list[Declared]:
        """Chooses among declarations of one name. The file that Composer would load wins over copies and stubs."""
        return nearest(path, [each for each in found if self._is_autoloaded(each)] or found)

    def _is_autoloaded(self, declared: Declared) -> bool:
        name, stem = declared.qualified_name, splitext(declared.path)[0]
        return any(
            name.startswith(prefix) and normpath(join(folder, *name[len(prefix) :].split("."))) == stem
            for prefix, folder in self._psr4
        )

    @cached_property
    def _psr4(self) -> list[tuple[str, str]]:
        """Returns Composer's dotted prefixes with their folders."""
        rules = []
        for manifest in self.workspace.manifests("composer.json"):
            try:
                sections = read_manifest(manifest, self.workspace.text(manifest))
                for section in ("autoload", "autoload-dev"):
                    for prefix, folders in sections.get(section, {}).get("psr-4", {}).items():
                        for folder in [folders] if isinstance(folders, str) else folders:
                            rules.append((prefix.replace("\\", "."), join(dirname(manifest), folder)))
            except (AttributeError, TypeError):
                continue  # Namespaces still resolve without it.
        return rules
