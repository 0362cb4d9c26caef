"""Counts a file's unmatched brackets and quotes with a lexer of its own, as a second opinion beside the grammar."""

import re
from collections import Counter

from store.records import NamedTuple

_COMMENTS = r"//[^\n]*|/\*.*?\*/"
_DOUBLE, _SINGLE = r'"(?:[^"\\\n]|\\.)*+"', r"'(?:[^'\\\n]|\\.)*+'"
_LONG_DOUBLE, _LONG_SINGLE = r'"(?:[^"\\]|\\.)*+"', r"'(?:[^'\\]|\\.)*+'"
_CHARACTER = r"'(?:[^'\\\n]|\\[^\n][^'\n]{0,9})'|'"
_TRIPLE = r'"""(?:[^\\]|\\.)*?"""+'
_REGEX = r"(?:(?<=[(,=:!&|?~\[])|(?<=[(,=:!&|?~>n] ))/(?![*/>])(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.)*+\])++/"
_TEMPLATE = r"`(?:[^`\\$]|\\.|\$\{(?:[^{}`]|`[^`]*`|\{[^{}]*\})*+\}|\$)*+`"
_BRANCHES = r"^[ \t]*#[ \t]*(?:else|elif)\b.*?^[ \t]*#[ \t]*endif|^[ \t]*#(?:[^\n\\]|\\.)*+"
_SCRIPT = (_COMMENTS, _REGEX, _DOUBLE, _SINGLE, _TEMPLATE)
_C = (_COMMENTS, _BRANCHES, r'R"(\w*)\(.*?\)\1"', _DOUBLE, _CHARACTER)
_OPAQUE = {
    "python": (r"#[^\n]*", _TRIPLE, r"'''(?:[^\\]|\\.)*?'''", _DOUBLE, _SINGLE),
    "javascript": _SCRIPT,
    "go": (_COMMENTS, _DOUBLE, _CHARACTER, r"`[^`]*`"),
    "rust": (_COMMENTS, r'\b[bc]?r(#*)".*?"\1', _LONG_DOUBLE, _CHARACTER),
    "java": (_COMMENTS, _TRIPLE, _DOUBLE, _CHARACTER),
    "kotlin": (_COMMENTS, r'""".*?"""+', r'"(?:\$\{[^{}\n]*\}|[^"\\\n]|\\.)*+"', _CHARACTER, r"`[^`\n]*`"),
    "csharp": (_COMMENTS, _BRANCHES, r'("{3,}).*?\1', r'@\$?"(?:[^"]|"")*+"', _DOUBLE, _CHARACTER),
    "ruby": (
        r"\$[\"'`]|^=begin.*?^=end|^__END__.*|<<[~-]?['\"]?([A-Z_]+)\b['\"]?.*?^\s*\1$|#[^\n]*",
        _REGEX, r'"(?:#\{[^{}\n]*\}|[^"\\]|\\.)*+"', _LONG_SINGLE,
    ),
    "php": (
        r"\?>.*?(?:<\?|\Z)|#(?!\[)[^\n]*|<<<['\"]?(\w+)['\"]?\n.*?^\s*\1\b", _COMMENTS, _LONG_DOUBLE, _LONG_SINGLE,
    ),
    "c": _C,
    "cpp": _C,
}  # fmt: skip
"""The patterns for comments and literals, in which brackets mean nothing."""
_OPENERS = {")": "(", "]": "[", "}": "{"}


class Unmatched(NamedTuple):
    mark: str
    line: int

    @property
    def reason(self) -> str:
        return f"a `{self.mark}` closes nothing" if self.mark in _OPENERS else f"a `{self.mark}` is never closed"


def newly_unmatched(language: str, old: str, new: str) -> Unmatched | None:
    """Returns a bracket or a quote that the new text leaves without a partner, if the old text had none such."""
    before = Counter(each.mark for each in _unmatched(language, old))
    after = _unmatched(language, new)
    added = Counter(each.mark for each in after) - before
    quotes = [each for each in after if each.mark in added and each.mark in "\"'"]
    return next(iter(quotes or [each for each in after if each.mark in added]), None)


def _unmatched(language: str, text: str) -> list[Unmatched]:
    """Pairs each kind of bracket by itself, so that one missing bracket does not put the other kinds out of step."""
    opened: dict[str, list[int]] = {mark: [] for mark in _OPENERS.values()}
    left = []
    pattern = "|".join([*_OPAQUE.get(language, _SCRIPT), r"""(?P<mark>[][(){}"'])"""])
    for token in re.finditer(pattern, text, re.DOTALL | re.MULTILINE):
        if (mark := token["mark"]) in opened:
            opened[mark].append(token.start())
        elif mark in _OPENERS and opened[_OPENERS[mark]]:
            opened[_OPENERS[mark]].pop()
        elif mark:
            left.append((token.start(), mark))
    left += [(start, mark) for mark, starts in opened.items() for start in starts]
    return [Unmatched(mark, text.count("\n", 0, start) + 1) for start, mark in sorted(left)]
