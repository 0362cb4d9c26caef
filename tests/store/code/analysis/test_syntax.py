import pytest

from store.code.analysis.syntax import NodeQuery, find_nodes
from store.errors import SidecarError


def test_columns_count_characters():
    (node,) = find_nodes(NodeQuery("python", "x = ['→→→', größe]\n", line=1, column=14)).nodes
    assert (node.type, node.text, node.column) == ("identifier", "größe", 13)


def test_a_query_that_would_never_end_is_stopped():
    pattern = '((identifier) @name (#match? @name "^(a+)+$"))'
    with pytest.raises(SidecarError, match=r"stopped: it needs more than 0\.5 seconds"):
        find_nodes(NodeQuery("python", "a" * 80 + "b = 1\n", pattern=pattern), seconds=0.5)
