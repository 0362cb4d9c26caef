"""Answers the pointed questions of a check: where single uses lead, what a type inherits, and what it is used as."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import Literal

from store.code.model.facts import Facts, Use
from store.code.model.graph import Definition, Link, plain_key
from store.code.resolution.memo import TooDeepError
from store.code.resolution.resolver import FileLinker, Resolver
from store.code.resolution.values import Unit, Value, Values
from store.records import NamedTuple

SymbolRef = tuple[str, str]
"""The path and the key of a definition."""
_UNNAMED = "#"
"""Begins the key of a class without a name. Its position among the file's entities follows."""


class ResolvedUse(NamedTuple):
    """Describes where one use leads."""

    use: Use
    links: list[Link]
    status: Literal["found", "missing", "external", "unknown"]


class OfferedMember(NamedTuple):
    path: str
    definition: Definition
    owner: Definition
    """The type that offers it, which may be declared in another file."""


class Inspector(Resolver):
    def distrust_foreign_bases(self) -> None:
        """Makes a call lead to the project's method of its name, even if it does not fit and a library's base might."""
        self._evaluator.overloads.trusts_foreign_bases = False

    def infer_despite_misfits(self) -> None:
        """Lets a type be inferred for a value even if a call on it does not fit that type's method."""
        if self._evaluator.inference:
            self._evaluator.inference.counts_arguments = False

    def reaches(self, path: str, names: Collection[str] | None, with_imports: bool = False) -> list[ResolvedUse]:
        """Resolves only the uses of these names, or all of them. The empty name stands for callees like `super`."""
        unit = self._workspace.file(path)
        if unit is None:
            return []
        wanted: dict[int, bool] = {}
        found = []
        for use in unit.facts.uses:
            if use.expression not in wanted:
                spelled = _names(unit.facts, use.expression)
                # Languages and libraries have fallbacks for what they call by themselves, so no finding rests on it.
                is_written = unit.facts.expressions[use.expression][0] not in ("implied", "dispatched")
                wanted[use.expression] = is_written and (names is None or any(name in names for name in spelled))
            if wanted[use.expression] or (with_imports and use.kind == "imports"):
                linker = FileLinker(self._evaluator, unit)
                values = linker.link(use)
                found.append(ResolvedUse(use, list(linker.links), _status(values)))
        return found

    def subtypes(self, path: str, base: SymbolRef) -> list[SymbolRef]:
        """Lists the types of a file that inherit from a type, at any remove. One without a name gets a key too."""
        unit = self._workspace.file(path)
        entities = enumerate(unit.facts.entities if unit else ())
        types = (
            Value("class", unit, index) for index, each in entities if unit and each.kind == "class" and each.bases
        )
        places = ((path, each.key or f"{_UNNAMED}{each.index}") for each in types)
        return [place for place in places if base in self.ancestors(place)]

    def definition(self, place: SymbolRef) -> Definition:
        unit = self._workspace.file(place[0])
        assert unit, "Every place comes from a file that has facts."
        if place[1].startswith(_UNNAMED):
            return _definition(Value("class", unit, int(place[1].removeprefix(_UNNAMED))))
        return next(each for each in unit.facts.definitions if each.key == place[1])

    def is_overloaded(self, place: SymbolRef) -> bool:
        """Tells whether a function has namesakes, or signatures apart from its implementation."""
        unit = self._workspace.file(place[0])
        named = zip(unit.keys, unit.facts.entities, strict=True) if unit else ()
        found = [entity for key, entity in named if key and plain_key(key) == plain_key(place[1])]
        has_body = "bodiless" not in self.definition(place).traits
        return len(found) > 1 or (has_body and any("signature" in each.traits for each in found))

    def ancestors(self, place: SymbolRef) -> list[SymbolRef]:
        return [(each.unit.path, each.key) for each in self._lineage(place)[1:] if _is_ours(each) and each.key]

    def offered(self, place: SymbolRef, name: str) -> list[OfferedMember]:
        """Lists the members of this name that a type and its ancestors declare, the nearest first."""
        found = []
        with suppress(TooDeepError):
            lineage = self._lineage(place)
            for owner in (*lineage[:1], *filter(_is_ours, lineage[1:])):
                members = self._evaluator.members.at_level(owner.seen_as("class"), name)
                found += [
                    OfferedMember(each.unit.path, _definition(each), _definition(owner))
                    for each in members
                    if _is_ours(each)
                ]
        return found

    def has_foreign_base(self, place: SymbolRef, inert: Collection[str]) -> bool:
        """Says whether a type may inherit members from a class that the project does not declare."""
        with suppress(TooDeepError):
            types = (each for each in self._lineage(place) if each.kind != "external" and each.unit.is_file)
            return any(self._extends_foreign(each, inert) for each in types)
        return True

    def foreign_bases(self, place: SymbolRef) -> set[str]:
        """Names the classes and interfaces outside the project that a type inherits from. An unknown one is empty."""
        with suppress(TooDeepError):
            types = [each for each in self._lineage(place) if each.kind != "external" and each.unit.is_file]
            bases = ((each.unit, base) for each in types for base in each.entity.bases)
            foreign = ((unit, base) for unit, base in bases if not any(map(_is_ours, self._evaluator.held(unit, base))))
            return {name for unit, base in foreign for name in _names(unit.facts, base)} if types else {""}
        return {""}

    def owner(self, path: str, key: str) -> SymbolRef | None:
        """Finds the type of a member with this key, also where another file declares that type."""
        unit, owner_key = self._workspace.file(path), key.rpartition(".")[0]
        if unit is None or not owner_key:
            return None
        values: Values = (Value("class", unit, unit.keys.index(owner_key)),) if owner_key in unit.keys else ()
        with suppress(TooDeepError):
            values = values or self._evaluator.namespaces.free(unit, ("free_type", owner_key))
        types = (each for each in values if _is_ours(each) and each.entity.kind == "class")
        return next(((each.unit.path, each.key or "") for each in types), None)

    def conversions(
        self, path: str, facts: Facts, flows: Iterable[tuple[int, int]]
    ) -> set[tuple[SymbolRef, SymbolRef]]:
        """Pairs each type whose value a file gives with the types, and their ancestors, that are asked for there."""
        known, pairs = self._workspace.file(path), set[tuple[SymbolRef, SymbolRef]]()
        if known is None:
            return pairs
        unit = Unit(path, facts, known.language, known.modules, True)
        for wanted, given in flows:
            with suppress(TooDeepError):
                for target in self._instances(unit, wanted):
                    bases = [target, *self.ancestors(target)]
                    pairs |= {(source, base) for source in self._instances(unit, given) for base in bases}
        return pairs

    def _instances(self, unit: Unit, position: int) -> list[SymbolRef]:
        values = self._evaluator.held(unit, position)
        return [(each.unit.path, each.key) for each in values if each.kind in ("instance", "self") and each.key]

    def _lineage(self, place: SymbolRef) -> Values:
        unit = self._workspace.file(place[0])
        is_unnamed = place[1].startswith(_UNNAMED)
        if unit and (is_unnamed or place[1] in unit.keys):
            index = int(place[1].removeprefix(_UNNAMED)) if is_unnamed else unit.keys.index(place[1])
            with suppress(TooDeepError):
                return self._evaluator.members.lineage(Value("class", unit, index))
        return ()

    def _extends_foreign(self, value: Value, inert: Collection[str]) -> bool:
        unit, bases = value.unit, value.entity.bases
        if unit.language.overloads:  # Only one base is a class, and it is marked.
            bases = bases[:1] if {"subclass", "interface"} & set(value.entity.traits) else ()
        elif unit.language.explicit_exports and not re.search(r"\bextends\b", _definition(value).signature):
            return False
        return any(
            not any(map(_is_ours, self._evaluator.held(unit, base)))
            and not any(name in inert for name in _names(unit.facts, base))
            for base in bases
        )


def _is_ours(value: Value) -> bool:
    return value.kind not in ("external", "missing") and bool(value.key)


def _definition(value: Value) -> Definition:
    """Returns a value's definition. For a class without a name it makes one, on the line that names its base."""
    facts, entity = value.unit.facts, value.entity
    if entity.definition >= 0:
        return facts.definitions[entity.definition]
    members = (facts.expressions[position] for position in entity.members.values())
    positions = (facts.entities[each[1]].definition for each in members if each[0] == "entity")
    first = min((facts.definitions[position].line for position in positions if position > 0), default=0)
    bases = {name for base in entity.bases for name in _names(facts, base)}
    lines = [use.line for use in facts.uses if not bases.isdisjoint(_names(facts, use.expression))]
    line = max((each for each in lines if each <= first), default=first or max(lines, default=1))
    return Definition(f"{_UNNAMED}{value.index}", "", "class", line, line, line, "", "", 0, False, None)


def _status(values: Values) -> Literal["found", "missing", "external", "unknown"]:
    kinds = {each.kind for each in values}
    if kinds - {"missing", "external"}:
        return "found"
    return "external" if "external" in kinds else "missing" if kinds else "unknown"


def _names(facts: Facts, position: int) -> Iterator[str]:
    operation, label, *operands = facts.expressions[position]
    if operation in ("member", "free", "free_type", "builtin"):
        yield label
    elif operation == "import":
        yield from re.findall(r"\w+", label)[-1:]
    elif operation == "entity":
        yield facts.definitions[max(0, facts.entities[label].definition)].name
    elif operation in ("callee", "specialize", "instance", "class_of", "union"):
        for operand in operands if operation == "union" else operands[:1]:
            yield from _names(facts, operand)
    else:
        yield ""
