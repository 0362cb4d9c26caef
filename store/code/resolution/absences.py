"""Finds the members that a file asks of a project's type or module and that it lacks, with all that it inherits."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from store.code.model.facts import Expression, Use
from store.code.model.graph import Definition
from store.code.resolution.evaluator import Evaluator
from store.code.resolution.memo import TooDeepError
from store.code.resolution.values import Unit, Value, Values

_OWNERS = ("instance", "self", "class", "own_class", "module")
_WRAPPERS = ("callee", "class_of", "instance", "specialize")


class Ancestor(NamedTuple):
    path: str
    definition: Definition
    members: tuple[str, ...]
    foreign_bases: tuple[str, ...]
    """The plain names of the bases that it lists and that are not types of the project."""


class Absence(NamedTuple):
    name: str
    line: int
    is_called: bool
    access: str
    """How the owner is reached: `self`, `class`, `module`, a `new` instance, a `declared` one, or an `inferred` one."""
    lineage: list[Ancestor]
    """Each possible owner, followed by its bases in the project."""


class Origin(NamedTuple):
    """Says how a call reaches its function."""

    access: str
    """As in `Absence`, or `bare` for a function or a class that is named by itself."""
    lineage: list[Ancestor]
    """The receiver's type or the constructed class, followed by its bases in the project."""
    is_constructed: bool


class Absences:
    """Answers for one file. It states what the facts show, and leaves it to the caller whether that is sure."""

    def __init__(self, evaluator: Evaluator, unit: Unit | None) -> None:
        self._evaluator, self._unit = evaluator, unit

    def members(self, names: Collection[str]) -> Iterator[Absence]:
        """Yields the uses of these members whose possible owners are all in the project and lack them."""
        for unit, line, is_called, position in self._uses(names):
            with suppress(TooDeepError):
                operation, name, *operands = _plain(unit, position)
                owners = self._evaluator.held(unit, operands[0]) if operands else ()
                if operation == "free_type" or not owners or any(each.key is None for each in owners):
                    continue
                kinds = _OWNERS if len(owners) == 1 else ("instance",)
                if all(each.kind in kinds for each in owners) and not self._is_found(unit, position):
                    access = "self" if operation == "free" else self._access(unit, operands[0], owners[0])
                    lineage = [ancestor for each in owners for ancestor in self._lineage(each)]
                    yield Absence(name, line, is_called, access if len(owners) == 1 else "inferred", lineage)

    def lacking_modules(self, name: str, line: int) -> list[Ancestor]:
        """Lists the file that lacks a name imported on a line, then those whose names it passes on.

        It is empty if the name is found, or if any of those modules is not one known file of the project.
        """
        unit, evaluator = self._unit, self._evaluator
        if unit is None:
            return []
        with suppress(TooDeepError):
            for use in (each for each in unit.facts.uses if (each.kind, each.line) == ("imports", line)):
                values = evaluator.named(unit, use.expression)
                if len(values) == 1 and values[0].kind == "missing" and values[0].given[0][0] == name:
                    return self._with_wildcards(Value("module", values[0].unit, values[0].index))
        return []

    def origin(self, use: Use) -> Origin | None:
        """Describes a call that can mean only functions or a class of the project, unless an overload may take it."""
        unit, evaluator = self._unit, self._evaluator
        if unit is None or use.arguments is None:
            return None
        with suppress(TooDeepError):
            values = evaluator.named(unit, use.expression)
            if not values or any(each.key is None or each.kind not in ("function", "class") for each in values):
                return None
            classes = [each for each in values if each.kind == "class"]
            functions = [*values, *(each for value in classes for each in evaluator.calls.initialisers(value))]
            count = use.arguments.positional + len(use.arguments.keywords)
            if any("signature" in each.entity.traits and evaluator.calls.fits(each, count) for each in functions):
                return None
            if classes:
                return Origin("bare", self._lineage(classes[0]), True) if len(values) == 1 else None
            return self._function_origin(unit, _plain(unit, use.expression))
        return None

    def _function_origin(self, unit: Unit, expression: Expression) -> Origin | None:
        operation, _, *operands = expression
        owners = tuple(each for operand in operands for each in self._evaluator.held(unit, operand))
        types = [each for each in owners if each.kind != "module"]
        if operation not in ("member", "free", "entity", "import") or any(each.kind not in _OWNERS for each in owners):
            return None
        lineage = [ancestor for each in types for ancestor in self._lineage(each)]
        if operation != "member":
            return Origin("self" if types else "bare", lineage, False)
        return Origin(self._access(unit, operands[0], owners[0]), lineage, False) if len(owners) == 1 else None

    def _with_wildcards(self, module: Value) -> list[Ancestor]:
        found = [module]
        for each in found:
            if each.kind != "module" or each.index or not each.unit.is_file:
                return []
            for position in each.entity.bases:
                if not (sources := self._evaluator.held(each.unit, position)):
                    return []
                found += [source for source in sources if source not in found]
        return [ancestor for each in found for ancestor in self._lineage(each)]

    def finds(self, name: str, line: int) -> bool:
        """Tells whether a bare name on a line leads to anything in the project."""
        try:
            return any(self._is_found(*place) and not self._is_standard(*place) for place in self._bare(name, line))
        except TooDeepError:
            return True

    def has_known_surroundings(self, name: str, line: int, inert: Collection[str]) -> bool:
        """Tells whether the types around a bare name inherit nothing from outside the project but `inert` bases."""
        uses = list(self._bare(name, line))
        try:
            around = [self._evaluator.held(unit, each) for unit, at in uses for each in _plain(unit, at)[2:]]
            lineages = [self._lineage(owner) for owners in around for owner in owners]
        except TooDeepError:
            return False
        foreign = {base for found in lineages for each in found for base in each.foreign_bases}
        return bool(uses) and all(around) and foreign <= set(inert)

    def _is_standard(self, unit: Unit, position: int) -> bool:
        """Tells whether a name leads only to our outline of the standard library, which asks for no import."""
        while unit.facts.expressions[position][0] in _WRAPPERS:
            position = unit.facts.expressions[position][2]
        values = self._evaluator.named(unit, position)
        return bool(values) and all(each.kind == "class" and each.unit.is_prelude for each in values)

    def _bare(self, name: str, line: int) -> Iterator[tuple[Unit, int]]:
        for unit, at, _, position in self._uses([name]):
            if at == line and _plain(unit, position)[0] != "member":
                yield unit, position

    def _uses(self, names: Collection[str]) -> Iterator[tuple[Unit, int, bool, int]]:
        if unit := self._unit:
            for use in unit.facts.uses:
                operation, name = _plain(unit, use.expression)[:2]
                if operation in ("member", "free", "free_type") and name in names and use.kind != "imports":
                    yield unit, use.line, use.kind == "calls", use.expression

    def _is_found(self, unit: Unit, position: int) -> bool:
        evaluator, expression = self._evaluator, unit.facts.expressions[position]
        values = evaluator.named(unit, position)
        while expression[0] in _WRAPPERS:
            values += evaluator.named(unit, expression[2])
            expression = unit.facts.expressions[expression[2]]
        _, name, *operands = _plain(unit, position)
        for owner in (each for operand in operands for each in evaluator.held(unit, operand)):
            if owner.kind == "module" and any(each.kind == "external" for each in values):
                return True
            if owner.kind in _OWNERS and any(name in each.members for each in self._lineage(owner)):
                return True
        needs_import = _plain(unit, position)[0] != "member" and unit.language.imports_prelude
        return any(
            each.kind not in ("missing", "external") and not (needs_import and each.unit.is_prelude) for each in values
        )

    def _access(self, unit: Unit, position: int, owner: Value) -> str:
        if unit.facts.expressions[position][0] == "qualified":
            position = unit.facts.expressions[position][2]
        if owner.kind != "instance":
            is_plain = owner.kind != "self" or unit.facts.expressions[position][0] == "self"
            return owner.kind.replace("own_class", "self") if is_plain else "inferred"
        expression = unit.facts.expressions[position]
        if expression[0] == "call" and _are_classes(self._evaluator.held(unit, expression[2])):
            return "new"
        named = self._evaluator.named(unit, expression[2] if expression[0] == "call" else position)
        if len(named) == 1 and named[0].kind in ("variable", "function"):
            unit, expression = named[0].unit, named[0].unit.facts.expressions[named[0].entity.value]
        return "declared" if expression[0] == "instance" else "inferred"

    def _lineage(self, owner: Value) -> list[Ancestor]:
        found = []
        for each in (owner,) if owner.kind == "module" else self._evaluator.members.lineage(owner):
            if each.kind != "external" and each.unit.is_file:
                bases = [(position, self._evaluator.held(each.unit, position)) for position in each.entity.bases]
                foreign = tuple(
                    str(_plain(each.unit, position)[1]).rpartition(".")[2]
                    for position, values in bases
                    if not values or any(base.key is None or base.kind == "external" for base in values)
                )
                definition = each.unit.facts.definitions[max(0, each.entity.definition)]
                found.append(Ancestor(each.unit.path, definition, tuple(each.entity.members), foreign))
        return found


def _plain(unit: Unit, position: int) -> Expression:
    """Returns the name behind what is called or constructed."""
    expression = unit.facts.expressions[position]
    while expression[0] in _WRAPPERS:
        expression = unit.facts.expressions[expression[2]]
    return expression


def _are_classes(values: Values) -> bool:
    return bool(values) and all(each.kind == "class" for each in values)
