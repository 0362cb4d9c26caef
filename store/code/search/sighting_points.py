"""Gives a place that spells a symbol's name points for what ties it to this symbol and not to a namesake.

The points are a judgement; docs/evaluation.md says how often it is right.
"""

import re
from collections.abc import Callable, Collection

from store.code.model.graph import File, Symbol
from store.code.model.languages import family_of, language_of, row_of
from store.code.query.reader import IndexReader
from store.code.search.name_forms import Form, Occurrence, Subject, is_indirect_use
from store.code.search.outside_uses import Tie

LIKELY = 2
"""The points from which a place is worth showing unasked."""
FEW_FILES = 8
"""A plain word that no more files hold is as telling as a compound name."""
FEW_BEARERS = 3
"""A name that more symbols have is not rare."""
MACROS = ("#", "macro_rules")
"""The signature of a macro starts with one of these. Its body is not resolved."""


class Scorer:
    def __init__(self, reader: IndexReader, symbol: Symbol, family: str, holders: int, near: Collection[str]) -> None:
        """`holders` counts the files that hold the name. The `near` files hold that of its type or module."""
        self._reader, self._symbol, self._family, self._near = reader, symbol, family, near
        self._subject = Subject.of(symbol)
        self._has_few_bearers = reader.associations.count_named(symbol.name, FEW_BEARERS + 1) <= FEW_BEARERS
        is_telling = symbol.kind != "module" and (self._subject.is_compound or holders <= FEW_FILES)
        self._is_rare = is_telling and self._has_few_bearers
        self._is_private = symbol.signature.startswith(row_of(language_of(symbol.file_path)).conventions.private_marks)

    def points(self, path: str, form: Form, found: Occurrence | None) -> int:
        """Gives the points of a place, whose text is not `found` if its file went unread."""
        subject = self._subject
        points = 2 * self._is_rare + (path in self._near)
        if form == "code" and self._is_private and path != self._symbol.file_path:
            return 0
        if found is None:
            return points
        if form != "code" and self._follows_another_module(found):
            return -1
        if found.follows(subject.home):
            return points + 2
        if form == "code":
            return points - (found.is_accessed and not subject.is_member)
        is_code_like = subject.is_compound or found.is_accessed or found.is_called or found.before.endswith((":", "<"))
        if form == "text":
            return points if is_code_like else points - 2 if found.after.strip("\"', ") else max(0, points - 1)
        if found.is_looked_up:
            return points + 1
        if found.is_called and not found.is_interpolated:  # It may be a message that speaks of the function.
            return min(points, LIKELY - 1)
        return points if is_code_like else max(0, points - 1)

    def points_of_tie(self, tie: Tie, path: str, found: Occurrence, takes_weak: bool) -> int:
        """Gives the points of code that the graph has set aside. They are negative if it does not count."""
        points = self.points(path, "code", found)
        if tie == "home":
            return max(points, LIKELY)
        if tie == "unread" or (tie == "open" and self._is_rare and self._subject.is_compound):
            return max(points, 0)
        is_wanted = tie != "none" and takes_weak
        return max(0, min(points, LIKELY - 1)) if is_wanted else -1

    def tie_in_text(self, file: File, found: Occurrence, is_damaged: Callable[[], bool]) -> Tie:
        """Judges code in which extraction saw no use of the name.

        Most often it is a local's. But it may stand in a macro, behind a syntax error, or in another language.
        """
        subject = self._subject
        is_use = not found.is_declared and (found.is_called or (subject.is_member and found.is_accessed))
        if family_of(file.language) != self._family:
            return "weak" if is_use and subject.is_compound else "none"
        if file.skipped:
            return "unread" if is_use or found.is_imported else "weak"
        if not self._has_few_bearers:
            return "none"
        if is_indirect_use(subject, found):
            return "open" if subject.is_function else "weak"
        if self._is_in_macro(file.path, found) and (is_use or not subject.is_member):
            return "unread"
        if is_use and self._is_rare and not subject.is_compound:
            return "unread" if is_damaged() else "none"
        return "open" if is_use and self._is_rare and (subject.is_member or not found.is_accessed) else "none"

    def _is_in_macro(self, path: str, found: Occurrence) -> bool:
        around = self._reader.symbols_in(path, found.line, found.line) if self._family in ("c", "rust") else []
        return bool(around) and (found.before.startswith("#") or around[-1].signature.startswith(MACROS))

    def _follows_another_module(self, found: Occurrence) -> bool:
        """Says whether a dotted path leads to a namesake, as in `patch("shop.mail.send")`."""
        module = re.search(r"([\w.]+)[.:]$", found.before)
        if not module or module[1] == self._symbol.module or "." not in module[1]:
            return False
        return any(each.module == module[1] for each in self._reader.symbols_named(self._symbol.name))
