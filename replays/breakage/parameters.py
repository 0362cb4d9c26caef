"""Changes the parameters of functions."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from replays.breakage.functions import functions, is_abstract
from replays.breakage.mutations import Corpus, Mutation, Mutator, Source, Splice, after
from store.code.extraction.parsing import children, text

_RECEIVERS = ("self", "cls", "this")
_OPTIONAL = ("default_parameter", "typed_default_parameter", "optional_parameter")
_RESTS = ("spread_parameter", "variadic_parameter_declaration")
_PROBES = {
    "python": "probe: memoryview",
    "typescript": "probe: { probe: true }",
    "go": "probe chan bool",
    "java": "java.util.BitSet probe",
    "rust": "_probe: [char; 7]",
}
"""Each has a type that no present argument has, so that the compiler sees the arguments that it displaces."""


class Signature(NamedTuple):
    node: Node
    """This is the list with its brackets."""
    plain: list[Node]
    """These are the parameters before any `*`, `/` or `...`, with the receiver."""
    language: str


def of_signatures(change: Callable[[Signature], Splice | None], *, abstract: bool = False) -> Mutator:
    def mutations(source: Source, _: Corpus) -> Iterator[Mutation]:
        for name, node in functions(source):
            listed = node.child_by_field_name("parameters")
            if listed and is_abstract(node) == abstract:
                parameters = children(listed)
                ends = (at for at, each in enumerate(parameters) if _ends_plain(each))
                if splice := change(Signature(listed, parameters[: next(ends, None)], source.language)):
                    yield Mutation(source.path, text(name), (splice,))

    return mutations


def add_required(signature: Signature) -> Splice:
    optional = next((at for at, each in enumerate(signature.plain) if _is_optional(each)), None)
    return _inserted(signature, signature.plain[:optional], _probe(signature))


def add_first(signature: Signature) -> Splice | None:
    own = _own(signature)
    return _inserted(signature, signature.plain[: -len(own)], _probe(signature)) if own else None


def add_optional(signature: Signature) -> Splice | None:
    is_possible = signature.language in ("python", "typescript") and signature.plain == children(signature.node)
    return _inserted(signature, signature.plain, "probe = 0") if is_possible else None


def drop_last(signature: Signature) -> Splice | None:
    own = _own(signature)
    if not own or own[-1] != children(signature.node)[-1]:
        return None
    start = signature.plain[-2].end_byte if len(signature.plain) > 1 else own[-1].start_byte
    return Splice(start, signature.node.end_byte - 1)


def require_optional(signature: Signature) -> Splice | None:
    first = next(filter(_is_optional, signature.plain), None)
    if first and (mark := next((child for child in first.children if child.type in ("?", "=")), None)):
        return Splice(mark.start_byte, mark.end_byte if mark.type == "?" else first.end_byte)
    return None


def rename_last(signature: Signature) -> Splice | None:
    own = _own(signature)
    name = next((each for each in (*own[-1:], *own[-1].children) if each.type == "identifier"), None) if own else None
    return after(name, "_renamed") if name and signature.language == "python" else None


def _ends_plain(parameter: Node) -> bool:
    is_unnamed_pointer = parameter.type == "parameter_declaration"
    return parameter.type in _RESTS or (text(parameter).startswith(("*", "/", "...")) and not is_unnamed_pointer)


def _probe(signature: Signature) -> str:
    """Returns the new parameter. In Go either all parameters have names, or none has."""
    is_unnamed = signature.language == "go" and any(
        not each.child_by_field_name("name") for each in children(signature.node)
    )
    return _PROBES[signature.language].removeprefix("probe " * is_unnamed)


def _is_optional(parameter: Node) -> bool:
    return parameter.type in _OPTIONAL or parameter.child_by_field_name("value") is not None


def _own(signature: Signature) -> list[Node]:
    named = (each for each in signature.plain if each.type != "self_parameter")
    return [each for each in named if text(each).partition(":")[0] not in _RECEIVERS]


def _inserted(signature: Signature, earlier: Sequence[Node], parameter: str) -> Splice:
    if earlier:
        return after(earlier[-1], f", {parameter}")
    start = signature.node.start_byte + 1
    return Splice(start, start, parameter + ", " * bool(children(signature.node)))
