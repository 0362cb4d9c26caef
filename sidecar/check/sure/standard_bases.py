"""Judges a changed method whose base is in no file of the project: Rust's standard traits, and Java's `Object`."""

import re
from collections.abc import Iterator

from hints.impact.misfits import Verdict
from sidecar.check.sure.changes import overloads
from sidecar.check.sure.reviewed_symbol import ReviewedSymbol
from sidecar.check.sure.unknown.builtins import bases_without
from store.code.model.graph import Definition
from store.code.resolution.inspection import SymbolRef
from store.records import NamedTuple
from store.sessions.events import Misfit

_TRAITS = {
    **dict.fromkeys(("Debug", "Display"), "fmt/1"),
    "AsMut": "as_mut/0", "AsRef": "as_ref/0", "Borrow": "borrow/0", "Clone": "clone/0 clone_from/1?",
    "Default": "default/0", "Deref": "deref/0", "DerefMut": "deref_mut/0", "DoubleEndedIterator": "next_back/0",
    "Drop": "drop/0", "Error": "source/0?", "ExactSizeIterator": "len/0?", "Extend": "extend/1", "From": "from/1",
    "FromIterator": "from_iter/1", "FromStr": "from_str/1", "Future": "poll/1", "Hash": "hash/1", "Index": "index/1",
    "IndexMut": "index_mut/1", "IntoIterator": "into_iter/0", "Iterator": "next/0 size_hint/0? count/0? nth/1?",
    "Ord": "cmp/1", "PartialEq": "eq/1 ne/1?", "PartialOrd": "partial_cmp/1", "Read": "read/1", "TryFrom": "try_from/1",
}  # fmt: skip
"""Each method has its number of parameters beside `self`, and a question mark if the trait has a default for it."""
_STANDARD_CRATES = ("std", "core", "alloc")
_IMPLEMENTED = r"(?:unsafe )?impl(?:<.*?>)? (?:::)?((?:\w+::)*)(\w+)(?:<.*>)? for "
_OF_OBJECT = {
    ("equals", 1): True, ("hashCode", 0): True, ("toString", 0): True, ("clone", 0): False, ("finalize", 0): False,
}  # fmt: skip
"""The name and the number of parameters of each method that a Java class can override, and whether it is public."""


class StandardMethod(NamedTuple):
    trait: str
    parameters: int
    is_required: bool


def standard_method(head: str, name: str, source: str) -> StandardMethod | None:
    """Describes a method of the trait in an `impl` block's head, if its file takes that from the standard library."""
    found = re.match(_IMPLEMENTED, head)
    method = found and re.search(rf"\b{re.escape(name)}/(\d)(\??)", _TRAITS.get(found[2], ""))
    if not (found and method):
        return None
    first = found[1].partition("::")[0] or found[2]
    imports = re.findall(r"(?m)^[ \t]*(?:pub\S* )?use (?:::)?(\w*)([^;]*)", source)
    crates = {crate for crate, rest in imports if re.search(rf"\b{first}\b", crate + rest)}
    if first not in _STANDARD_CRATES and not (crates.issubset(_STANDARD_CRATES) and (crates or _is_in_prelude(first))):
        return None
    return StandardMethod(found[2], int(method[1]), not method[2])


def _is_in_prelude(trait: str) -> bool:
    return re.fullmatch(r"As\w+|Clone|Default|Drop|Extend|(?:Try)?From|\w*Iterator|Ord|Partial\w+", trait) is not None


def baseless_override_misfits(symbol: ReviewedSymbol, owner: SymbolRef) -> Iterator[Misfit]:
    """Judges a Java method that is still marked `@Override`, under its own name or the one that it was given."""
    change = symbol.change
    renamed = overloads(symbol.definitions(change.path), f"{owner[1]}.{change.successor}") if change.successor else []
    for method in (each for each in symbol.present or renamed if "override" in each.traits):
        is_public = _OF_OBJECT.get((method.name, len(method.parameters or ())))
        if is_public and "public" not in method.traits and symbol.definition(owner).kind != "interface":
            yield from symbol.misfits(change.path, method.line, Verdict("override", "must be public, as in `Object`"))
        elif is_public is None and _inherits_no_namesake(symbol, owner, method):
            verdict = Verdict("override", f"`{method.name}` is marked `@Override`, and overrides nothing")
            yield from symbol.misfits(change.path, method.line, verdict)


def _inherits_no_namesake(symbol: ReviewedSymbol, owner: SymbolRef, method: Definition) -> bool:
    inspector, holder = symbol.inspector, symbol.definition(owner)
    offered = inspector.offered(owner, method.name)
    if method not in (each.definition for each in offered) or any(each.owner != holder for each in offered):
        return False
    # A record's accessor may bear the mark, and another language's property may stand for a getter.
    is_plain = "record" not in holder.signature.split() and all(
        path.endswith(".java") and not symbol.may_generate(path, key) for path, key in inspector.ancestors(owner)
    )
    return is_plain and inspector.foreign_bases(owner) <= set(bases_without("java", method.name))
