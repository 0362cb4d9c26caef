"""Ruby's module rules: `require`, and constants, which any file may define or reopen and Rails loads by name."""

from collections.abc import Sequence
from posixpath import basename, dirname, join, normpath, splitext

from store.code.languages.language import Modules, Place, folders_above
from store.code.languages.table import is_test
from store.code.resolution.declared import Declared, nearest, places_of, shared_folders

_LOAD_PATH = ("lib", "test", "spec")
_SCRIPT_FOLDERS = ("benchmark", "benchmarks", "bin", "db", "example", "examples", "script", "scripts")
_CORE = frozenset(
    "Object Kernel Module Class String Symbol Integer Float Numeric Array Hash Set Range Regexp Time Date File Dir IO"
    " Proc Struct Thread Enumerable Comparable NilClass Exception StandardError".split()
)
"""A project that reopens one of these does not own it."""


class RubyModules(Modules):
    def locate(self, path: str, specifier: str) -> Sequence[Place] | None:
        file = f"{specifier.removesuffix('.rb')}.rb"
        if specifier.startswith("."):
            beside = normpath(join(dirname(path), file))
            return [Place(beside)] if self.workspace.exists(beside) else ()
        nearby = (join(folder, each, file) for folder in folders_above(path) for each in _LOAD_PATH)
        found = [each for each in nearby if self.workspace.exists(each)] or self.workspace.ending_with(f"lib/{file}")
        return list(map(Place, found[:1])) or None

    def around(self, path: str, name: str) -> Sequence[Place]:
        if not name[:1].isupper() or name in _CORE:
            return ()
        found = self._declarations(path, name)
        if len(found) > 1:
            required = {place.path for each in self.workspace.opened(path) for place in self.locate(path, each) or ()}
            found = _named_for_it(found) or found
            found = [each for each in found if each.path in required] or found
        return places_of(_first(path, found))

    def added(self, path: str, key: str, name: str) -> Sequence[Place]:
        found = [each for each in self._declarations(path, f"{key}.{name}") if each.path != path]
        if found and not self.workspace.once(self._is_reopened, path, key):
            return ()
        return places_of(_first(path, _named_for_it(found) or found))

    def parts(self, path: str, key: str) -> Sequence[Place]:
        found = [each for each in self._declarations(path, key) if each.has_bases and each.path != path]
        is_reopened = bool(found) and self.workspace.once(self._is_reopened, path, key)
        return places_of(_first(path, found)) if is_reopened else ()

    def _is_reopened(self, path: str, key: str) -> bool:
        """Types of one name in several files that are all named for it are namesakes in different programs."""
        homes = _named_for_it(self._declarations(path, key))
        return len(homes) < 2 or all(each.path != path for each in homes)

    def _declarations(self, path: str, name: str) -> list[Declared]:
        found = self.workspace.declaring(name, path)
        return found and [each for each in found if each.qualified_name == name and _is_loaded(each.path, path)]


def _is_loaded(declarer: str, user: str) -> bool:
    """What tests and scripts define is not there when other code runs."""
    if declarer.partition("/")[0] in _SCRIPT_FOLDERS:
        return shared_folders(declarer, user) > 0
    return is_test(user) or not is_test(declarer)


def _named_for_it(found: Sequence[Declared]) -> list[Declared]:
    """`Admin::UserRole` has its home in `user_role.rb`."""
    return [
        each
        for each in found
        if splitext(basename(each.path))[0].replace("_", "") == each.local_name.rpartition(".")[2].lower()
    ]


def _first(path: str, found: Sequence[Declared]) -> list[Declared]:
    """Those of one file: the nearest, and of those the least deep."""
    found = nearest(path, found)
    home = min((each.path for each in found), key=lambda each: (each.count("/"), each), default="")
    return [each for each in found if each.path == home]
