"""Reads what the code around a call does with its result. Only a check asks, and only about single lines."""

import re
from collections.abc import Collection, Iterator

from tree_sitter import Node

from store.code.contract.scopes import Declaration, RangeIndex
from store.code.extraction.outline import Outline
from store.code.extraction.parsing import ancestors, child, children, text
from store.code.extraction.signatures import Signatures
from store.code.model.graph import Handling


class Outcomes:
    def __init__(self, outline: Outline) -> None:
        self._outline, self._syntax = outline, outline.language.syntax
        self._signatures = Signatures(outline)
        functions = [(each.start, each.end, each.declaration) for each in outline.scopes if each.kind == "function"]
        self._functions = RangeIndex(outline.module, functions)

    def at(self, line: int, names: Collection[str]) -> list[Handling]:
        """Describes the calls on a line that have one of these names, or else the line's only call."""
        calls = [(node, name) for node in self._on_row(line - 1) if (name := self._called(node, line - 1))]
        named = [node for node, name in calls if name in names] or [node for node, _ in calls if len(calls) == 1]
        return [self._handling(node) for node in named]

    def block_at(self, line: int, header: str) -> tuple[str, int, bool] | None:
        """Finds the block around a line whose head fits a pattern: that head, its last line, and if it has macros."""
        for node in reversed(list(self._on_row(line - 1))):
            body = child(node, "body")
            if body and body.start_point[0] >= line - 1 and (head := re.match(header, text(node))):
                has_macros = any("macro" in each.type or "statement" in each.type for each in body.named_children)
                return " ".join(head[0].split()), node.end_point[0] + 1, has_macros
        return None

    def _on_row(self, row: int) -> Iterator[Node]:
        pending = [self._outline.module.site.node]
        for node in pending:
            yield node
            pending += [each for each in node.named_children if each.start_point[0] <= row <= each.end_point[0]]

    def _called(self, node: Node, row: int) -> str:
        call = self._syntax.calls.get(node.type)
        callee = child(node, call.callee) if call else None
        if callee is None or callee.end_point[0] != row:
            return ""
        return "".join(re.findall(r"(\w+)(?:(?:::)?<.*>|\[.*\])?$", text(callee)))

    def _handling(self, call: Node) -> Handling:
        caller = self._functions.at(call.start_byte - 1)
        outcome, holder, value = self._outcome(call)
        extent = caller.site.part("extent") or caller.site.node
        target = self._target(call)
        declaration = holder.parent if holder.type.endswith("declarator") and holder.parent else holder
        declared = child(holder, "type") or child(declaration, "type") if outcome == "bound" else None
        is_name = outcome == "bound" and target and target.type in self._syntax.names
        return Handling(
            outcome,
            text(holder.named_children[-1]) if outcome == "member" else "",
            self._width(target) if target else 0,
            len(children(holder if outcome == "argument" else value)) == 1 or (value == call and outcome != "argument"),
            any(self._syntax.outcomes.get(each.type) == "awaited" for each in ancestors(call)),
            text(declared).lstrip(": ") if declared else "",
            tuple(self._later(target, holder, caller)) if is_name and target else (),
            self._signatures.output(caller),
            "async" in self._signatures.traits(caller, extent),
            caller.site.role == "function" or caller.kind == "module",
        )

    def _outcome(self, node: Node) -> tuple[str, Node, Node]:
        """Returns what is done with a value, the node that does it, and that node's child which holds the value."""
        for holder in ancestors(node):
            operator = child(holder, "operator")
            outcomes = self._syntax.outcomes
            outcome: str = (operator and outcomes.get(operator.type)) or outcomes.get(holder.type, "")
            if outcome != "through":
                return "" if outcome == "member" and holder.named_children[0] != node else outcome, holder, node
            node = holder
        return "", node, node

    def _target(self, call: Node) -> Node | None:
        """Returns what a call's result is given to, once it has been awaited or its error has been passed on."""
        outcome, holder, value = self._outcome(call)
        while outcome == "awaited" or (outcome == "operand" and holder.children[-1].type == "?"):
            outcome, holder, value = self._outcome(holder)
        if outcome != "bound":
            return None
        pattern = next((each for each in children(holder) if each.type in self._syntax.tuples and each != value), None)
        target = pattern or child(holder, "left") or child(holder, "pattern") or child(holder, 0)
        # A pattern may follow a type of its own, as in `var (a, b)`.
        is_typed = target and child(target, "type") and target.named_children[-1].type in self._syntax.tuples
        return target.named_children[-1] if target and is_typed else target

    def _width(self, target: Node) -> int:
        """Counts the names in a pattern. It gives 0 for a pattern that takes any number, and 1 for a plain name."""
        if target.type not in self._syntax.tuples:
            return max(1, len(target.parent.children_by_field_name("name"))) if target.parent else 1
        items = [each for each in target.children if each.type not in "()[]," and not each.is_extra]
        is_open = any(text(each).startswith(("*", "..")) and "unary" not in each.type for each in items)
        return 0 if is_open else len(items)

    def _later(self, target: Node, holder: Node, caller: Declaration) -> Iterator[tuple[str, str]]:
        """Yields what is done with a variable further down in its function, each with the member that is asked for."""
        root, name = self._outline.module.site.node, re.escape(target.text or b"")
        pattern = re.compile(rb"(?<![\w.$])" + name + rb"\b")
        for match in pattern.finditer(self._outline.source, holder.end_byte, caller.site.end):
            node = root.descendant_for_byte_range(*match.span())
            if node and node.type in self._syntax.names:
                outcome, user, _ = self._outcome(node)
                if outcome == "bound" and user.start_byte <= node.start_byte <= user.named_children[0].start_byte:
                    return  # It is given another value.
                yield outcome, text(user.named_children[-1]) if outcome == "member" else ""
