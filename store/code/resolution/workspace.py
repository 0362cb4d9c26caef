"""Gives the resolver its only view of the codebase. Each look is noted, so that a change finds the files that asked."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from functools import cache, cached_property, lru_cache, partial
from posixpath import basename
from typing import Protocol, TypeVar

from store.code.contract.language import Language, LoadLanguage, read_resource
from store.code.contract.modules import PRELUDE, Declared, Modules, WorkspaceView
from store.code.extraction.extract import extract_facts
from store.code.model.facts import Entity, Facts
from store.code.model.graph import folder_range
from store.code.model.languages import LANGUAGES, NOTEBOOK, SHEBANG_BYTES, is_test, language_of, may_be_script
from store.code.resolution import keys
from store.code.resolution.declared import by_ending, declarations
from store.code.resolution.memo import Memo
from store.code.resolution.values import Unit

T = TypeVar("T")

ReadPrelude = Callable[[LoadLanguage, str], Facts]
"""Gives the facts of the prelude with a file name, as `parse_prelude` does."""

_NO_FACTS = Facts([], [Entity("module", -1, {})], [("unknown", ""), ("opaque", "")], [])


class Codebase(Protocol):
    @property
    def paths(self) -> Collection[str]: ...

    def facts(self, path: str) -> Facts | None: ...

    def text(self, path: str) -> str | None: ...

    def defining(self, name: str) -> Iterable[str]:
        """Lists at least the files that have a definition of this name."""


@cache
def parse_prelude(load_language: LoadLanguage, file: str) -> Facts:
    language = file.partition(".")[0]
    assert language in LANGUAGES, "A prelude is named after the language that it is written in."
    return extract_facts(load_language(language), read_resource(file).encode())


class Workspace:
    """Implements `WorkspaceView`, which documents the questions of module rules, and gives the evaluator its units."""

    def __init__(
        self, codebase: Codebase, memo: Memo, load_language: LoadLanguage, read_prelude: ReadPrelude = parse_prelude
    ) -> None:
        self.load_language = load_language
        self._read_prelude = read_prelude
        self._rules_of = partial(_rules_of, load_language)
        self._codebase = codebase
        self._memo = memo
        self._tree = _tree_of(frozenset(codebase.paths))
        self._paths = self._tree.paths
        self._units: dict[str, Unit | None] = {}
        self._virtual: dict[tuple[str, Modules, str], Unit] = {}
        self._modules: dict[Callable[[WorkspaceView], Modules], Modules] = {}
        self._declarers: dict[tuple[str, object], dict[str, list[Declared]]] = {}
        self._in_folder: dict[tuple[str, object], dict[str, list[Declared]]] = {}
        self._by_file: dict[str, dict[str, list[Declared]]] = {}

    def once(self, rule: Callable[..., T], *arguments: Hashable) -> T:
        return self._memo.ask((rule, *arguments), rule, *arguments)

    def exists(self, path: str) -> bool:
        self._memo.note(keys.file_key(path))
        return path in self._paths

    def has_folder(self, folder: str, language: str) -> bool:
        self._memo.note(keys.tree_key(folder))
        return self._tree.has_below(folder, language)

    def files_in(self, folder: str) -> list[str]:
        self._memo.note(keys.listing_key(folder))
        return self._tree.by_folder.get(folder, [])

    def ending_with(self, ending: str) -> list[str]:
        self._memo.note(keys.ending_key("/".join(ending.split("/")[-2:])))
        return [path for path in self._tree.by_name.get(basename(ending), ()) if f"/{path}".endswith(f"/{ending}")]

    def declaring(self, name: str, path: str = "", language: str = "") -> list[Declared]:
        self._memo.note(keys.declared_key(name))
        among, last = language or self._rules_for(path), name.rpartition(".")[2]
        if (last, among) not in self._declarers:
            kind_of = language_of if language else self._rules_of
            paths = sorted(each for each in set(self._codebase.defining(last)) if kind_of(each) == among)
            self._declarers[last, among] = by_ending(
                found for each in paths for found in self._declared(each).get(last, ())
            )
        return self._declarers[last, among].get(name, [])

    def declared_in(self, folder: str, name: str, path: str) -> list[Declared]:
        self._memo.note(keys.declared_in_key(folder, name))
        rules = self._rules_for(path)
        if (folder, rules) not in self._in_folder:
            table = self._in_folder[folder, rules] = {}
            paths = (each for each in self._tree.by_folder.get(folder, ()) if self._rules_of(each) is rules)
            for found in (found for each in paths for group in self._declared(each).values() for found in group):
                table.setdefault(found.local_name, []).append(found)
        return self._in_folder[folder, rules].get(name, [])

    def with_endpoint(self, name: str) -> list[Unit]:
        """Lists at least the files that have an endpoint of this name."""
        self._memo.note(keys.declared_key(name))
        return [unit for path in sorted(set(self._codebase.defining(name))) if (unit := self.file(path))]

    def offering(self, name: str, asker: Unit, with_tests: bool) -> Iterator[Unit]:
        """Yields at least the files with the asker's module rules that have a type or a member of this name."""
        self._memo.note(keys.offered_key(name))
        for path in sorted(set(self._codebase.defining(name))):
            is_wanted = self._rules_of(path) is asker.language.modules and (with_tests or not is_test(path))
            if is_wanted and (unit := self.file(path)):
                yield unit

    def packages(self, path: str) -> tuple[str, ...]:
        return self._heading(path).packages

    def conditions(self, path: str) -> tuple[str, ...]:
        return self._heading(path).entities[0].traits

    def wildcard_imports(self, path: str) -> list[str]:
        facts = self._heading(path)
        expressions = (facts.expressions[position] for position in facts.entities[0].bases)
        return [each[1] for each in expressions if each[0] == "import"]

    opened = wildcard_imports  # The name that released module rules may use.

    def imported_as(self, path: str, name: str) -> list[str]:
        self._memo.note(keys.member_key(path, "", name))
        facts = self._heading(path)
        expression = facts.expressions[facts.entities[0].members.get(name, 0)]
        alternatives = (
            [facts.expressions[each] for each in expression[2:]] if expression[0] == "union" else [expression]
        )
        return [each[1] for each in alternatives if each[0] == "import"]

    def _heading(self, path: str) -> Facts:
        self._memo.note(keys.symbol_key(path, ""))
        unit = self.file(path)
        return unit.facts if unit else _NO_FACTS

    def _declared(self, path: str) -> dict[str, list[Declared]]:
        """Returns a file's declarations by the last part of their names."""
        if path not in self._by_file:
            table = self._by_file[path] = {}
            unit = self.file(path)
            for each in declarations(path, unit.facts) if unit else ():
                table.setdefault(each.local_name.rpartition(".")[2], []).append(each)
        return self._by_file[path]

    def has_manifest(self, path: str) -> bool:
        return path in self._paths

    def manifests(self, name: str) -> list[str]:
        return self._tree.by_name.get(name, [])

    def manifests_like(self, ending: str) -> list[str]:
        return [path for path in self._tree.in_order if path.endswith(ending)]

    def text(self, path: str) -> str:
        return (path in self._paths and self._codebase.text(path)) or ""

    def modules(self, language: Language) -> Modules:
        if language.modules not in self._modules:
            self._modules[language.modules] = language.modules(self)
        return self._modules[language.modules]

    def file(self, path: str) -> Unit | None:
        if path not in self._units:
            name = self._language_of(path) if path in self._paths else ""
            facts = self._codebase.facts(path) if name else None
            language = self.load_language(name) if facts else None
            self._units[path] = (
                Unit(path, facts, language, self.modules(language), True) if facts and language else None
            )
        return self._units[path]

    def _language_of(self, path: str) -> str:
        return language_of(path, self.text(path)[:SHEBANG_BYTES].encode() if may_be_script(path) else None)

    def _rules_for(self, asker: str) -> object:
        """Returns the module rules of a file that looks for names. A script has some, though it offers no names."""
        return self._rules_of(asker) or ((unit := self.file(asker)) and unit.language.modules)

    def unit(self, path: str, asker: Unit) -> Unit:
        """Returns a file's unit, the asker's prelude, or else an empty module that only module rules can look into."""
        if found := self.file(path):
            return found
        key = (path, asker.modules, asker.language.prelude)
        if key not in self._virtual:
            prelude = asker.language.prelude if path == PRELUDE else ""
            facts = self._read_prelude(self.load_language, prelude) if prelude else _NO_FACTS
            self._virtual[key] = Unit(path, facts, asker.language, asker.modules, False)
        return self._virtual[key]

    def is_unreadable(self, path: str) -> bool:
        """Says whether a file is there and has no facts: data, styles, or source that was skipped."""
        self._memo.note(keys.file_key(path))
        return path in self._paths and self.file(path) is None


class _PathTree:
    """Arranges a codebase's paths for the questions that module rules ask."""

    def __init__(self, paths: frozenset[str]) -> None:
        self.paths = paths
        self._has_below: dict[tuple[str, str], bool] = {}

    @cached_property
    def in_order(self) -> list[str]:
        return sorted(self.paths)

    @cached_property
    def by_folder(self) -> dict[str, list[str]]:
        return self._grouped(lambda path: path.rpartition("/")[0])

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        return self._grouped(lambda path: path.rpartition("/")[2])

    def has_below(self, folder: str, language: str) -> bool:
        """Says whether a folder has a file of this language, at any depth."""
        if (folder, language) not in self._has_below:
            start, end = (bisect_left(self.in_order, bound) for bound in folder_range(folder))
            importable = (path for path in self.in_order[start:end] if not path.endswith(NOTEBOOK))
            self._has_below[folder, language] = language in map(language_of, importable)
        return self._has_below[folder, language]

    def _grouped(self, key: Callable[[str], str]) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for path in self.in_order:
            groups.setdefault(key(path), []).append(path)
        return groups


_tree_of = lru_cache(maxsize=1)(_PathTree)
"""Every edit gets a new resolver. Few change the paths, and arranging a monorepo's takes longer than the rest."""


@lru_cache(maxsize=1 << 15)
def _rules_of(load_language: LoadLanguage, path: str) -> object:
    language = language_of(path)
    return load_language(language).modules if language else None
