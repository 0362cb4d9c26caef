"""Reads syntax nodes into a file's table of expressions, by way of the language's syntax tables."""

from collections.abc import Iterable
from functools import reduce
from sys import intern

from tree_sitter import Node

from store.code.contract.language import CallSyntax
from store.code.contract.scopes import Declaration, Site
from store.code.extraction.names import Names
from store.code.extraction.outline import Outline
from store.code.extraction.parsing import child, children, text
from store.code.model.facts import ANY_COUNT, OPAQUE, TRAILING, UNKNOWN, Entity, Expression, Operation

MAX_DEPTH = 60  # Of nested nodes and variables behind one expression; below Python's limit on recursion.
MAX_DOTTED = 100  # Bytes.
MAX_ALTERNATIVES = 12  # A longer union says little about any one of its members.
MAX_ARGUMENTS = 6  # Later arguments almost never decide a type.


class ExpressionBuilder:
    """Implements `Builder`, which documents what a language's readers may call."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.language = outline.language
        self.syntax = outline.language.syntax
        self.names = Names(self)
        self.expressions: list[Expression] = [("unknown", ""), ("opaque", "")]
        self.entities: list[Entity | Declaration] = []  # A declaration waits here until it is read.
        self._positions: dict[Expression, int] = {}
        self._declared: dict[Declaration, int] = {}
        self._values: dict[int, int] = {}
        self._depth = 0

    def add(self, operation: Operation, label: str | int = "", *operands: int) -> int:
        expression = (operation, label, *operands)
        position = self._positions.get(expression)
        if position is None:
            position = self._positions[expression] = len(self.expressions)
            self.expressions.append(expression)
        return position

    def value(self, node: Node | None) -> int:
        if node is None:
            return UNKNOWN
        known = self._values.get(identity := node.id)
        if known is None:
            if self._depth > MAX_DEPTH:
                return UNKNOWN
            self._depth += 1
            known = self._values[identity] = self._read(node)
            self._depth -= 1
        return known

    def type(self, node: Node | None) -> int:
        """Returns the value that an annotation describes."""
        if node is None or self._depth > MAX_DEPTH:
            return UNKNOWN
        reader = self.syntax.types.get(node.type)
        if reader is None:
            return self.instance(self.value(node))
        self._depth += 1
        expression = reader(self, node)
        self._depth -= 1
        return expression

    def spelled(self, start: int, end: int) -> list[str] | None:
        """Returns the parts of a dotted ASCII name, where the language lets its text alone say what it is."""
        if end - start > MAX_DOTTED or not self.syntax.dotted:
            return None
        written = self.outline.source[start:end].decode("ascii", "replace")
        if not written.replace(".", "_").isidentifier() or self.names.may_be_narrowed(written):
            return None
        parts = written.split(".")
        return None if parts[0] in self.syntax.dotted else parts

    def documented(self, site: Site, parameter: str = "") -> int:
        """Returns the type that a comment gives to a parameter, a function's result or a variable."""
        return self.syntax.documented(self, site, parameter) if self.syntax.documented else UNKNOWN

    def callee(self, node: Node, call: CallSyntax) -> int:
        named = call.read(self, node) if call.read else self._named_callee(node, call)
        if named <= OPAQUE or not (self.language.overloads or self.language.separate_methods):
            return named
        arguments = self.arguments(node, call)
        count = ANY_COUNT if any(each.type in self.syntax.spreads for each in arguments) else len(arguments)
        is_overloaded = count == 1 and self.expressions[named][1] in self.language.overloaded
        decisive = arguments[:MAX_ARGUMENTS] if self.language.overloads or is_overloaded else []
        if holder := call.generics and call.generics(node):
            named = self.add("specialize", "", named, *map(self.type, children(holder)))
        return self.add("callee", count, named, *map(self._argument, decisive))

    def _named_callee(self, node: Node, call: CallSyntax) -> int:
        target = child(node, call.callee)
        receiver = child(node, call.receiver) if call.receiver is not None else None
        if receiver and target:
            return self.member(self.value(receiver), text(target))
        return self.value(target)

    def arguments(self, node: Node, call: CallSyntax) -> list[Node]:
        if call.split:
            return call.split(node)
        holder = child(node, call.arguments)
        if holder is None or (self.syntax.macro_mark and self._is_macro(holder)):
            return []
        return children(holder) if holder.type in self.syntax.argument_lists else [holder]

    def plain_member(self, node: Node) -> int:
        start, end = node.byte_range
        if spelled := self.spelled(start, end):
            return reduce(self.member, spelled[1:], self.names.meaning(spelled[0], start, True)[0])
        owner, name = (child(node, field) for field in self.syntax.members[node.type])
        return self.names.narrowed(
            node, self.member(self.value(owner), self.outline.spelling(name)) if name else UNKNOWN
        )

    def plain_call(self, node: Node) -> int:
        call = self.syntax.calls[node.type]
        callee = self.callee(node, call)
        if callee <= OPAQUE:
            return UNKNOWN
        operands = [self._argument(each) for each in self.arguments(node, call)[:MAX_ARGUMENTS]]
        if holder := not call.generics and node.child_by_field_name("type_arguments"):
            callee = self.add("specialize", "", callee, *map(self.type, children(holder)))
        return self.add("call", "new" if call.constructs else "", callee, *operands)

    def member(self, owner: int, name: str) -> int:
        if owner == OPAQUE:
            return OPAQUE
        position = self._positions.get(("member", name, owner))  # As `add` does. Half of all its calls would be these.
        if position is None:
            expression = "member", intern(name), owner  # Stored once in a file, and held once by whoever reads many.
            position = self._positions[expression] = len(self.expressions)
            self.expressions.append(expression)
        return position

    def instance(self, named: int, *arguments: int) -> int:
        return named if named <= OPAQUE else self.add("instance", "", named, *arguments)

    def builtin(self, name: str, *arguments: int) -> int:
        """Adds an instance of a type in the prelude."""
        return self.instance(self.add("builtin", name), *arguments)

    def wrap(self, operation: Operation, label: str | int, operand: int) -> int:
        return UNKNOWN if operand <= OPAQUE else self.add(operation, label, operand)

    def union(self, alternatives: Iterable[int]) -> int:
        distinct: dict[int, None] = dict.fromkeys(alternatives)
        if len(distinct) == 1:
            return next(iter(distinct))
        known = [each for each in distinct if each > OPAQUE][:MAX_ALTERNATIVES]
        if len(known) > 1:
            return self.add("union", "", *known)
        return known[0] if known else min(distinct, default=UNKNOWN)

    def declared(self, declaration: Declaration) -> int:
        known = self._declared.get(declaration)
        if known is None:
            known = self._declared[declaration] = self.unnamed(declaration)
        return known

    def unnamed(self, entity: Entity | Declaration) -> int:
        self.entities.append(entity)
        return self.add("entity", len(self.entities) - 1)

    def _read(self, node: Node) -> int:
        kind, syntax = node.type, self.syntax
        if reader := syntax.values.get(kind):
            return reader(self, node)
        if kind in syntax.names:
            return self.names.look_up(text(node), node.start_byte)
        if kind in syntax.members:
            return self.plain_member(node)
        if kind in syntax.calls:
            return self.plain_call(node)
        declaration = self.outline.by_node.get(node.id)
        return self.declared(declaration) if declaration else UNKNOWN

    def _is_macro(self, arguments: Node) -> bool:
        return self.outline.source.endswith(self.syntax.macro_mark, 0, arguments.start_byte)

    def _argument(self, node: Node) -> int:
        fields = self.syntax.keywords.get(node.type)
        name = child(node, fields[0]) if fields else None
        if fields and name:
            value = self.value(child(node, fields[1]))
            return (self.add if self.language.overloads else self.wrap)("keyword", intern(text(name)), value)
        if self.syntax.trailing and node.parent and node.parent.type == self.syntax.trailing:
            return self.add("keyword", TRAILING, self.value(node))
        return self.value(node)
