import json

import pytest
from inline_snapshot import snapshot

from tests.support.agents import Claude
from tests.support.indexing import indexed
from tests.support.tools import ask, ask_json, served

SHOP = """
--- shop/cart.py
from shop.money import cents
def total(items):
    return cents(sum(items))
--- shop/money.py
def cents(amount):
    return amount * 100
--- shop/checkout.py
from shop.cart import total
def pay(items):
    return total(items)
"""


@pytest.fixture
def project(tmp_path):
    return indexed(tmp_path, SHOP).project


def work_on(project):
    agent = Claude(project, "first-session")
    agent.prompt("Round the cart's total. Never use floats.")
    agent.read("shop/checkout.py")
    agent.read("shop/cart.py")
    agent.edit("shop/cart.py", "sum(items)", "round(sum(items))")
    return agent


def test_an_empty_session_says_so(project):
    assert ask(project, "get_session_summary") == "Nothing has been recorded in this session yet."
    assert ask(project, "get_session_context") == "queries: 0"


def test_the_context_lists_what_was_touched_and_related_code_with_a_reason(project):
    work_on(project)
    context = ask_json(project, "get_session_context")
    assert (context["files_read"], context["files_edited"]) == (["shop/cart.py", "shop/checkout.py"], ["shop/cart.py"])
    assert [(each["file_path"], bool(each["reason"])) for each in context["related_untouched"]] == [
        ("shop/money.py", True)
    ]
    assert ask(project, "get_session_context", include_related=False) == snapshot("""\
queries: 0
edited:
  shop/cart.py
read:
  shop/{cart.py, checkout.py}\
""")


def test_the_summary_is_the_text_that_follows_a_compaction(project):
    injected = work_on(project).compact()
    assert ask(project, "get_session_summary") == injected == ask_json(project, "get_session_summary")["summary"]


def test_a_small_budget_shrinks_the_summary_and_says_so(project):
    work_on(project)
    assert ask(project, "get_session_summary", max_tokens=100) == snapshot("""\
# Where this session stands
## Standing rules from the user, in order (a later one overrides)
- «Never use floats.»
## Requests
- Current: «Round the cart's total. Never use floats.»
## Edited: 1 file
- shop/cart.py: changed total
Left out: lesser sections.
truncated: detail left out; raise max_tokens for all\
""")


def test_a_new_session_is_pointed_to_unfinished_work_and_can_load_it(project):
    failure = "Exit code 1\nFAILED tests/test_cart.py::test_total - assert 1 == 2\n1 failed in 0.1s"
    work_on(project).tool("Bash", {"command": "pytest -q"}, event="PostToolUseFailure", error=failure)
    assert Claude(project, "second").start() == snapshot("""\
[sidecar] Another session here, last active moments ago on "Round the cart's total.", left edits to shop/cart.py; \
`pytest -q` failing. It may still be at work.
If you are asked to continue that work, load it with get_session_summary(earlier="first-se").\
""")
    assert "«Never use floats.»" in ask(project, "get_session_summary", earlier="first-se")
    assert ask(project, "get_session_summary", earlier="third") == snapshot(
        "error: This project has no session 'third'. Run `sidecar sessions` to list them."
    )


def test_finished_work_is_not_pointed_to(project):
    work_on(project).run("git -c user.name=t -c user.email=t@example.com commit -qam done")
    assert Claude(project, "second").start() == ""


@pytest.mark.anyio
async def test_what_was_only_looked_up_leads_to_related_code(project):
    async with served(project) as call:
        await call("understand", symbol="total")
        related = json.loads(await call("get_session_context", format="json"))["related_untouched"]
    assert {each["file_path"]: each["reason"] for each in related} == snapshot(
        {
            "shop/checkout.py": "calls total, which you looked up",
            "shop/money.py": "called in what you looked up in cart.py",
        }
    )


def test_a_file_that_the_agent_deleted_is_not_suggested_though_the_index_still_has_it(project):
    agent = work_on(project)
    agent.run("rm shop/money.py")
    assert "Not yet opened: shop/money.py" not in agent.compact()


@pytest.mark.anyio
async def test_an_overview_is_not_called_a_search_for_nothing(project):
    async with served(project) as call:
        await call("understand", symbol="total")
        await call("explore")
        related = json.loads(await call("get_session_context", format="json"))["related_untouched"]
    reasons = " ".join(each["reason"] for each in related)
    assert "which you looked up" in reasons
    assert "search for" not in reasons
