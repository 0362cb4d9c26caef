"""Says how Python's expressions and annotations are read."""

import builtins

from tree_sitter import Node

from store.code.contract.language import Builder, CallSyntax, InferenceRules, Language, Syntax
from store.code.contract.scopes import Declaration
from store.code.extraction import readers
from store.code.extraction.parsing import child, children, parse_source, text
from store.code.languages.frameworks.table import handlers_of, library_uses_of
from store.code.languages.python_implied import IMPLIED, IMPLYING_FUNCTIONS
from store.code.languages.python_modules import PythonModules
from store.code.model.facts import OPAQUE, UNKNOWN, Entity
from store.code.model.languages import LANGUAGES


def _call(builder: Builder, node: Node) -> int:
    call = _CALLS["call"]
    callee = child(node, call.callee)
    if not (callee and builder.outline.source.endswith(_SPECIAL_CALLEES, 0, callee.end_byte)):
        return builder.plain_call(node)
    name = text(callee).rpartition(".")[2]
    arguments = builder.arguments(node, call)
    if name == "super":
        return readers.parent(builder, node)
    if name == "TypeVar":
        bounds = [child(each, "value") for each in arguments if text(each).startswith("bound")]
        return builder.unnamed(Entity("typevar", -1, {}, builder.union(map(builder.type, bounds))))
    if name == "cast" and len(arguments) == 2 and text(callee).partition(".")[0] in ("cast", "t", "typing"):
        return builder.type(arguments[0])
    if name == "type" and len(arguments) == 1 and not callee.child_count:
        return builder.wrap("class_of", "", builder.value(arguments[0]))
    return builder.plain_call(node)


def _subscript(builder: Builder, node: Node) -> int:
    owner, index = builder.value(child(node, "value")), child(node, "subscript")
    if index and index.type == "slice":
        return owner
    if index and index.type == "integer" and text(index).isdecimal():
        return builder.wrap("element", int(text(index)[:9]), owner)
    return builder.wrap("step", "index", owner)


def _dictionary(builder: Builder, node: Node) -> int:
    pairs = [each for each in children(node)[: readers.SAMPLED_ITEMS] if each.type == "pair"]
    keys, values = (builder.union([builder.value(child(each, field)) for each in pairs]) for field in ("key", "value"))
    return builder.builtin("dict", keys, values)


def _comprehension(builder: Builder, node: Node) -> int:
    return builder.builtin("list", builder.value(child(node, "body")))


def _dotted_name(builder: Builder, node: Node) -> int:
    return _follow(builder, text(node), node.start_byte)


def _follow(builder: Builder, dotted: str, position: int) -> int:
    first, *rest = dotted.split(".")
    value = builder.names.look_up(first, position)
    for name in rest:
        value = builder.member(value, name)
    return value


def _string(builder: Builder, node: Node) -> int:
    """Reads a string. A quoted annotation is a use of the type that it names."""
    if node.id not in builder.outline.quoted_types:
        return OPAQUE
    content = text(node).strip("\"'")
    return _follow(builder, content, node.start_byte) if content.replace(".", "").isidentifier() else OPAQUE


def _annotation(builder: Builder, node: Node, position: int | None = None) -> int:
    """Reads an annotation. `position` stands in for the node's own when it was parsed from a string."""
    at = node.start_byte if position is None else position
    kind, inner = node.type, children(node)
    if kind in ("identifier", "attribute", "dotted_name", "member_type"):
        name = text(node)
        last = name.rpartition(".")[2]
        if last == "Self":
            return builder.wrap("self", "", _class_around(builder, at))
        return (
            UNKNOWN if last in ("Any", "object", "Final", "TypeAlias") else builder.instance(_follow(builder, name, at))
        )
    if kind == "string":
        quoted = child(parse_source(builder.language, text(node).strip("\"' \n").encode()).root_node, 0)
        return _annotation(builder, quoted, at) if quoted else UNKNOWN
    if node.descendant_count > _MAX_ANNOTATION:
        return UNKNOWN
    if kind in ("subscript", "generic_type"):
        return _generic(builder, inner[0], inner[1:] if kind == "subscript" else children(inner[1]), position)
    if kind in ("type", "binary_operator", "union_type", "parenthesized_expression", "tuple"):
        return builder.union([_annotation(builder, each, position) for each in inner])
    return OPAQUE if kind == "none" else UNKNOWN


def _generic(builder: Builder, base: Node, arguments: list[Node], position: int | None) -> int:
    name = text(base).rpartition(".")[2]
    if name == "Literal":
        return OPAQUE
    types = [_annotation(builder, each, position) for each in (arguments[:1] if name == "Annotated" else arguments)]
    if name in ("Union", "Optional"):
        return builder.union(types)
    if name in ("type", "Type"):
        return builder.wrap("class_of", "", builder.union(types))
    if name == "Callable" and types:
        return builder.unnamed(Entity("function", -1, {}, types[-1], traits=("variadic",)))
    if name in ("tuple", "Tuple") and arguments and text(arguments[-1]) != "...":
        return builder.add("tuple", "", *types)
    return builder.instance(_follow(builder, text(base), base.start_byte if position is None else position), *types)


def _class_around(builder: Builder, position: int) -> int:
    classes = (scope for scope in builder.names.scopes.at(position).outwards() if scope.kind == "class")
    return next((builder.declared(scope.declaration) for scope in classes), UNKNOWN)


def _fixture(builder: Builder, function: Declaration, position: int) -> int:
    """Reads a parameter that has no annotation. pytest fills in the parameters of tests and fixtures by name."""
    site = function.parameters[position]
    if "value" in site.parts or not (function.name.startswith("test") or "provider" in function.traits):
        return UNKNOWN
    name = text(site.parts["target"][0])
    overrides = name == function.name  # Such a fixture receives the one that it replaces.
    nearby = [] if overrides else [_class_around(builder, site.start), builder.declared(builder.outline.module)]
    return builder.add("injected", name, *filter(None, nearby))


_MAX_ANNOTATION = 300  # Nodes. It bounds the recursion, and no real annotation comes near.
_SPECIAL_CALLEES = (b"super", b"type", b"TypeVar", b"cast")
_CALLS = {"call": CallSyntax("function", "arguments")}
_ANNOTATIONS = ("type", "identifier", "attribute", "dotted_name", "string", "subscript", "binary_operator", "tuple")

_SYNTAX = Syntax(
    names=frozenset({"identifier"}),
    members={"attribute": ("object", "attribute")},
    calls=_CALLS,
    argument_lists=frozenset({"argument_list"}),
    values={
        **dict.fromkeys(("integer", "float", "true", "false", "concatenated_string"), readers.opaque),
        **dict.fromkeys(("comparison_operator", "not_operator"), readers.opaque),
        **dict.fromkeys(("list_comprehension", "set_comprehension", "generator_expression"), _comprehension),
        **dict.fromkeys(("tuple", "expression_list"), readers.tuple_value),
        **dict.fromkeys(("list", "set"), readers.collection("list")),
        "string": _string,
        "call": _call,
        "subscript": _subscript,
        "dictionary": _dictionary,
        "dotted_name": _dotted_name,
        "await": readers.step("await", 0),
        "assignment": readers.value_of("right"),
        "named_expression": readers.value_of("value"),
        "parenthesized_expression": readers.value_of(0),
        "conditional_expression": readers.value_of(0, 2),
        "boolean_operator": readers.value_of("left", "right"),
    },
    types=dict.fromkeys(_ANNOTATIONS, _annotation),
    blocks=frozenset({"block"}),
    patterns=dict.fromkeys(("pattern_list", "tuple_pattern", "list_pattern", "tuple"), readers.by_position),
    keywords={"keyword_argument": ("name", "value")},
    dotted=frozenset({"True", "False", "None"}),
    docstring="string",
    spreads=frozenset({"list_splat", "dictionary_splat"}),
    decorators={
        **dict.fromkeys(("property", "cached_property", "abstractproperty", "classproperty"), "property"),
        **dict.fromkeys(("setter", "deleter"), "setter"),
        "staticmethod": "static",
        "classmethod": "on_class",
        "abstractmethod": "abstract",
        "override": "override",
        "overload": "signature",
        "fixture": "provider",
    },
    untyped=_fixture,
    implied=IMPLIED,
    implying_functions=IMPLYING_FUNCTIONS,
    modifiers=readers.modifiers("async"),
    tuples=frozenset({"expression_list", "tuple", "pattern_list", "tuple_pattern", "list_pattern"}),
    outcomes=readers.outcomes(
        awaited="await",
        through="parenthesized_expression boolean_operator",
        member="attribute",
        operand="subscript binary_operator comparison_operator unary_operator not_operator if_statement elif_clause"
        " while_statement assert_statement for_statement for_in_clause augmented_assignment list_splat interpolation"
        " dictionary_splat with_item as_pattern",
        dropped="expression_statement block module",
        bound="assignment",
        returned="return_statement",
        argument="argument_list keyword_argument",
    ),
)

PYTHON = Language(
    grammar="python",
    queries=("python.scm",),
    syntax=_SYNTAX,
    modules=PythonModules,
    inference=InferenceRules("python.standard", "__getattr__"),
    prelude="python.prelude",
    constructors=LANGUAGES["python"].constructors,
    steps={
        "item": (("__iter__", "__next__"), ("__aiter__", "__anext__"), ("__aiter__", "__next__")),
        "index": (("__getitem__",),),
        "enter": (("__enter__",), ("__aenter__",)),
        "await": (("__await__",),),
    },
    sequence="Iterator",
    call_member="__call__",
    class_member="__class__",
    builtins=frozenset({*dir(builtins), "__file__", "__path__", "__class__"}),
    handlers=handlers_of("python"),
    library_uses=library_uses_of("python"),
    line_comment="#",
    private_prefix="_",
    explicit_receiver=True,
    keyword_arguments=True,
    hoists=False,
)
