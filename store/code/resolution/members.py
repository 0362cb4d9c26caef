"""Looks up the members of classes, instances and objects: inheritance, mixins, `super` and type parameters."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from store.code.model.facts import ADDED_BASE
from store.code.resolution.values import (
    RECEIVER,
    Given,
    Unit,
    Value,
    Values,
    class_of,
    external,
    merged,
    missing,
    plain,
    substitute,
)

if TYPE_CHECKING:
    from store.code.resolution.protocols import Evaluation

_ON_CLASS = ("class", "own_class")


class Members:
    def __init__(self, evaluator: "Evaluation") -> None:
        self._evaluator = evaluator
        self._memo = evaluator.memo

    def of(self, owner: Value, name: str) -> Values:
        kind = owner.kind
        if kind == "module":
            return self._evaluator.namespaces.member(owner, name)
        if kind in ("external", "tuple"):
            return (
                external(owner.unit) if kind == "external" else self.of(self._evaluator.calls.as_sequence(owner), name)
            )
        return self._memo.ask((owner, name), self._of, owner, name)

    def lineage(self, value: Value) -> Values:
        """Lists a type and its bases in the order of look-up, each with its type arguments.

        A base may be `external`.
        """
        return self._memo.ask(("lineage", value.unit, value.index), self._lineage, value.unit, value.index)

    def generics(self, generic: Value) -> Values:
        """Lists the type parameters that a type declares, or else those that its bases mention."""
        evaluator = self._evaluator
        evaluator.note_details(generic)
        entity = generic.entity
        if entity.generics or entity.kind != "class" or generic.unit.language.hoists:
            return tuple(value for position in entity.generics for value in evaluator.named(generic.unit, position))
        bases = (generic.unit.facts.expressions[position] for position in reversed(entity.bases))
        mentioned = (evaluator.held(generic.unit, operand) for base in bases for operand in base[3:])
        return tuple(value for value in merged(mentioned) if value.kind == "typevar")

    def inherited(self, owner: Value, name: str) -> Values:
        """Finds the nearest member of this name along each of the type's bases."""
        return merged([next(self.levels(base, name), ()) for base in self._bases(owner) if base.kind != "external"])

    def _of(self, owner: Value, name: str) -> Values:
        evaluator, kind = self._evaluator, owner.kind
        if kind in ("typevar", "class_of"):
            bounds = evaluator.outcome(owner.seen_as("typevar"))
            return merged(
                [self.of(each, name) for each in (bounds if kind == "typevar" else merged(map(class_of, bounds)))]
            )
        if name == owner.unit.language.class_member and kind in ("instance", "self"):
            return class_of(owner)
        found = next(self.levels(owner, name), ())
        if not found:
            return self._absent(owner, name)
        if owner.unit.language.separate_statics and _is_method_name(name) and kind in (*_ON_CLASS, "instance"):
            on_class = kind in _ON_CLASS  # A class may also have a mixin's methods, but no instance has its class's.
            levels = self.levels(owner, name)
            found = next((each for each in levels if on_class in map(self._is_static, each)), found if on_class else ())
        if len(found) > 1 and owner.unit.language.separate_methods:
            found = tuple(each for each in found if each.kind != "function") or found
        if len(found) > 1:
            found = self.of_side(found, kind in _ON_CLASS)
        if kind == "object":
            return substitute(found, owner.given)
        return self.bound(owner, found)

    def of_side(self, namesakes: Values, on_class: bool) -> Values:
        """Keeps the members of the class, or those of its instances, if there are any."""
        return tuple(each for each in namesakes if self._is_static(each) == on_class) or namesakes

    def _absent(self, owner: Value, name: str) -> Values:
        lineage = self.lineage(owner)
        if owner.kind == "function":
            return external(owner.unit) if name in ("bind", "call", "apply") else ()
        if owner.unit.is_prelude or (
            owner.kind == "super" and any(not each.unit.is_file or each.kind == "external" for each in lineage)
        ):
            return external(owner.unit)
        if name in owner.entity.members or owner.key is None:
            return ()
        return missing(owner, name)

    def levels(self, owner: Value, name: str) -> Iterator[Values]:
        """Yields the members of this name in each type that has some, in the order of look-up.

        The bases are not asked for until they are needed: one of them may be named through this very type.
        """
        if found := () if owner.kind == "super" else self.at_level(plain("class", owner.unit, owner.index), name):
            yield found
        for each in self.lineage(owner)[1:]:
            if each.kind != "external" and (inherited := self.at_level(each, name)):
                yield (found := substitute(inherited, each.given))
        may_forward = not found and owner.kind in ("instance", "self") and owner.unit.is_file
        if may_forward and owner.unit.language.forwarder not in ("", name):
            yield from self._memo.ask(("forwarded", owner, name), self._forwarded, owner, name)

    def _forwarded(self, owner: Value, name: str) -> list[Values]:
        methods = (each for each in self.of(owner, owner.unit.language.forwarder) if each.kind == "function")
        targets = (each for each in merged(map(self._evaluator.outcome, methods)) if each.kind == "instance")
        return [self.bound(each, level) for each in targets for level in self.levels(each, name)]

    def bound(self, owner: Value, found: Values) -> Values:
        """Returns members as this owner offers them."""
        receiver = owner.seen_as("self") if owner.kind == "super" else owner
        given: Given = ((RECEIVER, (receiver,)), *owner.given)
        if owner.unit.language.syntax.owner and (owner.given or len(found) > 1):
            found = self._inherent(found)
            given += tuple(pair for each in found for pair in self._renamed(each, owner))
        return substitute(found, given)

    def _inherent(self, found: Values) -> Values:
        """Drops the methods that implement a trait's, where the type has one of its own."""
        for each in found:
            self._evaluator.note_details(each)
        if any(each.kind == "function" and len(each.entity.bases) == 1 for each in found):
            return tuple(each for each in found if len(each.entity.bases) < 2)
        return found

    def _renamed(self, method: Value, owner: Value) -> Given:
        """Passes the owner's type arguments on to the parameters that a detached method declares for them."""
        if not owner.given or "detached" not in method.entity.traits:
            return ()
        known = dict(owner.given)
        return tuple(
            ((each.unit, each.index), known[key])
            for written in self._evaluator.held(method.unit, method.entity.bases[0])
            for key, values in written.given
            for each in values
            if each.kind == "typevar" and known.get(key)
        )

    def at_level(self, owner: Value, name: str) -> Values:
        """Finds the members of this name that the type itself declares, in any file."""
        if name in owner.unit.language.overloaded:
            return merged([self._evaluator.namespaces.own(owner, name), self._added(owner, name)])
        own = self._evaluator.namespaces.own(owner, name)
        if own and own[0].kind == "function" and owner.unit.language.overloads:  # Other parts may add overloads.
            self._evaluator.note_details(owner)
            return own + self._added(owner, name) if "partial" in owner.entity.traits else own
        if own and owner.unit.language.separate_statics and _is_method_name(name):
            sides = set(map(self._is_static, own))  # Another file may reopen the type for the other side.
            return own + tuple(each for each in self._added(owner, name) if self._is_static(each) not in sides)
        return own or self._added(owner, name)

    def added_to_primitive(self, unit: Unit, owner: Value, name: str) -> Values:
        """Finds the method that a project's trait adds to a number or a string. Conversions are mostly standard."""
        if not owner.unit.is_prelude or owner.kind not in ("class", "instance") or name in unit.language.overloaded:
            return ()
        if owner.entity.generics:  # A container in the prelude stands for several.
            return ()
        primitive = owner.unit.facts.definitions[owner.entity.definition].name
        places = unit.modules.added(unit.path, primitive, name)
        return self.bound(owner, self._evaluator.namespaces.at(unit, places))

    def _added(self, owner: Value, name: str) -> Values:
        """Finds a member that another file declares for this type."""
        unit, key = owner.unit, owner.key
        if not key or not unit.language.shared_names:
            return ()
        found = self._evaluator.namespaces.at(unit, unit.modules.added(unit.path, key.partition("#")[0], name))
        return tuple(each for each in found if self._belongs_to(each, owner))

    def _belongs_to(self, member: Value, owner: Value) -> bool:
        self._evaluator.note_details(member)
        if "detached" not in member.entity.traits:
            return True
        return any(each[1:3] == owner[1:3] for each in self._evaluator.held(member.unit, member.entity.bases[0]))

    def _added_bases(self, owner: Value) -> Values:
        evaluator, unit, key = self._evaluator, owner.unit, owner.key
        if not key or not unit.language.shared_names:
            return ()
        blocks = evaluator.namespaces.own(owner, ADDED_BASE) + self._added(owner, ADDED_BASE)
        generic = owner._replace(given=tuple((each[1:3], (each,)) for each in (self.generics(owner) if blocks else ())))
        groups = [substitute(evaluator.outcome(each), self._renamed(each, generic)) for each in blocks]
        for part in evaluator.namespaces.at(unit, unit.modules.parts(unit.path, key.partition("#")[0])):
            evaluator.note_details(part)
            groups += [evaluator.held(part.unit, position) for position in part.entity.bases]
        return merged(groups)

    def _is_static(self, member: Value) -> bool:
        self._evaluator.note_details(member)
        return "static" in member.entity.traits

    def _bases(self, owner: Value) -> Values:
        evaluator, entity = self._evaluator, owner.entity
        evaluator.note_details(owner)
        if entity.kind not in ("class", "object"):
            return ()
        bases = merged([*(evaluator.held(owner.unit, position) for position in entity.bases), self._added_bases(owner)])
        return tuple(each for each in bases if each.kind in ("instance", "object", "module", "external"))

    def _lineage(self, unit: Unit, index: int) -> Values:
        """Orders the bases depth first, with a shared base after the last type that has it.

        That is Python's order in all but odd cases.
        """
        order = [owner := plain("class", unit, index)]
        for base in self._bases(owner):
            if base.kind == "external":
                order.append(base)
            else:
                order += [_composed(each, base) for each in self.lineage(base)]
        last = {(each.kind, each.unit, each.index): position for position, each in enumerate(order)}
        return (owner, *(order[position] for position in sorted(last.values()) if order[position][:3] != owner[:3]))


def _composed(ancestor: Value, base: Value) -> Value:
    """Puts the ancestor's type arguments in the terms of the type that names the base."""
    if not (ancestor.given or base.given):
        return ancestor
    if (ancestor.unit, ancestor.index) == (base.unit, base.index):
        return ancestor._replace(given=base.given)
    return ancestor._replace(given=tuple((key, substitute(values, base.given)) for key, values in ancestor.given))


def _is_method_name(name: str) -> bool:
    """Tells a Ruby method from a constant or an instance variable."""
    return not (name[:1].isupper() or name.startswith("@"))
