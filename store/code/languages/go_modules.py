"""Defines Go's module rules: a package is a folder, and go.mod says which import paths lead into the repository."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice
from posixpath import basename, dirname, join, normpath

from store.code.contract.modules import Declared, Location, Modules, locations_of, shared_folders
from store.code.languages.go_builds import constraint, holds, tags_for

NAMED = " named "
"""Stands in a specifier between an import path and the name that its package must have."""
_MODULE = r'(?m)^\s*module\s+"?([^\s"]+)'
_REPLACEMENT = r"(?m)^\s*(?:replace\s+)?(\S+)(?:\s+v\S+)?\s*=>\s*(\.\S*)"


class GoModules(Modules):
    def name(self, path: str) -> str:
        return "".join(self.workspace.packages(path)[:1])

    def locate(self, path: str, specifier: str) -> Sequence[Location] | None:
        """Finds the package that an import path names.

        One file stands for the package: the one named after it, else `doc.go`, else the first.
        """
        specifier, _, wanted = specifier.partition(NAMED)
        if wanted:
            return [each for each in self.locate(path, specifier) or () if self.name(each.path) == wanted]
        roots = [(name, root) for name, root in self._roots if f"{specifier}/".startswith(f"{name}/")]
        if not roots:
            return None
        name, root = max(roots, key=lambda each: (len(each[0]), shared_folders(path, f"{each[1]}/")))
        folder = join(root, specifier[len(name) + 1 :]).rstrip("/")
        files = [each for each in self.workspace.files_in(folder) if each.endswith(".go") and not _is_test(each)]
        preferred = [each for stem in (basename(folder), "doc") if (each := join(folder, f"{stem}.go")) in files]
        importable = (each for each in (*preferred, *files) if self.workspace.packages(each) != ("main",))
        return list(map(Location, islice(importable, 1)))

    def inside(self, path: str, name: str) -> Sequence[Location]:
        return locations_of(self._in_package(path, name))

    def around(self, path: str, name: str) -> Sequence[Location]:
        return locations_of(each for each in self._in_package(path, name) if _is_test(path) or not _is_test(each.path))

    def added(self, path: str, key: str, name: str) -> Sequence[Location]:
        return locations_of(self._in_package(path, f"{key}.{name}"))

    def interfaces(self, path: str, name: str) -> Sequence[Location]:
        found: Iterable[Declared] = self.workspace.declaring(name, path)
        return [
            Location(each.path, each.location.names[:1])
            for each in found
            if len(each.location.names) == 2
            and each.kind == "function"
            and "detached" not in each.traits
            and (dirname(each.path) == dirname(path) or (name[:1].isupper() and not _is_test(each.path)))
        ]

    def built_with(self, path: str, variants: Sequence[str]) -> Sequence[str]:
        own, *others = (constraint(each, self.workspace.conditions(each)) for each in (path, *variants))
        tags = tags_for(own)
        return [each for each, asked in zip(variants, others, strict=True) if holds(asked, tags)]

    def _in_package(self, path: str, name: str) -> list[Declared]:
        packages = self.workspace.packages(path)
        return [each for each in self.workspace.declared_in(dirname(path), name, path) if each.package in packages]

    @cached_property
    def _roots(self) -> list[tuple[str, str]]:
        """Returns each module's path with its folder."""
        roots = []
        for manifest in self.workspace.manifests("go.mod"):
            folder, text = dirname(manifest), self.workspace.text(manifest)
            roots += [(name, folder) for name in re.findall(_MODULE, text)[:1]]
            for name, target in re.findall(_REPLACEMENT, text):
                if self.workspace.has_manifest(replaced := normpath(join(folder, target, "go.mod"))):
                    roots.append((name, dirname(replaced)))
        return roots


def _is_test(path: str) -> bool:
    return path.endswith("_test.go")
