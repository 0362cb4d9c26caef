"""Finds the functions and types that can be changed, by the grammar alone and not by the index under test."""

from collections import Counter
from collections.abc import Iterator

from tree_sitter import Node

from replays.breakage.mutations import Source
from store.code.extraction.parsing import ancestors, text

FUNCTIONS = (
    "function_definition", "function_declaration", "method_definition", "arrow_function", "method_declaration",
    "constructor_declaration", "function_item",
)  # fmt: skip
SIGNATURES = (
    "function_signature", "method_signature", "abstract_method_signature", "method_elem", "function_signature_item",
)  # fmt: skip
TYPES = (
    "class_definition", "class_declaration", "abstract_class_declaration", "interface_declaration", "enum_declaration",
    "type_alias_declaration", "type_spec", "struct_item", "enum_item", "trait_item",
)  # fmt: skip
_WRAPPERS = ("decorated_definition", "export_statement", "variable_declarator", "lexical_declaration")


def functions(source: Source) -> Iterator[tuple[Node, Node]]:
    """Yields the name and the node of each function or signature that has no overload and that calls would name."""
    named = [(name, node) for node in source.nodes if node.type in FUNCTIONS + SIGNATURES if (name := name_of(node))]
    counts = Counter(_place(name, node) for name, node in named)
    for name, node in named:
        is_plain = counts[_place(name, node)] == 1 and not _is_implicit(text(name), node)
        if is_plain and node.child_by_field_name("parameters"):
            yield name, node


def concrete_functions(source: Source) -> Iterator[tuple[Node, Node]]:
    return ((name, node) for name, node in functions(source) if not is_abstract(node))


def is_abstract(function: Node) -> bool:
    return function.child_by_field_name("body") is None or "abstractmethod" in _decorators(function)


def name_of(definition: Node) -> Node | None:
    holder = definition.parent if definition.type == "arrow_function" else definition
    return holder.child_by_field_name("name") if holder else None


def whole(definition: Node) -> Node:
    """Returns the statement that holds a definition, with its decorators and its `export`."""
    while definition.parent and definition.parent.type in _WRAPPERS:
        definition = definition.parent
    return definition


def is_local(definition: Node) -> bool:
    return any(each.type in FUNCTIONS for each in ancestors(definition))


def _place(name: Node, function: Node) -> object:
    receiver = function.child_by_field_name("receiver")
    return text(name), whole(function).parent, receiver and text(receiver).split()[-1]


def _decorators(function: Node) -> str:
    return "".join(text(each) for each in whole(function).children if each.type == "decorator")


def _is_implicit(name: str, function: Node) -> bool:
    """Tells whether a function is an operator or a property, which no call names."""
    return (
        any(child.type in ("get", "set") for child in function.children)
        or "property" in _decorators(function)
        or (name.startswith("__") and name.endswith("__") and name != "__init__")
    )
