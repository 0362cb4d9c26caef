"""Finds groups of files that use one another more than they use the rest, and the symbols that bridge the groups.

Leiden runs on production files only: tests reach everywhere and would glue the groups together. The input is sorted and
the seed is fixed, so one project always gives the same communities.
"""

import math
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import graspologic_native

from store.code.analysis.naming import Title, titles
from store.code.analysis.use_graph import most_used_first
from store.code.contract.modules import folders_above
from store.code.db.schema import KIND_CODES
from store.code.model.graph import File, Symbol, folder_range
from store.code.query.reader import IndexReader

SEED = 1
TRIALS = 8
ITERATIONS = 3
FINE_ABOVE_FILES = 60
FINE_RESOLUTION = 1.6
"""Plain modularity lumps a large project into a few huge groups; this gives parts of a size that people name."""
SAME_FOLDER_BOOST = 2.0
"""A link between neighbours says more about belonging than one across the project."""
KEY_SYMBOLS = 8

Links = dict[tuple[str, str], int]
"""Using file and used file, to the number of distinct uses."""


class Community(NamedTuple):
    number: int
    """From 1, the largest first."""
    title: Title
    files: Sequence[File]
    """The most used first."""
    tests: Sequence[File]
    """The test files that use this community more than any other."""
    key_symbols: Sequence[Symbol]
    cohesion: float
    """The share of its files' links that stay inside."""


class Bridge(NamedTuple):
    source: Community
    target: Community
    uses: int
    symbols: Sequence[Symbol]
    """What the source uses of the target, by the number of its files that do; top-level names first."""


def file_links(reader: IndexReader) -> Links:
    query = "SELECT a.path, b.path, weight FROM links JOIN files a ON a.id = file_id JOIN files b ON b.id = target_id"
    return {(source, target): weight for source, target, weight in sorted(reader.rows(query))}


def communities(reader: IndexReader, links: Links, under: str = "") -> list[Community]:
    code = [file for file in reader.files(under) if file.language and file.lines and not file.skipped]
    files = {file.path: file for file in [file for file in code if not file.is_test] or code}
    inner = {pair: weight for pair, weight in links.items() if pair[0] in files and pair[1] in files}
    labels = _with_unlinked(_leiden(inner, len(files)), files)
    grouped: dict[int, list[File]] = defaultdict(list)
    for file in sorted(files.values(), key=lambda file: (-file.rank, file.path)):
        grouped[labels[file.path]].append(file)
    order = sorted(grouped, key=lambda label: (-len(grouped[label]), min(file.path for file in grouped[label])))
    tests = _tests_by_label({file.path: file for file in code if file.path not in files}, links, labels)
    symbols = _symbols_by_label(reader, labels, under)
    named = titles([(grouped[label], symbols[label]) for label in order])
    cohesion = _cohesion(inner, labels)
    return [
        Community(number, title, grouped[label], tests[label], _key_symbols(symbols[label]), cohesion.get(label, 0.0))
        for number, (label, title) in enumerate(zip(order, named, strict=True), 1)
    ]


def bridges(reader: IndexReader, parts: Sequence[Community]) -> list[Bridge]:
    """Finds one bridge for each direction between two communities, the busiest first."""
    part_of = {file.id: position for position, part in enumerate(parts) for file in part.files}
    query = (
        "SELECT e.file_id, s.file_id, s.id, count(DISTINCT e.source_id) FROM files f"
        " CROSS JOIN edges e ON e.file_id = f.id CROSS JOIN symbols s ON s.id = e.target_id"
        " CROSS JOIN symbols user ON user.id = e.source_id"
        " WHERE NOT (f.is_test OR user.in_test) AND e.resolved AND e.kind != ? AND s.file_id != f.id GROUP BY 1, 3"
    )
    uses: Counter[tuple[int, int]] = Counter()
    users: dict[tuple[int, int], Counter[int]] = defaultdict(Counter)
    for source_file, target_file, symbol_id, count in reader.rows(query, KIND_CODES["imports"]):
        source, target = part_of.get(source_file), part_of.get(target_file)
        if source is not None and target is not None and source != target:
            uses[source, target] += count
            users[source, target][symbol_id] += 1
    symbols = sorted(reader.symbols_by_id({each for used in users.values() for each in used}), key=most_used_first)
    position = {symbol.id: index for index, symbol in enumerate(symbols)}

    def carriers(used: Counter[int]) -> list[Symbol]:
        ranked = sorted((-count, position[each]) for each, count in used.items() if each in position)
        return sorted((symbols[index] for _, index in ranked), key=lambda symbol: not symbol.key or "." in symbol.key)

    return [
        Bridge(parts[source], parts[target], count, carriers(users[source, target]))
        for (source, target), count in sorted(uses.items(), key=lambda item: (-item[1], item[0]))
    ]


def _leiden(links: Links, size: int) -> dict[str, int]:
    """Groups the linked files with the Leiden algorithm.

    A link counts for less the more files share its target: everything uses the logger.
    """
    weights: dict[tuple[str, str], float] = defaultdict(float)
    users = Counter(target for _, target in links)
    for (source, target), count in links.items():
        boost = SAME_FOLDER_BOOST if posixpath.dirname(source) == posixpath.dirname(target) else 1.0
        weights[min(source, target), max(source, target)] += boost * math.sqrt(count / users[target])
    if not weights:
        return {}
    _, labels = graspologic_native.leiden(
        [(*pair, weight) for pair, weight in sorted(weights.items())],
        resolution=FINE_RESOLUTION if size > FINE_ABOVE_FILES else 1.0,
        iterations=ITERATIONS,
        seed=SEED,
        trials=TRIALS,
    )
    return dict(labels)


def _with_unlinked(labels: Mapping[str, int], paths: Iterable[str]) -> dict[str, int]:
    """Gives a community to the files that have no links.

    A file without links joins the community that fills the nearest folder round it, or one of its top folder.
    """
    nearby: dict[str, Counter[int]] = defaultdict(Counter)
    for path in sorted(labels):
        for folder in _folders(path):
            nearby[folder][labels[path]] += 1
    whole, apart = dict(labels), dict[str, int]()
    for path in paths:
        if path not in labels:
            folders = _folders(path)
            if around := next((nearby[folder] for folder in folders if folder in nearby), None):
                whole[path] = around.most_common(1)[0][0]
            else:
                whole[path] = apart.setdefault(folders[-1], -1 - len(apart))
    return whole


def _folders(path: str) -> list[str]:
    """Lists the folders around a file, nearest first. The root counts only for the files directly in it."""
    return folders_above(path)[:-1] or [""]


def _tests_by_label(tests: Mapping[str, File], links: Links, labels: Mapping[str, int]) -> dict[int, list[File]]:
    users = Counter(target for source, target in links if source in tests)
    used: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for (source, target), count in links.items():
        if source in tests and target in labels:
            # What every test uses says little about the subject of one.
            used[source][labels[target]] += count / users[target]
    found: dict[int, list[File]] = defaultdict(list)
    for path, weights in used.items():
        found[max(weights, key=weights.__getitem__)].append(tests[path])
    return found


def _symbols_by_label(reader: IndexReader, labels: Mapping[str, int], under: str) -> dict[int, list[Symbol]]:
    condition = (
        "f.path > ? AND f.path < ? AND NOT (f.is_test OR s.in_test)"
        " AND s.key != '' AND s.kind != 'field' AND s.key NOT LIKE '%.%'"
    )
    found: dict[int, list[Symbol]] = defaultdict(list)
    for symbol in sorted(reader.select_symbols(condition, *folder_range(under)), key=most_used_first):
        if symbol.file_path in labels:
            found[labels[symbol.file_path]].append(symbol)
    return found


def _key_symbols(symbols: Sequence[Symbol]) -> list[Symbol]:
    return sorted(symbols, key=lambda symbol: symbol.kind == "variable" or not symbol.exported)[:KEY_SYMBOLS]


def _cohesion(links: Links, labels: Mapping[str, int]) -> dict[int, float]:
    inside: Counter[int] = Counter()
    total: Counter[int] = Counter()
    for (source, target), count in links.items():
        total[labels[source]] += count
        inside[labels[source]] += count * (labels[source] == labels[target])
    return {label: round(inside[label] / count, 2) for label, count in total.items()}
