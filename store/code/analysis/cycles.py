"""Finds the files that import one another in a circle."""

from collections import deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

import rustworkx

from store.code.analysis.conventions import PACKAGE_FILES, TYPE_IMPORTS
from store.code.db.schema import KIND_CODES
from store.code.model.graph import folder_range
from store.code.model.languages import row_of
from store.code.query.reader import IndexReader
from store.code.query.worktree import read_text


class Import(NamedTuple):
    file_path: str
    line: int
    imports: str
    deferred: bool
    """Inside a function or for types only, so it does not run when the file is loaded."""


class Cycle(NamedTuple):
    steps: list[Import]
    deferred: bool
    """Whether it closes only through a deferred import."""
    tangle: int
    """How many files can all reach one another here. Their other cycles overlap this one."""


Imports = Mapping[tuple[str, str], Import]


def import_cycles(reader: IndexReader, under: str = "") -> list[Cycle]:
    """Finds enough shortest cycles to name every file that is in one. Those that run at load time come first."""
    every = list(_imports(reader))
    tangled = {path for tangle in _tangles({(each.file_path, each.imports) for each in every}) for path in tangle}
    typing_lines = cache(partial(_lines_for_types, reader))
    imports: dict[tuple[str, str], Import] = {}
    for each in every:
        if each.file_path in tangled and each.imports in tangled:
            step = each._replace(deferred=each.deferred or each.line in typing_lines(each.file_path))
            known = imports.get((step.file_path, step.imports))
            if known is None or known.deferred > step.deferred:
                imports[step.file_path, step.imports] = step
    low, high = folder_range(under)
    wanted = {path for path in tangled if path == under or low < path < high}
    eager = list(_cycles({pair: step for pair, step in imports.items() if not step.deferred}, wanted))
    wanted -= {step.file_path for cycle in eager for step in cycle.steps}
    found = [*eager, *_cycles(imports, wanted)]
    return sorted(found, key=lambda cycle: (cycle.deferred, len(cycle.steps), cycle.steps))


class _Target(NamedTuple):
    path: str
    kind: str


def _imports(reader: IndexReader) -> Iterator[Import]:
    query = (
        "SELECT a.path, e.line, a.language, s.kind IN ('function', 'method', 'property'), b.path, t.kind"
        " FROM edges e CROSS JOIN symbols s ON s.id = e.source_id CROSS JOIN symbols t ON t.id = e.target_id"
        " CROSS JOIN files a ON a.id = e.file_id CROSS JOIN files b ON b.id = t.file_id"
        " WHERE e.kind = ? AND e.resolved"
    )
    for (path, line, language, is_local), rows in groupby(
        sorted(reader.rows(query, KIND_CODES["imports"])), itemgetter(0, 1, 2, 3)
    ):
        targets = [_Target(*row[4:]) for row in rows]
        kinds = {target.kind for target in targets} - {"module"}
        is_erased = row_of(language).conventions.erases_types and bool(kinds) and kinds <= {"interface", "type"}
        yield from (Import(path, line, each, bool(is_local) or is_erased) for each in _loaded(targets) if each != path)


def _loaded(targets: Sequence[_Target]) -> list[str]:
    """Lists the files that one line loads: the modules that it names, or else the files that define its names."""
    modules = [target.path for target in targets if target.kind == "module"]
    # `from package import module` needs nothing of the package's own file.
    packages = {each: each.removesuffix(name) for each in modules for name in PACKAGE_FILES if each.endswith(name)}
    passed = {a for a in packages for b in modules if b != a and b.startswith(packages[a])}
    return [path for path in modules if path not in passed] or [target.path for target in targets]


def _lines_for_types(reader: IndexReader, path: str) -> set[int]:
    text = read_text(reader.project, path) or ""
    lines: set[int] = set()
    for found in TYPE_IMPORTS.finditer(text):
        first = text.count("\n", 0, found.start()) + 1
        lines.update(range(first, first + found[0].rstrip().count("\n") + 1))
    return lines


def _tangles(pairs: Collection[tuple[str, str]]) -> list[set[str]]:
    paths = sorted({path for pair in pairs for path in pair})
    graph: rustworkx.PyDiGraph[str, None] = rustworkx.PyDiGraph()
    nodes = dict(zip(paths, graph.add_nodes_from(paths), strict=True))
    graph.add_edges_from_no_data([(nodes[source], nodes[target]) for source, target in pairs])
    return [{paths[node] for node in part} for part in rustworkx.strongly_connected_components(graph) if len(part) > 1]


def _cycles(imports: Imports, wanted: set[str]) -> Iterator[Cycle]:
    tangle_of = {path: tangle for tangle in _tangles(imports) for path in tangle}
    following: dict[str, list[str]] = {}
    for source, target in sorted(imports):
        if target in tangle_of.get(source, ()):
            following.setdefault(source, []).append(target)
    named: set[str] = set()
    for path in sorted(wanted.intersection(tangle_of)):
        if path not in named:
            steps = [imports[pair] for pair in pairwise(_shortest_circle(path, following))]
            named.update(step.file_path for step in steps)
            yield Cycle(steps, any(step.deferred for step in steps), len(tangle_of[path]))


def _shortest_circle(start: str, following: Mapping[str, list[str]]) -> list[str]:
    """Finds the shortest way from `start` back to itself.

    It lies in a strongly connected component, so there is one.
    """
    queue, seen = deque([[start]]), {start}
    while start not in following[queue[0][-1]]:
        way = queue.popleft()
        fresh = [path for path in following[way[-1]] if path not in seen]
        seen.update(fresh)
        queue.extend([*way, path] for path in fresh)
    return [*queue[0], start]
