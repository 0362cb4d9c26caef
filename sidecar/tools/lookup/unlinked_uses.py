"""Gathers and words what may use a symbol beyond the graph's edges, so that no answer gives a silent zero."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hints.impact.fit import rejection
from hints.impact.users import constructed_class
from hints.wording import counted
from sidecar.tools.framework.listing import TOP_LEVEL, by_file, one_line
from store.code.analysis.hidden_callers import conventional_caller, hidden_caller
from store.code.model.graph import USES, Arguments, Confidence, Edge, Symbol
from store.code.model.languages import language_of
from store.code.query.reader import IndexReader
from store.code.search.name_forms import Form
from store.code.search.sightings import NOTHING, QUICK, THOROUGH, Sighting, Sightings, sightings

MOST_PLACES = 10
MANY_USES = 30
"""A symbol with this many uses is plainly alive, even if all are in tests."""
UNLIKELY_PLACES = 3
"""Of the places that nothing ties to the symbol, this many are shown, and only if it has no other use."""


class PossibleUse(NamedTuple):
    """Describes a place that spells a symbol's name. `name` is that of the definition around it, if there is one."""

    name: str
    qualified_name: str
    file_path: str
    line: int
    confidence: Confidence
    form: Form

    @classmethod
    def of(cls, place: Sighting) -> "PossibleUse":
        names = (place.user.name, place.user.qualified_name) if place.user else ("", place.path)
        return cls(*names, place.path, place.line, "possible", place.form)


class UnlinkedUses(NamedTuple):
    found: Sightings = NOTHING
    caller: str = ""
    """A clause that says who may call the symbol without spelling its name."""
    is_only_evidence: bool = False
    """The graph has no use of the symbol, apart from its own."""

    @property
    def places(self) -> list[Sighting]:
        """Lists the places that are worth showing."""
        is_explained = self.caller and self.found.total > UNLIKELY_PLACES
        if (likely := self.found.likely) or is_explained or not self.is_only_evidence:
            return likely[:MOST_PLACES]
        return [each for each in self.found.places if each.points or each.form == "code"][:UNLIKELY_PLACES]

    @property
    def is_empty(self) -> bool:
        return not (self.found.total or self.found.unsearched or self.caller)

    @property
    def doubt(self) -> str:
        """Says in a clause why a change may reach production code that the graph does not show."""
        if self.caller:
            return self.caller
        is_named = any(not place.is_test for place in self.places)
        return "other places may use its name" * (is_named or (self.is_only_evidence and not self.is_empty))

    def fields(self, limit: int) -> dict[str, object]:
        """Returns the JSON fields that have something to say."""
        fields = {
            "possible_uses": [PossibleUse.of(each) for each in self.places[:limit]],
            "possible_total": self.found.total,
            "unsearched_files": self.found.unsearched,
            "hidden_caller": self.caller,
        }
        return {name: value for name, value in fields.items() if value}

    def lines(self, limit: int) -> list[str]:
        shown, (_, total, unsearched) = self.places[:limit], self.found
        unread = [f"{counted(unsearched, 'more file')} not searched"] * bool(unsearched)
        count = f"{len(shown)} of {total}" if 0 < len(shown) < total else f"{total}{' not shown' * (not shown)}"
        if not total:
            return [f"possible uses by name: {counted(unsearched, 'file')} not searched"] * bool(unsearched)
        heading = f"possible uses by name ({'; '.join([count, *unread])}){':' * bool(shown)}"
        return [heading, *by_file(shown, place_word, lambda place: place.path)]


def unlinked_uses(code: IndexReader, symbol: Symbol, known: Sequence[Edge]) -> UnlinkedUses:
    """Searches beyond the `known` uses of a symbol: thoroughly if they are few, and none is in production code."""
    users = [edge.symbol for edge in known if edge.kind != "overrides" and edge.symbol.id != symbol.id]
    is_used = len(users) >= MANY_USES or any(user.is_test <= symbol.is_test for user in users)
    parameters, language = code.parameters(symbol), language_of(symbol.file_path)

    def fits(arguments: Arguments) -> bool:
        return parameters is None or not rejection(arguments, parameters, language)

    named = constructed_class(code, symbol) or symbol
    caller = conventional_caller(code, named) if is_used else hidden_caller(code, named)
    if not (users or caller) and named != symbol and code.incoming(named, USES, 1):
        caller = "a use of its class may run it"
    caller = one_line(caller)
    return UnlinkedUses(sightings(code, named, QUICK if is_used else THOROUGH, known, fits), caller, not users)


def pooled(several: Mapping[str, UnlinkedUses]) -> UnlinkedUses:
    """Joins what is worth showing of several symbols, which are given by name."""
    places = {(place.path, place.line): place for each in several.values() for place in each.found.likely}
    unused = {name: each for name, each in several.items() if each.is_only_evidence}
    total = len(places) + sum(each.found.total - len(each.found.likely) for each in unused.values())
    caller = next((f"{name} has no known user, but {each.caller}" for name, each in unused.items() if each.caller), "")
    unsearched = sum(each.found.unsearched for each in unused.values())
    found = Sightings(sorted(places.values(), key=lambda place: place.is_test), total, unsearched)
    return UnlinkedUses(found, caller, any(not each.is_empty for each in unused.values()))


def place_word(place: Sighting) -> str:
    user = f"{place.user.local_name or TOP_LEVEL} " if place.user else ""
    return f"{user}{place.line}?{' (string)' * (place.form == 'string')}"
