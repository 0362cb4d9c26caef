"""Looks names up in modules: imports, re-exports, wildcards, package scope and the prelude."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from store.code.contract.modules import PRELUDE, Location
from store.code.model.facts import Expression
from store.code.resolution import keys
from store.code.resolution.values import Unit, Value, Values, external, merged, missing

if TYPE_CHECKING:
    from store.code.resolution.protocols import Evaluation


class Namespaces:
    def __init__(self, evaluator: "Evaluation") -> None:
        self._evaluator = evaluator
        self._memo = evaluator.memo
        self._workspace = evaluator.workspace

    def imported(self, unit: Unit, specifier: str) -> Values:
        locations = unit.modules.locate(unit.path, specifier)
        return external(unit) if locations is None else self.at(unit, locations)

    def member(self, module: Value, name: str) -> Values:
        """Looks a name up in a module.

        One that is not there gives `missing`, or `external` if it may come from outside.
        """
        return self._memo.ask((module.unit, module.index, name), self._member, module, name)

    def free(self, unit: Unit, expression: Expression) -> Values:
        evaluator, name = self._evaluator, expression[1]
        for operand in expression[2:]:
            owners = evaluator.held(unit, operand)
            found = _present(merged([evaluator.members.of(owner, name) for owner in owners]))
            if expression[0] == "free_type":
                found = tuple(each for each in found if each.kind not in ("variable", "function"))
            if found:
                return found
        module = Value("module", unit, 0)
        found = (
            self.own(module, name)
            or _present(self.at(unit, unit.modules.around(unit.path, name)))
            or self._opened(module, name)
            or self.builtin(unit, name)
        )
        return found or self._undefined(module, name)

    def outside_types(self, unit: Unit, name: str) -> Iterator[Values]:
        """Yields what a name may mean past the types around it: in the file and its package, then further out."""
        module = Value("module", unit, 0)
        own = self.own(module, name)
        if own and not _present(own):  # An import from a library hides all that lies further out.
            return
        yield _present(merged([own, self.at(unit, unit.modules.around(unit.path, name))]))
        yield self._opened(module, name)
        yield self.builtin(unit, name)

    def qualified(self, unit: Unit, member: Expression) -> Values:
        """Reads a chain of members as a type's name behind that of its package."""
        names, expression = [], member
        while expression[0] == "member":
            names.append(expression[1])
            expression = unit.facts.expressions[expression[2]]
        if expression[0] != "free" or not member[1][:1].isupper() or _present(self.free(unit, expression)):
            return ()
        return _present(self.at(unit, unit.modules.around(unit.path, ".".join([expression[1], *names[::-1]]))))

    def builtin(self, unit: Unit, name: str) -> Values:
        return self.own(Value("module", self._workspace.unit(PRELUDE, unit), 0), name)

    def injected(self, unit: Unit, expression: Expression) -> Values:
        """Returns what the nearest provider of this name returns or yields."""
        evaluator, name = self._evaluator, expression[1]
        owners = [value for operand in expression[2:] for value in evaluator.held(unit, operand)]
        for owner in (*owners, *self.at(unit, map(Location, unit.modules.injectors(unit.path)))):
            for provider in evaluator.contents(evaluator.members.of(owner, name)):
                if "provider" in provider.entity.traits:
                    results = evaluator.outcome(provider)
                    return (
                        evaluator.calls.step(tuple(each for each in results if each.unit.is_prelude), "enter")
                        or results
                    )
        return ()

    def endpoint(self, unit: Unit, label: str) -> Values:
        family, _, name = label.partition(" ")
        found = []
        for file in self._workspace.with_endpoint(name):
            definitions = file.facts.definitions
            for index, entity in enumerate(file.facts.entities):
                each = definitions[max(0, entity.definition)]
                if (each.kind, each.name, each.decorators) == ("endpoint", name, (family,)):
                    found.append(Value(entity.kind, file, index))
        return tuple(found)

    def own(self, owner: Value, name: str) -> Values:
        """Looks up a member that the entity itself declares."""
        _, unit, index, _ = owner
        if (key := unit.keys[index]) is not None:
            self._memo.note(keys.member_key(unit.path, key, name))
        position = unit.facts.entities[index].members.get(name)
        return () if position is None else self._evaluator.named(unit, position)

    def _opened(self, module: Value, name: str) -> Values:
        if module.unit.language.explicit_exports or not module.unit.modules.may_be_opened(name):
            return ()
        return _present(self._from_wildcards(module, name))

    def _undefined(self, module: Value, name: str) -> Values:
        language = module.unit.language
        if language.builtins is None or name in language.builtins:
            return external(module.unit)
        from_outside = () if language.explicit_exports else self._from_wildcards(module, name)
        return from_outside or missing(module, name)

    def _member(self, module: Value, name: str) -> Values:
        unit = module.unit
        if unit.is_prelude:
            return self.own(module, name) or ((module,) if name == "default" else external(unit))
        inner = module.key if module.index else ""
        submodules = () if inner else unit.modules.inside(unit.path, name)
        if submodules and self._imports_itself(module, name):
            return self.at(unit, submodules)
        found = self.own(module, name)
        if found or name in module.entity.members:
            return found or _present(self.at(unit, submodules))
        if inner:
            submodules = unit.modules.around(unit.path, f"{inner.partition('#')[0]}.{name}")
        passed_on = self._from_wildcards(module, name)
        return (
            _present(passed_on)
            or _present(self.at(unit, submodules))
            or self._from_exported_value(module, name)
            or tuple(each for each in passed_on if each.kind == "external")[:1]
            or missing(module, name)
        )

    def _imports_itself(self, module: Value, name: str) -> bool:
        """Says whether a module imports this name from itself.

        `from . import name` in a package's own file means the submodule, and is no cycle.
        """
        unit = module.unit
        self._memo.note(keys.member_key(unit.path, "", name))
        expression = unit.facts.expressions[module.entity.members.get(name, 0)]
        if expression[:2] != ("member", name) or unit.facts.expressions[expression[2]][0] != "import":
            return False
        return module in self._evaluator.named(unit, expression[2])

    def _from_wildcards(self, module: Value, name: str) -> Values:
        if name == "default" and module.unit.language.explicit_exports:
            return ()
        unsure: Values = ()
        for source in self._memo.ask(("wildcards", module), self._wildcards, module):
            if source.kind == "external":
                unsure = (source,)
            elif found := self._passed_on(source, name):
                return found
        return unsure

    def _passed_on(self, source: Value, name: str) -> Values:
        if source.kind != "module":
            return _present(self._evaluator.members.of(source, name))
        unit = source.unit
        if unit.is_file and source.index == 0:
            return self.own(source, name)
        return self.own(source, name) if unit.is_prelude else _present(self.member(source, name))

    def _wildcards(self, module: Value) -> Values:
        """Lists every module whose names this one passes on, at any remove, nearest first.

        Loops among them are common.
        """
        found = {module: None}
        pending = [module]
        for each in pending:
            self._evaluator.note_details(each)
            bases = each.entity.bases
            for position in bases if each.unit.language.hoists else reversed(bases):
                for source in self._evaluator.held(each.unit, position):
                    if source not in found:
                        found[source] = None
                        pending += [source] if source.kind == "module" else []
        return tuple(found)[1:]

    def _from_exported_value(self, module: Value, name: str) -> Values:
        """Looks a name up in the value that a module exports.

        A CommonJS module is the value that it assigns, and that value is its default export.
        """
        evaluator = self._evaluator
        evaluator.note_details(module)
        exported = evaluator.named(module.unit, module.entity.value)
        found = _present(merged([evaluator.members.of(each, name) for each in evaluator.contents(exported)]))
        if not found and name == "default" and module.unit.language.explicit_exports:
            return exported or (module,)
        return found

    def at(self, asker: Unit, locations: Iterable[Location]) -> Values:
        groups = []
        for path, names in locations:
            if self._workspace.is_unreadable(path):
                groups.append(external(asker))
                continue
            values: Values = (Value("module", self._workspace.unit(path, asker), 0),)
            for name in names:
                values = merged([self._declared_in(each, name) for each in self._evaluator.contents(values)])
            groups.append(values)
        return merged(groups)

    def _declared_in(self, owner: Value, name: str) -> Values:
        return self.own(owner, name) if owner.unit.is_file else self._evaluator.members.of(owner, name)


def _present(values: Values) -> Values:
    return tuple(value for value in values if value.kind not in ("missing", "external"))
