"""Says how Ruby's expressions are read. Nothing is annotated, so types come from `new`, assignments and results."""

from tree_sitter import Node

from store.code.contract.language import Builder, CallSyntax, Language, Syntax
from store.code.contract.scopes import Site
from store.code.extraction import readers
from store.code.extraction.outline import method_around
from store.code.extraction.parsing import ancestors, child, child_of_type, children, text, unquoted
from store.code.languages.frameworks.table import handlers_of, library_uses_of
from store.code.languages.ruby_modules import RubyModules
from store.code.model.facts import OPAQUE, UNKNOWN
from store.code.model.languages import LANGUAGES

_SAME_VALUE = frozenset({"dup", "clone", "freeze", "tap"})
_FINDERS = frozenset({"find", "find_by", "find_by!", "create", "create!", "first", "last", "instance"})
"""On a class that does not define them, these give one of its instances: Active Record and `Singleton`."""
_NAMING_METHODS = ("before_", "after_", "around_", "validate", "helper_method", "method", "send", "public_send")
_NOT_CALLS = ("alias", "undef", "setter", "singleton_method")


def _spelling(node: Node) -> str:
    return text(node).lstrip(":").replace("::", ".")


def _imported(builder: Builder, site: Site) -> int:
    if site.parts["module"][0].type != "string":  # An `include` at the top level.
        return builder.value(site.part("module"))
    prefix = "./" if text(site.node).startswith("require_relative") else ""
    return builder.add("import", prefix + unquoted(site.parts["module"][0]))


def _callee(builder: Builder, node: Node) -> int:
    receiver, method = child(node, "receiver"), child(node, "method")
    name = text(method) if method else "call"
    if method and method.type == "super":
        return _overridden(builder, method)
    if receiver is None:
        return _own_method(builder, name, node)
    if name == "new":
        return builder.value(receiver)
    is_assigned = node.parent and node.parent.type == "assignment" and child(node.parent, "left") == node
    return builder.member(builder.value(receiver), f"{name}=" if is_assigned else name)


def _own_method(builder: Builder, name: str, node: Node) -> int:
    if name == "new":
        return readers.own_class(builder, node)
    method = method_around(builder.names.scopes.at(node.start_byte))
    if method and "static" in method.traits:
        return builder.add("free", name, readers.own_class(builder, node))
    return builder.names.free(name, node.start_byte)


def _bare_callee(builder: Builder, node: Node) -> int:
    """Reads a bare name as a callee. A name that is no local variable is a call without arguments."""
    holder, position = node.parent, node.start_byte
    if position in builder.outline.binders or builder.names.is_local(text(node), position) or holder is None:
        return UNKNOWN
    is_name = holder.type in _NOT_CALLS or (holder.type == "call" and child(holder, "method") == node)
    return UNKNOWN if is_name else _own_method(builder, text(node), node)


def _identifier(builder: Builder, node: Node) -> int:
    if builder.names.is_local(text(node), node.start_byte):
        return builder.names.look_up(text(node), node.start_byte)
    if node.text == b"described_class":
        subjects = (_described(each) for each in ancestors(node) if each.type == "call")
        return builder.value(next(filter(None, subjects), None))
    return builder.plain_call(node)


def _described(call: Node) -> Node | None:
    is_group = text(child(call, "method") or call) == "describe"
    return child_of_type(child(call, "arguments"), "constant", "scope_resolution") if is_group else None


def _call(builder: Builder, node: Node) -> int:
    receiver, name = child(node, "receiver"), text(child(node, "method") or node)
    if receiver and name in _SAME_VALUE:
        return builder.value(receiver)
    if receiver and name == "class":
        return builder.wrap("class_of", "", builder.value(receiver))
    if receiver and name in _FINDERS and receiver.type in ("constant", "scope_resolution"):
        return builder.union([builder.plain_call(node), builder.instance(builder.value(receiver))])
    return builder.plain_call(node)


def _overridden(builder: Builder, node: Node) -> int:
    method = method_around(builder.names.scopes.at(node.start_byte))
    return builder.wrap("member", method.name, readers.parent(builder, node)) if method else UNKNOWN


def _bare_super(builder: Builder, node: Node) -> int:
    is_callee = node.parent and child(node.parent, "method") == node
    return UNKNOWN if is_callee else _overridden(builder, node)


def _arguments(node: Node) -> list[Node]:
    """Lists a call's arguments. A bare `super` passes on whatever it was given, and stands for that itself."""
    if node.type == "super":
        return [node]
    holder = child(node, "arguments")
    if holder is None and node.parent and node.parent.type == "assignment" and child(node.parent, "left") == node:
        return children(node.parent)[-1:]
    return [each for each in children(holder) if each.type != "block_argument"] if holder else []


def _constant_path(builder: Builder, node: Node) -> int:
    """Reads `A::B`. Rails makes a namespace of a folder, so the part before `::` may be declared nowhere."""
    whole, scope = builder.add("free", _spelling(node)), child(node, "scope")
    name = text(child(node, "name") or node)
    return builder.union([builder.member(builder.value(scope), name), whole]) if scope else whole


def _symbol(builder: Builder, node: Node) -> int:
    """Reads a symbol as the method that a callback, `method` or `send` names."""
    call = node.parent and node.parent.parent
    name = text(child(call, "method") or call) if call and call.type == "call" else ""
    if call is None or not name.startswith(_NAMING_METHODS):
        return OPAQUE
    receiver = child(call, "receiver")
    return builder.wrap(
        "member", _spelling(node), builder.value(receiver) if receiver else readers.own_type(builder, node)
    )


def _generated_result(builder: Builder, node: Node) -> int:
    """Reads the result of a method that `attr_reader` or an association defines."""
    call = node.parent and node.parent.parent
    written = text(call) if call else ""
    if written.startswith(("belongs_to", "has_one")) and "class_name" not in written:
        return builder.instance(builder.names.free(_spelling(node).title().replace("_", ""), node.start_byte))
    return builder.wrap("member", f"@{_spelling(node)}", readers.own_type(builder, node))


def _instance_variable(builder: Builder, node: Node) -> int:
    return builder.wrap("member", text(node), readers.own_type(builder, node))


_LITERALS = ("string", "integer", "float", "true", "false", "array", "hash", "regex", "string_array")

RUBY = Language(
    grammar="ruby",
    queries=("ruby.scm",),
    syntax=Syntax(
        names=frozenset({"identifier", "constant", "simple_symbol"}),
        members={},
        calls={
            "call": CallSyntax("method", "arguments", read=_callee, split=_arguments),
            "identifier": CallSyntax(0, 0, read=_bare_callee),
            "super": CallSyntax(0, 0, read=_bare_super, split=_arguments),
        },
        argument_lists=frozenset(),
        values={
            **dict.fromkeys(_LITERALS, readers.opaque),
            **dict.fromkeys(("assignment", "operator_assignment"), readers.value_of("right")),
            **dict.fromkeys(("parenthesized_statements", "begin", "then", "else"), readers.value_of(-1)),
            **dict.fromkeys(("conditional", "if"), readers.value_of("consequence", "alternative")),
            "identifier": _identifier,
            "call": _call,
            "self": readers.this,
            "scope_resolution": _constant_path,
            "simple_symbol": _symbol,
            "instance_variable": _instance_variable,
            "binary": readers.coalescing("||"),
            "right_assignment_list": readers.tuple_value,
        },
        types={"simple_symbol": _generated_result},
        blocks=frozenset({"then", "else", "do", "if_modifier", "unless_modifier", "body_statement", "block_body"}),
        patterns={
            **dict.fromkeys(("left_assignment_list", "destructured_parameter"), readers.by_position),
            **dict.fromkeys(("optional_parameter", "keyword_parameter", "splat_parameter"), readers.through("name")),
        },
        keywords={"pair": ("key", "value")},
        spreads=frozenset({"splat_argument", "hash_splat_argument", "forward_argument", "super"}),
        spelling=_spelling,
        imported=_imported,
    ),
    modules=RubyModules,
    handlers=handlers_of("ruby"),
    library_uses=library_uses_of("ruby"),
    constructors=LANGUAGES["ruby"].constructors,
    line_comment="#",
    implicit_receiver=True,
    shared_names=True,
)
