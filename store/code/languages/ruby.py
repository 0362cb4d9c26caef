"""Says how Ruby's expressions are read. Nothing is annotated, so types come from `new`, assignments and results."""

from tree_sitter import Node

from store.code.contract.language import Builder, CallSyntax, InferenceRules, Language, Syntax
from store.code.contract.scopes import Site
from store.code.extraction import readers
from store.code.extraction.outline import method_around
from store.code.extraction.parsing import ancestors, child, child_of_type, children, text, unquoted
from store.code.languages import ruby_implied, ruby_macros
from store.code.languages.frameworks.table import handlers_of, library_uses_of
from store.code.languages.ruby_modules import RubyModules
from store.code.model.facts import OPAQUE, UNKNOWN
from store.code.model.languages import LANGUAGES

_SAME_VALUE = frozenset({"dup", "clone", "freeze", "tap"})
_FINDERS = frozenset({"find", "find_by", "find_by!", "create", "create!", "first", "last", "instance"})
"""On a class that does not define them, these give one of its instances: Active Record and `Singleton`."""
_NAMING_METHODS = ("before_", "after_", "around_", "validate", "helper_method", "method", "send", "public_send")
_NOT_CALLS = ("undef", "setter", "singleton_method")
_FORWARDING = {"identifier": ("alias",), "simple_symbol": ("alias", "argument_list")}
_BRANCHES = ("rescue", "else")


def _spelling(node: Node) -> str:
    return ruby_macros.defined_name(node) if node.type == "simple_symbol" else text(node).lstrip(":").replace("::", ".")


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
    if method is None:
        return builder.names.free(name, node.start_byte)
    if "static" in method.traits:
        return builder.add("free", name, readers.own_class(builder, node))
    # Unlike a constant, a method is not looked for further out. But a module often serves the class that holds it.
    receivers = [readers.own_type(builder, node)]
    own = method if method.kind == "class" else method.owner
    if own and own.site.node.type == "module" and own.owner and own.owner.site.node.type == "class":
        receivers.append(builder.instance(builder.declared(own.owner)))
    return builder.add("free", name, *receivers)


def _bare_callee(builder: Builder, node: Node) -> int:
    """Reads a bare name as a callee. A name that is no local variable is a call without arguments."""
    holder, position = node.parent, node.start_byte
    if holder and holder.type == "alias":
        return ruby_macros.forwarded(builder, node) if child(holder, "name") == node else UNKNOWN
    if position in builder.outline.binders or builder.names.is_local(text(node), position) or holder is None:
        return UNKNOWN
    is_name = holder.type in _NOT_CALLS or (holder.type == "call" and child(holder, "method") == node)
    return UNKNOWN if is_name else _own_method(builder, text(node), node)


def _identifier(builder: Builder, node: Node) -> int:
    if node.parent and node.parent.type == "alias":
        return ruby_macros.forwarded(builder, node)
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
    """Lists a call's arguments. Where they are not written as such, a node that spreads any number stands for them."""
    if node.type == "super":
        return [node]
    holder = child(node, "arguments")
    if holder is None and node.parent and node.parent.type == "assignment" and child(node.parent, "left") == node:
        return [node.parent]
    return [each for each in children(holder) if each.type != "block_argument"] if holder else []


def _forwarded_arguments(node: Node) -> list[Node]:
    """Lists the arguments of a bare name or a symbol. An alias or a delegation passes on whatever it is given."""
    holder = node.parent
    return [holder] if holder and holder.type in _FORWARDING[node.type] else []


def _constant_path(builder: Builder, node: Node) -> int:
    """Reads `A::B`. Rails makes a namespace of a folder, so the part before `::` may be declared nowhere."""
    whole, scope = builder.add("free", _spelling(node)), child(node, "scope")
    name = text(child(node, "name") or node)
    return builder.union([builder.member(builder.value(scope), name), whole]) if scope else whole


def _symbol(builder: Builder, node: Node) -> int:
    """Reads a symbol as the method that a callback, `method` or `send` names."""
    call = node.parent and node.parent.parent
    if call is None or not ruby_macros.macro_of(node).startswith(_NAMING_METHODS):
        return (node.start_byte in builder.outline.binders and ruby_macros.forwarded(builder, node)) or OPAQUE
    receiver = child(call, "receiver")
    return builder.wrap(
        "member", _spelling(node), builder.value(receiver) if receiver else readers.own_type(builder, node)
    )


def _symbol_callee(builder: Builder, node: Node) -> int:
    """Reads what a symbol runs: `&:name` the method of each item, and an alias or a delegation its target."""
    if node.parent and node.parent.type == "block_argument":
        return builder.member(UNKNOWN, _spelling(node))
    return ruby_macros.forwarded(builder, node) if node.start_byte in builder.outline.binders else UNKNOWN


def _base(builder: Builder, node: Node) -> int:
    """Reads a constant as a type. A mixin, unlike a superclass, may be declared inside the type that includes it."""
    around = builder.names.scopes.at(node.start_byte)
    is_mixin = node.parent is not None and node.parent.type == "argument_list" and around.kind == "class"
    if is_mixin and (inner := around.names.get(text(node))) and inner[0].declaration:
        return builder.instance(builder.declared(inner[0].declaration))
    return builder.instance(builder.value(node))


def _last_value(builder: Builder, node: Node) -> int:
    """Reads a body: its last statement, or that of a branch which runs in its place."""
    parts = [each for each in children(node) if each.type != "ensure"]
    statements = [each for each in parts if each.type not in _BRANCHES]
    return builder.union(map(builder.value, [*statements[-1:], *(each for each in parts if each.type in _BRANCHES)]))


def _case(builder: Builder, node: Node) -> int:
    return builder.union(builder.value(each) for each in children(node) if each.type in ("when", "else"))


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
            "identifier": CallSyntax(0, 0, read=_bare_callee, split=_forwarded_arguments),
            "simple_symbol": CallSyntax(0, 0, read=_symbol_callee, split=_forwarded_arguments),
            "super": CallSyntax(0, 0, read=_bare_super, split=_arguments),
        },
        argument_lists=frozenset(),
        values={
            **dict.fromkeys(_LITERALS, readers.opaque),
            **dict.fromkeys(("assignment", "operator_assignment"), readers.value_of("right")),
            **dict.fromkeys(("parenthesized_statements", "then", "else"), readers.value_of(-1)),
            **dict.fromkeys(("begin", "body_statement"), _last_value),
            **dict.fromkeys(("conditional", "if", "unless", "elsif"), readers.value_of("consequence", "alternative")),
            **dict.fromkeys(("if_modifier", "unless_modifier", "when", "rescue"), readers.value_of("body")),
            "case": _case,
            "identifier": _identifier,
            "call": _call,
            "self": readers.this,
            "scope_resolution": _constant_path,
            "simple_symbol": _symbol,
            "instance_variable": _instance_variable,
            "binary": ruby_implied.binary_value,
            "element_reference": ruby_implied.subscript_value,
            "right_assignment_list": readers.tuple_value,
        },
        types={"simple_symbol": ruby_macros.generated_result, "constant": _base},
        blocks=frozenset({"then", "else", "do", "if_modifier", "unless_modifier", "body_statement", "block_body"}),
        patterns={
            **dict.fromkeys(("left_assignment_list", "destructured_parameter"), readers.by_position),
            **dict.fromkeys(("optional_parameter", "keyword_parameter", "splat_parameter"), readers.through("name")),
        },
        keywords={"pair": ("key", "value")},
        spreads=frozenset(
            "splat_argument hash_splat_argument forward_argument super assignment alias argument_list".split()
        ),
        implied=ruby_implied.IMPLIED,
        spelling=_spelling,
        imported=_imported,
    ),
    modules=RubyModules,
    handlers=handlers_of("ruby"),
    library_uses=library_uses_of("ruby"),
    inference=InferenceRules("ruby.standard", "method_missing", any_receiver=True, trusts_one_name=True),
    constructors=LANGUAGES["ruby"].constructors,
    factory_member="new",
    line_comment="#",
    implicit_receiver=True,
    shared_names=True,
    separate_statics=True,
)
