"""Records what a file's own calls pass to its untyped parameters.

Other files' calls are left out, so that a file's edges never depend on who calls it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from store.code.contract.scopes import Declaration, Site
from store.code.extraction.expressions import ExpressionBuilder
from store.code.extraction.outline import method_around
from store.code.extraction.parsing import child, text
from store.code.model.facts import OPAQUE, UNKNOWN

MAX_PASSED = 6  # Distinct values for one parameter. Later ones seldom bring another type.


class Passing:
    def __init__(self, builder: ExpressionBuilder) -> None:
        self._builder = builder
        self._source = builder.outline.source
        self._functions = _with_untyped_parameters(builder) if builder.language.inference else {}
        self._names = {name.encode() for name in (*self._functions, builder.language.factory_member)}
        self._calls: list[tuple[Node, Sequence[Node]]] = []

    def note(self, call: Node, start: int, end: int, arguments: Sequence[Node]) -> None:
        """Keeps a call whose callee lies between these bytes, if it may be of a function with untyped parameters."""
        if self._functions and self._source[start:end].rpartition(b".")[2] in self._names:
            self._calls.append((call, arguments))

    def record(self) -> None:
        """Makes the arguments of the noted calls the operands of the `untyped` expressions that they reach."""
        builder = self._builder
        passed: dict[int, dict[int, None]] = defaultdict(dict)
        for node, arguments in self._calls:
            function = _called(builder, node, self._functions)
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
        if each.parameters and each.name and any("type" not in site.parts for site in each.parameters):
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
