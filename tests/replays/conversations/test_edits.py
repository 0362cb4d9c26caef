import json

import pytest

from replays.conversations.edits import replacements_by_call, rewritten
from tests.support.transcripts import opencode_call, opencode_message

PATCH = """*** Begin Patch
*** Update File: shop/cart.py
@@ def total():
 one
-two
+2
*** Add File: shop/new.py
+fresh
*** End Patch"""


def codex(**payload):
    return replacements_by_call([{"payload": {"call_id": "c", **payload}}])["c"]


@pytest.mark.parametrize("given", [{"input": PATCH}, {"arguments": json.dumps({"command": ["apply_patch", PATCH]})}])
def test_a_patch_changes_each_of_its_files(given):
    assert rewritten("two\none\ntwo\n", "shop/cart.py", codex(**given)) == "two\none\n2\n"
    assert rewritten(None, "shop/new.py", codex(**given)) == "fresh\n"


def test_a_hunk_that_does_not_fit_changes_nothing():
    assert rewritten("other\n", "shop/cart.py", codex(input=PATCH)) == "other\n"


def test_an_edit_starts_from_the_text_that_the_client_saw():
    edit = {"file_path": "/app/a.py", "old_string": "x", "new_string": "y", "replace_all": True}
    records = [
        {"message": {"content": [{"type": "tool_use", "id": "c", "input": edit}]}},
        {
            "message": {"content": [{"type": "tool_result", "tool_use_id": "c"}]},
            "toolUseResult": {"filePath": "/app/a.py", "originalFile": "x + x  # formatted"},
        },
    ]
    assert rewritten("x+x", "a.py", replacements_by_call(records)["c"]) == "y + y  # formatted"


def test_copilots_own_argument_names_are_followed():
    calls = [{"path": "/p/a.py", "file_text": "one\n"}, {"path": "/p/a.py", "old_str": "one", "new_str": "two"}]
    records = [{"type": "tool.execution_start", "data": {"toolCallId": "1", "arguments": each}} for each in calls]
    assert rewritten(None, "a.py", replacements_by_call(records)["1"]) == "two\n"


@pytest.mark.parametrize(
    "arguments", [{"patchText": PATCH}, {"filePath": "/app/shop/cart.py", "oldString": "two", "newString": "2"}]
)
def test_opencodes_edits_and_patches_are_applied(arguments):
    found = replacements_by_call([{"messages": [opencode_message("assistant", opencode_call("edit", arguments))]}])
    assert rewritten("one\ntwo\n", "shop/cart.py", found["call_0"]) == "one\n2\n"
