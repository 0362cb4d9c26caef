"""Turns one file's uses into links. It serves every language, and reads the codebase only through a workspace."""

from collections.abc import Collection
from contextlib import suppress

from store.code.contract.language import LoadLanguage
from store.code.model.facts import SHIM, VARIANT, Use
from store.code.model.graph import Arguments, Confidence, Link, Loose, Resolution
from store.code.model.languages import language_of
from store.code.resolution.absences import Absences
from store.code.resolution.carriers import Sought, passed_on
from store.code.resolution.evaluator import Evaluator
from store.code.resolution.inference import are_rivals
from store.code.resolution.memo import Memo, TooDeepError
from store.code.resolution.overrides import detached_methods, overridden_from_outside, same_shape
from store.code.resolution.values import Unit, Value, Values, external
from store.code.resolution.workspace import Codebase, ReadPrelude, Workspace, parse_prelude

_DEFINED = frozenset({"module", "class", "function", "variable", "alias"})
_CLASSES = ("class", "own_class")

_Target = tuple[Confidence, str, str, Arguments | None]
_Lack = tuple[str, tuple[str, str] | None]
"""With `_Target`, the fields of a `Loose` and of a `Link` that their use does not give."""


class Resolver:
    """Resolves the files of one codebase.

    It remembers what it has read, so make a new one when the codebase has changed.
    """

    def __init__(
        self,
        codebase: Codebase,
        load_language: LoadLanguage,
        read_prelude: ReadPrelude = parse_prelude,
        infers: bool = True,
    ) -> None:
        """With `infers`, a value of unknown type is taken for the type that its uses point to."""
        self._memo = Memo()
        self._workspace = Workspace(codebase, self._memo, load_language, read_prelude)
        self._evaluator = Evaluator(self._workspace, self._memo, infers)

    def resolve(self, path: str, only: Collection[Use] | None = None) -> Resolution:
        """Resolves what a file's methods override, and all of its uses or `only` some."""
        unit = self._workspace.file(path)
        if unit is None:
            return Resolution("", [], [], set())
        linker = FileLinker(self._evaluator, unit)
        linker.link_all(only)
        module = unit.modules.name(path)
        unit.answers.clear()  # Other files ask for few of them, and they are most of what a resolver holds.
        return Resolution(module, list(linker.links), list(linker.loose.values()), self._memo.finish_file())

    def module_of(self, path: str) -> str:
        unit = self._workspace.file(path)
        return unit.modules.name(path) if unit else ""

    def passed_on(self, path: str, sought: Sought, positions: Collection[int]) -> set[str]:
        """Returns the other names by which some expressions of a file offer what is sought."""
        unit = self._workspace.file(path)
        names = passed_on(self._evaluator, unit, sought, positions) if unit else set()
        self._memo.finish_file()
        return names

    def absences(self, path: str) -> Absences:
        """Returns the means to ask what a file's uses fail to find."""
        return Absences(self._evaluator, self._workspace.file(path))

    def locate(self, specifier: str, importer: str) -> list[str]:
        """Finds the files that this import would mean in that file. It reads manifests and no facts."""
        language, workspace = language_of(importer), self._workspace
        locations = workspace.modules(workspace.load_language(language)).locate(importer, specifier) if language else ()
        found = [location.path for location in locations or () if self._workspace.exists(location.path)]
        self._memo.finish_file()
        return found


class FileLinker:
    """Gathers the links and the loose ends of one file's uses."""

    def __init__(self, evaluator: Evaluator, unit: Unit) -> None:
        self.links: dict[Link, None] = {}
        self.loose: dict[object, Loose] = {}
        self._evaluator = evaluator
        self._unit = unit
        self._named: dict[int, Values] = {}
        self._outcomes: dict[tuple[str, int, Arguments | None], tuple[Values, list[_Target], list[_Lack]]] = {}
        self._targets: list[_Target] = []
        self._lacks: list[_Lack] = []

    def link(self, use: Use) -> Values:
        """Links one use, and returns what it names. Uses that differ only in their place are resolved once."""
        source, kind, line, expression, arguments = use
        outcome = self._outcomes.get((kind, expression, arguments))
        if outcome is None:
            self._targets, self._lacks = [], []
            outcome = self._outcomes[kind, expression, arguments] = self._resolve(use), self._targets, self._lacks
        values, targets, lacks = outcome
        for confidence, path, key, passed in targets:
            self.links[tuple.__new__(Link, (source, kind, confidence, line, path, key, passed))] = None
        for name, missing_from in lacks:
            loose = tuple.__new__(Loose, (source, kind, name, line, arguments, missing_from))
            is_vague = kind == "references" and missing_from is None  # One for each user is evidence enough.
            self.loose.setdefault((source, name) if is_vague else loose, loose)
        return values

    def _resolve(self, use: Use) -> Values:
        try:
            values = self._named.get(use.expression)
            if values is None:
                values = self._named[use.expression] = self._evaluator.named(self._unit, use.expression)
            if use.kind == "references":
                self._reference(use, values)
            elif use.kind == "calls":
                self._call(use, values)
            else:
                (self._import if use.kind == "imports" else self._base)(use, values)
        except TooDeepError:
            self._unresolved(use, ())
            return ()
        return values

    def link_all(self, only: Collection[Use] | None = None) -> None:
        uses = self._unit.facts.uses
        for use in uses if only is None else filter(only.__contains__, uses):
            self.link(use)
        for index, entity in enumerate(self._unit.facts.entities):
            if entity.kind == "class" and entity.bases:
                with suppress(TooDeepError):
                    self._overrides(Value("class", self._unit, index))
        for method in detached_methods(self._unit):
            with suppress(TooDeepError):
                self._override(method, overridden_from_outside(self._evaluator, method))

    def _reference(self, use: Use, values: Values) -> None:
        linked = False
        for value in values:
            linked |= self._link(value)
        if not linked:
            self._unresolved(use, values)

    def _base(self, use: Use, values: Values) -> None:
        types = tuple(each for each in values if each.kind in ("class", "alias"))
        held = () if types else self._evaluator.calls.callables(self._evaluator.contents(values))
        self._reference(use, types or tuple(each for each in held if each.kind == "class") or values)

    def _import(self, use: Use, values: Values) -> None:
        expression = self._unit.facts.expressions[use.expression]
        if expression[0] == "member":
            modules = self._evaluator.named(self._unit, expression[2])
            if not modules:
                return self._unresolved(use._replace(expression=expression[2]), ())
            for module in modules:
                self._link(module)
        return self._reference(use, values)

    def _call(self, use: Use, values: Values) -> None:
        calls = self._evaluator.calls
        if len(values) > 1:
            values = self._in_build(use, values)
            values = tuple(each for each in values if not self._is_only_a_type(each)) or values
            if use.arguments and not use.arguments.spread:
                values = calls.fitting(values, use.arguments.positional + len(use.arguments.keywords))
        confidence, linked = _of_choice(values, "resolved"), False
        if len(values) > 1 and (inference := self._evaluator.inference) and are_rivals(self._unit, values):
            confidence = "possible"
            for shared in inference.shared(values):
                self._call_one(use, shared, "resolved")
        for value in values:
            linked |= self._call_one(use, value, confidence)
        if not linked:
            self._unresolved(use, values)

    def _in_build(self, use: Use, values: Values) -> Values:
        """Keeps the callees that are built together with this file, and links their other variants as possible."""
        paths = list(dict.fromkeys(each.unit.path for each in values if each.kind in _DEFINED))
        built = self._unit.modules.built_with(self._unit.path, paths) if len(paths) > 1 else paths
        others = [each for each in values if each.kind in _DEFINED and each.unit.path not in built]
        for each in others:
            self._call_one(use, each, "possible")
        return tuple(each for each in values if each not in others) or external(self._unit)

    def _call_one(self, use: Use, value: Value, confidence: Confidence) -> bool:
        evaluator, kind = self._evaluator, value.kind
        if kind in _CLASSES or kind == "super":
            return self._construct(use, value, confidence)
        if kind == "function":
            evaluator.note_details(value)
            if value.entity.kind == "class":  # A generated builder, which takes none of the constructor's arguments.
                return self._link(value, confidence)
            if "property" not in value.entity.traits or value.entity.kind != kind:
                return self._run(value, confidence, _without_receiver(use.arguments, value))
        if kind in ("variable", "function"):
            confidence = "possible" if SHIM in value.entity.traits else confidence
            linked = self._link(value, confidence, use.arguments if kind == "variable" else None)
            held = evaluator.outcome(value)
            if "synonym" not in value.entity.traits:
                confidence = "possible"
        else:
            linked, held = False, (value,)
        for each in evaluator.calls.callables(held):
            if each.kind in _CLASSES:
                linked = self._construct(use, each, confidence) or linked
            elif each.kind in ("function", "variable"):
                linked = self._link(each, confidence, _without_receiver(use.arguments, each)) or linked
        return linked

    def _construct(self, use: Use, value: Value, confidence: Confidence) -> bool:
        calls = self._evaluator.calls
        initialisers = calls.initialisers(value)
        if use.arguments:
            initialisers = calls.fitting(initialisers, use.arguments.positional + len(use.arguments.keywords))
        for factory in calls.factories(value):
            self._link(factory, confidence, use.arguments)
        callee = self._unit.facts.expressions[use.expression]
        if callee[0] == "callee":
            initialisers = self._evaluator.overloads.choose(initialisers, self._unit, callee)
        for initialiser in initialisers:
            self._run(initialiser, _of_choice(initialisers, confidence), use.arguments)
        return value.kind == "super" or self._link(value.seen_as("class"), confidence, use.arguments)

    def _run(self, function: Value, confidence: Confidence, arguments: Arguments | None) -> bool:
        if function.unit.language.shared_names:
            bodies = self._evaluator.overloads.bodies(function, self._unit.path)
            for body in bodies:
                is_in_one_file = all(each.unit is body.unit for each in bodies)
                self._link(body, _of_choice(bodies, confidence) if is_in_one_file else "possible", arguments)
        return self._link(function, confidence, arguments)

    def _overrides(self, owner: Value) -> None:
        evaluator, unit = self._evaluator, self._unit
        for name in owner.entity.members:
            methods = [
                each for each in evaluator.namespaces.own(owner, name) if each.kind == "function" and each.unit is unit
            ]
            if not methods or name in unit.language.constructors:
                continue
            inherited = evaluator.members.inherited(owner, name)
            for method in methods:
                position = method.entity.definition
                if position >= 0 and owner.entity.definition in (-1, unit.facts.definitions[position].parent):
                    self._override(method, same_shape(evaluator, method, inherited))

    def _override(self, method: Value, bases: Values) -> None:
        position = method.entity.definition
        line = self._unit.facts.definitions[position].line
        for base in bases:
            if base.key is not None and base.kind in _DEFINED:
                self.links[Link(position, "overrides", "resolved", line, base.unit.path, base.key)] = None

    def _link(self, target: Value, confidence: Confidence = "resolved", arguments: Arguments | None = None) -> bool:
        kind, unit, index, _ = target
        key = unit.keys[index]
        if key is None or kind not in _DEFINED:
            return False
        self._targets.append((confidence, unit.path, key, arguments))
        return True

    def _unresolved(self, use: Use, values: Values) -> None:
        missing = [each for each in values if each.kind == "missing" and each.key is not None]
        if values and not missing:
            return
        expression = self._unit.facts.expressions[use.expression]
        while expression[0] in ("callee", "specialize"):
            expression = self._unit.facts.expressions[expression[2]]
        operation, name = expression[:2]
        for each in missing:
            self._lacks.append((str(each.given[0][0]), (each.unit.path, each.key or "")))
        if not values and operation in ("member", "free", "free_type", "import"):
            self._lacks.append((name, None))

    def _is_only_a_type(self, value: Value) -> bool:
        self._evaluator.note_details(value)
        return value.kind == "alias" or (value.kind == "class" and "interface" in value.entity.traits)


def _of_choice(values: Values, confidence: Confidence) -> Confidence:
    """Lowers the confidence of a call that has several overloads left.

    A call runs only one of the overloads that its arguments could not tell apart.
    """
    if len(values) < 2:
        return confidence
    keys = {
        (each.unit, each.key.partition("#")[0] if VARIANT in each.entity.traits else each.key)
        for each in values
        if each.key and (each.unit.language.overloads or "detached" in each.entity.traits)
    }
    if len(keys) > 1 and all(
        key.partition("#")[0].rpartition(".")[2] in unit.language.overloaded for unit, key in keys
    ):
        return "possible"
    if len({(unit, key.partition("#")[0]) for unit, key in keys}) < len(keys):
        return "possible"
    return "possible" if _are_scattered_overloads(values) else confidence


def _are_scattered_overloads(values: Values) -> bool:
    """Says whether one receiver offers several of these methods, from its bases or from the parts of its class.

    In any other class, methods of one key in several files are one method's variants for different platforms.
    """
    homes: dict[Value, set[object]] = {}
    for each in values:
        receiver = each.kind == "function" and each.unit.language.overloads and each.receiver
        if receiver and {"signature", "bodiless"}.isdisjoint(each.entity.traits):
            part = each.unit if "partial" in receiver.entity.traits else None
            homes.setdefault(receiver, set()).add((part, each.key))
    return any(len(each) > 1 for each in homes.values())


def _without_receiver(arguments: Arguments | None, function: Value) -> Arguments | None:
    """Takes an explicit receiver out of a call's arguments.

    `Base.method(self, x)` passes its receiver as the first argument.
    """
    traits = function.entity.traits
    if arguments is None or "receiver" not in traits or "on_class" in traits:
        return arguments
    receiver = function.receiver
    if receiver is None or receiver.kind in _CLASSES:
        return arguments._replace(positional=max(0, arguments.positional - 1))
    return arguments
