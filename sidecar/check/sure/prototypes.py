"""Finds the prototype or the body of a function that was left behind when the other half changed."""

from collections.abc import Iterator
from posixpath import basename

from hints.impact.misfits import Verdict
from hints.wording import counted
from sidecar.check.sure.changes import parameters_of
from sidecar.check.sure.reviewed_symbol import ReviewedSymbol
from store.code.model.graph import Definition, plain_key
from store.code.model.languages import language_of, row_of
from store.sessions.events import Misfit


def prototype_misfits(symbol: ReviewedSymbol) -> Iterator[Misfit]:
    old, new = ({len(each) for each in parameters_of(side)} for side in (symbol.change.original, symbol.contracts))
    is_body = "bodiless" not in symbol.contracts[0].traits
    is_hidden = is_body and not symbol.owner and "static" in symbol.contracts[0].traits
    if not new or (old <= new and not is_hidden):
        return
    for path in symbol.readable(symbol.scene.codebase.defining(symbol.name)):
        halves = [each for each in symbol.definitions(path) if _is_other_half(symbol, path, each, is_body)]
        counts = {len(each.parameters or ()) for each in halves}
        for half in halves:
            count = len(half.parameters or ())
            if is_hidden and "static" not in half.traits:
                yield from symbol.misfits(path, half.line, Verdict("private", "declares it, and it is now `static`"))
            elif (
                count in old - new and not new <= counts and (count or half.signature.endswith("void)") or symbol.owner)
            ):
                # A free function of C++ may have a namesake with other parameters, which only the linker misses.
                is_sure = half.kind == "method" or not all(map(_has_overloads, (path, symbol.change.path)))
                reason = f"its {'prototype' if is_body else 'body'} still takes {counted(count, 'parameter')}"
                yield from symbol.misfits(path, half.line, Verdict("call", reason, is_sure))


def _is_other_half(symbol: ReviewedSymbol, path: str, other: Definition, is_body: bool) -> bool:
    keys = sorted((f".{plain_key(other.key)}", f".{symbol.change.key}"), key=len)
    if other.parameters is None or ("bodiless" in other.traits) != is_body or not keys[1].endswith(keys[0]):
        return False
    if (other.kind == "method") != (symbol.contracts[0].kind == "method") or "#define" in other.signature:
        return False
    header, source = (path, symbol.change.path) if is_body else (symbol.change.path, path)
    return any("include" in line and basename(header) in line for line in symbol.lines(source))


def _has_overloads(path: str) -> bool:
    return row_of(language_of(path)).calls.exact_overrides
