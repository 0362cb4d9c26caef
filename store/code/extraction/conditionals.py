"""Takes the preprocessor's conditions out of C, C++ and C#. Every other byte keeps its place.

An `#if` may stand anywhere, and a grammar knows it only between statements. Without the directives, branches that are
whole in themselves are read one after another. Of branches that are not, as when each opens the same brace, one is.
"""

import re

from store.code.extraction.parsing import blanked
from store.records import NamedTuple

_DIRECTIVE = (
    rb"\n[ \t]*#[ \t]*(if|elif|else|endif)(n?def)?\b"
    rb"((?:[^\n\\/*]|\\\n?|/\*[^\n]*?\*/|//[^\n]*|/(?!\*)|\*(?!/))*+)"
)
"""It stops before the start or the end of a comment of several lines."""
_NOT_CODE = rb"""(?s)//[^\n]*|/\*.*?\*/|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.){1,10}'|#(?:[^\n\\]|\\.)*+"""
_OPEN_STATEMENT = rb"(?s)\s*(?!else\b)(?:[^{}]*[;\s])?(?:if|for|foreach|while|using|lock)\s*\([^{}]*\)\s*\{[^{}]*"
_NEVER = (b"0", b"false")


class _Branch(NamedTuple):
    condition: bytes
    """It is empty for `#else`."""
    is_negated: bool
    start: int


def without_conditionals(source: bytes) -> bytes:
    if b"endif" not in source:
        return source
    result = bytearray(source)
    groups: list[list[_Branch]] = []
    assumed: dict[bytes, bool] = {}
    for directive in re.finditer(_DIRECTIVE, b"\n" + source):
        start, end, word = directive.start(), directive.end() - 1, directive[1]
        result[start:end] = blanked(source[start:end])
        if word == b"if":
            groups.append([])
        if groups and word == b"endif":
            _settle(result, groups.pop(), start, assumed)
        elif groups:
            groups[-1].append(_branch(directive, start))
    return bytes(result)


def only_code(source: bytes) -> bytes:
    """Blanks comments, strings, characters and directives."""
    return re.sub(_NOT_CODE, lambda found: blanked(found[0]), source)


def _branch(directive: re.Match[bytes], start: int) -> _Branch:
    written = b"" if directive[1] == b"else" else directive[3].partition(b"/")[0]
    condition = written.replace(b"defined", b"").translate(None, b"() \t")
    is_negated = directive[2] == b"ndef" or (condition[:1] == b"!" and condition[1:].replace(b"_", b"").isalnum())
    return _Branch(condition.lstrip(b"!") if is_negated else condition, is_negated, start)


def _settle(source: bytearray, branches: list[_Branch], end: int, assumed: dict[bytes, bool]) -> None:
    """Blanks the branches of one `#if` that cannot be read together with the others."""
    spans = {}
    for branch, stop in zip(branches, [*(each.start for each in branches[1:]), end], strict=True):
        if branch.condition in _NEVER and not branch.is_negated:
            _blank(source, slice(branch.start, stop))
        else:
            spans[branch] = slice(branch.start, stop)
    if len(spans) < 2 and all(_is_balanced(source[span]) for span in spans.values()):
        return None
    code = {branch: only_code(bytes(source[span])) for branch, span in spans.items()}
    has_arrow = any(each.lstrip().startswith(b"=>") for each in code.values())
    for branch in sorted(code, key=lambda each: len(code[each].split()))[:-1]:
        if has_arrow or code[branch].strip() == b";":  # A function can keep only one of its bodies.
            _blank(source, spans.pop(branch))
            del code[branch]
    if all(map(_is_balanced, code.values())):
        return _keep_one_fragment(source, [(spans[branch], each) for branch, each in code.items()])
    chosen = next((branch for branch in spans if _holds(branch, assumed)), None)
    for branch in (each for each in spans if each is not chosen):
        if re.fullmatch(_OPEN_STATEMENT, code[branch]):  # As `if (x);`, it still shows its calls.
            source[branch.start + code[branch].index(b"{")] = ord(";")
        else:
            _blank(source, spans[branch])
    return None


def _keep_one_fragment(source: bytearray, branches: list[tuple[slice, bytes]]) -> None:
    """Leaves one of the branches that end in the middle of a statement to be finished by what follows the `#endif`."""
    ends = [max(code.rfind(b";"), code.rfind(b"{"), code.rfind(b"}")) + 1 for _, code in branches]
    kept = max((position for position, end in enumerate(ends) if end), default=0)
    for position, ((span, code), end) in enumerate(zip(branches, ends, strict=True)):
        if position != kept and code.rstrip()[-1:] not in b";{},:":
            _blank(source, slice(span.start + end, span.stop))


def _holds(branch: _Branch, assumed: dict[bytes, bool]) -> bool:
    """Takes a condition to hold unless its opposite was met first, so that a brace is closed as it was opened."""
    return not branch.condition or assumed.setdefault(branch.condition, branch.is_negated) == branch.is_negated


def _is_balanced(code: bytes | bytearray) -> bool:
    return code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")


def _blank(source: bytearray, span: slice) -> None:
    source[span] = blanked(bytes(source[span]))
