"""Answers `prepare_change`: what a change to a symbol, or the uncommitted diff, affects, and how to test it."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from hints.impact.affected import affected_tests
from hints.impact.breakage import Broken, broken_by_parameters, broken_by_renaming
from hints.impact.gaps import lost_trail
from hints.impact.risk import Risk, RiskInputs, assess
from hints.impact.selection import Selection, select_tests
from hints.impact.spread import Reached, spread
from hints.impact.users import constructor, users
from hints.wording import counted
from sidecar.tools.framework.context import ToolContext
from sidecar.tools.framework.listing import Listed
from sidecar.tools.framework.results import Answer
from sidecar.tools.lookup.symbols import Found, find_symbol
from sidecar.tools.prepare_change.result import Changed, Findings, report_steps
from sidecar.tools.prepare_change.uncommitted import Uncommitted, former_uses, uncommitted
from store.code.model.graph import CALLABLE, Edge, Symbol, plain_key
from store.code.model.languages import CONSTRUCTORS
from store.code.query.reader import IndexReader
from store.errors import SidecarError

MAX_ROOTS = 200
"""The users of this many changed symbols are read, the most central first."""
MAX_DELETED = 20
"""The users of this many deleted files are looked for. Each costs a pass of the resolver over its suspects."""
DIFF = "uncommitted changes"


class Change(NamedTuple):
    """Describes what is changing, however it was asked for."""

    title: str
    roots: Sequence[Symbol]
    found: Found | None = None
    changed: Sequence[Changed] = ()
    broken: Sequence[Broken] = ()
    lost: Sequence[Reached] = ()
    verdict: str = ""


def prepare_change(context: ToolContext, symbol: str, include_tests: bool, new_signature: str, offset: int) -> Answer:
    if new_signature and not symbol:
        raise SidecarError("`new_signature` needs the `symbol` that it is for.")
    change = _of_symbol(context, find_symbol(context, symbol), new_signature) if symbol else _of_diff(context)
    findings = _findings(context, change, include_tests)
    steps = report_steps(findings, offset)
    paths = [each.user.file_path for each in findings.broken] + [each.symbol.file_path for each in findings.reached]
    files = list(dict.fromkeys(paths + [test.symbol.file_path for test in findings.tests]))
    if change.found is None:
        return Answer(steps, DIFF, files=files)
    subject = change.found.symbol
    return Answer(steps, subject.qualified_name, (subject.file_path, subject.key), files)


def _findings(context: ToolContext, change: Change, include_tests: bool) -> Findings:
    code, roots = context.code, sorted(change.roots, key=lambda root: -root.rank)[:MAX_ROOTS]
    reach = spread(code, roots, change.lost)
    tests = affected_tests(code, change.roots, reach)
    asked = [change.found.symbol] if change.found else roots
    unresolved = sum(map(code.loose_count, {root.name for root in asked if root.name not in CONSTRUCTORS}))
    key_symbols = [root for root in asked if code.is_key(root)]
    risk = assess(RiskInputs(reach, tests, key_symbols, len(change.broken), unresolved, lost_trail(code, roots, reach)))
    if not roots and not change.lost:
        risk = Risk(0, "low", [])
    tests = tests if include_tests else []
    command = Selection()
    if include_tests and (roots or tests):
        command = select_tests(code, roots, tests, cache(context.read), _passed_test_commands(context))
    broken = sorted(change.broken, key=lambda each: (each.user.is_test, each.user.file_path, each.line))
    return Findings(
        change.title, change.found, change.changed, broken, change.verdict, reach.production, tests, command, risk
    )


def _passed_test_commands(context: ToolContext) -> list[str]:
    """Returns the test commands that passed in this session and earlier ones, the latest first."""
    return [note.subject for note in context.sources.memory.learned("test")] if context.sources.memory else []


def _of_symbol(context: ToolContext, found: Found, new_signature: str) -> Change:
    symbol = found.symbol
    title = f"{symbol.qualified_name.rpartition('::')[2]} ({symbol.kind}) {symbol.file_path}:{symbol.line}"
    if not new_signature:
        return Change(title, _with_members(context.code, symbol), found)
    function = constructor(context.code, symbol) if symbol.kind == "class" else None
    broken, verdict = _broken_by_proposal(context, symbol, function or symbol, new_signature)
    return Change(title, [function or symbol], found, broken=broken, verdict=verdict)


def _with_members(code: IndexReader, symbol: Symbol) -> list[Symbol]:
    """Returns a symbol with all that it holds. Changing a class or a file may change anything in it."""
    if symbol.kind in CALLABLE:
        return [symbol]
    inside = code.symbols_in(symbol.file_path, symbol.start_line, symbol.end_line)
    prefix = f"{symbol.key}." if symbol.key else ""
    return [symbol, *(each for each in inside if each.key.startswith(prefix) and each.id != symbol.id)]


def _broken_by_proposal(
    context: ToolContext, symbol: Symbol, function: Symbol, signature: str
) -> tuple[list[Broken], str]:
    """Returns the uses that a proposed signature breaks, and a verdict in words.

    `function` is the symbol itself, or its constructor.
    """
    from sidecar.tools.prepare_change.proposal import read_proposal  # Loads a grammar, which no other answer needs.

    code = context.code
    old, file = code.parameters(function), code.file(function.file_path)
    if old is None or file is None:
        raise SidecarError(f"{symbol.qualified_name} is a {symbol.kind} with no parameter list. Omit `new_signature`.")
    proposal = read_proposal(signature, function, file.language, context.read(file.path) or "")
    broken = broken_by_parameters(code, function, old, proposal.parameters)
    if proposal.name not in (symbol.name, function.name):
        named = {(each.user.id, each.line) for each in broken}
        broken += [b for b in broken_by_renaming(code, symbol, proposal.name) if (b.user.id, b.line) not in named]
    uses = [edge for edge in users(code, function) if edge.kind in ("calls", "references")]
    checked = sum(map(_is_checkable, uses))
    unchecked = f"; {len(uses) - checked} more cannot be checked (possible, spread or passed as a value)"
    outcome = "checked" if broken else "nothing breaks: checked"
    return broken, f"{outcome} {counted(checked, 'call')} by shape, not type{unchecked * (checked < len(uses))}"


def _is_checkable(edge: Edge) -> bool:
    return edge.confidence == "resolved" and edge.arguments is not None and not edge.arguments.spread


def _of_diff(context: ToolContext) -> Change:
    code = context.code
    differences = uncommitted(code)
    if not differences:
        return Change("no uncommitted changes", [], verdict="Name a symbol to see what changing it would reach.")
    touched = {(each.path, each.key) for each in differences}
    roots, changed, broken = [], [], []
    for each in differences:
        symbol = None if each.change == "removed" else code.symbol(each.path, each.key)
        changed.append(Changed(*(Listed.of(symbol) if symbol and each.key else _unindexed(each)), each.change))
        if symbol:
            roots += _with_members(code, symbol) if each.change == "added" or not each.key else [symbol]
            broken += _broken_since(code, symbol, each, touched)
    gone = _uses_of_removed(code, differences)
    broken += {(e.symbol.id, e.line): Broken(e.symbol, e.line, "it no longer exists", key) for key, e in gone}.values()
    lost = [Reached(edge, 1, key) for key, edge in gone if edge.kind != "imports"]
    files = counted(len({each.path for each in differences}), "file")
    return Change(f"{DIFF} in {files}", roots, None, changed, broken, lost)


def _uses_of_removed(code: IndexReader, differences: Sequence[Uncommitted]) -> list[tuple[str, Edge]]:
    uses = []
    deleted: dict[str, list[Uncommitted]] = {}
    for each in differences:
        if each.change == "removed" and code.file(each.path):
            uses += [(each.key, edge) for edge in code.dangling(each.path, each.key)]
        elif each.change == "removed":
            deleted.setdefault(each.path, []).append(each)
    return uses + [use for entries in list(deleted.values())[:MAX_DELETED] for use in former_uses(code, entries)]


def _broken_since(code: IndexReader, symbol: Symbol, was: Uncommitted, touched: set[tuple[str, str]]) -> list[Broken]:
    new = code.parameters(symbol)
    if was.parameters is None or new is None or new == was.parameters:
        return []
    return broken_by_parameters(
        code, symbol, was.parameters, new, lambda e: (e.symbol.file_path, e.symbol.key) in touched
    )


def _unindexed(difference: Uncommitted) -> Listed:
    """Describes a removed symbol, or a file as a whole."""
    name = plain_key(difference.key)
    return Listed(name.rpartition(".")[2], f"{difference.path}::{name}".removesuffix("::"), difference.path, 1)
