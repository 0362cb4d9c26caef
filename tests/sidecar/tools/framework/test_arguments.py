import pytest

from sidecar.tools.framework.arguments import check
from sidecar.tools.table import tool_named
from store.errors import SidecarError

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
