"""Reads declarations into entities: what each holds, returns, inherits and offers as members."""

from sys import intern

from tree_sitter import Node

from store.code.contract.scopes import Binding, Declaration, Site
from store.code.extraction.expressions import ExpressionBuilder
from store.code.extraction.outline import FUNCTION_KINDS
from store.code.extraction.parsing import text, unquoted
from store.code.model.facts import OPTIONAL, REST, UNKNOWN, Entity

_KEPT_TRAITS = frozenset(
    {
        "static",
        "on_class",
        "property",
        "provider",
        "signature",
        "local_only",
        "partial",
        "subclass",
        "private",
        "constructor",
    }
)
_MAY_BE_LEFT_OUT = frozenset({"value", "optional", "rest", "keywords"})


def finish_entities(builder: ExpressionBuilder) -> list[Entity]:
    """Reads every waiting declaration into its entity.

    Reading one declaration may bring up others, which join the end of the list.
    """
    finished: list[Entity] = []
    while len(finished) < len(builder.entities):
        waiting = builder.entities[len(finished)]
        finished.append(_read(builder, waiting) if isinstance(waiting, Declaration) else waiting)
    return finished


def _read(builder: ExpressionBuilder, declaration: Declaration) -> Entity:
    kind, site = declaration.kind, declaration.site
    if kind in ("module", "namespace"):
        return _module(builder, declaration)
    if kind == "typevar":
        bounds = site.parts.get("type") or site.parts.get("value", [])
        return Entity("typevar", -1, {}, builder.union(map(builder.type, bounds)))
    members = _members(builder, declaration.members)
    traits = tuple(sorted(declaration.traits & _KEPT_TRAITS)) if declaration.traits else ()
    if builder.syntax.entity_traits:
        traits += tuple(builder.syntax.entity_traits(declaration))
    if declaration.scope is None:
        return _variable(builder, declaration, members, traits)
    generics = tuple(map(builder.declared, declaration.scope.generics.values()))
    if kind in FUNCTION_KINDS:
        return _function(builder, declaration, members, generics, traits)
    if kind == "type" and "value" in site.parts:
        return Entity("alias", declaration.position, members, builder.type(site.part("value")), generics=generics)
    bases = tuple(map(builder.type, declaration.bases))
    if builder.syntax.unnamed_members:
        members |= builder.syntax.unnamed_members(builder, declaration)
    return Entity("class", declaration.position, members, UNKNOWN, bases, generics, traits=(kind, *traits))


def _members(builder: ExpressionBuilder, members: dict[str, list[Binding]], end: int | None = None) -> dict[str, int]:
    names = builder.names
    found = {}
    for name, bindings in members.items():
        first = bindings[0].declaration
        is_constructor = first and "constructor" in first.traits
        value = builder.union(map(names.held, names.reaching(bindings, end)))
        found[builder.language.constructors[0] if is_constructor else intern(name)] = value
    return found


def _module(builder: ExpressionBuilder, module: Declaration) -> Entity:
    outline, names = builder.outline, builder.names
    members = _members(builder, module.members, module.site.end)
    if module is not outline.module:
        return Entity("module", module.position, members)
    wildcards = tuple(names.imported(site) for site in outline.imports if "wildcard" in site.parts)
    if not builder.language.explicit_exports:
        conditions = builder.language.conditions
        return Entity("module", 0, members, bases=wildcards, traits=conditions(outline.source) if conditions else ())
    marked = {each.name for each in outline.declarations if "exported" in each.traits and each.home is outline.root}
    is_script = not (marked or outline.exports)
    exports = {name: value for name, value in members.items() if name in marked or is_script}
    whole = []
    for site in outline.exports:
        value = names.imported(site) if site.role == "import" else builder.value(site.part("value"))
        alias = site.part("alias") or site.part("name")
        if alias:
            exports.setdefault(unquoted(alias), value)
        elif "wildcard" not in site.parts:
            whole.append(value)
    return Entity("module", 0, exports, builder.union(whole), wildcards)


def _variable(
    builder: ExpressionBuilder, variable: Declaration, members: dict[str, int], traits: tuple[str, ...]
) -> Entity:
    typed = [each for each in variable.bindings if "type" in each.site.parts]
    value = builder.union(map(builder.names.held, typed))
    if value == UNKNOWN:
        value = builder.union(map(builder.names.held, variable.bindings))
    own = [each for each in variable.bindings if each.site.role != "parameter"] if builder.language.overloads else []
    if 0 < len(own) < len(variable.bindings):  # A property hides the constructor's parameter of its name.
        value = builder.add("first", "", builder.union(map(builder.names.held, own)), value)
    denoted = variable.site.part("denotes") or variable.site.part("extended")
    if "extended" in variable.site.parts:
        traits = (*traits, "extension", *_of_companion(denoted))
    if _is_synonym(builder, variable):
        traits = (*traits, "synonym")
    return Entity(
        "variable", variable.position, members, value, (builder.type(denoted),) if denoted else (), traits=traits
    )


def _is_synonym(builder: ExpressionBuilder, variable: Declaration) -> bool:
    """Says whether it is only another name for something.

    A wrapper, or a value of the same type, may run other code.
    """
    value = variable.site.part("value")
    if value is None or variable.kind != "variable" or len(variable.bindings) != 1 or "type" in variable.site.parts:
        return False
    return value.type in builder.syntax.names or value.type in builder.syntax.members


def _function(
    builder: ExpressionBuilder,
    function: Declaration,
    members: dict[str, int],
    generics: tuple[int, ...],
    traits: tuple[str, ...],
) -> Entity:
    bases: tuple[int, ...] = ()
    slots: tuple[str, ...] = ()
    sites = [site for site in function.parameters if "target" in site.parts or "type" in site.parts]
    if any("rest" in site.parts or "keywords" in site.parts for site in sites):
        traits = (*traits, "variadic")
    if function.receiver and "implicit" not in function.receiver.parts:
        traits = (*traits, "receiver")
    if function.receiver and "extended" in function.receiver.parts:
        extended = function.receiver.part("type")
        bases = (builder.type(extended),)
        traits = (*traits, "extension", *_of_companion(extended))
    elif function.owner_name and builder.language.shared_names:
        bases = (builder.names.owner_of(function), *map(builder.type, function.site.parts.get("implements", ())))
        traits = (*traits, "detached")
    if builder.language.overloads:
        slots = tuple(_slot(builder, site) for site in sites)
        traits += ("bodiless",) * ("body" not in function.site.parts and not function.returns)
    result, inputs = _result(builder, function), tuple([_input(builder, site) for site in sites])
    required = sum([_MAY_BE_LEFT_OUT.isdisjoint(site.parts) for site in sites])
    return Entity("function", function.position, members, result, bases, generics, inputs, required, traits, slots)


def _of_companion(extended: Node | None) -> tuple[str, ...]:
    return ("of_companion",) if extended and text(extended).endswith(".Companion") else ()


def _slot(builder: ExpressionBuilder, site: Site) -> str:
    target, parts = site.part("target"), site.parts
    name = builder.outline.spelling(target) if target and builder.language.keyword_arguments else ""
    return name + (REST if "rest" in parts else OPTIONAL if "value" in parts or "optional" in parts else "")


def _input(builder: ExpressionBuilder, site: Site) -> int:
    declared, language = builder.type(site.part("type")), builder.language
    return builder.builtin(language.sequence, declared) if language.overloads and "gathers" in site.parts else declared


def _result(builder: ExpressionBuilder, function: Declaration) -> int:
    language = builder.language
    if (annotation := function.site.part("type")) and ((declared := builder.type(annotation)) or language.hoists):
        return declared
    if documented := builder.documented(function.site):
        return documented
    if function.yields:
        return builder.builtin(language.sequence, builder.union(map(builder.value, function.yields)))
    result = builder.union(map(builder.value, function.returns))
    if language.promise and "async" in function.traits:
        return builder.builtin(language.promise, builder.wrap("step", "await", result))
    return result
