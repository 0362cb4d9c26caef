"""Finds where a file mentions a name, and the other names under which it passes on what bears that name.

A use in another file can lead to a definition only by spelling its name or one of those, unless the language implies
the use. So following them from file to file finds all users without resolving the whole project.
"""

from collections.abc import Collection, Iterable
from contextlib import suppress

from store.code.model.facts import Facts
from store.code.resolution.evaluator import Evaluator
from store.code.resolution.memo import TooDeepError
from store.code.resolution.values import RECEIVER, Unit, Value
from store.records import NamedTuple

WHOLE_MODULE = "default"
"""Stands for a module's own value or its default export, which each importer names as it likes."""
_LOOKING_OUTWARDS = ("free", "free_type")
"""Their operands are the enclosing types, which are no part of what they name."""
_HOLDERS = ("variable", "function", "alias", "module")
_CLASSES = ("class", "own_class")


class Sought(NamedTuple):
    name: str
    with_heirs: bool = False
    """The classes that inherit from one of this name count too, as calling them may run its constructor."""


def mentions(facts: Facts, words: Collection[str], sought: Sought) -> set[int]:
    """Returns the positions of the expressions that spell one of the words, or are made of one that does."""
    words = {word.rstrip("!") or word for word in words}  # A macro is imported without its mark.
    found: set[int] = set()
    pending: list[tuple[int, Iterable[int]]] = []
    for position, (operation, label, *operands) in enumerate(facts.expressions):
        if operation == "entity":
            entity = facts.entities[label]
            label = facts.definitions[entity.definition].name if entity.definition > 0 else ""
            operands = [entity.value, *(entity.bases if entity.kind != "class" or sought.with_heirs else ())]
        if isinstance(label, str) and (label in words or (not label.isidentifier() and any(w in label for w in words))):
            found.add(position)
        elif operands and operation not in _LOOKING_OUTWARDS:
            pending.append((position, operands))
    while True:  # An entity may come before its value, so one pass does not do.
        count = len(found)
        found.update(position for position, operands in pending if not found.isdisjoint(operands))
        if len(found) == count:
            return found


def passed_on(evaluator: Evaluator, unit: Unit, sought: Sought, positions: Collection[int]) -> set[str]:
    """Returns the names of the members, among those with these expressions, that are, hold or return what is sought."""
    entities = unit.facts.entities
    offered = [(WHOLE_MODULE, entities[0].value), *(pair for entity in entities for pair in entity.members.items())]
    names = set()
    for name, position in offered:
        if position in positions and name != sought.name:
            with suppress(TooDeepError):
                if _gives(evaluator, evaluator.named(unit, position), sought):
                    names.add(name)
    return names


def _gives(evaluator: Evaluator, values: Iterable[Value], sought: Sought) -> bool:
    pending, seen = list(values), set()
    for value in pending:
        if value in seen or value.kind == "external":
            continue
        seen.add(value)
        if _is_sought(evaluator, value, sought):
            return True
        pending += [each for key, given in value.given if key != RECEIVER for each in given]
        if value.kind in _HOLDERS:
            outcome = evaluator.outcome(value)
            pending += [each.seen_as("class") for each in outcome] if value.kind == "alias" else outcome
        if value.kind == "module":
            pending += evaluator.namespaces.own(value, WHOLE_MODULE)
    return False


def _is_sought(evaluator: Evaluator, value: Value, sought: Sought) -> bool:
    if value.kind == "missing":
        return value.given[0][0] == sought.name
    if value.kind not in (*_HOLDERS, *_CLASSES):
        return False
    bearers = evaluator.members.lineage(value) if sought.with_heirs and value.kind in _CLASSES else (value,)
    return any(each.key and each.unit.facts.definitions[each.entity.definition].name == sought.name for each in bearers)
