"""Finds the uses of a name that the resolver took for a library's, and says how far that can be trusted.

They leave neither an edge nor an unresolved use. Most are rightly set aside, but an import through a bundler's alias
or a changed search path looks the same, and so does a call of a mixin's method in a class with an outside base.
"""

import re
import sys
from collections.abc import Sequence
from typing import Literal, NamedTuple

from store.code.model.facts import OPAQUE, Expression
from store.code.model.graph import File
from store.code.model.languages import family_of, is_manifest
from store.code.model.words import terms
from store.code.query.reader import IndexReader
from store.code.query.worktree import read_text
from store.code.search.name_forms import Subject
from store.code.search.named_uses import module_parts, named_uses

Tie = Literal["none", "weak", "open", "unread", "home"]
"""Says how closely a use is tied to the symbol.

- `none`: it is surely of something else.
- `weak`: it is probably of something else.
- `open`: it may be of anything with this name.
- `unread`: it stands in source that was never resolved.
- `home`: it names the symbol's type or module.
"""
_TIES: tuple[Tie, ...] = ("none", "weak", "open", "home")


class _Imports(NamedTuple):
    """Says how a family of languages names what it imports."""

    standard: str = "(?!)"
    """A pattern for the first part of a module of the standard library."""
    separator: str = r"[.:\\]"
    package: str = r"[^.:\\]*"
    """A pattern for the start of a module, under which a manifest lists it."""
    may_end_in_symbol: bool = True


_IMPORTS = {
    "python": _Imports("|".join(sys.stdlib_module_names), may_end_in_symbol=False),
    "javascript": _Imports(
        r"(?:node|bun):.*|assert|buffer|child_process|crypto|dns|events|fs|https?|net|os|path|process|querystring"
        "|readline|stream|timers|url|util|vm|zlib",
        separator="/",
        package="(?:@[^/]*/)?[^/]*",
    ),
    "go": _Imports(r"[^.]+", separator="/", package="(?:[^/]*/){,2}[^/]*", may_end_in_symbol=False),
    "rust": _Imports("std|core|alloc"),
    "java": _Imports("javax?|jakarta|kotlinx?|android"),
    "csharp": _Imports("System|Microsoft"),
}
_LISTS_DEPENDENCIES = re.compile(r"(?:requirements[^/]*\.(?:txt|in)|Pipfile|pom\.xml|\.gradle(?:\.kts)?)$")


class OutsideUses:
    def __init__(self, reader: IndexReader, subject: Subject) -> None:
        self._reader, self._subject = reader, subject
        self._declared: dict[str, bool] = {}

    def ties(self, file: File) -> dict[int, Tie]:
        """Judges each line on which a file's facts use the name, whether or not the use was resolved."""
        expressions, by_name = named_uses(self._reader, file)
        imports = _IMPORTS.get(family_of(file.language), _Imports())
        ties: dict[int, Tie] = {}
        for line, expression in by_name.get(self._subject.name, ()):
            tie = self._tie(expressions, expression, imports)
            ties[line] = max(tie, ties.get(line, tie), key=_TIES.index)
        return ties

    def _tie(self, expressions: Sequence[Expression], expression: Expression, imports: _Imports) -> Tie:
        subject, (operation, label, *operands) = self._subject, expression
        if operation == "import":
            return self._of_import(label, module_parts(label)[:-1], imports) if imports.may_end_in_symbol else "none"
        if operation != "member":  # Its operands are the types whose members a bare name may mean.
            return "none" if subject.is_member and not operands else "open"
        owners, position = list[str](), operands[0]
        while (root := expressions[position])[0] == "member":
            owners.insert(0, root[1])
            position = root[2]
        if root[0] == "import":
            return self._of_import(root[1], [*module_parts(root[1]), *owners], imports)
        if root[0] in ("free", "free_type") and [root[1], *owners][-1] == subject.home:
            return "home"
        return "open" if subject.is_member and root[0] != "super" and position != OPAQUE else "none"

    def _of_import(self, module: str, owners: list[str], imports: _Imports) -> Tie:
        if re.fullmatch(imports.standard, re.split(imports.separator, module)[0]):
            return "none"
        is_home = self._subject.home in owners[-2:]
        if self._is_dependency(re.findall(imports.package, module)[0]):
            return "weak" if is_home else "none"
        return "home" if is_home else "weak" if self._subject.is_member else "open"

    def _is_dependency(self, package: str) -> bool:
        if package not in self._declared:
            reader, spelled = self._reader, re.escape(package).replace("_", "[-_]")
            holders = (path for term in terms(package.replace("_", " "))[-1:] for path in reader.holding(term))
            lists = (path for path in holders if is_manifest(path) or _LISTS_DEPENDENCIES.search(path))
            texts = (read_text(reader.project, path) or "" for path in lists if "config" not in path)
            pattern = re.compile(rf"(?<![\w./@-]){spelled}(?![\w-]|/(?!v\d))", re.IGNORECASE)
            self._declared[package] = any(map(pattern.search, texts))
        return self._declared[package]
