"""Rewrites the macros and directives that would garble a parse of C or C++. Every other byte keeps its place.

No macro is expanded. One is known by its capitals, and by standing where no type or value can.
"""

import re

from store.code.extraction.conditionals import only_code
from store.code.extraction.parsing import blanked

KEYWORDS = (b"if", b"while", b"for", b"switch", b"return", b"else", b"sizeof", b"case")
"""These stand before parentheses, and call nothing."""
_CAPITALS = rb"[A-Z](?<!\w.)[A-Z0-9_]{2,}+\b"
_ARGUMENTS = rb"\((?:[^(){};]|\([^(){};]*+\))*+\)"
_KNOWN = (
    rb"[A-Z0-9_]*_(?:API|EXPORT|EXTERN|PUBLIC|INLINE|NODISCARD|NORETURN)[ \t]+\w"
    rb"|[A-Z_]*(?:GUARDED_BY|LOCKS_REQUIRED|LOCKS_EXCLUDED)\("
)
_DECLARATION = (
    rb"\s+(?:(?:void|bool|char|short|int|long|float|double|unsigned|signed|auto|struct|class|enum|union|static|extern"
    rb"|inline|explicit|virtual|constexpr|friend|template|typedef|namespace|using|public|private|protected)\b|~\w+\("
    rb"|(?:const\s+)?(?!(?:const|volatile|operator|and|or|__\w+)\b)(?=[\w:]*[a-z])[\w:]++(?:<[^;{}()]*+)?"
    rb"(?:[\s*&]|(?<=>))++[\w:]++ *[(;=\[])"
)
_TYPE = rb"(?:\b(?:void|bool|char|short|int|long|float|double|\w+_t)[ \t*]|\b[A-Z]{3,}[ \t])[ \t*]*\Z"
_AFTER_PARAMETERS = rb"\)(?:\s*const)?((?:\s+%b(?:%b)?)+)(?=\s*(?:[;{]|:\s|= *(?:0|default|delete)\b|override\b))"
_BRACKET = rb"_(?:BEGIN|END|START|PUSH|POP)(?:_|\Z)|\A(?:BEGIN|END)_"
_DIRECTIVE = rb"#[ \t]*(define|undef)\b(?:[^\n\\]|\\.|\\\n)*+"
_STATEMENT_ENDS = (b";", b"{", b"}", b":")
_HEADS = (*_STATEMENT_ENDS, b")", b"class", b"struct", b"static", b"extern", b"inline")
_NEAR = 400  # Bytes around a macro that may say what it is.


def without_annotations(source: bytes) -> bytes:
    return _Rewriter(source).run()


class _Rewriter:
    def __init__(self, source: bytes) -> None:
        self._source = source
        self._code = bytearray(only_code(source))
        self._result = bytearray(source)

    def run(self) -> bytes:
        code = bytes(self._code)
        for found in re.finditer(_AFTER_PARAMETERS % (_CAPITALS, _ARGUMENTS), code):
            if self._ends_parameters(found.start()):
                self._blank(*found.span(1))
        for found in re.finditer(rb"\((\w+)\) ?\(", code):  # In `int (name)(void)`, they keep a macro from expanding.
            if re.fullmatch(
                rb"(?!typedef|return)\w[\w \t]*[ \t*]", code[self._line_start(found.start()) : found.start()]
            ):
                self._unwrap(found.start(), found.start(1), found.end(1) + 1)
        for found in re.finditer(_CAPITALS + rb"(?=[\s({]|\Z)(?! [-+/|=<>?!])", code):
            self._macro(*found.span())
        for found in re.finditer(_DIRECTIVE, self._source):
            self._directive(found)
        return bytes(self._result)

    def _macro(self, start: int, end: int) -> None:
        code = self._code
        if code[start] == ord(" "):
            return
        given = re.compile(_ARGUMENTS).match(code, end)
        if re.compile(_KNOWN).match(code, start):
            self._blank(start, given.end() if given else end)
        elif given:
            self._with_arguments(start, *given.span())
        elif re.compile(_DECLARATION).match(code, end) or self._is_misplaced(start, end):
            self._blank(start, end)

    def _is_misplaced(self, start: int, end: int) -> bool:
        """Says whether a word stands before a class's name or a block, after a function's type, or alone."""
        before, name = self._code[self._line_start(start) : start], self._code[start:end]
        after = self._code[end : end + _NEAR]
        if before.endswith((b"class ", b"struct ")):
            return bool(re.match(rb" (?!final\b)\w+(?: final)?\s*[{:]", after))
        if re.match(rb"\s*\{", after):
            return b"_" in name and self._before(start).endswith((b";", b"{", b"}")) and not self._is_in_list(start)
        if before.strip():
            return bool(re.match(rb"[ \t]+[\w:]+ ?\(", after) and re.search(_TYPE, before))
        if not re.match(rb"[ \t]*(?:\n|\Z)\s*+(?:[\w}~]|\Z)", after) or not self._starts_statement(start):
            return False
        may_be_type = re.match(rb"\s*(?:[\w:]+ ?[(;=\[,]|const\b|[A-Z]+\s+\w+ ?\()", after)
        return bool(re.search(_BRACKET, name) or not may_be_type) and not self._is_in_list(start)

    def _with_arguments(self, start: int, opening: int, end: int) -> None:
        """Reads a macro that wraps a function's type, stands before a declaration or lacks a `;` or `,`."""
        code = self._code
        after = re.compile(rb"(\s*)(?:([\w*]+) ?(\(?)|([}~])|\Z)").match(code, end)
        if after is None or b"_" not in code[start:opening] or after[2] in (b"const", b"noexcept", b"override", b"try"):
            return
        if (before := self._before(start)) and not before.endswith(_HEADS):
            return
        if after[4] == b"}" and (b"\n" not in after[1] or self._is_in_list(start)):
            return
        inside = code[opening + 1 : end - 1]
        is_statement = b"\n" in after[1] and start > self._line_start(start) and not before.endswith(_HEADS[-3:])
        if after[3] and not is_statement and not after[2].isupper() and re.fullmatch(rb"[\w\s*&:]+", inside):
            self._unwrap(start, opening + 1, end)
        elif not is_statement or not inside.strip() or code.startswith(b"Q_", start):
            self._blank(start, end)
        elif space := re.compile(rb"\n*+[ \t]").match(self._result, end):
            code[space.end() - 1] = self._result[space.end() - 1] = ord("," if self._is_in_list(start) else ";")

    def _ends_parameters(self, closing: int) -> bool:
        """Says whether a parenthesis is a function's. After `if (x)` or a macro's arguments, a macro is a statement."""
        code, opening, depth = self._code, closing, 1
        while depth and opening > max(0, closing - _NEAR):
            opening -= 1
            depth += (code[opening] == ord(")")) - (code[opening] == ord("("))
        head = re.search(rb"\b(?:operator[^\w;{]+|\w+) ?\Z", code[self._line_start(opening) : opening])
        name = bytes(head[0]).strip() if head and not depth else b""
        return bool(name) and name not in KEYWORDS and not name.isupper() and not re.search(rb"(?i)for_?each", name)

    def _directive(self, found: re.Match[bytes]) -> None:
        """Blanks a directive among an enum's values, and the comments at which the grammar would end a macro's body."""
        start, end = found.span()
        if self._source[self._line_start(start) : start].strip():
            return
        if self._is_in_list(start) and found[0].count(b"/*") == found[0].count(b"*/"):
            self._blank(start, end)
        elif found[1] == b"define":
            for comment in re.compile(rb'"(?:[^"\\]|\\.)*"|(/\*[^\n]*?\*/)(?=[ \t]*\S)').finditer(
                self._source, start, end
            ):
                self._blank(*comment.span(1))

    def _is_in_list(self, position: int) -> bool:
        """Says whether a place is among the values of an enum or an initialiser."""
        before = self._before(position)
        if not before.endswith((b",", b"{")):
            return False
        return before.endswith(b",") or bool(re.search(rb"(?:\benum\b[^;(){}]*|[={,(]\s*)\{\Z", before))

    def _starts_statement(self, position: int) -> bool:
        before = self._before(position)
        return not before or before.endswith(_STATEMENT_ENDS)

    def _before(self, position: int) -> bytearray:
        return self._code[max(0, position - _NEAR) : position].rstrip()

    def _line_start(self, position: int) -> int:
        earliest = max(0, position - _NEAR)
        return max(earliest, self._code.rfind(b"\n", earliest, position) + 1)

    def _unwrap(self, start: int, inside: int, end: int) -> None:
        self._blank(start, inside)
        self._blank(end - 1, end)

    def _blank(self, start: int, end: int) -> None:
        if start < end:
            self._code[start:end] = self._result[start:end] = blanked(self._source[start:end])
