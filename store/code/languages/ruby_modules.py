"""Defines Ruby's module rules: `require`, and constants, which any file may reopen and Rails loads by name."""

from collections.abc import Sequence
from functools import lru_cache
from posixpath import basename, dirname, join, normpath, splitext
from typing import NamedTuple

from store.code.contract.modules import Declared, Location, Modules, folders_above, locations_of, nearest
from store.code.model.languages import is_test

_LOAD_PATH = ("lib", "test", "spec")
_SCRIPT_FOLDERS = ("benchmark", "benchmarks", "bin", "db", "example", "examples", "script", "scripts")
_CORE = frozenset(
    "Object Kernel Module Class String Symbol Integer Float Numeric Array Hash Set Range Regexp Time Date File Dir IO"
    " Proc Struct Thread Enumerable Comparable NilClass Exception StandardError".split()
)
"""A project that reopens one of these does not own it."""


class _User(NamedTuple):
    """Holds all that decides which declarations a file sees. A framework's module is reopened in a thousand files."""

    is_test: bool
    script_folder: str


class RubyModules(Modules):
    def locate(self, path: str, specifier: str) -> Sequence[Location] | None:
        file = f"{specifier.removesuffix('.rb')}.rb"
        if specifier.startswith("."):
            beside = normpath(join(dirname(path), file))
            return [Location(beside)] if self.workspace.exists(beside) else ()
        nearby = (join(folder, each, file) for folder in folders_above(path) for each in _LOAD_PATH)
        found = [each for each in nearby if self.workspace.exists(each)] or self.workspace.ending_with(f"lib/{file}")
        return list(map(Location, found[:1])) or None

    def around(self, path: str, name: str) -> Sequence[Location]:
        if not name[:1].isupper() or name in _CORE:
            return ()
        found = self.workspace.once(self._homes_or_all, name, _kind_of_user(path))
        if len(found) > 1:
            required = {
                location.path
                for each in self.workspace.wildcard_imports(path)
                for location in self.locate(path, each) or ()
            }
            found = [each for each in found if each.path in required] or found
        return locations_of(_first(path, found))

    def may_be_opened(self, name: str) -> bool:
        found = () if name in _CORE else self.workspace.declaring(name, language="ruby")
        return any(each.local_name == name for each in found)

    def added(self, path: str, key: str, name: str) -> Sequence[Location]:
        found = [each for each in self._declarations(f"{key}.{name}", _kind_of_user(path)) if each.path != path]
        if not found or not self._is_reopened(path, key):
            return ()
        return locations_of(_first(path, _named_for_it(found) or found))

    def parts(self, path: str, key: str) -> Sequence[Location]:
        found = [each for each in self.workspace.once(self._with_bases, key, _kind_of_user(path)) if each.path != path]
        return locations_of(_first(path, found)) if found and self._is_reopened(path, key) else ()

    def _is_reopened(self, path: str, key: str) -> bool:
        """Says whether other files' declarations of this type add to it.

        Types of one name in several files that are all named for it are namesakes in different programs, unless those
        files are in one `lib`.
        """
        homes = self.workspace.once(self._homes, key, _kind_of_user(path))
        programs = {_program(each.path) for each in homes}
        return len(programs) < 2 or all(each.path != path for each in homes)

    def _homes_or_all(self, name: str, user: _User) -> list[Declared]:
        return self._homes(name, user) or self._declarations(name, user)

    def _homes(self, name: str, user: _User) -> list[Declared]:
        return _named_for_it(self._declarations(name, user))

    def _with_bases(self, name: str, user: _User) -> list[Declared]:
        return [each for each in self._declarations(name, user) if each.has_bases]

    def _declarations(self, name: str, user: _User) -> list[Declared]:
        found = self.workspace.declaring(name, language="ruby")
        return found and [each for each in found if each.qualified_name == name and _is_loaded(each.path, user)]


@lru_cache(maxsize=1024)
def _kind_of_user(path: str) -> _User:
    top = path.partition("/")[0]
    return _User(is_test(path), top if top in _SCRIPT_FOLDERS else "")


def _is_loaded(declarer: str, user: _User) -> bool:
    """Says whether a file is loaded when the user's code runs.

    What tests and scripts define is not there when other code runs.
    """
    top = declarer.partition("/")[0]
    return top == user.script_folder if top in _SCRIPT_FOLDERS else user.is_test or not is_test(declarer)


def _program(path: str) -> str:
    """Names the `lib` folder that holds a file, or else the file."""
    above, lib, _ = f"/{path}".rpartition("/lib/")
    return above + lib if lib else path


def _named_for_it(found: Sequence[Declared]) -> list[Declared]:
    """Keeps the declarations whose file is named for them: `Admin::UserRole` has its home in `user_role.rb`."""
    return [
        each
        for each in found
        if splitext(basename(each.path))[0].replace("_", "") == each.local_name.rpartition(".")[2].lower()
    ]


def _first(path: str, found: Sequence[Declared]) -> list[Declared]:
    """Keeps the declarations of one file: the nearest, and of those the least deep."""
    found = nearest(path, found)
    home = min((each.path for each in found), key=lambda each: (each.count("/"), each), default="")
    return [each for each in found if each.path == home]
