"""Reads Rust's patterns, and the members without a definition that they lead to."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from tree_sitter import Node

from store.code.contract.language import Builder
from store.code.contract.scopes import Declaration, Step
from store.code.extraction import readers
from store.code.extraction.parsing import child, children, text
from store.code.languages.rust_paths import path_of
from store.code.model.facts import OPAQUE, UNKNOWN


def unnamed_members(builder: Builder, declared: Declaration) -> dict[str, int]:
    """Lists what a type has beside its definitions: `0`, `Variant.0`, `Variant.field` and `Display.fmt`."""
    node, found = declared.site.node, {}
    body = child(node, "body")
    if body and body.type == "ordered_field_declaration_list":
        found = dict(_fields(builder, body))
    for variant in children(body) if body and node.type == "enum_item" else ():
        if fields := child(variant, "body"):
            prefix = text(child(variant, "name") or variant)
            found |= {f"{prefix}.{name}": value for name, value in _fields(builder, fields)}
    for method in (each.declaration for each in declared.members.get("fmt", ())):
        if method and (trait := path_of(method.site.part("implements"))):
            found[f"{trait[-1]}.fmt"] = builder.declared(method)
    return {name: value for name, value in found.items() if value > OPAQUE}


def _fields(builder: Builder, fields: Node) -> Iterator[tuple[str, int]]:
    for position, each in enumerate(fields.children_by_field_name("type")):
        yield str(position), builder.type(each)
    for each in fields.named_children:
        if each.type == "field_declaration" and (name := child(each, "name")):
            yield text(name), builder.type(child(each, "type"))


def _positions(node: Node) -> Iterator[tuple[Node, int | None]]:
    """Numbers the patterns in parentheses by the commas, since `_` is no named node. After a `..` it cannot."""
    position: int | None = 0
    for each in node.children:
        if each.type == "remaining_field_pattern":
            position = None
        elif each.type == "," and position is not None:
            position += 1
        elif each.is_named and not each.is_extra:
            yield each, position


def _tuple(node: Node) -> Iterable[tuple[Node, Step]]:
    return [(each, readers.NO_MEMBER if position is None else position) for each, position in _positions(node)]


def _variant(node: Node) -> Iterable[tuple[Node, Step]]:
    (name, _), *fields = _positions(node)
    if name.text in (b"Some", b"Ok", b"Err"):
        label = "error" if name.text == b"Err" else "index"
        return [(each, lambda builder, value: builder.wrap("step", label, value)) for each, _ in fields]
    return [(each, partial(_payload, name, str(position))) for each, position in fields]


def _struct(node: Node) -> Iterable[tuple[Node, Step]]:
    named, fields = node.named_children[0], [each for each in children(node) if each.type == "field_pattern"]
    names = ((each, child(each, "name")) for each in fields)
    return [(child(each, "pattern") or name, partial(_payload, named, text(name))) for each, name in names if name]


def _payload(named: Node, field: str, builder: Builder, matched: int) -> int:
    """Reads a field of the struct or the variant that a pattern names. The matched value adds the type arguments."""
    owner = builder.add("narrowed", "", matched, builder.add("first", "", builder.type(named), builder.value(named)))
    members = builder.member(owner, field), builder.member(owner, f"{path_of(named)[-1]}.{field}")
    return builder.add("narrowed", "", builder.union(members), UNKNOWN)  # One is missing, which this drops.


def _slice(node: Node) -> Iterable[tuple[Node, Step]]:
    return [(each, "" if each.type == "captured_pattern" else 0) for each in children(node)]


PATTERNS: dict[str, Callable[[Node], Iterable[tuple[Node, Step]]]] = {
    **dict.fromkeys(("mut_pattern", "ref_pattern", "reference_pattern"), readers.through(-1)),
    "or_pattern": readers.through(0),
    "captured_pattern": lambda node: [(each, "") for each in children(node)],
    "tuple_pattern": _tuple,
    "slice_pattern": _slice,
    "tuple_struct_pattern": _variant,
    "struct_pattern": _struct,
}
