"""Records what a file's own calls pass to its untyped parameters.

Other files' calls are left out, so that a file's edges never depend on who calls it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from store.code.contract.scopes import Declaration, Site
from store.code.extraction.expressions import ExpressionBuilder
from store.code.extraction.outline import method_around
from store.code.extraction.parsing import child, text
from store.code.model.facts import OPAQUE, UNKNOWN

MAX_PASSED = 6  # Distinct values for one parameter. Later ones seldom bring another type.


class WrittenCall(NamedTuple):
    node: Node
    callee: Node
    arguments: Sequence[Node]


def record_passed(builder: ExpressionBuilder, calls: Iterable[WrittenCall]) -> None:
    """Makes the arguments of these calls the operands of the `untyped` expressions that they reach."""
    functions = _with_untyped_parameters(builder)
    source = builder.outline.source
    passed: dict[int, dict[int, None]] = defaultdict(dict)
    for node, callee, arguments in calls if functions else ():
        name = source[callee.start_byte : callee.end_byte].rpartition(b".")[2].decode(errors="replace")
        if name not in functions and name != builder.language.factory_member:
            continue
        function = _called(builder, node, functions)
        for site, argument in _pairs(builder, function, arguments) if function else ():
            value = UNKNOWN if "type" in site.parts else builder.value(argument)
            if value > OPAQUE and (parameter := builder.names.untyped(site)):
                passed[parameter][value] = None
    for parameter, values in passed.items():
        builder.expressions[parameter] += tuple(values)[:MAX_PASSED]


def _with_untyped_parameters(builder: ExpressionBuilder) -> dict[str, list[Declaration]]:
    """Lists functions by the name that a call spells, which for a constructor is that of its class."""
    functions: dict[str, list[Declaration]] = defaultdict(list)
    for each in builder.outline.declarations:
        if each.name and any("type" not in site.parts for site in each.parameters):
            is_constructor = each.name in builder.language.constructors or "constructor" in each.traits
            functions[each.owner.name if each.owner and is_constructor else each.name].append(each)
    return functions


def _called(builder: ExpressionBuilder, node: Node, functions: dict[str, list[Declaration]]) -> Declaration | None:
    """Finds the function that a call names directly, or as a method of the caller's own type."""
    expressions = builder.expressions
    expression = expressions[builder.callee(node, builder.syntax.calls[node.type])]
    if expression[0] == "callee":
        expression = expressions[expression[2]]
    if expression[0] == "entity":
        named = builder.entities[expression[1]]
        candidates = functions.get(named.name, ()) if isinstance(named, Declaration) else ()
        return next((each for each in candidates if named in (each, each.owner)), None)
    is_own = expression[0] == "member" and expressions[expression[2]][0] in ("self", "class_of")
    if not (is_own or (expression[0] == "free" and builder.language.implicit_receiver)):
        return None
    caller = method_around(builder.names.scopes.at(node.start_byte))
    for each in functions.get(expression[1], ()):
        is_sibling = each.owner is (caller and caller.owner)
        if each.name != expression[1] or is_sibling:
            return each
    return None


def _pairs(builder: ExpressionBuilder, function: Declaration, arguments: Sequence[Node]) -> Iterator[tuple[Site, Node]]:
    syntax, parameters = builder.syntax, function.parameters
    by_name = {text(target).lstrip("$"): site for site in parameters if (target := site.part("target"))}
    positional = iter(parameters)
    for argument in arguments:
        fields = syntax.keywords.get(argument.type)
        if fields and (name := child(argument, fields[0])):
            site, value = by_name.get(text(name)), child(argument, fields[1])
        else:
            site, value = next(positional, None), argument
        if argument.type in syntax.spreads or (site and ("rest" in site.parts or "keywords" in site.parts)):
            return
        if site and value:
            yield site, value
