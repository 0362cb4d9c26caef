"""Says how Rust's expressions and types are read."""

import re

from tree_sitter import Node

from store.code.contract.language import Builder, CallSyntax, Language, Syntax
from store.code.contract.scopes import Declaration
from store.code.extraction import readers
from store.code.extraction.parsing import child, child_of_type, children, text
from store.code.languages import rust_macros
from store.code.languages.rust_implied import CONVERSIONS, IMPLIED, IMPLYING_FUNCTIONS, OPERATORS
from store.code.languages.rust_modules import RustModules
from store.code.languages.rust_paths import associated_type, follow, imported, path_of, spelling
from store.code.languages.rust_patterns import PATTERNS, unnamed_members
from store.code.model.facts import OPAQUE, UNKNOWN

_SAME_VALUE = frozenset("clone to_owned as_ref as_mut borrow borrow_mut deref deref_mut by_ref".split())
_WRAPPERS = frozenset(
    "Box.new Box.pin Box.leak Rc.new Arc.new RefCell.new Rc.clone Arc.clone Pin.new ManuallyDrop.new"
    " Cow.Borrowed Cow.Owned mem.take mem.replace".split()
)
"""These give their first argument, as far as its methods go."""
_GIVING_THE_NAMED = {"collect": "", "sum": "", "parse": "Option", "downcast_ref": "Option", "downcast_mut": "Option"}
"""Standard methods that give the type in their `::<>`, with what they wrap it in."""
_PRIMITIVES = frozenset("bool char str String f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize".split())
_INFERRED = b"_ Vec<_> &[_] Box<_> Option<_> VecDeque<_> HashSet<_> BTreeSet<_>".split()
_TEST_ATTRIBUTE = r"#\[(?:(?:\w+::)*(?:test|rstest|bench)\b|cfg\((?:all\()?test\b)"


def _named(builder: Builder, node: Node) -> int:
    return follow(builder, path_of(node), node)


def _identifier(builder: Builder, node: Node) -> int:
    name = text(node)
    if name == "Self" or builder.outline.source.startswith(b"::", end := node.end_byte):
        is_specialised = name != "Self" and name[0].islower() and builder.outline.source.startswith(b"::<", end)
        return builder.names.look_up(name, node.start_byte) if is_specialised else follow(builder, [name], node)
    return builder.names.look_up(name, node.start_byte)


def _type_arguments(builder: Builder, node: Node) -> list[int]:
    holder = child(node, "type_arguments")
    return [builder.type(each) for each in children(holder) if each.type != "lifetime"] if holder else []


def _type(builder: Builder, node: Node) -> int:
    """Reads a type. Every crate's `Result` is taken for the standard one, with the error that it may have fixed."""
    parts, arguments = path_of(node), _type_arguments(builder, node)
    if parts[-1:] == ["Result"]:
        if len(arguments) < 2:
            error = builder.wrap("step", "error", builder.instance(follow(builder, parts, node)))
            arguments = [*(arguments or [OPAQUE]), error]
        return builder.builtin("Option", *arguments)
    if parts[-1:] in (["Iterator"], ["IntoIterator"]) and not arguments:
        arguments = [builder.type(associated_type(node, "Item"))]
    return builder.instance(follow(builder, parts, node), *arguments)


def _owner(builder: Builder, method: Declaration, owner: int) -> int:
    """Gives the type of an `impl` the parameters of that block, which carry its bounds."""
    written = method.site.part("owner")
    arguments = _type_arguments(builder, written) if written and written.type == "generic_type" else []
    return builder.add("specialize", "", owner, *arguments) if arguments and owner > OPAQUE else owner


def _call(builder: Builder, node: Node) -> int:
    callee = child(node, "function") or node
    if rust_macros.is_macro(builder.outline.source, callee):
        return rust_macros.result(builder, callee, builder.value(child(node.named_children[-1], 0)))
    if callee.type == "field_expression":
        return _method_call(builder, node, callee)
    if callee.type == "generic_function":
        return _specialised_call(builder, node, callee)
    parts = path_of(callee) if callee.type in ("identifier", "scoped_identifier") else [""]
    if ".".join(parts[-2:]) in _WRAPPERS:
        return builder.value(child(node.named_children[-1], 0))
    if len(parts) > 1 and parts[-1] in ("default", "from", "from_iter"):  # These are often derived, or a library's.
        return builder.instance(follow(builder, parts[:-1], node))
    if parts[-1][:1].isupper():  # A variant stands for a value of its enum.
        return builder.add("first", "", builder.plain_call(node), builder.value(callee))
    return builder.plain_call(node)


def _method_call(builder: Builder, node: Node, callee: Node) -> int:
    name = text(child(callee, "field") or callee)
    if name in _SAME_VALUE and not node.named_children[-1].named_child_count:
        return builder.add("first", "", builder.plain_call(node), builder.value(child(callee, "value")))
    if name in ("get", "get_mut") and child_of_type(node.named_children[-1], "range_expression"):
        return builder.builtin("Option", builder.wrap("step", "slice", builder.value(child(callee, "value"))))
    return builder.builtin("String") if name == "to_string" else builder.plain_call(node)


def _specialised_call(builder: Builder, node: Node, callee: Node) -> int:
    function, named = child(callee, "function") or callee, _type_arguments(builder, callee)
    wrapper = _GIVING_THE_NAMED.get(text(child(function, "field") or callee))
    if wrapper is None or not named or re.search(r"\b_\b", text(callee.named_children[-1])):
        operands = map(builder.value, children(node.named_children[-1]))
        chosen = builder.callee(node, _CALLS[node.type])
        if named and min(named) > UNKNOWN and chosen > OPAQUE:
            return builder.add("call", "", builder.add("specialize", "", chosen, *named), *operands)
        return builder.plain_call(node)
    return builder.builtin(wrapper, named[0]) if wrapper else named[0]


def _field(builder: Builder, node: Node) -> int:
    owner, name = builder.value(child(node, "value")), text(child(node, "field") or node)
    if name.isdecimal():
        return builder.wrap("element", int(name[:9]), owner)
    return builder.member(owner, name)


def _is_primitive(builder: Builder, value: int) -> bool:
    expression = builder.expressions[value]
    return expression[0] == "instance" and builder.expressions[expression[2]][:2] in _PRIMITIVE_TYPES


def _number(builder: Builder, node: Node) -> int:
    suffix = re.search(r"[iu](?:\d+|size)$" if node.type == "integer_literal" else r"f\d+$", text(node))
    return builder.builtin(suffix[0]) if suffix else OPAQUE


def _subscript(builder: Builder, node: Node) -> int:
    """Reads `a[b]`. A range gives a slice of the same items."""
    owner = builder.value(child(node, 0))
    if node.named_children[-1].type == "range_expression":
        return builder.wrap("step", "slice", owner)
    return builder.wrap("step", "index", owner)


def _operation(builder: Builder, node: Node) -> int:
    name, left = OPERATORS.get(text(child(node, "operator") or node)), builder.value(child(node, "left"))
    if name is None or left <= OPAQUE or _is_primitive(builder, left):
        return left if name else OPAQUE
    return builder.wrap("call", "", builder.member(left, name))


def _literal(builder: Builder, node: Node) -> int:
    """Reads the literal of a struct, or of an enum's variant."""
    name = child(node, "name")
    return builder.add("first", "", builder.type(name), builder.value(name))


def _assigned(builder: Builder, node: Node) -> int:
    """Reads an assignment. A variable keeps its type, so its earlier value still tells something."""
    return builder.union([builder.value(child(node, "right")), builder.value(child(node, "left"))])


def _last_statement(builder: Builder, node: Node) -> int:
    """Reads an `if` or a `match` at the end of a block, which the grammar takes for a statement."""
    return UNKNOWN if node.children[-1].type == ";" else builder.value(child(node, 0))


def _initialised_field(builder: Builder, node: Node) -> int:
    literal = node.parent and node.parent.parent
    return builder.wrap("member", text(child(node, 0) or node), builder.type(literal and child(literal, "name")))


def _callee(builder: Builder, node: Node) -> int:
    callee = child(node, "function") or node
    if rust_macros.is_macro(builder.outline.source, callee):
        return rust_macros.named_macro(builder, callee)
    is_wrapper = callee.type == "scoped_identifier" and ".".join(path_of(callee)[-2:]) in _WRAPPERS
    return OPAQUE if is_wrapper else builder.value(callee)


_PRIMITIVE_TYPES = frozenset(("builtin", name) for name in _PRIMITIVES)
_CALLS = {
    "call_expression": CallSyntax("function", "arguments", read=_callee),
    "identifier": CallSyntax(0, 0, read=rust_macros.token_callee, split=lambda node: [node.next_sibling or node]),
    "struct_expression": CallSyntax("name", "arguments", read=readers.constructed("name")),
    "macro_invocation": CallSyntax("macro", "arguments", read=rust_macros.invoked),
}
_PATHS = ("type_identifier", "scoped_identifier", "scoped_type_identifier")

RUST = Language(
    grammar="rust",
    queries=("rust.scm",),
    syntax=Syntax(
        names=frozenset({"identifier", "type_identifier", "field_identifier", "shorthand_field_identifier"}),
        members={"field_expression": ("value", "field"), **dict.fromkeys(_PATHS[1:], ("path", "name"))},
        calls=_CALLS,
        argument_lists=frozenset({"arguments"}),
        values={
            **dict.fromkeys(_PATHS, _named),
            **dict.fromkeys(("string_literal", "raw_string_literal"), readers.prelude_value("str")),
            **dict.fromkeys(("integer_literal", "float_literal"), _number),
            "boolean_literal": readers.prelude_value("bool"),
            "char_literal": readers.prelude_value("char"),
            **dict.fromkeys(("parenthesized_expression", "unary_expression", "await_expression"), readers.value_of(0)),
            **dict.fromkeys(("block", "unsafe_block", "async_block", "else_clause"), readers.value_of(-1)),
            **dict.fromkeys(("field_initializer", "shorthand_field_initializer"), _initialised_field),
            "try_expression": readers.step("index", 0),
            "index_expression": _subscript,
            "binary_expression": _operation,
            "assignment_expression": _assigned,
            "expression_statement": _last_statement,
            "identifier": _identifier,
            "self": readers.own_type,
            "call_expression": _call,
            "field_expression": _field,
            "generic_function": readers.value_of("function"),
            "struct_expression": _literal,
            "reference_expression": readers.value_of("value"),
            "type_cast_expression": readers.type_of("type"),
            "tuple_expression": readers.tuple_value,
            "array_expression": readers.collection("Vec"),
            "if_expression": readers.value_of("consequence", "alternative"),
            "match_expression": readers.value_of("body"),
            "match_block": readers.value_of(*range(6)),
            "match_arm": readers.value_of("value"),
        },
        types={
            **dict.fromkeys((*_PATHS, "generic_type", "generic_type_with_turbofish"), _type),
            **dict.fromkeys(("reference_type", "pointer_type", "type_binding"), readers.type_of("type")),
            **dict.fromkeys(("dynamic_type", "abstract_type"), readers.type_of("trait")),
            **dict.fromkeys(("trait_bounds", "bounded_type"), readers.any_type),
            "primitive_type": lambda builder, node: builder.builtin(text(node)),
            "array_type": readers.collection_type("Vec", "element"),
            "tuple_type": readers.tuple_type,
            "function_type": lambda builder, node: builder.value(node),
        },
        blocks=frozenset({"block", "match_arm"}),
        patterns=PATTERNS,
        unnamed_members=unnamed_members,
        owner=_owner,
        documented=rust_macros.documented,
        inferred=frozenset((*_INFERRED, b"HashMap<_, _>", b"BTreeMap<_, _>")),
        implied=IMPLIED,
        implying_functions=IMPLYING_FUNCTIONS,
        macro_mark=b"!",
        spreads=frozenset({"token_tree"}),
        untyped=readers.callback_input,
        spelling=spelling,
        imported=imported,
        marks_test=lambda node: re.match(_TEST_ATTRIBUTE, text(node)) is not None,
        modifiers={**readers.modifiers("async", pub="public"), "pub(crate)": "internal", "pub(super)": "internal"},
        tuples=frozenset({"tuple_pattern"}),
        outcomes=readers.outcomes(
            awaited="await_expression",
            through="parenthesized_expression",
            member="field_expression",
            operand="try_expression binary_expression unary_expression index_expression if_expression while_expression"
            " match_pattern"
            " for_expression match_expression let_condition type_cast_expression compound_assignment_expr",
            dropped="expression_statement",
            bound="let_declaration",
            returned="return_expression block match_arm",
            argument="arguments",
        ),
    ),
    modules=RustModules,
    prelude="rust.prelude",
    steps={
        "item": (("item_",),),
        "index": (("index_",), ("index",)),
        "slice": (("slice_",), ("index",)),
        "error": (("error_",),),
    },
    forwarder="deref",
    overloaded=CONVERSIONS,
    sequence="Vec",
    private_by_default=True,
    shared_names=True,
    binds_in_order=True,
    separate_methods=True,
    prepare=rust_macros.expand_macros,
)
