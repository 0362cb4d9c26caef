"""Reads a path for its folder, and for the words by which a test and its subject find each other."""

from collections.abc import Sequence
from functools import lru_cache

from store.code.model.words import MAX_IDENTIFIER, terms

STEM_LETTERS = 6
"""A stem has enough letters to tell words apart, and few enough that `aggregates` meets `aggregation`."""
FILLER = frozenset(["test", "tests", "spec", "specs", "init", "index", "main", "mod", "lib", "src"])
"""Layouts require these words, so they say nothing of a file's subject."""
NEARLY_ALL = 0.75
"""A folder with this share of the source files is the project itself, less its scripts and examples."""


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def base_name(path: str) -> str:
    return path.rpartition("/")[2]


def extension(path: str) -> str:
    name, _, ending = path.rpartition("/")[2].rpartition(".")
    return ending.lower() if name else ""


def layout_terms(sources: Sequence[str]) -> set[str]:
    """Returns the words that tell none of these sorted paths apart: extensions, and the folders of nearly all."""
    folder = folder_of(sources[len(sources) // 2]) if sources else ""
    while folder and sum(path.startswith(f"{folder}/") for path in sources) < NEARLY_ALL * len(sources):
        folder = folder_of(folder)
    return {*terms(folder), *(path.rpartition(".")[2].lower() for path in sources)}


def subject_terms(path: str) -> list[str]:
    """Returns the words of a file's name or, for a name like `index.ts`, of the nearest folder that has any."""
    for part in reversed(_without_extension(path).split("/")):
        if words := [term for term in _words(part) if term not in FILLER]:
            return [word for word in words if not word.endswith(("test", "tests"))] or words
    return []


@lru_cache(maxsize=4096)
def subject_stems(path: str) -> frozenset[str]:
    return frozenset(map(stem, subject_terms(path)))


@lru_cache(maxsize=4096)
def folder_stems(folder: str) -> frozenset[str]:
    return frozenset(stem(term) for term in _words(folder) if term not in FILLER)


@lru_cache(maxsize=4096)
def stem(term: str) -> str:
    return term.removesuffix("s").removesuffix("ie").removesuffix("y")[:STEM_LETTERS]


def _words(text: str) -> list[str]:
    """Splits part of a path into words.

    Most paths are lower-case words already, which splitting finds in a fifth of the time that patterns take.
    """
    spaced = text.replace("_", " ").replace("/", " ")
    if spaced.isascii() and spaced.islower() and spaced.replace(" ", "").isalpha():
        return [word for word in spaced.split() if 1 < len(word) <= MAX_IDENTIFIER]
    return terms(spaced)


def _without_extension(path: str) -> str:
    return path.rpartition(".")[0] if "." in base_name(path)[1:] else path
