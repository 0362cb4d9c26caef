"""Rewrites the Kotlin that the grammar cannot read. Names and lines stay in their places."""

import re

from store.code.extraction.parsing import blanked

_ONE_LINE_TYPE = rb"(?m)(\b(?:class|interface|object)\b[^{\n]*\{ *(?:\w+ )*(?:fun|va[lr]) .*[^;\n]) \}$"
_CONSTRUCTOR_BELOW = (
    rb"(\bclass \w+(?:<[^\n(){}]*>)?)"
    rb"(\n(?:\s|@[\w.:]+(?:\([^()]*\))?|/\*(?s:.)*?\*/|//.*+|public|private|protected|internal|actual)*+constructor)"
    rb"\((\n )?"
)
_GENERIC_REFERENCE = rb"(?<=\w)<[\w*?, .]+>::"
_WHOLE_STATEMENT = rb"""(?![ \t]*[@/*]|.*\b(?:if|while|for|class)\b)(?:.*[])}"]|[ \t]*va[lr] .*= [\w.]+)"""


def readable(source: bytes) -> bytes:
    source = re.sub(_ONE_LINE_TYPE, rb"\1;}", source)  # A type's last member needs a line's end or a `;` after it.
    if b"constructor" in source:
        source = re.sub(_CONSTRUCTOR_BELOW, _beside_its_class, source)
    source = re.sub(rb"\n\s* \(", _apart_from_line_above, source)
    if b">::" in source:
        source = re.sub(_GENERIC_REFERENCE, lambda match: b"::".rjust(len(match[0])), source)
    return source.replace(b"..<", b".. ")


def _beside_its_class(match: re.Match[bytes]) -> bytes:
    """Moves the start of a primary constructor up to its class's line, with its modifiers if there is room."""
    head, modifiers, indent = match.groups()
    if indent and modifiers.count(b"\n") == 1:
        return head + b" " + modifiers[1:] + b"(\n\n"
    return head + b"(" + blanked(modifiers) + (indent or b"")


def _apart_from_line_above(match: re.Match[bytes]) -> bytes:
    """Puts a `;` before a statement that begins with a parenthesis, which would pass for the arguments of a call."""
    above = match.string[match.string.rfind(b"\n", 0, match.start()) + 1 : match.start()].rstrip()
    return match[0][:-2] + b";(" if re.fullmatch(_WHOLE_STATEMENT, above) else match[0]
