"""Reads a prompt once for every part of a session: who wrote each passage, and what its sentences do."""

from functools import lru_cache

from store.sessions.prose.authorship import passages
from store.sessions.prose.directives import Sentence, read_typed
from store.sessions.prose.shapes import Passage


@lru_cache(maxsize=1)
def read_prompt(text: str) -> tuple[Sentence | Passage, ...]:
    """Returns, in order, each sentence that the user typed and each passage that they pasted."""
    found: list[Sentence | Passage] = []
    for passage in passages(text):
        found += read_typed(passage.text) if passage.source == "typed" else [passage]
    return tuple(found)
