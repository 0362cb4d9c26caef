"""Judges whether a use may still see a symbol whose access was narrowed."""

import re
from functools import cached_property
from posixpath import dirname, splitext

from hints.impact.contracts import access_of, is_narrowed
from hints.impact.fit import rejection
from hints.impact.misfits import Verdict
from sidecar.check.sure.reviewed_symbol import ReviewedSymbol
from store.code.languages.registry import load_language
from store.code.model.graph import Link, plain_key
from store.code.model.languages import FOLDER_STEMS, language_of, row_of

_SCOPES = {
    "internal": "its crate or assembly",
    "protected": "its type and the subtypes",
    "package": "its package",
    "module": "its module",
}


class Access:
    def __init__(self, symbol: ReviewedSymbol) -> None:
        self._symbol = symbol
        old, new, language = symbol.change.original, symbol.contracts, symbol.language
        is_open = symbol.owner and symbol.definition(symbol.owner).kind in ("interface", "enum")
        self.narrowed = {
            definition.key: access_of(contract, language)
            for definition, contract in zip(symbol.present, new, strict=True)
            if is_narrowed(old, contract, language) and (not is_open or "private" in contract.traits)
        }
        """The new access of each definition that has less than before, by its key."""

    def verdict(self, path: str, link: Link) -> Verdict | None:
        access = self.narrowed.get(link.target_key)
        if access is None or link.confidence != "resolved" or self._may_see(path, link, access):
            return None
        where = _SCOPES.get(access, "its type" if self._symbol.owner else "its file")
        return Verdict("private", f"uses it from outside {where}", self._has_no_friends)

    @cached_property
    def _has_no_friends(self) -> bool:
        return not any(line.lstrip().startswith("friend ") for line in self._symbol.lines(self._symbol.change.path))

    def _may_see(self, path: str, link: Link, access: str) -> bool:
        symbol, home = self._symbol, self._symbol.change.path
        is_called_field = link.kind == "calls" and symbol.contracts[0].kind == "field"
        is_accessor = is_called_field and load_language(symbol.language).generated_accessors
        if is_accessor or self._has_open_overload(link):  # A generated method stays public.
            return True
        if access in ("internal", "module"):
            return _is_in_module(path, home) if access == "module" else _unit_of(path) == _unit_of(home)
        packages = [symbol.definitions(each)[0].packages for each in (path, home)]
        if access != "private" and symbol.rules.default_access == "package" and packages[0] == packages[1]:
            return True
        if access == "package" or symbol.owner is None:
            return path == home
        if symbol.rules.private_to_object and access == "private":
            return not re.search(rf"(?<!self)\.{re.escape(symbol.name)}(?!\w)", symbol.line(path, link.line))
        parts = plain_key(symbol.definitions(path)[link.source].key).split(".")
        spaces = {each.name for each in symbol.definitions(symbol.owner[0]) if each.kind == "namespace"}
        around = [name for name in symbol.owner[1].split(".") if name not in spaces]
        # Another file's nested type, such as a `Builder`, may share only its last name with the owner.
        if set(parts) & set(around if path == home else around[:1]):
            return True
        is_mixin = symbol.definition(symbol.owner).signature.startswith("trait ")
        return (access == "protected" or is_mixin) and any(key.split(".")[-1] in parts for _, key in symbol.heirs)

    def _has_open_overload(self, link: Link) -> bool:
        others = (each for each in self._symbol.present if each.key not in self.narrowed)
        arguments, language = link.arguments, self._symbol.language
        return any(not arguments or not rejection(arguments, each.parameters or (), language) for each in others)


def _is_in_module(path: str, home: str) -> bool:
    """Tells whether a file is the module `home` or one of the modules inside it."""
    stem = splitext(home)[0]
    is_root = stem.rpartition("/")[2] in (*FOLDER_STEMS, "lib", "main")
    folder = dirname(home) if is_root else stem
    return path == home or not folder or path.startswith(f"{folder}/")


def _unit_of(path: str) -> str:
    """Names what a file is compiled into, as far as folders tell. Only for crates do they tell for sure."""
    if not row_of(language_of(path)).conventions.trait_header:
        return ""
    return "".join(re.findall(r"^(?:.*?/)?(?:src|tests|examples|benches)/", path))
