"""Reads the types that JavaScript gives in JSDoc comments: `@param`, `@returns`, `@type`, `@typedef` and `@import`."""

import re

from store.code.contract.language import Builder
from store.code.contract.scopes import Site
from store.code.extraction.parsing import text
from store.code.model.facts import OPAQUE, UNKNOWN

_BRACED = r"\{([^{}\n]{1,200})\}"
_TERM = r"""[\s?!(.]*(?:import\(["']([^"']+)["']\)\.?)?([\w.$]*)(?:<(.+)>)?((?:\[\])*)[\s=)?]*"""
_PRIMITIVES = frozenset({"string", "number", "boolean", "null", "undefined", "void"})
_MAX_DEPTH = 4  # Of type arguments and of typedefs that name one another.


def documented_type(builder: Builder, site: Site, parameter: str) -> int:
    """Reads the JSDoc type of a function's parameter, or, when none is named, of its result or of a variable."""
    comment = builder.outline.comments.ending_on((site.part("extent") or site.node).start_point[0] - 1)
    if comment is None:
        return UNKNOWN
    tag = (
        rf"@param\s+{_BRACED}\s+\[?{re.escape(parameter)}(?![\w.])" if parameter else rf"@(?:returns?|type)\s+{_BRACED}"
    )
    content = text(comment)
    found = re.search(tag, content) if "{" in content else None
    return _type(builder, found[1], site.start, _MAX_DEPTH) if found else UNKNOWN


def _type(builder: Builder, written: str, position: int, depth: int) -> int:
    return builder.union([_term(builder, each, position, depth) for each in _split(written, "|")]) if depth else UNKNOWN


def _term(builder: Builder, written: str, position: int, depth: int) -> int:
    found = re.fullmatch(_TERM, written)
    if found is None:
        return UNKNOWN
    module, dotted, arguments, brackets = found.groups("")
    if dotted in _PRIMITIVES and not brackets:
        return OPAQUE
    names = [name for name in dotted.split(".") if name]
    if module:
        named = builder.add("import", module)
        names = names or ["default"]
    elif not names or names[0] in ("any", "Object", "object", "Function"):
        return UNKNOWN
    elif len(names) == 1 and (defined := _defined_in_comments(builder, names[0])):
        return _array_of(builder, _type(builder, defined, position, depth - 1), brackets)
    else:
        named = builder.names.look_up(names.pop(0), position)
    for name in names:
        named = builder.member(named, name)
    types = [_type(builder, each, position, depth - 1) for each in _split(arguments, ",")] if arguments else []
    return _array_of(builder, builder.instance(named, *types), brackets)


def _array_of(builder: Builder, item: int, brackets: str) -> int:
    return builder.builtin("Array", item) if brackets else item


def _defined_in_comments(builder: Builder, name: str) -> str:
    """Returns what a `@typedef` or an `@import` says that a name stands for."""
    for comment in builder.outline.comments.tagged:
        if name not in comment:
            continue
        if found := re.search(rf"@typedef\s+{_BRACED}\s+{re.escape(name)}\b", comment):
            return found[1]
        if found := re.search(
            rf"""@import\s+(\{{[^}}]*)?\b{re.escape(name)}\b[^"']*from\s+(["'][^"']+["'])""", comment
        ):
            return f"import({found[2]}).{name if found[1] else 'default'}"
    return ""


def _split(written: str, separator: str) -> list[str]:
    """Splits a type at the separators that are outside angle brackets."""
    parts, depth = [""], 0
    for character in written:
        depth += (character == "<") - (character == ">")
        if character == separator and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return parts
