"""Compiles and runs a language's query files, quickly enough for a hook.

tree-sitter checks each pattern that has children against the whole grammar, at 1 to 15 ms a pattern. Most patterns are
*flat*: one node, with captures on some of its direct children. For those it is asked only to find the node, and the
children are picked here. That also makes the search itself faster. A hook, which wants the definitions of one file,
does the like for nested patterns; over a whole project those are quicker compiled.
"""

import re
from functools import cache

from tree_sitter import Node, Query, QueryCursor

from store.code.contract.language import Language, read_resource
from store.code.extraction.nested import Captures, Nested, as_nested
from store.code.extraction.parsing import load_grammar
from store.records import NamedTuple

_USES_MARKER = "\n;; uses\n"
_TOKEN = r'"(?:\\.|[^"\\])*"|;.*|[()\[\]]|[^\s()\[\]";]+'
_LITERAL_TESTS = ("#eq?", "#any-of?")
_COMPILING_PAYS_BYTES = 200_000
"""In this much JavaScript, matching the nested patterns in Python takes as long as compiling them."""


class _Child(NamedTuple):
    field: str
    type: str
    """Empty for any named node."""
    optional: bool
    captures: list[str]


class _Flat(NamedTuple):
    captures: list[str]
    children: list[_Child]


_Group = list[tuple[int, _Flat | Nested | None]]
"""The numbered patterns that one line of a query stands for. None for one that tree-sitter matches in full."""


def run_query(language: Language, root: Node, with_uses: bool) -> list[tuple[int, Captures]]:
    """Returns each match with the number of its pattern.

    Without uses, patterns that ask for absent words are not compiled.
    """
    patterns = _patterns(language.queries, with_uses)
    if not with_uses:
        source = root.text or b""
        patterns = tuple(each for each in patterns if _may_match(each, source))
        if len(source) < _COMPILING_PAYS_BYTES:
            return _run_once(language.grammar, patterns, root)
    query, flats = _compile(language.grammar, patterns)
    matches = QueryCursor(query).matches(root)
    return [
        (match[0], picked) if flat else match
        for match in matches
        if (picked := _pick(flat, match[1]["flat"][0]) if (flat := flats[match[0]]) else match[1])
    ]


def definition_patterns(files: tuple[str, ...]) -> tuple[tuple[str, ...], ...]:
    """Returns the tokens of each pattern that an outline needs."""
    return _patterns(files, False)


def _run_once(grammar: str, patterns: tuple[tuple[str, ...], ...], root: Node) -> list[tuple[int, Captures]]:
    query, groups = _compile_little(grammar, patterns)
    found: list[tuple[int, Captures]] = []
    for line, captures in QueryCursor(query).matches(root):
        for number, pattern in groups[line]:
            if pattern is None:
                found.append((number, captures))
            elif isinstance(pattern, Nested):
                found += [(number, picked) for picked in pattern.matches_at(captures["flat"][0])]
            elif picked := _pick(pattern, captures["flat"][0]):
                found.append((number, picked))
    return found


@cache
def _patterns(files: tuple[str, ...], with_uses: bool) -> tuple[tuple[str, ...], ...]:
    """Returns the tokens of each top-level pattern."""
    sources = (read_resource(file) for file in files)
    text = "\n".join(source if with_uses else f"\n{source}".partition(_USES_MARKER)[0] for source in sources)
    patterns: list[list[str]] = []
    depth = 0
    for token in re.findall(_TOKEN, text):
        if depth == 0 and token[0] in '(["':
            patterns.append([])
        if token[0] != ";":
            patterns[-1].append(token)
            depth += (token in "([") - (token in ")]")
    return tuple(map(tuple, patterns))


def _may_match(tokens: tuple[str, ...], source: bytes) -> bool:
    for position, token in enumerate(tokens):
        if token in _LITERAL_TESTS:
            words = tokens[position + 2 : tokens.index(")", position)]
            if all(word[0] == '"' and "\\" not in word and word[1:-1].encode() not in source for word in words):
                return False
    return True


@cache
def _compile(grammar: str, patterns: tuple[tuple[str, ...], ...]) -> tuple[Query, list[_Flat | None]]:
    flats = [_as_flat(tokens) for tokens in patterns]
    lines = (f"({tokens[1]}) @flat" if flat else " ".join(tokens) for tokens, flat in zip(patterns, flats, strict=True))
    return Query(load_grammar(grammar), "\n".join(lines)), flats


@cache
def _compile_little(grammar: str, patterns: tuple[tuple[str, ...], ...]) -> tuple[Query, list[_Group]]:
    groups: dict[str, _Group] = {}
    for number, tokens in enumerate(patterns):
        pattern = _as_flat(tokens) or as_nested(tokens)
        groups.setdefault(f"({tokens[1]}) @flat" if pattern else " ".join(tokens), []).append((number, pattern))
    return Query(load_grammar(grammar), "\n".join(groups)), list(groups.values())


def _as_flat(tokens: tuple[str, ...]) -> _Flat | None:
    """Parses a pattern of the form `(node field: (_)? @part (child) @part "token"? @part ...) @role`.

    Any other gives None.
    """
    whole = re.fullmatch(r"\( [a-z]\w* (.+) \)((?: @\S+)+)", " ".join(tokens))
    if whole is None:
        return None
    found = list(re.finditer(r'(?:(\w+): )?(?:\( (\w+) \)|"([^"\\ ]+)")( \?)?((?: @\S+)*)', whole[1]))
    if " ".join(each[0] for each in found) != whole[1] or any(each[2] == "_" and not each[1] for each in found):
        return None
    children = [
        _Child(each[1] or "", "" if each[2] == "_" else each[2] or each[3], bool(each[4]), _names(each[5]))
        for each in found
    ]
    return _Flat(_names(whole[2]), children)


def _names(captures: str) -> list[str]:
    return captures.split(" @")[1:]


def _pick(flat: _Flat, node: Node) -> Captures | None:
    captures: Captures = {}
    for field, kind, optional, names in flat.children:
        nodes = node.children_by_field_name(field) if field else node.children
        if nodes and (kind or not nodes[0].is_named):
            nodes = [each for each in nodes if (each.type == kind if kind else each.is_named)]
        if nodes:
            for name in names:
                captures[name] = captures[name] + nodes if name in captures else nodes
        elif not optional:
            return None
    for name in flat.captures:
        captures[name] = [node]
    return captures
