"""Answers `prepare_change`: what a change to a symbol, or the uncommitted diff, affects, and how to test it."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from hints.findings import CheckResult
from hints.impact.affected import affected_tests
from hints.impact.breakage import Broken, broken_by_parameters, broken_by_renaming
from hints.impact.fit import Parameters, call_misfit
from hints.impact.gaps import lost_trail
from hints.impact.risk import Risk, RiskInputs, assess
from hints.impact.selection import Selection, select_tests
from hints.impact.spread import Dependent, spread
from hints.impact.users import constructor, users
from hints.wording import counted
from sidecar.tools.framework.context import ToolContext
from sidecar.tools.framework.listing import Listed
from sidecar.tools.framework.results import Answer
from sidecar.tools.lookup.routes import whole_paths
from sidecar.tools.lookup.symbols import Found, find_symbol
from sidecar.tools.lookup.unlinked_uses import UnlinkedUses, pooled, unlinked_uses
from sidecar.tools.prepare_change.result import Analysis, Changed, report_steps
from sidecar.tools.prepare_change.uncommitted import ChangedSymbol, uncommitted
from store.code.model.graph import CALLABLE, Edge, Symbol, plain_key
from store.code.model.languages import CONSTRUCTORS
from store.code.query.reader import IndexReader
from store.errors import SidecarError

MAX_ROOTS = 200
"""The users of this many changed symbols are read, the most central first."""
MAX_SEARCHED = 5
"""Of the uncommitted work, this many symbols are also searched for by name, the most central first."""
DIFF = "uncommitted changes"
TESTS = "some tests"
COMMAND = "the best choice of tests to run"


class Subject(NamedTuple):
    """Describes what is changing, however it was asked for."""

    title: str
    roots: Sequence[Symbol]
    found: Found | None = None
    changed: Sequence[Changed] = ()
    broken: Sequence[Broken] = ()
    lost: Sequence[Dependent] = ()
    verdict: str = ""
    check: CheckResult | None = None
    unlinked: UnlinkedUses = UnlinkedUses()


def prepare_change(context: ToolContext, symbol: str, include_tests: bool, new_signature: str, offset: int) -> Answer:
    if new_signature and not symbol:
        raise SidecarError("`new_signature` needs the `symbol` that it is for.")
    change = _of_symbol(context, find_symbol(context, symbol), new_signature) if symbol else _of_diff(context)
    analysis = _analysis(context, change, include_tests)
    steps = report_steps(analysis, offset, context.is_roomy)
    paths = [each.user.file_path for each in analysis.broken] + [each.symbol.file_path for each in analysis.reached]
    files = list(dict.fromkeys(paths + [test.symbol.file_path for test in analysis.tests]))
    if change.found is None:
        return Answer(steps, DIFF, files=files)
    subject = change.found.symbol
    return Answer(steps, subject.qualified_name, (subject.file_path, subject.key), files)


def _analysis(context: ToolContext, change: Subject, include_tests: bool) -> Analysis:
    code, ranked = context.code, sorted(change.roots, key=lambda root: -root.rank)
    roots, unread = ranked[:MAX_ROOTS], sum(not root.is_test for root in ranked[MAX_ROOTS:])
    reach = spread(code, roots, change.lost)
    with code.for_part(TESTS):
        tests = affected_tests(code, change.roots, reach)
    asked = [change.found.symbol] if change.found else roots
    unresolved = sum(map(code.loose_count, {root.name for root in asked if root.name not in CONSTRUCTORS}))
    key_symbols = [root for root in asked if code.is_key(root)]
    doubt = change.unlinked.doubt or lost_trail(code, roots, reach)
    inferred = sum(each.is_inferred for each in change.broken)
    risk = assess(RiskInputs(reach, tests, key_symbols, len(change.broken), unresolved, doubt, unread, inferred))
    if not (roots or change.lost or change.broken):
        risk = Risk(0, "low", [])
    tests = tests if include_tests else []
    command = Selection()
    if not (roots or tests):  # After a mere removal, its users and its file are what is left to test.
        modules = (code.symbol(each.file_path, "") for each in change.changed[:MAX_ROOTS])
        roots = [*(each.symbol for each in change.lost), *filter(None, modules)]
    if include_tests and (roots or tests):
        with code.for_part(COMMAND):
            command = select_tests(code, roots, tests, cache(context.read), _passed_test_commands(context))
    broken = sorted(change.broken, key=lambda b: (b.is_inferred, b.user.is_test, b.user.file_path, b.line))
    return Analysis(
        change.title,
        change.found,
        change.changed,
        broken,
        change.verdict,
        reach.production,
        tests,
        command,
        risk,
        change.check,
        change.unlinked,
        whole_paths(context, (each.symbol for each in reach.production)),
    )


def _passed_test_commands(context: ToolContext) -> list[str]:
    """Returns the test commands that passed in this session and earlier ones, the latest first."""
    notes = context.sources.memory.learned("test") if context.sources.memory else []
    return [note.subject for note in notes if note.origin != "imported"]


def _of_symbol(context: ToolContext, found: Found, new_signature: str) -> Subject:
    symbol = found.symbol
    title = f"{symbol.qualified_name.rpartition('::')[2]} ({symbol.kind}) {symbol.file_path}:{symbol.line}"
    unlinked = _unlinked(context.code, symbol)
    if not new_signature:
        return Subject(title, _with_members(context.code, symbol), found, unlinked=unlinked)
    function = constructor(context.code, symbol) if symbol.kind == "class" else None
    broken, verdict = _broken_by_proposal(context, symbol, function or symbol, new_signature, unlinked)
    return Subject(title, [function or symbol], found, broken=broken, verdict=verdict, unlinked=unlinked)


def _unlinked(code: IndexReader, symbol: Symbol) -> UnlinkedUses:
    return unlinked_uses(code, symbol, code.incoming(symbol) if symbol.kind == "module" else users(code, symbol))


def _with_members(code: IndexReader, symbol: Symbol) -> list[Symbol]:
    """Returns a symbol with all that it holds. Changing a class or a file may change anything in it."""
    if symbol.kind in CALLABLE:
        return [symbol]
    inside = code.symbols_in(symbol.file_path, symbol.start_line, symbol.end_line)
    prefix = f"{symbol.key}." if symbol.key else ""
    return [symbol, *(each for each in inside if each.key.startswith(prefix) and each.id != symbol.id)]


def _broken_by_proposal(
    context: ToolContext, symbol: Symbol, function: Symbol, signature: str, unlinked: UnlinkedUses
) -> tuple[list[Broken], str]:
    """Returns the uses that a proposed signature breaks, and a verdict in words.

    `function` is the symbol itself, or its constructor.
    """
    # These load a grammar and the resolver, which no other answer needs.
    from sidecar.tools.prepare_change.inferred import with_inferred_marked
    from sidecar.tools.prepare_change.proposal import read_proposal
    from sidecar.tools.prepare_change.returning import broken_by_result

    code = context.code
    old, file = code.parameters(function), code.file(function.file_path)
    if old is None or file is None:
        raise SidecarError(f"{symbol.qualified_name} is a {symbol.kind} with no parameter list. Omit `new_signature`.")
    proposal = read_proposal(signature, function, file.language, context.read(file.path) or "")
    broken = broken_by_parameters(code, function, old, proposal.parameters)
    returns_otherwise = bool(proposal.counts or proposal.is_made_async)
    if returns_otherwise:
        broken += _at_other_places(broken_by_result(context, function, proposal, file.language), broken)
    if proposal.name not in (symbol.name, function.name):
        broken += _at_other_places(broken_by_renaming(code, symbol, proposal.name), broken)
    broken = with_inferred_marked(context, function, file.language, broken)
    uses = [edge for edge in users(code, function) if edge.kind in ("calls", "references")]
    checked = sum(map(_is_checkable, uses))
    gaps = [f"{len(uses) - checked} more cannot be checked (possible, implied, spread or passed as a value)"]
    gaps = gaps * (checked < len(uses)) + _unchecked_by_name(unlinked, old, proposal.parameters, file.language)
    gaps += ["more may break by what it now returns"] * returns_otherwise
    is_whole = not gaps and not unlinked.caller
    outcome = "nothing breaks: checked" if is_whole and not broken else "checked"
    all_fit = checked > 0 and not (broken or is_whole or returns_otherwise)
    fitting = f", and {'it fits' if checked == 1 else 'all fit'}" * all_fit
    return broken, "; ".join([f"{outcome} {counted(checked, 'call')} by shape, not type{fitting}", *gaps])


def _at_other_places(found: Iterable[Broken], known: Sequence[Broken]) -> list[Broken]:
    named = {(each.user.id, each.line) for each in known}
    return [each for each in found if (each.user.id, each.line) not in named]


def _unchecked_by_name(unlinked: UnlinkedUses, old: Parameters, new: Parameters, language: str) -> list[str]:
    misfits = sum(bool(call_misfit(place.arguments, old, new, language)) for place in unlinked.found.likely)
    if misfits:
        return [f"{counted(misfits, 'possible call')} by name would not fit"]
    return ["possible uses by name may break"] * bool(unlinked.found.total or unlinked.found.unsearched)


def _is_checkable(edge: Edge) -> bool:
    return edge.confidence == "resolved" and edge.arguments is not None and not edge.arguments.spread


def _of_diff(context: ToolContext) -> Subject:
    code = context.code
    symbols, check = uncommitted(context)
    if not symbols:
        verdict = "Name a symbol to see what changing it would reach."
        return Subject("no uncommitted changes", [], verdict=verdict, check=check)
    roots, changed = [], []
    for each in symbols:
        symbol = None if each.change == "removed" else code.symbol(each.path, each.key)
        changed.append(Changed(*(Listed.of(symbol) if symbol and each.key else _unindexed(each)), each.change))
        if symbol:
            roots += _with_members(code, symbol) if each.change == "added" or not each.key else [symbol]
    broken = [
        Broken(users[-1], finding.line, finding.reason, finding.symbol)
        for finding in check.sure
        if (users := code.symbols_in(finding.file_path, finding.line, finding.line))
    ]
    standing = {root.key for root in roots}
    lost = [
        Dependent(Edge(each.user, "references", "resolved", each.line), 1, each.changed)
        for each in broken
        if each.changed not in standing and each.user.key
    ]
    named = sorted((root for root in roots if root.key and not root.is_test), key=lambda root: -root.rank)
    unlinked = pooled({root.local_name: _unlinked(code, root) for root in named[:MAX_SEARCHED]})
    unchecked = list(check.unchecked)
    if unsearched := len(named[MAX_SEARCHED:]):
        unchecked.append(f"{counted(unsearched, 'changed symbol')} for possible uses by name (give one as `symbol`)")
    verdict = f"Not checked: {'; '.join(unchecked)}." if unchecked else ""
    title = f"{DIFF} in {counted(check.files, 'file')}"
    return Subject(title, roots, None, changed, broken, lost, verdict, check, unlinked)


def _unindexed(difference: ChangedSymbol) -> Listed:
    """Describes a removed symbol, or a file as a whole."""
    name = plain_key(difference.key)
    return Listed(name.rpartition(".")[2], f"{difference.path}::{name}".removesuffix("::"), difference.path, 1)
