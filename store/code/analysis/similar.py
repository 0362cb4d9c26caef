"""Finds functions of the same shape, whatever their names, literals and comments.

A function is the set of short runs of node types in its syntax tree, and two are compared by the share of runs that
they have in common (Jaccard).
"""

import math
import re
import time
import zlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from store.code.languages.registry import parse
from store.code.model.graph import CALLABLE, File, Symbol
from store.code.model.text import without_merge_markers
from store.code.query.reader import IndexReader
from store.code.query.worktree import read_text
from store.project import Project

RUN = 4
"""Node types to a run: about one small expression."""
MIN_RUNS = 8
MIN_COPIED_RUNS = 24
"""Below this, getters and one-line wrappers all look alike, so they are compared only on request."""
MAX_NODES = 10_000
"""tree-sitter prints a tree recursively, so a larger one could exhaust the stack."""
NEAR = 0.5
"""The least similarity to a given function that is worth a look."""
ALIKE = 0.8
"""The least similarity within a group of copies."""
MAX_SECONDS = 20.0
CACHED_FILES = 20_000

NODE_TYPE = re.compile(r"\((\w+)")
PROSE = re.compile(
    r"\((?:\w*comment|string_(?:start|content|end|fragment)|escape_sequence)\b"
    r"|(?<=\(block )(?:\(expression_statement )?\(string\b"
)
"""Comments, the insides of strings, and docstrings."""


class FunctionShape(NamedTuple):
    symbol: Symbol
    runs: "array[int]"


class SimilarFunction(NamedTuple):
    symbol: Symbol
    similarity: float


class ShapeScan(NamedTuple):
    shapes: list[FunctionShape]
    files_left: int
    """Not read within the time limit. What was read is kept, so asking again gets further."""
    too_large: int = 0
    """Counts the functions of more than `MAX_NODES` nodes, which have no shape."""


def survey(reader: IndexReader, files: Sequence[File]) -> ShapeScan:
    deadline = time.monotonic() + MAX_SECONDS
    shapes: list[FunctionShape] = []
    too_large = 0
    for done, file in enumerate(files):
        if time.monotonic() > deadline:
            return ShapeScan(shapes, len(files) - done, too_large)
        if file.language and not file.skipped:
            functions = [each for each in reader.symbols_in(file.path) if each.kind in CALLABLE]
            places = tuple((each.name, each.line, each.end_line) for each in functions)
            runs = _file_runs(reader.project, file.path, file.language, file.digest, places) if places else ()
            too_large += sum(own is None for own in runs)
            pairs = zip(functions, runs, strict=True)
            shapes += [FunctionShape(function, own) for function, own in pairs if own and len(own) >= MIN_RUNS]
    return ShapeScan(shapes, 0, too_large)


def resembling(wanted: FunctionShape, shapes: Iterable[FunctionShape], least: float = NEAR) -> list[SimilarFunction]:
    runs = set(wanted.runs)
    found = []
    for symbol, other in shapes:
        if least * len(runs) <= len(other) <= len(runs) / least and not _overlap(symbol, wanted.symbol):
            shared = len(runs.intersection(other))
            if (similarity := shared / (len(runs) + len(other) - shared)) >= least:
                found.append(SimilarFunction(symbol, round(similarity, 2)))
    return sorted(found, key=lambda match: (-match.similarity, match.symbol.file_path, match.symbol.line))


def copies(shapes: Sequence[FunctionShape]) -> list[list[SimilarFunction]]:
    """Groups functions that are copies of each other.

    Each group's largest comes first, and the groups with most repeated code lead.
    """
    ordered = sorted(
        (shape for shape in shapes if len(shape.runs) >= MIN_COPIED_RUNS), key=lambda shape: -len(shape.runs)
    )
    frequency = Counter(run for shape in ordered for run in shape.runs)
    # Two sets that are alike must share one of their few rarest members, so only those are indexed.
    rarest = [
        sorted(runs, key=lambda run: (frequency[run], run))[: len(runs) - math.floor(ALIKE * len(runs)) + 1]
        for _, runs in ordered
    ]
    holders: dict[int, list[int]] = defaultdict(list)
    for position, runs in enumerate(rarest):
        for run in runs:
            holders[run].append(position)
    taken: set[int] = set()
    groups = []
    for position, shape in enumerate(ordered):
        if shape.symbol.id not in taken:
            later = {other for run in rarest[position] for other in holders[run] if other > position}
            candidates = (ordered[other] for other in later if ordered[other].symbol.id not in taken)
            if matches := resembling(shape, candidates, ALIKE):
                taken.update(match.symbol.id for match in matches)
                groups.append(
                    (len(shape.runs) * math.sqrt(len(matches)), [SimilarFunction(shape.symbol, 1.0), *matches])
                )
    return [group for _, group in sorted(groups, key=lambda each: -each[0])]


@lru_cache(maxsize=CACHED_FILES)
def _file_runs(
    project: Project, path: str, language: str, digest: str, places: tuple[tuple[str, int, int], ...]
) -> "list[array[int] | None]":
    """Computes the runs of each function in a file, or None for one that is too large.

    `digest` is an argument only so that the cache sees an edit.
    """
    source = without_merge_markers(read_text(project, path) or "").encode(errors="replace")
    root, lines = parse(language, source).root_node, source.split(b"\n")
    nodes = (_function_node(root, lines, *place) for place in places)
    return [array("I") if not node else _runs(node) if node.descendant_count <= MAX_NODES else None for node in nodes]


def _function_node(root: Node, lines: Sequence[bytes], name: str, line: int, end_line: int) -> Node | None:
    """Finds the smallest node that holds the function's name and more, and reaches its last line."""
    if line > len(lines):
        return None
    text = lines[line - 1]
    column = text.find(name.encode())
    column = column if column >= 0 else len(text) - len(text.lstrip())
    node = root.descendant_for_point_range((line - 1, column), (line - 1, column + 1))
    while node and (node.end_point[0] < end_line - 1 or node.named_child_count < 2):
        node = node.parent
    return node


def _runs(node: Node) -> "array[int]":
    types = NODE_TYPE.findall(PROSE.sub("", str(node)))
    counts = Counter(map(" ".join, zip(*(types[start:] for start in range(RUN)), strict=False)))
    # Repeats are numbered, so that ten assignments in a row differ from two.
    return array("I", {zlib.crc32(run.encode(), repeat) for run, count in counts.items() for repeat in range(count)})


def _overlap(first: Symbol, second: Symbol) -> bool:
    return first.file_path == second.file_path and first.line <= second.end_line and second.line <= first.end_line
