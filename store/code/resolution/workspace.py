"""The resolver's only window on the codebase. Each look through it is noted, so that a change can find its askers."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cache, cached_property
from posixpath import basename, dirname
from typing import Protocol

from store.code.extraction.extract import extract
from store.code.facts import Entity, Facts
from store.code.languages.language import PRELUDE, Language, Modules, folders_above, read_resource
from store.code.languages.table import LANGUAGES, language_of, load_language
from store.code.resolution import keys
from store.code.resolution.memo import Memo
from store.code.resolution.values import Unit

_NO_FACTS = Facts([], [Entity("module", -1, {})], [("unknown", ""), ("opaque", "")], [])


class Codebase(Protocol):
    @property
    def paths(self) -> Collection[str]: ...

    def facts(self, path: str) -> Facts | None: ...

    def text(self, path: str) -> str | None: ...


class Workspace:
    def __init__(self, codebase: Codebase, memo: Memo) -> None:
        self._codebase = codebase
        self._memo = memo
        self._paths = frozenset(codebase.paths)
        self._units: dict[str, Unit | None] = {}
        self._virtual: dict[tuple[str, Modules], Unit] = {}
        self._modules: dict[Callable[[Workspace], Modules], Modules] = {}
        self._declarers: dict[str, dict[str, list[str]]] = {}

    def exists(self, path: str) -> bool:
        self._memo.note(keys.file_key(path))
        return path in self._paths

    def has_folder(self, folder: str, language: str) -> bool:
        """Whether any file below it is in this language."""
        self._memo.note(keys.tree_key(folder))
        return language in self._languages_below.get(folder, ())

    def files_in(self, folder: str) -> list[str]:
        self._memo.note(keys.listing_key(folder))
        return self._by_folder.get(folder, [])

    def ending_with(self, ending: str) -> list[str]:
        """The paths whose last parts are these."""
        self._memo.note(keys.ending_key("/".join(ending.split("/")[-2:])))
        return [path for path in self._by_name.get(basename(ending), ()) if f"/{path}".endswith(f"/{ending}")]

    def declaring(self, name: str, language: str) -> list[str]:
        """The files that declare a name, dotted from their top level. The first call loads the language's files."""
        self._memo.note(keys.declared_key(name))
        if language not in self._declarers:
            table = self._declarers[language] = defaultdict(list)
            for path in self._sorted:
                if language_of(path) == language and (unit := self.file(path)):
                    for declared in declared_names(unit.facts):
                        table[declared].append(path)
        return self._declarers[language].get(name, [])

    def has_manifest(self, path: str) -> bool:
        """Manifests are not noted: when one changes, every file is resolved again."""
        return path in self._paths

    def manifests(self, name: str) -> list[str]:
        return self._by_name.get(name, [])

    def text(self, path: str) -> str:
        """The text of a manifest, or nothing."""
        return (path in self._paths and self._codebase.text(path)) or ""

    def modules(self, language: Language) -> Modules:
        if language.modules not in self._modules:
            self._modules[language.modules] = language.modules(self)
        return self._modules[language.modules]

    def file(self, path: str) -> Unit | None:
        if path not in self._units:
            name = language_of(path) if path in self._paths else ""
            facts = self._codebase.facts(path) if name else None
            language = load_language(name) if facts else None
            self._units[path] = (
                Unit(path, facts, language, self.modules(language), True) if facts and language else None
            )
        return self._units[path]

    def unit(self, path: str, asker: Unit) -> Unit:
        """A file's unit, the asker's prelude, or else an empty module that only the module rules can look into."""
        if found := self.file(path):
            return found
        if (path, asker.modules) not in self._virtual:
            facts = _prelude(asker.language.prelude) if path == PRELUDE and asker.language.prelude else _NO_FACTS
            self._virtual[path, asker.modules] = Unit(path, facts, asker.language, asker.modules, False)
        return self._virtual[path, asker.modules]

    def is_unreadable(self, path: str) -> bool:
        """A file that is there and has no facts: data, styles, or source that was skipped."""
        self._memo.note(keys.file_key(path))
        return path in self._paths and self.file(path) is None

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self._paths)

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        return _grouped(self._sorted, dirname)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return _grouped(self._sorted, basename)

    @cached_property
    def _languages_below(self) -> dict[str, set[str]]:
        below: dict[str, set[str]] = defaultdict(set)
        for paths in self._by_folder.values():
            languages = set(map(language_of, paths))
            for folder in folders_above(paths[0]):
                below[folder] |= languages
        return below


def declared_names(facts: Facts) -> Iterator[str]:
    """The keys of the definitions that are outside every type and function, and of types within types."""
    for definition in facts.definitions[1:]:
        parent = facts.definitions[definition.parent].kind
        if parent in ("module", "namespace") or (parent == "class" and definition.kind == "class"):
            yield definition.key.partition("#")[0]


@cache
def _prelude(file: str) -> Facts:
    language = file.partition(".")[0]
    assert language in LANGUAGES, "A prelude is named after the language that it is written in."
    return extract(language, read_resource(file).encode())


def _grouped(paths: list[str], key: Callable[[str], str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for path in paths:
        groups.setdefault(key(path), []).append(path)
    return groups
