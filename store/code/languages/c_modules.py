"""Defines the module rules of C and C++: includes, shared namespaces, and the bodies of declared functions."""

from collections.abc import Sequence
from posixpath import basename, dirname, join, normpath, splitext

from store.code.contract.modules import PRELUDE, Declared, Location, Modules, locations_of, nearest, shared_folders
from store.code.model.languages import C_HEADERS, is_test

NAMESPACE = "::"
"""Begins the specifier of a `using namespace`."""


class CModules(Modules):
    def locate(self, path: str, specifier: str) -> Sequence[Location] | None:
        """Finds the header that an include names.

        The compiler's search path is unknown: a header is beside the file, else the nearest with that ending.
        """
        if specifier.startswith(NAMESPACE):
            return None
        name, is_system = specifier.strip("<>"), specifier.startswith("<")
        beside = normpath(join(dirname(path), name))
        if not is_system and self.workspace.exists(beside):
            return [Location(beside)]
        found = [each for each in self.workspace.ending_with(name) if each != path]
        if is_system and "/" not in name:  # A project's own `string.h` is not the standard one.
            found = [each for each in found if basename(dirname(each)) == "include"]
        return [Location(max(found, key=lambda each: (shared_folders(path, each), -len(each))))] if found else None

    def around(self, path: str, name: str) -> Sequence[Location]:
        if name == "std":
            return [Location(PRELUDE)]
        if "." in name:
            namespace, _, last = name.rpartition(".")
            outer = f"{namespace.rpartition('.')[0]}.{last}"  # Inside `namespace a::b`, the names of `a` are visible.
            return self._in_namespace(path, name) or (self._in_namespace(path, outer) if "." in namespace else ())
        for specifier in self.workspace.wildcard_imports(path):
            if specifier.startswith(NAMESPACE) and (found := self._in_namespace(path, f"{specifier[2:]}.{name}")):
                return found
        # A type that this file may know only by a forward declaration.
        types = [each for each in self._named(path, name) if each.kind == "class" and each.path.endswith(C_HEADERS)]
        return locations_of(types) if len(types) == 1 else ()

    def added(self, path: str, key: str, name: str) -> Sequence[Location]:
        """Finds a nested class that the header only announces."""
        return locations_of(
            nearest(path, (each for each in self._named(path, f"{key}.{name}") if each.kind == "class"))
        )

    def bodies(self, path: str, key: str) -> Sequence[Location]:
        """Finds the definition of a declared function.

        Under `using namespace`, a method's body leaves the namespace out of its name.
        """
        found = [
            each
            for each in self.workspace.declaring(".".join(key.split(".")[-2:]), path)
            if f".{key}".endswith(f".{each.qualified_name}")
            and each.kind == "function"
            and each.path != path
            and {"signature", "local_only"}.isdisjoint(each.traits)
        ]
        found = [each for each in found if _stem(each.path) == _stem(path)] or found
        return locations_of(nearest(path, [each for each in found if not is_test(each.path)] or found))

    def _in_namespace(self, path: str, name: str) -> list[Location]:
        found = self._named(path, name)
        if namespaces := [each for each in found if each.kind == "module"]:
            return locations_of(namespaces[:1])
        return locations_of(
            nearest(path, (each for each in found if each.path == path or each.path.endswith(C_HEADERS)))
        )

    def _named(self, path: str, name: str) -> list[Declared]:
        return [each for each in self.workspace.declaring(name, path) if each.qualified_name == name]


def _stem(path: str) -> str:
    return splitext(basename(path))[0]
