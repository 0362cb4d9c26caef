"""Says how Kotlin's expressions and types are read. Its grammar has few fields, so children are found by type."""

from tree_sitter import Node

from store.code.contract.language import Builder, CallSyntax, Language, Syntax
from store.code.contract.scopes import Declaration
from store.code.extraction import readers
from store.code.extraction.parsing import ancestors, child, child_of_type, children, text
from store.code.languages import lambdas
from store.code.languages.frameworks.table import handlers_of
from store.code.languages.java import CONSTRUCTOR
from store.code.languages.kotlin_casts import smart_casts
from store.code.languages.kotlin_implied import ARITHMETIC, IMPLIED
from store.code.languages.kotlin_source import readable
from store.code.languages.packages import JvmModules
from store.code.model.facts import ANY_COUNT, RECEIVER_INPUT, UNKNOWN

_RETURN_RECEIVER = ("apply", "also", "takeIf", "takeUnless")
_RUN_ON_RECEIVER = ("apply", "run")
_PASS_RECEIVER = ("let", "also", "use", "takeIf", "takeUnless")
_RETURN_RESULT = ("let", "run", "use", "with")
_CONVERSIONS = {f"to{name}": name for name in ("Byte", "Short", "Int", "Long", "Float", "Double", "Char", "ByteArray")}
_BRANCHES = ("parenthesized_expression", "elvis_expression", "if_expression", "control_structure_body")


def _spelling(node: Node) -> str:
    if node.type == "user_type":
        parts = (text(each) for each in children(node) if each.type == "type_identifier")
        return ".".join(parts).removesuffix(".Companion")
    return (
        text(child(node, -1) or node if node.type == "navigation_suffix" else node)
        .replace("`", "")
        .replace(".Companion.", ".")
    )


def _arguments(node: Node) -> list[Node]:
    holder = child_of_type(node, "call_suffix") or node
    block = child_of_type(child_of_type(holder, "annotated_lambda"), "lambda_literal")
    return readers.bare_arguments(child_of_type(holder, "value_arguments")) + ([block] if block else [])


def _type_arguments(node: Node) -> Node | None:
    return child_of_type(child_of_type(node, "call_suffix"), "type_arguments")


def _called_name(call: Node | None) -> str:
    callee = child(call, 0) if call and call.type == "call_expression" else None
    name = child(callee, -1) if callee and callee.type == "navigation_expression" else callee
    return _spelling(name) if name and name.type in ("navigation_suffix", "simple_identifier") else ""


def _scope_function(call: Node | None) -> str:
    """Returns the called name if the arguments are those of a scope function, which a namesake's need not be."""
    name, arguments = _called_name(call), _arguments(call) if call else []
    return name if len(arguments) == 1 + (name == "with") else ""


def _subject(builder: Builder, call: Node) -> int:
    """Returns the receiver of `x.let { }` and its kin."""
    callee = call.children[0]
    return (
        builder.value(child(callee, 0))
        if callee.type == "navigation_expression"
        else _this_at(builder, call.start_byte)
    )


def _call(builder: Builder, node: Node) -> int:
    name = _called_name(node)
    if name in _RETURN_RECEIVER and _scope_function(node):
        is_block = _arguments(node)[0].type == "lambda_literal"  # Else it may be the `apply` of a project's own type.
        subject = _subject(builder, node)
        return subject if is_block else builder.add("first", "", builder.plain_call(node), subject)
    if name == "invoke" and node.children[0].type == "navigation_expression":  # It may be a function's.
        return builder.add("first", "", builder.plain_call(node), builder.wrap("output", "", _subject(builder, node)))
    if name in _RETURN_RESULT and _scope_function(node) and (last := _arguments(node)[-1]).type == "lambda_literal":
        return builder.value(child_of_type(last, "statements"))
    if made := _CONVERSIONS.get(name):
        return builder.add("first", "", builder.plain_call(node), builder.builtin(made))
    return builder.builtin("String") if name == "toString" else builder.plain_call(node)


def _lambda_input(builder: Builder, function: Declaration, position: int) -> int:
    node = function.site.node
    call = _call_around(node)
    if call and _scope_function(call) in _PASS_RECEIVER:
        return _subject(builder, call)
    return builder.wrap("input", position, _expected(builder, node))


def _expected(builder: Builder, node: Node) -> int:
    """Returns the type that is asked for in a node's place."""
    holder = node.parent or node
    if holder.type in ("annotated_lambda", "value_argument"):
        calls = (each for each in ancestors(holder) if each.type in (*_CALLS, "enum_entry", "statements"))
        return lambdas.expected_argument(builder, next(calls, None), node)
    if holder.type in _BRANCHES:
        is_fallback = holder.type == "elvis_expression" and child(holder, 0) != node
        return _expected(builder, holder) or (builder.value(child(holder, 0)) if is_fallback else UNKNOWN)
    if holder.type in ("function_body", "jump_expression"):
        return lambdas.expected_result(builder, node, _expected)
    if holder.type == "assignment":
        return builder.value(child(holder, 0))
    if holder.type == "function_value_parameters":
        holder = node.prev_named_sibling or holder
    declaration = child_of_type(holder, "variable_declaration") or holder
    return builder.type(child_of_type(declaration, *_TYPES))


def _receiver(builder: Builder, function: Declaration) -> int:
    node = function.site.node
    if node.type in ("getter", "setter"):
        return builder.type(child(_property_of(node), "receiver"))
    if node.type != "lambda_literal":
        return builder.type(function.receiver.part("type")) if function.receiver else UNKNOWN
    call = _call_around(node)
    name = _scope_function(call)
    if call and name == "with":
        return builder.value(_arguments(call)[0])
    if call and name in (*_RUN_ON_RECEIVER, *_PASS_RECEIVER):
        return _subject(builder, call) if name in _RUN_ON_RECEIVER else UNKNOWN
    return builder.wrap("input", RECEIVER_INPUT, _expected(builder, node))


def _property_of(accessor: Node) -> Node:
    """Returns the property of a getter or a setter. The grammar puts one on a line of its own after the property."""
    node = accessor.parent or accessor
    if node.type != "property_declaration":
        node = accessor
        while node.type != "property_declaration" and node.prev_named_sibling:
            node = node.prev_named_sibling
    return node


def _call_around(block: Node) -> Node | None:
    """Returns the call that a lambda follows."""
    holder = block.parent
    return holder.parent.parent if holder and holder.type == "annotated_lambda" and holder.parent else None


def _this(builder: Builder, node: Node) -> int:
    """Reads `this`, or `this@name` for the receiver of the class, the function or the block of that name."""
    label = text(node).partition("@")[2]
    for scope in builder.names.scopes.at(node.start_byte).outwards() if label else ():
        declaration = scope.declaration
        if scope.kind != "block" and label == (declaration.name or _called_name(_call_around(declaration.site.node))):
            return _this_at(builder, scope.start)
    return UNKNOWN if label else _this_at(builder, node.start_byte)


def _this_at(builder: Builder, position: int) -> int:
    """Returns the innermost receiver. Whether a lambda has one shows only when its call is resolved."""
    receivers = builder.expressions[builder.names.free("this", position)][2:]
    if len(receivers) > 1 and builder.expressions[receivers[0]][0] == "input":
        return builder.add("first", "", *receivers)
    return receivers[0] if receivers else UNKNOWN


def _callee(builder: Builder, node: Node) -> int:
    callee = node.children[0]
    if callee.type != "simple_identifier":
        return builder.value(callee)
    declared = child_of_type(node.parent, "variable_declaration")
    if declared and text(child(declared, 0) or declared) == text(callee):  # `val size = size()`
        name, position = _spelling(callee), node.start_byte
        scopes = (each for each in builder.names.scopes.at(position).outwards() if each.kind in ("function", "block"))
        if all(binding.start > position for scope in scopes for binding in scope.names.get(name, ())):
            return builder.names.free(name, position)
    return _behind_receivers(builder, callee, builder.value(callee))


def _behind_receivers(builder: Builder, node: Node, value: int) -> int:
    """Lets an imported name also be a receiver's member or extension, which a local one is not."""
    if not builder.names.is_local(name := _spelling(node), node.start_byte):
        alternatives = builder.expressions[value][2:] if builder.expressions[value][0] == "union" else (value,)
        imports = [builder.expressions[each] for each in alternatives]
        if all(each[0] == "import" and each[1].endswith(f".{name}") for each in imports):
            return builder.names.free(name, node.start_byte)
    return value


def _member(builder: Builder, node: Node) -> int:
    name = child(node, -1)
    if node.named_child_count == 1 or (name and name.text == b".Companion"):
        return builder.value(child(node, 0))
    return builder.plain_member(node) if name and name.type == "navigation_suffix" else UNKNOWN


def _branches(builder: Builder, node: Node) -> int:
    """Reads `if`, `when` and `try`, whose value is that of a branch."""
    parts = ("control_structure_body", "when_entry", "statements", "catch_block")
    return builder.union(
        [builder.value(each) for each in children(node) if each.type in parts][: readers.SAMPLED_ITEMS]
    )


def _arithmetic(builder: Builder, node: Node) -> int:
    operator, left, right = (
        child_of_type(node, *ARITHMETIC),
        builder.value(child(node, 0)),
        builder.value(child(node, -1)),
    )
    is_like_left = right in (left, builder.builtin("Int")) or left == builder.builtin("String")
    if operator and (is_like_left or readers.may_be_ours(builder, left)):
        return builder.wrap("step", operator.type, left)
    return UNKNOWN


def _delegated(builder: Builder, node: Node) -> int:
    return builder.wrap("step", "delegate", builder.wrap("step", "provide", builder.value(child(node, 0))))


def _entity_traits(declaration: Declaration) -> list[str]:
    node = declaration.site.node
    if node.type == "object_declaration":
        return ["singleton"]
    modifiers = child_of_type(node, "modifiers") if node.type == "class_declaration" else None
    return ["data"] if modifiers and any(each.text == b"data" for each in modifiers.children) else []


def _name(builder: Builder, node: Node) -> int:
    """Reads a name. `it` is the parameter of the nearest lambda that names none."""
    name, position = _spelling(node), node.start_byte
    if name == "it" and not builder.names.is_local(name, position):
        for scope in builder.names.scopes.at(position).outwards():
            function = scope.declaration
            if function.site.node.type == "lambda_literal" and not function.parameters:
                return _lambda_input(builder, function, 0)
    around = builder.names.scopes.at(position)
    for member in around.declaration.members.get(name, ()) if around.kind == "class" else ():
        sites = [each.site for each in member.declaration.bindings] if member.declaration else []
        if len(sites) > 1 and sites[0].role == "parameter":  # In an initialiser, the parameter hides the property.
            return builder.type(sites[0].part("type"))
    value = builder.names.look_up(name, position)
    return _behind_receivers(builder, node, value) if name[:1].islower() else value


def _infix(builder: Builder, node: Node) -> int:
    return builder.member(builder.value(child(node, 0)), text(child(node, 1) or node))


def _infix_result(builder: Builder, node: Node) -> int:
    if text(child(node, 1) or node) == "to":
        return builder.builtin("Pair", builder.value(child(node, 0)), builder.value(child(node, 2)))
    return builder.plain_call(node)


def _object(builder: Builder, node: Node) -> int:
    """Reads `object : Base { }`. A property that others can see has only the type of the base."""
    holder, base = node.parent or node, child(child_of_type(node, "delegation_specifier") or node, 0)
    is_member = holder.type == "property_declaration" and (holder.parent or holder).type != "statements"
    if is_member and base and "private" not in text(child_of_type(holder, "modifiers") or holder.children[0]):
        return builder.type(child_of_type(base, "user_type") or base)
    return builder.instance(builder.declared(builder.outline.by_node[node.id]))


def _other_constructor(builder: Builder, node: Node) -> int:
    return readers.parent(builder, node) if text(node).startswith("super") else readers.own_class(builder, node)


def _callable_reference(builder: Builder, node: Node) -> int:
    owner, name = child_of_type(node, "type_identifier"), text(node.children[-1])
    if owner is None:
        return builder.names.look_up(name, node.start_byte)
    named = builder.names.look_up(text(owner), node.start_byte)
    if name == "class":
        return builder.builtin("KClass", builder.instance(named))
    return builder.add("callee", ANY_COUNT, builder.member(named, name))


def _type_name(builder: Builder, node: Node) -> int:
    return (readers.qualified_name if "." in _spelling(node) else readers.type_name)(builder, node)


def _type(builder: Builder, node: Node) -> int:
    holder = child_of_type(node, "type_arguments")
    arguments = map(builder.type, children(holder) if holder else ())
    return UNKNOWN if node.text == b"Any" else builder.instance(_type_name(builder, node), *arguments)


_CALLS = {
    "call_expression": CallSyntax(0, 1, read=_callee, split=_arguments, generics=_type_arguments),
    "infix_expression": CallSyntax(1, 2, read=_infix),
    "constructor_invocation": CallSyntax(0, 1, read=readers.constructed(0), split=_arguments),
    "constructor_delegation_call": CallSyntax(0, 0, read=_other_constructor, split=_arguments),
}
_TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type")
_TESTS = ("comparison", "equality", "check", "conjunction", "disjunction")
_WRAPPED_TYPES = ("nullable_type", "receiver_type", "type_projection", "parenthesized_type")

KOTLIN = Language(
    grammar="kotlin",
    queries=("kotlin.scm",),
    syntax=Syntax(
        names=frozenset({"simple_identifier", "type_identifier", "interpolated_identifier"}),
        members=dict.fromkeys(("navigation_expression", "directly_assignable_expression"), (0, -1)),
        calls=_CALLS,
        argument_lists=frozenset(),
        values={
            **dict.fromkeys(("parenthesized_expression", "postfix_expression"), readers.value_of(0)),
            **dict.fromkeys(
                ("prefix_expression", "control_structure_body", "statements", "when_entry", "catch_block"),
                readers.value_of(-1),
            ),
            **dict.fromkeys(("if_expression", "when_expression", "try_expression"), _branches),
            **dict.fromkeys(("navigation_expression", "directly_assignable_expression"), _member),
            **dict.fromkeys(("additive_expression", "multiplicative_expression"), _arithmetic),
            **{f"{test}_expression": readers.prelude_value("Boolean") for test in _TESTS},
            **dict.fromkeys(("integer_literal", "hex_literal", "bin_literal"), readers.prelude_value("Int")),
            "real_literal": lambda builder, node: builder.builtin("Float" if text(node)[-1] in "fF" else "Double"),
            "character_literal": readers.prelude_value("Char"),
            "property_delegate": _delegated,
            "string_literal": readers.prelude_value("String"),
            "long_literal": readers.prelude_value("Long"),
            "boolean_literal": readers.prelude_value("Boolean"),
            "simple_identifier": _name,
            "user_type": _type_name,
            "call_expression": _call,
            "infix_expression": _infix_result,
            "callable_reference": _callable_reference,
            "this_expression": _this,
            "super_expression": readers.parent,
            "object_literal": _object,
            "as_expression": readers.type_of(1),
            "elvis_expression": readers.value_of(0, 1),
            "indexing_expression": readers.step("index", 0),
        },
        types={
            **dict.fromkeys(_WRAPPED_TYPES, readers.type_of(-1)),
            "user_type": _type,
            "type_identifier": readers.named_type,
            "not_nullable_type": readers.type_of(0),
            "function_type": lambda builder, node: builder.value(node),
        },
        blocks=frozenset({"statements"}),
        patterns={
            "multi_variable_declaration": readers.by_position,
            "variable_declaration": readers.through(0),
        },
        keywords={"value_argument": (0, -1)},
        spreads=frozenset({"spread_expression"}),
        trailing="annotated_lambda",
        untyped=_lambda_input,
        narrowings=smart_casts,
        entity_traits=_entity_traits,
        implied=IMPLIED,
        receiver=_receiver,
        spelling=_spelling,
        modifiers=readers.modifiers(
            "abstract override public internal protected private", suspend="async", sealed="abstract"
        ),
        tuples=frozenset({"multi_variable_declaration"}),
        outcomes=readers.outcomes(bound="property_declaration"),
    ),
    modules=JvmModules,
    handlers=handlers_of("jvm"),
    prelude="kotlin.prelude",
    constructors=(CONSTRUCTOR,),
    steps={
        "item": (("item_",), ("$item",), ("iterator", "next")),
        "index": (("get",),),
        "provide": (("provideDelegate",),),
        "delegate": (("getValue",),),
        **{sign: ((name,),) for sign, name in ARITHMETIC.items()},
    },
    optional_steps=("provide", *ARITHMETIC),
    universal=frozenset({*_RUN_ON_RECEIVER, *_PASS_RECEIVER}),
    unpacks="component{}",
    sequence="Array",
    call_member="invoke",
    implicit_receiver=True,
    keyword_arguments=True,
    shared_names=True,
    overloads=True,
    inherits_constructors=False,
    extensions=True,
    functional_interfaces=True,
    implicit_parameter=True,
    reads_getters=True,
    prepare=readable,
)
