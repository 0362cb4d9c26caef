import re

import pytest
from tree_sitter import Query, QueryCursor

from store.code.extraction.nested import as_nested
from store.code.extraction.parsing import load_grammar
from store.code.languages.registry import parse

SOURCE = b"""\
def f(a, b=1, *c): ...
def g(a) -> int: ...
self.x = y.z = x.x
other.y = [1, 2]
"""


def nested(pattern):
    return as_nested(re.findall(r'"[^"]*"|[()\[\]]|[^\s()\[\]"]+', pattern))


def walk(node):
    return [node, *(inner for child in node.children for inner in walk(child))]


def shown(matches):
    return sorted(sorted((name, node.byte_range) for name, nodes in each.items() for node in nodes) for each in matches)


@pytest.mark.parametrize(
    "pattern",
    [
        "(function_definition name: (_) @name parameters: (parameters (_) @each))",
        "(function_definition parameters: (parameters . (_) @first) return_type: (_)? @type) @whole",
        "(function_definition parameters: (parameters [(identifier) @plain (_ (integer) @default)]) !return_type)",
        '(parameters (identifier) @left "," @comma . (_) @right)',
        '(assignment left: (attribute object: (_) @owner) (#any-of? @owner "self" "cls"))',
        '(assignment left: (attribute object: (_) @owner) (#not-match? @owner "^s"))',
        "(attribute object: (_) @owner attribute: (_) @name (#eq? @owner @name))",
    ],
)
def test_a_pattern_matches_as_it_does_in_tree_sitter(pattern):
    root = parse("python", SOURCE).root_node
    theirs = [captures for _, captures in QueryCursor(Query(load_grammar("python"), pattern)).matches(root)]
    assert shown(found for node in walk(root) for found in nested(pattern).matches_at(node)) == shown(theirs) != []


@pytest.mark.parametrize(
    "pattern",
    ["(list (integer)+ @each)", "((comment) . (list))", "(_ (integer))", "(list (_) @a (#is? @a local))", "(list) @a"],
)
def test_other_patterns_are_left_to_tree_sitter(pattern):
    assert nested(pattern) is None
