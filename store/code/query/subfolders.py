"""Chooses the subfolders that someone new to a folder should be shown, going deeper where most of the code is."""

from collections import defaultdict
from typing import NamedTuple

from store.code.model.graph import File
from store.code.model.view import CodeView

MAX_SUBFOLDERS = 20
EXPANDED_SHARE = 0.2
"""A subfolder with more of the production code than this is shown as its own subfolders."""
EXPANDED_FILES = 40
KEY_NAMES = 3
OTHER_SUBFOLDERS = 4
"""Room kept for tests, documentation and the like."""


class Subfolder(NamedTuple):
    path: str
    files: int
    role: str
    """`tests` or `no code`; empty for production code."""
    key_names: list[str]


def main_subfolders(code: CodeView, folder: str, files: list[File]) -> tuple[list[Subfolder], int]:
    """Lists a folder's main subfolders, those with most production code first, and counts the others that have some."""
    groups = _by_subfolder(folder, files)
    limit = max(EXPANDED_FILES, EXPANDED_SHARE * _production(files))
    waiting = list(groups)
    for path in waiting:
        if _production(groups[path]) > limit:
            inner = _by_subfolder(path, groups[path])
            if sum(map(_production, inner.values())) > _production(groups[path]) / 2:
                del groups[path]
                groups |= inner
                waiting += inner
    ordered = sorted(groups, key=lambda path: (-_production(groups[path]), -len(groups[path]), path))
    others = [path for path in ordered if _role(groups[path]) and not path.startswith(".")]
    others = sorted(others, key=lambda path: -len(groups[path]))[:OTHER_SUBFOLDERS]
    production, room = [path for path in ordered if not _role(groups[path])], MAX_SUBFOLDERS - len(others)
    return [_described(code, path, groups[path]) for path in production[:room] + others], len(production[room:])


def _described(code: CodeView, path: str, files: list[File]) -> Subfolder:
    role = _role(files)
    best = [] if role else code.key_symbols(path, 10 * KEY_NAMES)
    names = dict.fromkeys(symbol.key.partition(".")[0].partition("#")[0] for symbol in best if symbol.exported)
    return Subfolder(f"{path}/", len(files), role, list(names)[:KEY_NAMES])


def _role(files: list[File]) -> str:
    production, tests = _production(files), sum(file.is_test for file in files)
    if tests > 10 * production:
        return "tests"
    return (
        "no code" if 50 * production < len(files) - sum(bool(file.skipped) for file in files) or not production else ""
    )


def _by_subfolder(folder: str, files: list[File]) -> dict[str, list[File]]:
    groups: dict[str, list[File]] = defaultdict(list)
    for file in files:
        end = file.path.find("/", len(folder) + 1)
        if end > 0:
            groups[file.path[:end]].append(file)
    return dict(groups)


def _production(files: list[File]) -> int:
    return sum(bool(file.language) and not file.is_test and not file.skipped for file in files)
