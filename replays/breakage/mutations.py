"""Makes changes to a function's parameters, by the grammar alone. None moves a line, so many can be checked at once."""

import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node

from store.code.extraction.parsing import children, text
from store.code.languages.registry import parse
from store.code.model.languages import is_test, language_of

FUNCTIONS = ("function_definition", "function_declaration", "method_definition", "arrow_function")
_RECEIVERS = ("self", "cls", "this")
_OPTIONAL = ("default_parameter", "typed_default_parameter", "optional_parameter")


class Mutation(NamedTuple):
    path: str
    name: str
    start: int
    end: int
    replacement: bytes


class Signature(NamedTuple):
    node: Node
    """This is the list with its brackets."""
    plain: list[Node]
    """These are the parameters before any `*`, `/` or `...`, with the receiver."""
    is_python: bool


_Splice = tuple[int, int, str]


def seeded(root: Path, paths: Sequence[str], kind: str, count: int, seed: int) -> list[Mutation]:
    """Draws changes to functions outside the tests, whether or not anything calls them, and to no name twice."""
    found = [each for path in paths if not is_test(path) for each in _possible(root, path, KINDS[kind])]
    random.Random(f"{seed} {kind}").shuffle(found)
    return list({mutation.name: mutation for mutation in found}.values())[:count]


def applied(source: bytes, mutations: Sequence[Mutation]) -> bytes:
    for mutation in sorted(mutations, key=lambda each: -each.start):
        line_ends = b"\n" * source.count(b"\n", mutation.start, mutation.end)
        source = source[: mutation.start] + mutation.replacement + line_ends + source[mutation.end :]
    return source


def descendants(node: Node) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        yield (current := waiting.pop())
        waiting += current.named_children


def _possible(root: Path, path: str, mutate: Callable[[Signature], _Splice | None]) -> Iterator[Mutation]:
    language = language_of(path)
    nodes = list(descendants(parse(language, (root / path).read_bytes()).root_node))
    named = [
        (name, node)
        for node in nodes
        if node.type in (*FUNCTIONS, "function_signature", "method_signature")
        if (name := _name_of(node))
    ]
    for name, node in named:
        listed = node.child_by_field_name("parameters")
        is_overloaded = any(other == name and each != node and _scope(each) == _scope(node) for other, each in named)
        if listed is None or node.type not in FUNCTIONS or is_overloaded or _is_implicit(name, node):
            continue
        parameters = children(listed)
        ends = (at for at, each in enumerate(parameters) if text(each).startswith(("*", "/", "...")))
        signature = Signature(listed, parameters[: next(ends, None)], language == "python")
        if splice := mutate(signature):
            owner = f"{path}:{node.start_byte}" if name in ("__init__", "constructor") else name
            yield Mutation(path, owner, splice[0], splice[1], splice[2].encode())


def _name_of(function: Node) -> str:
    holder = function.parent if function.type == "arrow_function" else function
    name = holder.child_by_field_name("name") if holder else None
    return text(name) if name else ""


def _scope(function: Node) -> Node | None:
    parent = function.parent
    return parent.parent if parent and parent.type in ("decorated_definition", "export_statement") else parent


def _is_implicit(name: str, function: Node) -> bool:
    """Tells whether a function is an operator or a property, which no call names."""
    decorated = function.parent if function.parent and function.parent.type == "decorated_definition" else None
    decorators = [text(each) for each in decorated.children if each.type == "decorator"] if decorated else []
    is_accessor = any(child.type in ("get", "set") for child in function.children)
    return (
        is_accessor
        or "property" in "".join(decorators)
        or (name.startswith("__") and name.endswith("__") and name != "__init__")
    )


def _is_optional(parameter: Node) -> bool:
    return parameter.type in _OPTIONAL or parameter.child_by_field_name("value") is not None


def _own(signature: Signature) -> list[Node]:
    return [each for each in signature.plain if text(each).partition(":")[0] not in _RECEIVERS]


def _inserted(signature: Signature, after: Sequence[Node], parameter: str) -> _Splice:
    if after:
        return after[-1].end_byte, after[-1].end_byte, f", {parameter}"
    start = signature.node.start_byte + 1
    return start, start, parameter + ", " * bool(children(signature.node))


def _add_required(signature: Signature) -> _Splice:
    """Adds a required parameter.

    It has a type that no present argument has, so that the checker sees the arguments that it displaces.
    """
    optional = next((at for at, each in enumerate(signature.plain) if _is_optional(each)), None)
    parameter = "probe: memoryview" if signature.is_python else "probe: { probe: true }"
    return _inserted(signature, signature.plain[:optional], parameter)


def _add_optional(signature: Signature) -> _Splice | None:
    is_whole = len(signature.plain) == len(children(signature.node))
    return _inserted(signature, signature.plain, "probe = 0") if is_whole else None


def _drop_last(signature: Signature) -> _Splice | None:
    own = _own(signature)
    if not own or own[-1] != children(signature.node)[-1]:
        return None
    start = signature.plain[-2].end_byte if len(signature.plain) > 1 else own[-1].start_byte
    return start, signature.node.end_byte - 1, ""


def _require_optional(signature: Signature) -> _Splice | None:
    first = next(filter(_is_optional, signature.plain), None)
    if first is None:
        return None
    if mark := next((child for child in first.children if child.type in ("?", "=")), None):
        return mark.start_byte, mark.end_byte if mark.type == "?" else first.end_byte, ""
    return None


def _rename_last(signature: Signature) -> _Splice | None:
    own = _own(signature)
    name = next((each for each in (*own[-1:], *own[-1].children) if each.type == "identifier"), None) if own else None
    return (name.end_byte, name.end_byte, "_renamed") if name and signature.is_python else None


KINDS: dict[str, Callable[[Signature], _Splice | None]] = {
    "add a required parameter": _add_required,
    "add an optional parameter": _add_optional,
    "drop the last parameter": _drop_last,
    "require an optional parameter": _require_optional,
    "rename the last parameter": _rename_last,
}
