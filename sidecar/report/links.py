"""Makes the links from a session's text to places in the graph, in the form that `assets/scripts/place.js` reads."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote, urlencode

from store.code.model.graph import CALLABLE, Symbol
from store.code.query.reader import IndexReader
from store.sessions.events import Problem

MAX_KEYS = 60
"""The most symbols that one link marks, which is all that a view draws."""
_PLACE = re.compile(r"([\w@.+\[\]/-]*[\w\]])(?::(\d+)(?:-(\d+))?)?")


class Links:
    """Links only to the files that the index has, since the graph can show no other."""

    def __init__(self, code: IndexReader) -> None:
        self._code, self._paths = code, set(code.paths())

    def to(self, path: str, lines: Sequence[int] = (), keys: Sequence[str] = (), session: str = "") -> str:
        """Returns the address of a file, of some lines or of some symbols in it. It is empty for an unknown file."""
        if path not in self._paths:
            return ""
        fields = [("session", session), ("view", path), *(("symbol", key) for key in keys[:MAX_KEYS])]
        fields.append(("lines", "-".join(str(line) for line in dict.fromkeys(lines) if line)))
        return "#" + urlencode([each for each in fields if each[1]], safe="/", errors="replace", quote_via=quote)

    def to_problem(self, problem: Problem, session: str = "") -> str:
        """Returns the address of an error's line, or else of the test's definition."""
        is_placed = problem.path in self._paths
        if is_placed and problem.line:
            return self.to(problem.path, [problem.line], session=session)
        test = self._test_of(problem, is_placed)
        return self.to(test.file_path if test else problem.path, keys=[test.key] if test else [], session=session)

    def _test_of(self, problem: Problem, is_placed: bool) -> Symbol | None:
        """Finds the one definition that a test's name spells best. Many runners name no file."""
        name = re.split(r"[\[(]", problem.subject)[0]
        words = set(re.findall(r"\w+", name))
        if is_placed:
            named = [each for each in self._code.symbols_in(problem.path) if each.key and each.name in words]
        else:
            is_sentence = " " in name  # Its words are not the names of definitions.
            spelled = (each for word in words if not is_sentence for each in self._code.symbols_named(word))
            named = [each for each in spelled if each.is_test and each.kind in CALLABLE]
        words.update(re.findall(r"\w+", problem.path))
        fits = {each: len(words.intersection(re.findall(r"\w+", f"{each.file_path} {each.key}"))) for each in named}
        best = [each for each, fit in fits.items() if fit == max(fits.values())]
        return best[0] if len(best) == 1 else None

    def within(self, text: str, session: str = "") -> Iterator[tuple[str, str]]:
        """Splits a text into pieces, each with an address if it spells a file or `file:line`."""
        done = 0
        for found in _PLACE.finditer(text):
            lines = [int(number) for number in found.groups()[1:] if number and len(number) < 10]
            # A bare word that happens to be a file's name, such as `build`, is seldom meant as one.
            if (lines or not found[1].isalpha()) and (address := self.to(found[1], lines, session=session)):
                yield from [(text[done : found.start()], ""), (found[0], address)]
                done = found.end()
        yield text[done:], ""
