"""Searches the saved files for a word. It runs only when a finding is about to be made, and trusts no index."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cached_property

from sidecar.capture.disk.versions import parseable
from sidecar.check.sure.file_checks import EditedFile
from store.code.languages.registry import definitions
from store.code.model.graph import Definition
from store.code.model.languages import family_of, language_family, language_of

_LIKENESS = 0.8
"""How much of two names must agree for one to be a slip for the other, by `difflib`'s ratio."""


class OutOfTimeError(Exception):
    """Says that the project could not be searched in time, so that nothing is sure."""


class NameSearch:
    """The other files that spell one name, among those in languages that can use each other's code."""

    def __init__(self, file: EditedFile, name: str) -> None:
        self.file, self.name = file, name
        self.word = rf"{re.escape(name)}(?<![\w$]{re.escape(name)})(?![\w$])"
        """A pattern for the whole name. It starts with the name, since `re` finds a leading literal far sooner."""

    @cached_property
    def texts(self) -> dict[str, str]:
        found = dict(self.containing(self.name))
        return {path: text for path, text in found.items() if path != self.file.path and re.search(self.word, text)}

    def containing(self, literal: str) -> Iterator[tuple[str, str]]:
        """Yields the path and text of each file, the edited one included, that holds this text."""
        scene, family, wanted = self.file.scene, family_of(self.file.language), literal.encode()
        for path in sorted(scene.codebase.paths):
            if language_family(path) == family:
                if scene.is_late:
                    raise OutOfTimeError
                if wanted in (scene.locator.content(path) or b""):
                    yield path, scene.codebase.text(path) or ""

    def matches(self, pattern: str) -> bool:
        """Tells whether this file or another has the name in some form. `NAME` in the pattern stands for it."""
        pattern = pattern.replace("NAME", self.word)
        return any(re.search(pattern, text, re.MULTILINE) for text in (self.file.text, *self.texts.values()))

    @cached_property
    def definitions(self) -> list[tuple[str, Definition]]:
        """The definitions of the name in other files, generated ones included."""
        found = []
        for path, text in self.texts.items():
            if self.file.scene.is_late:
                raise OutOfTimeError
            facts = self.file.scene.codebase.facts(path)
            data = b"" if facts else text.encode("utf-8", "replace")
            listed = facts.definitions if facts else definitions(language_of(path, data), data)
            found += [(path, each) for each in listed[1:] if each.name == self.name]
        return found

    @cached_property
    def homes(self) -> list[str]:
        """The other files that define the name at their top, or directly in a namespace."""
        tops = (path for path, each in self.definitions if each.kind not in ("method", "field", "property", "route"))
        return list(dict.fromkeys(tops))

    @property
    def is_in_generated_code(self) -> bool:
        return any(parseable(path, text.encode("utf-8", "replace")) is None for path, text in self.texts.items())


def nearest_name(name: str, others: list[str]) -> str:
    """Returns the one among other names for which this may be a slip, or nothing."""
    return "".join(get_close_matches(name, [each for each in others if each != name], 1, _LIKENESS))
