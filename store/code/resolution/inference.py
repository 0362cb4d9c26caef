"""Infers the type of a value that nothing declares, from what its own file passes for it, or else from its members.

A type is a candidate when it has all the members that are used on the value. A member is linked only if the candidates
agree on its declaration, and the evidence makes a library's object unlikely. No answer needs a finished graph.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from store.code.contract.language import InferenceRules
from store.code.model.facts import ANY_COUNT, OPAQUE, Expression
from store.code.model.graph import plain_key
from store.code.model.languages import is_test
from store.code.resolution.name_evidence import named_like, standard_members, value_name, words_of
from store.code.resolution.usage import NOT_CALLED, Asked, Demands, Offer, demands_of, offers_named
from store.code.resolution.values import Unit, Value, Values, merged

if TYPE_CHECKING:
    from store.code.resolution.protocols import Evaluation

MAX_DECLARERS = 80  # A name that more types declare says nothing, and reading them all is slow.
MAX_ORIGIN_DEPTH = 3  # Fields and results between a value and where it came from.
KEPT_DEMANDS = 256  # Files. One is asked about mostly while it and its neighbours are resolved.
CONVINCING = 2
"""A member weighs 1, and so does a value's being named for its type. See `InferenceRules.trusts_one_name` for more."""


class _Declarer(NamedTuple):
    type: Value
    name: str
    offer: Offer


class _Ancestry(NamedTuple):
    ours: Values
    """A type and its bases in the project."""
    has_foreign_base: bool
    has_catch_all: bool


class Inference:
    def __init__(self, evaluator: "Evaluation") -> None:
        self._evaluator = evaluator
        self._memo = evaluator.memo
        self._demands = lru_cache(KEPT_DEMANDS)(_demands_of)
        self.counts_arguments = True

    def member(self, unit: Unit, expression: Expression, owners: Values, found: Values) -> Values:
        """Looks for a member whose owner is unknown, or is of a type that leaves it to its subtypes."""
        _, name, receiver = expression
        rules = _rules(unit)
        if not owners and (passed := self._of_passed(unit, receiver, name)):
            return passed
        if name in standard_members(rules.standard).universal or not name.lstrip("_#")[:1].isalpha():
            return ()
        if owners:
            is_lacking = rules.any_receiver and all(each.kind == "missing" for each in found)
            return self._in_subtypes(unit, owners, name) if is_lacking else ()
        if not self._may_be_ours(unit, receiver):
            return ()
        asked = self._demands(unit).asked.get(receiver) or (Asked(name, ANY_COUNT),)
        own = next((each for each in asked if each.name == name), None)
        if own is None:
            return ()
        held_as = value_name(unit, receiver)
        types = self._memo.ask(("types", unit, asked, held_as), self._types, unit, asked, held_as)
        if not types and len(asked) > 1 and self._all_are_known(unit, asked):
            types = self._types(unit, (own,), held_as)
        return self._agreed(types, own, topmost=True)

    def own_member(self, unit: Unit, expression: Expression) -> Values:
        """Looks for a bare name that the type around it lacks."""
        name = expression[1]
        if not name[0].islower() or name in standard_members(_rules(unit).standard).names:
            return ()
        return self._in_subtypes(unit, self._evaluator.held(unit, expression[2]), name)

    def shared(self, methods: Values) -> Values:
        """Finds the declaration that the methods of a value's several types all are or override."""
        types = [each.receiver for each in methods if each.kind == "function" and each.receiver]
        name = str(methods[0].key).rpartition(".")[2].partition("#")[0]
        return self._agreed(types, Asked(name, ANY_COUNT)) if len(types) == len(methods) else ()

    def _of_passed(self, unit: Unit, receiver: int, name: str) -> Values:
        """Finds a member on the project's types that calls pass for a value."""
        types = self._passed(unit, receiver)
        found = merged([self._evaluator.members.of(each, name) for each in types])
        return tuple(each for each in found if each.kind in ("function", "variable") and each.unit.is_file)

    def _passed(self, unit: Unit, position: int) -> Values:
        if unit.facts.expressions[position][0] not in ("untyped", "union", "member", "call", "callee", "free"):
            return ()
        return self._memo.ask(("passed", unit, position), self._read_passed, unit, position)

    def _read_passed(self, unit: Unit, position: int) -> Values:
        evaluator = self._evaluator
        operation, _, *operands = unit.facts.expressions[position]
        if operation == "union":
            return merged([self._passed(unit, each) for each in operands])
        if operation == "untyped":
            given = merged([evaluator.held(unit, each) or self._passed(unit, each) for each in operands])
            return merged((each.seen_as("instance"),) for each in given if each.kind in ("instance", "self"))
        return merged([self._passed(*each) for each in self._sources(unit, position)])

    def _sources(self, unit: Unit, position: int) -> Iterator[tuple[Unit, int]]:
        """Yields the expressions that fill the field, or the reader of a field, from which a value is taken."""
        expression = unit.facts.expressions[position]
        is_call = expression[0] == "call"
        if is_call and (len(expression) > 3 or not _rules(unit).any_receiver):
            return
        for each in self._evaluator.named(unit, expression[2] if is_call else position):
            if each.kind == ("function" if is_call else "variable") and each.unit.language.inference:
                self._evaluator.note_details(each)
                yield each.unit, each.entity.value

    def _in_subtypes(self, unit: Unit, owners: Values, name: str) -> Values:
        bases = {each[1:3] for each in owners if each.kind in ("instance", "self")}
        declarers = self._declarers(unit, name) if bases else ()
        lineage = self._evaluator.members.lineage
        subtypes = [each.type for each in declarers if any(base[1:3] in bases for base in lineage(each.type)[1:])]
        is_sure = owners[0].kind == "self" or len(subtypes) == len(declarers) if subtypes else False
        return self._agreed(subtypes, Asked(name, ANY_COUNT)) if is_sure else ()

    def _types(self, unit: Unit, asked: Sequence[Asked], held_as: str) -> Values:
        """Finds the types that a value with these members may have, if the evidence is enough."""
        standard = standard_members(_rules(unit).standard)
        wanted = [each for each in asked if each.name not in standard.universal]
        telling = {each.name: self._declarers(unit, each.name) for each in wanted if each.name not in standard.names}
        weights = {name: self._weight(declarers, _rules(unit)) for name, declarers in telling.items()}
        declared = {each.type: None for found in telling.values() for each in found} if any(weights.values()) else {}
        if not declared or any(each.key is None for each in declared):
            return ()
        words = words_of(held_as)
        named = self._types_named(unit, words)
        if sum(weights.values()) < CONVINCING and not (
            named or named_like(words, {each: (each,) for each in declared})
        ):
            return ()
        question = "suiting", tuple(wanted), tuple(named), tuple(telling), unit.modules, is_test(unit.path)
        types = self._memo.ask(question, self._suiting, (*named, *declared), wanted, telling, named)
        alike = named_like(words, {each: self._ancestry(each).ours for each in types if each.unit is not unit})
        types = alike or types
        weight = sum(weights.get(each.name, 0) for each in wanted if types and self._find(types[0], each))
        return tuple(types) if weight and weight + bool(alike) >= CONVINCING else ()

    def _suiting(
        self, starts: Values, wanted: Sequence[Asked], telling: Mapping[str, list[_Declarer]], named: Sequence[Value]
    ) -> list[Value]:
        """Keeps those of some types and their bases that suit the members. Many files ask the same."""
        candidates = {base: None for each in starts for base in self._ancestry(each).ours}
        holders = {name: {each.type for each in found} for name, found in telling.items()}
        return [each for each in candidates if self._suits(each, wanted, holders, each in named)]

    def _suits(self, owner: Value, wanted: Sequence[Asked], holders: Mapping[str, set[Value]], is_named: bool) -> bool:
        """Says whether a type has all these members, or may have those that it does not show.

        `holders` has the types that declare each member which the standard library lacks, and rules most types out.
        """
        ancestry = self._ancestry(owner)
        absent = {name for name, types in holders.items() if types.isdisjoint(ancestry.ours)}

        def may_lack(name: str) -> bool:
            is_foreign = name not in holders or (is_named and not holders[name])
            return ancestry.has_catch_all or (ancestry.has_foreign_base and is_foreign)

        if not all(map(may_lack, absent)):
            return False
        has_any = False
        for each in wanted:
            if each.name not in absent and self._find(owner, each):
                has_any = True
            elif not may_lack(each.name):
                return False
        return has_any

    def _ancestry(self, owner: Value) -> _Ancestry:
        return self._memo.ask(("ancestry", owner), self._read_ancestry, owner) or _Ancestry((), False, False)

    def _read_ancestry(self, owner: Value) -> _Ancestry:
        lineage, rules = self._evaluator.members.lineage(owner), _rules(owner.unit)
        ours = tuple(Value("class", each.unit, each.index) for each in lineage if _is_ours(each))
        has_catch_all = bool(rules.catch_all and self._find(owner, Asked(rules.catch_all, ANY_COUNT)))
        return _Ancestry(ours, any(each.kind == "external" for each in lineage), has_catch_all)

    def _all_are_known(self, unit: Unit, asked: Sequence[Asked]) -> bool:
        standard = standard_members(_rules(unit).standard)
        return all(each.name in standard.names or self._declarers(unit, each.name) for each in asked)

    def _agreed(self, types: Sequence[Value], asked: Asked, topmost: bool = False) -> Values:
        """Returns the nearest declaration of a member that all these types have or override.

        The `topmost` one is still right where the members of one subtype were used only after a test for it.
        """
        members = self._evaluator.members
        chains = [[level[0][1:3] for level in members.levels(each, asked.name)] for each in types]
        levels = members.levels(types[0], asked.name) if types else ()
        shared = [level for level in levels if all(level[0][1:3] in chain for chain in chains)]
        fitting = [found for level in shared if level[0].unit.is_file and (found := self._fitting(level, asked))]
        return members.bound(types[0].seen_as("instance"), fitting[-1 if topmost else 0]) if fitting else ()

    def _find(self, owner: Value, asked: Asked) -> Values:
        return self._memo.ask(("fitting", owner, asked), self._read_fitting, owner, asked)

    def _read_fitting(self, owner: Value, asked: Asked) -> Values:
        levels = self._evaluator.members.levels(owner, asked.name)
        return next(filter(None, (self._fitting(level, asked) for level in levels)), ())

    def _fitting(self, members: Values, asked: Asked) -> Values:
        calls = self._evaluator.calls
        if len(members) > 1 and members[0].unit.language.separate_statics:
            members = self._evaluator.members.of_side(members, on_class=False)
        if members[0].unit.language.separate_methods:
            members = tuple(each for each in members if (each.kind == "function") == (asked.count != NOT_CALLED))
        if asked.count < 0 or not self.counts_arguments:
            return members
        return tuple(each for each in members if each.kind != "function" or calls.fits(each, asked.count))

    def _types_named(self, unit: Unit, words: Sequence[str]) -> list[Value]:
        """Finds the types that a value is named for: `inner_context` for an `InnerContext`, or else a `Context`."""
        for start in range(len(words)):
            name = "".join(word.capitalize() for word in words[start:])
            if types := [each.type for each in self._offers(unit, name) if each.offer.role == "type"]:
                return types
        return []

    def _declarers(self, unit: Unit, name: str) -> list[_Declarer]:
        found = self._offers(unit, name) or (self._offers(unit, name[:-1]) if name.endswith("=") else ())
        return [each for each in found if each.offer.role in ("method", "data")]

    def _offers(self, unit: Unit, name: str) -> Sequence[_Declarer]:
        with_tests = is_test(unit.path)
        return self._memo.ask(("offers", name, unit.modules, with_tests), self._read_offers, unit, name, with_tests)

    def _read_offers(self, asker: Unit, name: str, with_tests: bool) -> Sequence[_Declarer]:
        found: list[_Declarer] = []
        for unit in self._evaluator.workspace.offering(name, asker, with_tests):
            offers = offers_named(unit.facts, name)
            found += [_Declarer(Value("class", unit, each.owner), name, each) for each in offers]
            if len(found) > MAX_DECLARERS:
                return ()
        return found

    def _may_be_ours(self, unit: Unit, position: int) -> bool:
        origins = self._origins(unit, position, MAX_ORIGIN_DEPTH)
        return "library" not in origins and (_rules(unit).any_receiver or "parameter" in origins)

    def _origins(self, unit: Unit, position: int, depth: int) -> set[str]:
        """Says whether a value of unknown type was passed in as a `parameter`, or comes from a `library`."""
        operation, _, *operands = unit.facts.expressions[position]
        if operation == "untyped":
            return {"parameter"}
        if operation == "union":
            return {origin for each in operands for origin in self._origins(unit, each, depth)}
        origins: set[str] = set()
        if depth and (operation == "member" or (operation == "call" and _rules(unit).any_receiver)):
            named = operands[0] if operation == "call" else position
            for each in self._evaluator.named(unit, named):
                if each.kind == "external" and not _is_bare_call(unit, named):
                    origins.add("library")
                elif each.kind in ("variable", "function") and each.entity.value > OPAQUE:
                    self._evaluator.note_details(each)
                    origins |= self._origins(each.unit, each.entity.value, depth - 1)
        return origins

    def _weight(self, declarers: Sequence[_Declarer], rules: InferenceRules) -> int:
        """Weighs a member that the project declares and the standard library does not."""
        if all(each.offer.definition in self._demands(each.type.unit).forwarders for each in declarers):
            return 0
        is_method = all(each.offer.role == "method" for each in declarers)
        return 2 if rules.trusts_one_name and is_method and len(words_of(declarers[0].name)) > 1 else 1


def are_rivals(unit: Unit, callees: Values) -> bool:
    """Says whether a call's receiver was given several types in turn, of whose methods it runs only one."""
    if not (unit.language.inference and unit.language.inference.any_receiver):
        return False
    return len({(each.unit, plain_key(each.key)) for each in callees if each.kind == "function" and each.key}) > 1


def _is_ours(base: Value) -> bool:
    return base.kind != "external" and base.key is not None


def _demands_of(unit: Unit) -> Demands:
    return demands_of(unit.facts, _rules(unit))


def _is_bare_call(unit: Unit, position: int) -> bool:
    """Says whether a callee is a plain name. Even one that is not the project's may give back the project's values."""
    expression = unit.facts.expressions[position]
    operation, name = (unit.facts.expressions[expression[2]] if expression[0] == "callee" else expression)[:2]
    return bool(operation == "free" and name[:1].islower())


def _rules(unit: Unit) -> InferenceRules:
    assert unit.language.inference, "Only files of such a language are asked about."
    return unit.language.inference
