"""Judges a Java method reference, such as `this::add`, to a method whose number of parameters has changed."""

import re

from hints.impact.misfits import Verdict
from hints.wording import counted
from sidecar.check.sure.reviewed_symbol import ReviewedSymbol
from store.code.model.graph import Link


def reference_verdict(symbol: ReviewedSymbol, path: str, link: Link) -> Verdict | None:
    """Gives a sure verdict only if a library's method takes the reference, since one of ours may have changed too."""
    line, original = symbol.line(path, link.line), symbol.change.original
    found = re.search(rf"(?:(\w+)\((?:[^()]*,)?\s*)?[\w.]+::{re.escape(symbol.name)}\b", line)
    if not found or len(original) != 1 or len(symbol.contracts) != 1:
        return None
    old, new = original[0], symbol.contracts[0]
    was, now = len(old.parameters or ()), len(new.parameters or ())
    is_variadic = not all(each.required for each in (*(old.parameters or ()), *(new.parameters or ())))
    # `Type::method` passes its first argument as the receiver, unless the method is static.
    if was == now or is_variadic or ("static" in old.traits) != ("static" in new.traits):
        return None
    if symbol.is_rewritten(path, link.line, symbol.definitions(path)[link.source].key):
        return None
    is_sure = bool(found[1]) and not _is_own(symbol, found[1])
    return Verdict("call", f"refers to it as a method of {counted(was, 'parameter')}, and it has {now}", is_sure)


def _is_own(symbol: ReviewedSymbol, name: str) -> bool:
    paths = (path for path in symbol.scene.codebase.defining(name) if symbol.suspects.spells(path, [name]))
    return any(each.name == name for path in paths for each in symbol.definitions(path))
