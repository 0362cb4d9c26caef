import pytest

from sidecar.tools.framework.arguments import check
from sidecar.tools.table import tool_named
from store.errors import SidecarError
from tests.support.projects import make_project
from tests.support.tools import ask, ask_json

TOOL = tool_named("understand")


def test_unknown_arguments_are_ignored_and_loose_types_are_read():
    request = check(TOOL, {"symbol": " f ", "wait_for_previous": True, "max_tokens": "500", "offset": 3.0})
    assert (request.arguments, request.max_tokens) == ({"symbol": "f", "offset": 3, "resend": False}, 500)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"symbol": " "}, "understand needs `symbol`"),
        ({"symbol": ["f"]}, r"`symbol` must be a string, not \['f'\]"),
        ({"symbol": "f\0"}, "without NUL"),
        ({"format": "xml"}, "`format` must be one of text, json, not 'xml'"),
        ({"max_tokens": 0}, "`max_tokens` must be a whole number from 20 to"),
        ({"max_tokens": True}, "`max_tokens` must be a whole number"),
        ({"offset": 10**400}, "`offset` must be a whole number"),
        ({"offset": float("nan")}, "`offset` must be a whole number"),
        ({"resend": "maybe"}, "`resend` must be true or false"),
    ],
)
def test_a_bad_argument_is_named_with_what_it_should_be(given, message):
    with pytest.raises(SidecarError, match=message):
        check(TOOL, {"symbol": "f", **given})


@pytest.mark.parametrize(
    ("tool", "name", "value", "meant"),
    [
        ("explore", "query", "tax", "area"),
        ("prepare_change", "signature", "f(a)", "new_signature"),
        ("prepare_change", "includeTests", False, "include_tests"),
        ("understand", "symobl", "f", "symbol"),
        ("outline", "file_path", "a.py", "path"),
        ("remember", "note", "Use UTC.", "text"),
    ],
)
def test_a_misnamed_argument_is_taken_for_the_evident_one(tool, name, value, meant):
    request = check(tool_named(tool), {name: value})
    assert (request.arguments[meant], request.remark) == (value, f"Took `{name}` as `{meant}`.")


@pytest.mark.parametrize(
    "unknown",
    [{"exclude_tests": False}, {"old_signature": "f(a)"}, {"name": "g"}, {"tests": "some"}, {"projects": "x"}],
)
def test_an_argument_whose_meaning_is_not_evident_is_ignored_and_named(unknown):
    tool = tool_named("prepare_change")
    request = check(tool, {"symbol": "f", **unknown})
    assert request._replace(remark="") == check(tool, {"symbol": "f"})
    assert request.remark.startswith(f"Ignored `{next(iter(unknown))}`: prepare_change takes symbol, ")


def test_a_graph_query_names_the_arguments_that_it_does_not_use():
    tool = tool_named("query_graph")
    request = check(tool, {"query": "references", "symbol": "f", "hops": 2, "path": "src", "target": "", "offset": 0})
    assert request.remark == "Ignored `hops`, `path`, which query=references does not use."
    assert not check(tool, {"query": "callers", "symbol": "f", "hops": 3}).remark


def test_replies_remark_on_the_agents_arguments_and_not_on_the_clients(tmp_path):
    project = make_project(tmp_path, "--- a.py\ndef pay(x): pass\ndef run(): pay(1)\n")
    right = ask(project, "prepare_change", symbol="pay", new_signature="pay(x, y)")
    taken = ask(project, "prepare_change", symbol="pay", signature="pay(x, y)", wait_for_previous=True)
    assert taken == f"Took `signature` as `new_signature`.\n{right}"
    assert ask_json(project, "explore", area="pay", colour="red")["notice"].startswith("Ignored `colour`")
    assert "Ignored `colour`" in ask(project, "understand", symbol="absent", colour="red")
