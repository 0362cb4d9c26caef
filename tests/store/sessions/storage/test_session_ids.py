import pytest

from store.errors import SidecarError
from store.sessions.events import SessionKey
from store.sessions.storage.operations import SessionInfo
from store.sessions.storage.session_ids import named_session, short_id

KEYS = [SessionKey("abc"), SessionKey("abcd"), SessionKey("xyz", "subagent"), SessionKey("xyz")]
KNOWN = [SessionInfo(key, "claude", "", 0, 0) for key in KEYS]


@pytest.mark.parametrize(("given", "meant"), [("abc", "abc"), ("abcd", "abcd"), ("x", "xyz")])
def test_a_session_is_named_by_its_id_or_by_a_start_that_only_it_has(given, meant):
    assert named_session(KNOWN, given).key == SessionKey(meant)


@pytest.mark.parametrize(("given", "cause"), [("ab", "2 sessions start with 'ab'"), ("q", "has no session 'q'")])
def test_an_id_that_names_no_single_session_is_refused(given, cause):
    with pytest.raises(SidecarError, match=f"{cause}. Run `sidecar sessions`"):
        named_session(KNOWN, given)


def test_a_short_id_is_as_long_as_it_needs_to_be():
    ids = ["12345678-aaaa", "12345678-abbb", "87654321-cccc", "tiny"]
    assert [short_id(each, ids) for each in ids] == ["12345678-aa", "12345678-ab", "87654321", "tiny"]
