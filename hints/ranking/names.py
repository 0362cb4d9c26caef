"""What a path says of itself: its folder, and the words by which a test and its subject find each other."""

from functools import lru_cache

from store.code.words import terms

STEM_LETTERS = 6
"""Enough to tell words apart, and few enough that `aggregates` meets `aggregation`."""
FILLER = frozenset(["test", "tests", "spec", "specs", "init", "index", "main", "mod", "lib", "src"])
"""Words that layouts require, and that say nothing of a file's subject."""


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def base_name(path: str) -> str:
    return path.rpartition("/")[2]


def subject_terms(path: str) -> list[str]:
    """The words of a file's name; for a name like `index.ts`, of the nearest folder that has any."""
    for part in reversed(_without_extension(path).split("/")):
        if words := [term for term in terms(part.replace("_", " ")) if term not in FILLER]:
            return [word for word in words if not word.endswith(("test", "tests"))] or words
    return []


@lru_cache(maxsize=4096)
def subject_stems(path: str) -> frozenset[str]:
    return frozenset(map(stem, subject_terms(path)))


@lru_cache(maxsize=4096)
def folder_stems(folder: str) -> frozenset[str]:
    return frozenset(stem(term) for term in terms(folder.replace("_", " ")) if term not in FILLER)


@lru_cache(maxsize=4096)
def stem(term: str) -> str:
    return term.removesuffix("s").removesuffix("ie").removesuffix("y")[:STEM_LETTERS]


def _without_extension(path: str) -> str:
    return path.rpartition(".")[0] if "." in base_name(path)[1:] else path
