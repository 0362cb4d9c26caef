"""Gathers evidence from the code graph: a walk from the files in focus, and the symbols tied to the very lines in
focus.
"""

from collections import defaultdict
from collections.abc import Sequence
from math import log1p, sqrt

from hints.ranking.evidence import Clue, Evidence, best_first
from hints.ranking.focus import BYSTANDER, FocusFile, Interests
from hints.ranking.names import base_name
from store.code.model.graph import LinkedSymbol
from store.code.model.view import CodeView

PUSHES = 10
"""One walk reads the links of this many files."""
FAN = 30
RESTART = 0.5
BACKWARDS = 0.4
"""This share of a walk goes to a file's users, and not to what it uses."""
KEPT = 30
EDGES_PER_RANGE = 400
USERS_PER_SYMBOL = 40
VERBS = {
    "calls": "called",
    "references": "used",
    "imports": "imported",
    "inherits": "extended",
    "overrides": "overridden",
}
USER_VERBS = {
    "calls": "calls",
    "references": "uses",
    "imports": "imports",
    "inherits": "extends",
    "overrides": "overrides",
}


def note_walk(evidence: Evidence, in_focus: Sequence[FocusFile], code: CodeView) -> None:
    """Notes each file's personalised PageRank, by local push.

    Only the few files that hold most of the mass are expanded.
    """
    focus = {source.path: source for source in in_focus}
    waiting = defaultdict(float, {path: source.weight for path, source in focus.items()})
    reached: defaultdict[str, float] = defaultdict(float)
    links: dict[str, tuple[dict[str, int], dict[str, int]]] = {}
    for turn in range(PUSHES if in_focus else 0):
        path = in_focus[turn].path if turn < len(in_focus) else max(waiting, key=waiting.__getitem__)
        if path not in links:
            links[path] = code.associations.used_files(path, FAN), code.associations.using_files(path, FAN)
        mass, waiting[path] = waiting[path] * (1 - RESTART), 0.0
        for neighbours, part in zip(links[path], (1 - BACKWARDS, BACKWARDS), strict=True):
            unit = mass * part / (sum(map(sqrt, neighbours.values())) or 1)
            for neighbour, uses in neighbours.items():
                waiting[neighbour] += unit * sqrt(uses)
                reached[neighbour] += unit * sqrt(uses)
    total = sum(source.weight for source in in_focus)
    for source, path in enumerate(path for path in best_first(reached) if path not in focus):
        if source < KEPT or path in evidence.signals:
            evidence.note("graph.walk", path, log1p(200 * reached[path] / total) / 3)
    for focused in in_focus:
        _explain_links(evidence, focused, *links[focused.path])


def note_uses(evidence: Evidence, in_focus: Sequence[FocusFile], interests: Interests, code: CodeView) -> None:
    """Notes the definitions of what the lines in focus use."""
    totals: defaultdict[str, float] = defaultdict(float)
    for source in (source for source in in_focus if source.symbols):
        interest = {symbol.id: value for symbol, value in source.symbols}
        for start, end in source.ranges:
            for tie in code.associations.used_symbols(source.path, start, end, EDGES_PER_RANGE):
                value = source.weight * interest.get(tie.near_id, BYSTANDER) * _firmness(tie)
                totals[tie.path] += value
                if evidence.has_reached("lines.uses", tie.path, value):
                    continue
                wanted = interests.in_name(tie.name)
                if evidence.note("lines.uses", tie.path, value * (1 + wanted) / 2) and tie.resolved:
                    reason = f"{VERBS[tie.kind]} in what you {source.verb} in {base_name(source.path)}"
                    evidence.clues[tie.path]["lines"] = Clue(reason, tie.name, tie.line)
    for path, total in totals.items():
        evidence.note("lines.uses_all", path, log1p(total))


def note_users(evidence: Evidence, in_focus: Sequence[FocusFile], code: CodeView) -> None:
    """Notes what uses the symbols in focus. The fewer files use one, the more each of them matters."""
    for source in in_focus:
        for symbol, interest in source.chief_symbols:
            ties = code.associations.using_symbols(source.path, symbol.id, USERS_PER_SYMBOL)
            files = len({tie.path for tie in ties})
            unit = source.weight * interest / sqrt(files or 1) / (2 if len(ties) == USERS_PER_SYMBOL else 1)
            for tie in ties:
                if (
                    evidence.note("lines.users", tie.path, unit * _firmness(tie))
                    and tie.resolved
                    and symbol.name != "_"
                ):
                    verb = "uses" if (symbol.kind, tie.kind) == ("interface", "calls") else USER_VERBS[tie.kind]
                    reason = f"{verb} {symbol.local_name}, {source.dealings_with(symbol)}"
                    evidence.clues[tie.path]["users"] = Clue(reason, tie.name, tie.line)


def _explain_links(evidence: Evidence, source: FocusFile, used: dict[str, int], users: dict[str, int]) -> None:
    name = base_name(source.path)
    for clue, linked in ((Clue(f"used by {name}"), used), (Clue(f"uses {name}"), users)):
        for path in linked:
            evidence.explain("graph", path, clue)


def _firmness(tie: LinkedSymbol) -> float:
    return (1.0 if tie.resolved else 0.5) * (0.5 if tie.kind == "imports" else 1.0)
