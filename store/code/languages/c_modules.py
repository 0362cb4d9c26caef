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
            return self._in_namespace(path, name) or self._further_out(path, name) or self._in_used(path, name)
        if found := self._in_used(path, name):
            return found
        # A type that this file may know only by a forward declaration.
        types = [each for each in self._named(path, name) if each.kind == "class" and each.path.endswith(C_HEADERS)]
        return locations_of(types) if len(types) == 1 else ()

    def added(self, path: str, key: str, name: str) -> Sequence[Location]:
        """Finds a nested class that the header only announces."""
        return locations_of(
            nearest(path, (each for each in self._named(path, f"{key}.{name}") if each.kind == "class"))
        )

    def extensions(self, path: str, name: str) -> Sequence[Location]:
        """Finds the functions that an argument's type may bring into reach. A friend may have only its body."""
        found = [each for each in self.workspace.declaring(name, path) if each.kind == "function"]
        shown = [each for each in found if each.path == path or each.path.endswith(C_HEADERS)]
        known = {each.qualified_name for each in shown}
        hidden = (each for each in found if each.qualified_name not in known and "local_only" not in each.traits)
        return locations_of((*shown, *hidden))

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

    def _further_out(self, path: str, name: str) -> Sequence[Location]:
        """Inside `namespace a::b`, the names of `a` are visible."""
        namespace, _, last = name.rpartition(".")
        if "." not in namespace or not any(
            each.kind == "module" and each.path == path for each in self._named(path, namespace)
        ):
            return ()
        while namespace := namespace.rpartition(".")[0]:
            if found := self._in_namespace(path, f"{namespace}.{last}"):
                return found
        return ()

    def _in_used(self, path: str, name: str) -> Sequence[Location]:
        if not self.workspace.declaring(name, path):
            return ()
        namespaces = self.workspace.once(self._used_namespaces, path)
        return next(filter(None, (self._in_namespace(path, f"{each}.{name}") for each in namespaces)), ())

    def _reach(self, path: str) -> dict[str, None]:
        """Lists a file and those that it includes at any depth, nearest first."""
        found, pending = {path: None}, [path]
        for each in pending:
            for header in self.workspace.once(self._includes, each):
                if header not in found:
                    found[header] = None
                    pending.append(header)
        return found

    def _includes(self, path: str) -> list[str]:
        return [place.path for each in self.workspace.wildcard_imports(path) for place in self.locate(path, each) or ()]

    def _used_namespaces(self, path: str) -> list[str]:
        """Lists the namespaces that `using namespace` opens here. One may be named from inside another."""
        specifiers = (
            one for each in self.workspace.once(self._reach, path) for one in self.workspace.wildcard_imports(each)
        )
        written = dict.fromkeys(each.removeprefix(NAMESPACE) for each in specifiers if each.startswith(NAMESPACE))
        declared = (one for each in written for one in self.workspace.declaring(each, path) if one.kind == "module")
        return list(dict.fromkeys((*written, *(each.qualified_name for each in declared))))

    def _in_namespace(self, path: str, name: str) -> list[Location]:
        found = self._named(path, name)
        reach = self.workspace.once(self._reach, path) if found else {}
        included = [each for each in found if each.path in reach]
        if namespaces := [each for each in included or found if each.kind == "module"]:
            return locations_of(namespaces[:1])
        return locations_of(included or nearest(path, (each for each in found if each.path.endswith(C_HEADERS))))

    def _named(self, path: str, name: str) -> list[Declared]:
        return [each for each in self.workspace.declaring(name, path) if each.qualified_name == name]


def _stem(path: str) -> str:
    return splitext(basename(path))[0]
