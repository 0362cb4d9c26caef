"""Says how Go's expressions and types are read."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from tree_sitter import Node

from store.code.contract.language import Builder, CallSyntax, Language, OutlineView, Syntax
from store.code.contract.scopes import Declaration, Step
from store.code.extraction import readers
from store.code.extraction.parsing import child, children, text, unquoted
from store.code.languages.frameworks.table import handlers_of
from store.code.languages.go_builds import build_line
from store.code.languages.go_modules import NAMED, GoModules
from store.code.model.facts import OPAQUE, UNKNOWN, Entity


def _spelling(node: Node) -> str:
    if node.type == "parameter_list":  # A receiver stands for the name of its type.
        return re.sub(r"\[.*|[()*,]", " ", text(node), flags=re.DOTALL).rstrip().rpartition(" ")[2]
    if node.type.endswith("string_literal"):  # An import is named for the last part of its path, but for a version.
        return re.sub(r"[./]v\d+$|[.-]go$", "", unquoted(node)).rpartition("/")[2].removeprefix("go-")
    return text(node)


def _selected(builder: Builder, node: Node) -> int:
    """Reads `a.b`, where an `a` that nothing binds may be a package that is not named as its import path suggests."""
    found, misnamed = builder.plain_member(node), _misnamed_imports(builder.outline)
    if not misnamed or found <= OPAQUE:
        return found
    _, name, owner = builder.expressions[found]
    operation, label = builder.expressions[owner][:2]
    if operation != "free":
        return found
    packages = (builder.add("import", f"{path}{NAMED}{label}") for path in misnamed)
    return builder.member(builder.add("first", "", *packages, owner), name)


@lru_cache(maxsize=1)
def _misnamed_imports(outline: OutlineView) -> list[str]:
    """Lists the imports whose likely name the file never uses. Go allows no unused import."""
    paths = (site.parts["module"][0] for site in outline.imports if not child(site.node, "name"))
    return [unquoted(each) for each in paths if not _is_qualifier(_spelling(each).encode(), outline.source)]


def _is_qualifier(name: bytes, source: bytes) -> bool:
    found = source.find(name + b".")
    while found > 0 and (source[found - 1 : found].isalnum() or source[found - 1] in b'_./"'):
        found = source.find(name + b".", found + 1)
    return found > 0


def _generic_type(builder: Builder, node: Node) -> int:
    if sequence := _ITERATORS.get(text(child(node, "type") or node)):
        return builder.builtin(sequence, *map(builder.type, children(node.named_children[-1])))
    return readers.generic_type("type", "type_arguments")(builder, node)


def _owner(builder: Builder, method: Declaration, owner: int) -> int:
    """Gives a generic receiver's type the names that this method has for its parameters."""
    generics = method.scope.generics.values() if method.scope and method.owner_name and owner > OPAQUE else ()
    return builder.add("specialize", "", owner, *map(builder.declared, generics)) if generics else owner


def _ranged(builder: Builder, node: Node) -> Iterator[int]:
    """Reads a `range` over a function, which calls it."""
    ranged = child(node, "right")
    if ranged and ranged.type in ("identifier", "selector_expression"):
        function = builder.value(ranged)
        if builder.expressions[function][0] in ("member", "free", "entity"):
            yield builder.add("implied", "", function, function)


def _call(builder: Builder, node: Node) -> int:
    callee, arguments = child(node, "function"), builder.arguments(node, _CALLS["call_expression"])
    if callee and callee.text in (b"new", b"make") and arguments:
        return builder.type(arguments[0])
    return builder.plain_call(node)


def _conversion(builder: Builder, node: Node) -> int:
    """Reads `T(x)`. The grammar takes a generic function with one argument, `F[T](x)`, for a conversion too."""
    written = child(node, "type")
    if written is None or written.type != "generic_type":
        return builder.type(written)
    function = _specialised(builder, child(written, "type"), children(written.named_children[-1]))
    return builder.add(
        "first", "", builder.add("call", "", function, builder.value(child(node, "operand"))), builder.type(written)
    )


def _subscript(builder: Builder, node: Node) -> int:
    """Reads `a[b]`, which before arguments may be a generic function with its type."""
    operand = child(node, "operand")
    item = builder.wrap("step", "index", builder.value(operand))
    if not builder.outline.source.startswith(b"(", node.end_byte):
        return item
    return builder.add("first", "", _specialised(builder, operand, node.named_children[-1:]), item)


def _specialised(builder: Builder, name: Node | None, types: list[Node]) -> int:
    return builder.add("specialize", "", builder.wrap("functions", "", builder.value(name)), *map(builder.type, types))


def _values(builder: Builder, node: Node) -> int:
    """Reads a list of values. A lone value that is given to two names comes with a flag, unless it is a call."""
    items, holder = children(node), node.parent
    if len(items) != 1:
        return readers.tuple_value(builder, node)
    targets = child(holder, "left") if holder else None
    if targets and targets.named_child_count > 1 and items[0].type != "call_expression":
        return builder.add("tuple", "", builder.value(items[0]), OPAQUE)
    return builder.value(items[0])


def _targets(node: Node) -> Iterable[tuple[Node, Step]]:
    is_range = node.parent and node.parent.type == "range_clause"
    return readers.by_position(node) if is_range or node.named_child_count > 1 else readers.through(0)(node)


def _unary(builder: Builder, node: Node) -> int:
    operator, operand = child(node, "operator"), builder.value(child(node, "operand"))
    return builder.wrap("step", "index", operand) if operator and operator.type == "<-" else operand


def _literal_type(builder: Builder, body: Node | None) -> int:
    """Returns the type of a literal. One inside another may leave it out."""
    holder = body.parent if body else None
    if holder is None or holder.type == "composite_literal":
        return builder.type(child(holder, "type")) if holder else UNKNOWN
    outer = holder.parent
    outer = outer.parent if outer and outer.type == "keyed_element" else outer
    return builder.wrap("step", "index", _literal_type(builder, outer))


def _key(builder: Builder, node: Node) -> int:
    """Reads the key of a literal's element. A bare key is a field of a struct, or a value in a map."""
    key = child(node, 0)
    name = child(key, 0) if key else None
    if not name or name.type != "identifier":
        return UNKNOWN
    literal = node.parent and node.parent.parent
    written = child(literal, "type") if literal else None
    if written and written.type in ("map_type", "slice_type", "array_type"):
        return UNKNOWN if builder.names.is_local(text(name), name.start_byte) else builder.value(name)
    return builder.wrap("member", text(name), _literal_type(builder, node.parent))


def _results(builder: Builder, node: Node) -> int:
    types = [
        builder.type(child(each, "type"))
        for each in children(node)
        for _ in each.children_by_field_name("name") or [each]
    ]
    return types[0] if len(types) == 1 else builder.add("tuple", "", *types)


def _map_type(builder: Builder, node: Node) -> int:
    return builder.builtin("table", builder.type(child(node, "key")), builder.type(child(node, "value")))


def _unnamed_struct(builder: Builder, node: Node) -> int:
    fields = children(node.named_children[0]) if node.named_children else []
    members = {
        text(name): builder.type(child(field, "type"))
        for field in fields
        for name in field.children_by_field_name("name")
    }
    return builder.unnamed(Entity("object", -1, members))


def _constructed(builder: Builder, node: Node) -> int:
    written = child(node, "type")
    return builder.value(child(written, "type") if written and written.type == "generic_type" else written)


def _flows(builder: Builder, root: Node) -> Iterator[tuple[int, int]]:
    pending = [root]
    while pending:
        node = pending.pop()
        pending += node.named_children
        if node.type in _FLOWING:
            yield from _flows_at(builder, node)


def _flows_at(builder: Builder, node: Node) -> Iterator[tuple[int, int]]:
    if node.type == "call_expression":
        for position, argument in enumerate(builder.arguments(node, _CALLS[node.type])):
            yield builder.wrap("expected", position, builder.plain_call(node)), _given(builder, argument)
            yield builder.type(child(node, "function")), _given(builder, argument)  # It may be a conversion.
    elif node.type == "type_assertion_expression":
        yield builder.value(child(node, "operand")), builder.type(child(node, "type"))
    elif node.type == "literal_value":
        item = builder.wrap("step", "index", _literal_type(builder, node))
        for element in children(node):
            is_keyed = element.type == "keyed_element"
            value = child(element, -1) if is_keyed else element
            given = _given(builder, child(value, 0) if value else None)
            yield from ((wanted, given) for wanted in (item, builder.value(element) if is_keyed else UNKNOWN))
    else:
        values = child(node, 0 if node.type == "return_statement" else -1)
        for position, value in enumerate(children(values) if values and values.type == "expression_list" else ()):
            yield _wanted(builder, node, position), _given(builder, value)


def _wanted(builder: Builder, statement: Node, position: int) -> int:
    """Returns the type that a statement asks of its value at a position."""
    if statement.type == "var_spec":
        return builder.type(child(statement, "type"))
    if statement.type == "assignment_statement":
        return builder.value(child(statement.named_children[0], position))
    result = builder.names.scopes.at(statement.start_byte).declaration.site.part("type")
    if result and result.type == "parameter_list" and result.named_child_count > 1:
        return builder.wrap("element", position, builder.type(result))
    embedded = children(result) if result and result.type == "interface_type" else []
    return builder.union(builder.type(each) for each in embedded if each.type == "type_elem") or builder.type(result)


def _given(builder: Builder, node: Node | None) -> int:
    """Reads a value. `(*T)(nil)` looks like a call, and is how a type is asserted to implement an interface."""
    callee = child(node, "function") if node and node.type == "call_expression" else None
    return builder.instance(builder.value(callee)) if callee and text(callee).startswith("(*") else builder.value(node)


_FLOWING = frozenset(
    {
        "call_expression",
        "type_assertion_expression",
        "literal_value",
        "var_spec",
        "assignment_statement",
        "return_statement",
    }
)
_CALLS = {
    "call_expression": CallSyntax("function", "arguments"),
    "composite_literal": CallSyntax("type", "arguments", constructs=True, read=_constructed),
    "type_conversion_expression": CallSyntax("type", "operand", read=_constructed),
}
_ITERATORS = {"iter.Seq": "channel", "iter.Seq2": "table"}
_LITERALS = ("interpreted_string_literal", "raw_string_literal", "int_literal", "float_literal", "true", "false")

GO = Language(
    grammar="go",
    queries=("go.scm",),
    syntax=Syntax(
        names=frozenset({"identifier", "type_identifier", "package_identifier", "field_identifier"}),
        members={"selector_expression": ("operand", "field"), "qualified_type": ("package", "name")},
        calls=_CALLS,
        argument_lists=frozenset({"argument_list"}),
        values={
            **dict.fromkeys(_LITERALS, readers.opaque),
            "composite_literal": readers.type_of("type"),
            "type_conversion_expression": _conversion,
            **dict.fromkeys(("selector_expression", "qualified_type"), _selected),
            "type_assertion_expression": readers.type_of("type"),
            "call_expression": _call,
            "expression_list": _values,
            "unary_expression": _unary,
            "keyed_element": _key,
            "parenthesized_expression": readers.value_of(0),
            "slice_expression": readers.value_of("operand"),
            "index_expression": _subscript,
        },
        types={
            **dict.fromkeys(("pointer_type", "parenthesized_type", "type_elem", "type_constraint"), readers.type_of(0)),
            **dict.fromkeys(
                ("slice_type", "array_type", "implicit_length_array_type"), readers.collection_type("slice", "element")
            ),
            "channel_type": readers.collection_type("channel", "value"),
            "generic_type": _generic_type,
            "function_type": lambda builder, node: builder.value(node),
            "map_type": _map_type,
            "struct_type": _unnamed_struct,
            "parameter_list": _results,
        },
        blocks=frozenset({"block"}),
        patterns={"expression_list": _targets},
        spreads=frozenset({"variadic_argument"}),
        spelling=_spelling,
        tuples=frozenset({"expression_list"}),
        outcomes=readers.outcomes(
            through="parenthesized_expression expression_list",
            member="selector_expression",
            operand="binary_expression unary_expression index_expression if_statement literal_element range_clause"
            " for_statement for_clause expression_switch_statement expression_case slice_expression send_statement"
            " type_assertion_expression type_conversion_expression variadic_argument",
            dropped="expression_statement go_statement defer_statement",
            bound="short_var_declaration assignment_statement var_spec",
            returned="return_statement",
            argument="argument_list",
        ),
        owner=_owner,
        implied={"range_clause": _ranged},
        flows=_flows,
    ),
    modules=GoModules,
    handlers=handlers_of("go"),
    prelude="go.prelude",
    steps={"item": (("range_",),), "index": (("index_",),)},
    sequence="slice",
    is_public=lambda name: name[:1].isupper(),
    shared_names=True,
    binds_in_order=True,
    conditions=build_line,
)
