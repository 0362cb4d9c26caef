"""Finds the routes of Spring's controllers, in Java and Kotlin."""

import re
from collections.abc import Iterator
from itertools import product

from tree_sitter import Node

from store.code.contract.scopes import Handler
from store.code.extraction.parsing import ancestors, child, child_of_type, children, text
from store.code.languages.frameworks.reading import arguments_in, joined, literals, nodes_matching, route, verbs_in

CLASSES = ("class_declaration", "interface_declaration", "record_declaration", "object_declaration")

_MAPPING = r"@(Get|Post|Put|Patch|Delete|Request)Mapping\b"
_ANNOTATIONS = ("annotation", "marker_annotation")


def routes(source: bytes, root: Node) -> Iterator[Handler]:
    for annotation in nodes_matching(_MAPPING.encode(), source, root, *_ANNOTATIONS):
        method = annotation.parent and annotation.parent.parent
        owner = next((each for each in ancestors(annotation) if each.type in CLASSES), None)
        if not method or not owner or method.type not in ("method_declaration", "function_declaration"):
            continue
        if any(re.match(r"@\w*FeignClient\b", text(each)) for each in _annotations(owner)):  # It sends the requests.
            continue
        word = text(annotation)[1:].partition("Mapping")[0].upper()
        verbs = verbs_in(_arguments(annotation)[1].get("method")) if word == "REQUEST" else [word]
        prefixes = class_prefixes(owner, source) or [""]
        for verb, prefix, path in product(verbs or [""], prefixes, _paths(annotation, source)):
            found = route(verb, joined(prefix, path), annotation, annotation)
            yield found._replace(runs=method, framework="spring", router=owner, path=path)


def class_prefixes(owner: Node, source: bytes) -> list[str]:
    """Lists the prefixes that a class itself declares."""
    mappings = (each for each in _annotations(owner) if text(each).startswith("@RequestMapping"))
    return [path for each in mappings for path in _paths(each, source)]


def _annotations(owner: Node) -> list[Node]:
    modifiers = child_of_type(owner, "modifiers")
    return [each for each in children(modifiers) if each.type in _ANNOTATIONS] if modifiers else []


def _arguments(annotation: Node) -> tuple[list[Node], dict[str, Node]]:
    return arguments_in(child(annotation, "arguments") or child_of_type(child(annotation, 0), "value_arguments"))


def _paths(annotation: Node, source: bytes) -> list[str]:
    positional, named = _arguments(annotation)
    given: list[Node | None] = [*positional] or [named.get("value") or named.get("path")]
    return [path for each in given for path in literals(each, source)]
