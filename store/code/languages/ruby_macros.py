"""Reads the methods that Ruby code defines by naming them: attributes, associations, aliases and delegations."""

from tree_sitter import Node

from store.code.contract.language import Builder
from store.code.extraction import readers
from store.code.extraction.parsing import child, children, text
from store.code.model.facts import OPAQUE, UNKNOWN

_FORWARDING = ("alias", "alias_method", "delegate", "def_delegator", "def_delegators")


def macro_of(symbol: Node) -> str:
    """Returns the name of the call that a symbol is given to, or `alias`."""
    holder = symbol.parent
    if holder is None or holder.type == "alias":
        return "alias" if holder else ""
    call = holder.parent
    return text(child(call, "method") or call) if call and call.type == "call" else ""


def defined_name(symbol: Node) -> str:
    name, macro = _bare(symbol), macro_of(symbol)
    prefix = _option(symbol, "prefix") if macro == "delegate" else None
    if prefix and prefix.type in ("true", "simple_symbol", "string"):
        return f"{_bare((prefix.type == 'true' and _option(symbol, 'to')) or prefix).lstrip('@')}_{name}"
    return f"{name}=" if macro == "attr_writer" else name


def forwarded(builder: Builder, symbol: Node) -> int:
    """Reads the method that an alias or a delegation runs, from the symbol that names the new method."""
    macro = macro_of(symbol)
    if macro not in _FORWARDING or symbol.parent is None:
        return UNKNOWN
    given, own = children(symbol.parent), readers.own_type(builder, symbol)
    if macro.startswith("alias"):
        return builder.wrap("member", _bare(given[-1]), own)
    target = _option(symbol, "to") if macro == "delegate" else given[0]
    name = _bare(given[1] if macro == "def_delegator" else symbol)
    owner = _delegate(builder, target, own) if target else UNKNOWN
    return UNKNOWN if owner == OPAQUE else builder.member(owner, name)


def generated_result(builder: Builder, symbol: Node) -> int:
    """Reads the result of a method that `attr_reader` or an association defines."""
    if macro_of(symbol) in ("belongs_to", "has_one") and not _option(symbol, "class_name"):
        return builder.instance(builder.names.free(_bare(symbol).title().replace("_", ""), symbol.start_byte))
    return builder.wrap("member", f"@{_bare(symbol)}", readers.own_type(builder, symbol))


def _delegate(builder: Builder, target: Node, own: int) -> int:
    if target.type not in ("simple_symbol", "string"):
        return builder.value(target)
    name = _bare(target)
    if name == "class":
        return builder.wrap("class_of", "", own)
    member = builder.wrap("member", name, own)
    return member if name.startswith("@") else builder.wrap("call", "", member)


def _option(symbol: Node, key: str) -> Node | None:
    pairs = (each for each in (children(symbol.parent) if symbol.parent else ()) if each.type == "pair")
    return next((child(each, "value") for each in pairs if _bare(child(each, "key") or each) == key), None)


def _bare(node: Node) -> str:
    return text(node).strip(":\"'")
