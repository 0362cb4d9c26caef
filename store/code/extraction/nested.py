"""Matches a nested query pattern at one node, as tree-sitter would, without the cost of having it compiled.

That pays only in a process that parses a file or two. Syntax that is not understood here is left to tree-sitter.
"""

import re
from collections.abc import Callable, Iterator, Sequence

from tree_sitter import Node

from store.records import NamedTuple

Captures = dict[str, list[Node]]

_Captured = tuple[tuple[str, Node], ...]
_ANY = "_"
_TESTS: dict[str, Callable[[bytes, Sequence[bytes]], bool]] = {
    "eq?": lambda text, values: text in values,
    "any-of?": lambda text, values: text in values,
    "match?": lambda text, values: re.search(values[0], text) is not None,
}


class _Shape(NamedTuple):
    """Describes one of the forms that a node may take."""

    is_named: bool
    captures: tuple[str, ...]
    steps: "Sequence[_Step]" = ()
    absent_fields: Sequence[str] = ()


class _Step(NamedTuple):
    field: str
    shapes: dict[str, list[_Shape]]
    """By node type."""
    is_optional: bool
    is_anchored: bool
    """No named node may stand between it and the step before."""


class _Test(NamedTuple):
    name: str
    is_negated: bool
    capture: str
    values: list[str]


class Nested(NamedTuple):
    root: _Step
    tests: list[_Test]

    def matches_at(self, node: Node) -> list[Captures]:
        found = []
        for captured in _ways(self.root, node):
            captures: Captures = {}
            for name, each in captured:
                captures.setdefault(name, []).append(each)
            if all(_passes(test, captures) for test in self.tests):
                found.append(captures)
        return found


def as_nested(tokens: Sequence[str]) -> Nested | None:
    """Parses a pattern that is one node of a given type with children. Any other, or unknown syntax, gives None."""
    reader = _Reader(tokens)
    try:
        root = reader.step()
    except _UnknownSyntaxError:
        return None
    has_children = tokens[0] == "(" and tokens[1] != _ANY and root.shapes[tokens[1]][0].steps
    return Nested(root, reader.tests) if has_children else None


def _ways(step: _Step, node: Node) -> list[_Captured]:
    ways = []
    for shape in step.shapes.get(node.type) or step.shapes.get(_ANY) or ():
        if shape.is_named == node.is_named and not any(map(node.child_by_field_name, shape.absent_fields)):
            for inner in _ways_among_children(shape.steps, node, None) if shape.steps else [()]:
                ways.append((*((name, node) for name in shape.captures), *inner))
    return ways


def _ways_among_children(steps: Sequence[_Step], parent: Node, previous: Node | None) -> list[_Captured]:
    step, rest = steps[0], steps[1:]
    ways: list[_Captured] = []
    for child in parent.children_by_field_name(step.field) if step.field else parent.children:
        if (child.type in step.shapes or _ANY in step.shapes) and _follows(child, previous, step.is_anchored):
            own = _ways(step, child)
            later = _ways_among_children(rest, parent, child) if own and rest else [()]
            ways += [first + second for first in own for second in later]
    if ways or not step.is_optional:
        return ways
    return _ways_among_children(rest, parent, previous) if rest else [()]


def _follows(child: Node, previous: Node | None, is_anchored: bool) -> bool:
    if previous and (child.start_byte < previous.end_byte or child == previous):
        return False
    between = child.prev_named_sibling if is_anchored else None
    return between is None or (previous is not None and between.end_byte <= previous.end_byte)


def _passes(test: _Test, captures: Captures) -> bool:
    values = [text for value in test.values for text in _texts(value, captures)]
    return all(_TESTS[test.name](text, values) != test.is_negated for text in _texts(test.capture, captures))


def _texts(token: str, captures: Captures) -> Iterator[bytes]:
    if token[0] == "@":
        yield from (node.text or b"" for node in captures.get(token[1:], ()))
    else:
        yield token[1:-1].encode()


class _UnknownSyntaxError(Exception):
    pass


class _Reader:
    def __init__(self, tokens: Sequence[str]) -> None:
        self.tests: list[_Test] = []
        self._waiting = ["", *reversed(tokens)]

    def step(self) -> _Step:
        is_anchored = self._takes(".")
        field = self._waiting.pop()[:-1] if self._waiting[-1].endswith(":") else ""
        forms = self._forms()
        is_optional = self._takes("?")
        captures = []
        while self._waiting[-1].startswith("@"):
            captures.append(self._waiting.pop()[1:])
        shapes: dict[str, list[_Shape]] = {kind: [] for kind, _ in forms}
        for kind, shape in forms:
            for alike in shapes.values() if kind == _ANY else [shapes[kind]]:
                alike.append(shape._replace(captures=(*shape.captures, *captures)))
        return _Step(field, shapes, is_optional, is_anchored)

    def _forms(self) -> list[tuple[str, _Shape]]:
        if self._takes("("):
            return [self._node()]
        if not self._takes("["):
            return [(self._literal()[1:-1], _Shape(False, ()))]
        forms: list[tuple[str, _Shape]] = []
        while not self._takes("]"):
            choice = self.step()
            if choice.field or choice.is_optional:
                raise _UnknownSyntaxError
            forms += [(kind, shape) for kind, shapes in choice.shapes.items() for shape in shapes]
        return forms

    def _node(self) -> tuple[str, _Shape]:
        kind, steps, absent_fields = self._waiting.pop(), [], []
        if not kind.isidentifier():
            raise _UnknownSyntaxError
        while not self._takes(")"):
            if self._waiting[-1].startswith("!"):
                absent_fields.append(self._waiting.pop()[1:])
            elif self._waiting[-2].startswith("#"):
                self._test()
            else:
                steps.append(self.step())
        return kind, _Shape(True, (), steps, absent_fields)

    def _test(self) -> None:
        _, name, capture = (self._waiting.pop() for _ in range(3))
        test = _Test(name[1:].removeprefix("not-"), name.startswith("#not-"), capture, [])
        if test.name not in _TESTS:
            raise _UnknownSyntaxError
        while not self._takes(")"):
            test.values.append(self._waiting.pop() if self._waiting[-1].startswith("@") else self._literal())
        self.tests.append(test)

    def _literal(self) -> str:
        token = self._waiting.pop()
        if not token.startswith('"') or "\\" in token:
            raise _UnknownSyntaxError
        return token

    def _takes(self, token: str) -> bool:
        return self._waiting[-1] == token and bool(self._waiting.pop())
