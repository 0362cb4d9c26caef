"""Names groups of files by the words that are common in one group and rare in the others."""

import math
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from store.code.contract.modules import folders_above
from store.code.model.graph import File, Symbol
from store.code.model.words import terms

NAME_WORDS = 3
MAX_FOLDERS = 3
FOLDER_SHARE = 0.15
"""Of a group's code, for a folder to be called its home."""
OPENED_SHARE = 0.5
"""What such subfolders must hold of a folder, to be named in its place."""
PROJECT_SHARE = 0.75
PATH_WEIGHT = 2.0
"""People choose the names of files and folders more carefully than those of symbols."""
FILLER = frozenset(
    "src lib app pkg internal main index init base core common util utils helper helpers type types get set is has to"
    " from for of on in by with and new create make use default impl props options params result"
    " java com org mod js ts py".split()
)


class Title(NamedTuple):
    name: str
    """Unique among the groups, such as `models, fields, query`."""
    folders: Sequence[str]
    """Where most of its code is."""


def titles(groups: Sequence[tuple[Sequence[File], Sequence[Symbol]]]) -> list[Title]:
    everywhere = _project_words([file for files, _ in groups for file in files]) if len(groups) > 1 else set()
    shares = [_word_shares(files, symbols) for files, symbols in groups]
    overall: dict[str, float] = defaultdict(float)
    for share in shares:
        for word, value in share.items():
            overall[word] += value
    found: list[Title] = []
    for (files, _), share in zip(groups, shares, strict=True):
        ranked = sorted(share, key=lambda word: (word in everywhere, -share[word] * share[word] / overall[word], word))
        name = ", ".join(_distinct(ranked)) or posixpath.basename(files[0].path)
        if any(title.name == name for title in found):
            name = f"{name} ({files[0].path})"
        found.append(Title(name, _folders(files)))
    return found


def _project_words(files: Sequence[File]) -> set[str]:
    """Returns the words of the folders that hold most of the code, such as the project's own name."""
    return {word for folder, share in _held(files).items() if share > PROJECT_SHARE for word in _words(folder)}


def _word_shares(files: Sequence[File], symbols: Sequence[Symbol]) -> dict[str, float]:
    """Measures how much of a group each word covers.

    A file counts by its size, so that many tiny ones do not name the group.
    """
    names: dict[str, Counter[str]] = defaultdict(Counter)
    for symbol in symbols:
        names[symbol.file_path].update(_words(symbol.name))
    total = sum(map(_size, files))
    shares: dict[str, float] = defaultdict(float)
    for file in files:
        weight, words = _size(file) / total, names[file.path]
        for word in _words(posixpath.splitext(file.path)[0]):
            shares[word] += PATH_WEIGHT * weight
        most = max(words.values(), default=1)
        for word, count in words.items():
            shares[word] += weight * count / most
    return shares


def _words(text: str) -> list[str]:
    """Splits a text into words, without the compounds that `terms` adds for search."""
    found = dict.fromkeys(terms(text.replace("_", " ")))
    compounds = {word.lower() for word in re.findall(r"\w*[a-z][A-Z]\w*|\w*[A-Z]{2}[a-z]\w*", text.replace("_", " "))}
    return [word for word in found if word not in FILLER and word not in compounds and word.isalpha()]


def _distinct(ranked: Sequence[str]) -> list[str]:
    """Picks the first words that do not repeat each other: `model` adds nothing after `models`."""
    chosen: list[str] = []
    for word in ranked:
        if len(chosen) < NAME_WORDS and not any(word[:-1] in other or other[:-1] in word for other in chosen):
            chosen.append(word)
    return chosen


def _size(file: File) -> float:
    return math.sqrt(file.lines or 1)


def _held(files: Sequence[File], depth: int | None = None) -> dict[str, float]:
    """Returns the share of these files that is below each folder, at most `depth` levels down."""
    total = sum(map(_size, files))
    held: dict[str, float] = defaultdict(float)
    for file in files:
        for folder in folders_above(file.path)[:depth]:
            held[folder] += _size(file) / total
    return held


def _folders(files: Sequence[File]) -> list[str]:
    """Chooses the folders that describe a group.

    From the root down, a folder gives way to its largest subfolders when it has few files of its own.
    """
    held = _held(files)
    direct = _held(files, depth=1)

    def expanded(folder: str) -> list[str]:
        inside = [each for each in held if each and posixpath.dirname(each) == folder and held[each] >= FOLDER_SHARE]
        is_hollow = direct.get(folder, 0) < FOLDER_SHARE * held[folder]
        if is_hollow and sum(held[each] for each in inside) >= OPENED_SHARE * held[folder]:
            return [found for each in inside for found in expanded(each)]
        return [folder]

    return [folder or "." for folder in sorted(expanded(""), key=lambda folder: (-held[folder], folder))[:MAX_FOLDERS]]
