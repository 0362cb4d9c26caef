"""Arranges a codebase's paths for the questions that module rules ask."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property, lru_cache
from posixpath import basename, dirname

from store.code.contract.modules import folders_above
from store.code.model.languages import language_of


class Tree:
    def __init__(self, paths: frozenset[str]) -> None:
        self.paths = paths

    @cached_property
    def in_order(self) -> list[str]:
        return sorted(self.paths)

    @cached_property
    def by_folder(self) -> dict[str, list[str]]:
        return self._grouped(dirname)

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        return self._grouped(basename)

    @cached_property
    def languages_below(self) -> dict[str, set[str]]:
        below: dict[str, set[str]] = defaultdict(set)
        for paths in self.by_folder.values():
            languages = set(map(language_of, paths))
            for folder in folders_above(paths[0]):
                below[folder] |= languages
        return below

    def _grouped(self, key: Callable[[str], str]) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for path in self.in_order:
            groups.setdefault(key(path), []).append(path)
        return groups


tree_of = lru_cache(maxsize=1)(Tree)
"""Every edit gets a new resolver. Few change the paths, and arranging a monorepo's takes longer than the rest."""
