import json
from pathlib import Path

import pytest

from hints.tokens import estimate
from store.project import find_project
from store.sessions.events import Hinted, Queried
from tests.support.agents import Claude, Gemini
from tests.support.projects import git, make_project, write_files
from tests.support.systems import symlink
from tests.support.tools import ask, ask_json, served

pytestmark = pytest.mark.anyio

BODY = "".join(f"    amount += {n}\n" for n in range(20))
SHOP = f"""
--- prices.py
def total(amount):
{BODY}    return amount
--- carts.py
from prices import total
def checkout():
    return total(1)
--- tests/test_prices.py
from prices import total
def test_total():
    total(2)
"""


@pytest.fixture
def shop(tmp_path):
    return make_project(tmp_path / "shop", SHOP)


def asking(call, agent):
    return lambda tool, **arguments: call(tool, agent.announce(tool, **arguments), **arguments)


async def test_a_call_is_journalled_in_the_hooks_session_with_its_hint(shop):
    agent = Claude(shop)
    agent.edit("carts.py", "total(1)", "total(3)")
    async with served(shop) as call:
        answer = await asking(call, agent)("prepare_change", symbol="total", max_tokens=150)
    (queried,) = agent.events(Queried)
    assert queried[:3] == ("prepare_change", "prices.total", ("prices.py", "total"))
    assert queried.files == ("carts.py", "tests/test_prices.py")
    assert answer.splitlines()[-1] == f"session_hint: {agent.events(Hinted)[-1].text}"
    assert "pytest tests/test_prices.py" in answer
    assert queried.tokens == estimate(answer) <= 150


async def test_an_edit_shows_in_the_very_next_answer(shop):
    async with served(shop) as call:
        await call("understand", symbol="total")
        write_files(shop.root, "--- prices.py\n# moved\n\ndef total(amount, tax):\n    return 7\n--- carts.py\n")
        answer = json.loads(await call("understand", symbol="total", format="json"))
    assert answer["definition"]["source"] == "def total(amount, tax):\n    return 7"
    assert [caller["name"] for caller in answer["callers"]] == ["test_total"]


async def test_source_is_sent_again_only_when_the_agent_may_have_lost_it(shop):
    agent = Claude(shop)
    async with served(shop) as call:

        async def has_source(asker=agent, **arguments):
            return "amount += 5" in await asking(call, asker)("understand", symbol="total", **arguments)

        assert await has_source()
        assert "pass resend=true" in await asking(call, agent)("understand", symbol="prices.py:3")
        assert await has_source(resend=True)
        assert await has_source(Claude(shop, agent_id="helper"))
        agent.compact()
        assert [await has_source(), await has_source()] == [True, False]
        agent.edit("prices.py", "+= 19", "+= 91")
        assert [await has_source() for _ in range(12)] == [True, *[False] * 10, True]


async def test_source_is_always_sent_in_gemini_and_without_hooks(shop):
    async with served(shop) as call:
        answers = [await call("understand", symbol="total") for _ in range(2)]
        answers += [await asking(call, Gemini(shop))("understand", symbol="total") for _ in range(2)]
    assert all("amount += 5" in answer for answer in answers)


async def test_a_nested_work_tree_answers_for_itself_without_a_restart(shop):
    nested = Path(shop.root, ".claude", "worktrees", "x")
    async with served(shop) as call:
        assert (await call("understand", symbol="extra")).startswith("error: No symbol")
        git(shop.root, "worktree", "add", "-q", str(nested))
        write_files(nested, "--- extra.py\ndef extra(): pass\n")
        assert "extra.py:1" in await call("understand", symbol="extra", project=".claude/worktrees/x")
        assert "extra.py:1" in await asking(call, Claude(shop, cwd=nested))("understand", symbol="extra")
        assert (await asking(call, Claude(shop, "s2"))("understand", symbol="extra")).startswith("error: No symbol")
    async with served(find_project(str(nested))) as call:
        assert "extra.py:1" in await call("understand", symbol="extra")


def test_the_command_that_passed_is_the_one_offered(shop):
    Claude(shop).tool("Bash", {"command": "env/bin/pytest -q"}, tool_response={"stdout": "1 passed"})
    command = ask_json(shop, "prepare_change", symbol="total")["test_command"]
    assert command == "env/bin/pytest -q tests/test_prices.py"


def test_an_ambiguous_name_goes_to_what_the_session_touched(shop):
    write_files(shop.root, "--- other.py\ndef total(): pass\n")
    Claude(shop).read("other.py")
    answer = ask_json(shop, "understand", symbol="total")
    assert (answer["qualified_name"], answer["alternatives"][0]["qualified_name"]) == ("other.total", "prices.total")
    assert "this session touched" in answer["note"]


def test_a_wrong_setting_is_reported_and_the_answer_still_given(shop, monkeypatch):
    monkeypatch.setenv("SIDECAR_HINTS", "loud")
    answer = ask_json(shop, "understand", symbol="total")
    assert answer["name"] == "total" and answer["notice"].startswith("SIDECAR_HINTS")


TEXT_ARGUMENTS = [("understand", "symbol"), ("prepare_change", "symbol"), ("explore", "area"), ("outline", "path")]


@pytest.mark.parametrize(("tool", "name"), TEXT_ARGUMENTS)
def test_no_argument_reads_outside_the_root(shop, tmp_path, tool, name):
    outside = make_project(tmp_path / "outside", "--- far.py\ndef far():\n    return 'PRIVATE'\n").root
    symlink(shop.absolute("link"), outside)
    symlink(shop.absolute("near.py"), Path(outside, "far.py"))
    for path in ("../outside/far.py", f"{outside}/far.py", "link/far.py", "near.py"):
        for given in (path, f"{path}:2", f"{path}::far"):
            answer = ask(shop, tool, **{name: given})
            assert "PRIVATE" not in answer and "def far" not in answer
    assert "must be a work tree of" in ask(shop, tool, **{name: "far.py"}, project=outside)


@pytest.mark.parametrize(("tool", "name"), TEXT_ARGUMENTS)
def test_no_argument_is_taken_as_syntax(shop, tool, name):
    odd = ["'; DROP TABLE symbols; --", 'a" OR NEAR(b', "name:* AND ^", "$(touch made)`touch made`", "%", "::", "(["]
    for given in [*odd, "\ud800", "a." * 5000, "x" * 90_000, "prices.py:" + "9" * 30]:
        assert f"{tool} failed" not in ask(shop, tool, **{name: given})
    assert git(shop.root, "status", "--porcelain") == ""
    assert ask_json(shop, "understand", symbol="total")["name"] == "total"


def test_a_wrong_argument_is_reported_in_json_when_that_was_asked_for(shop):
    assert "needs `symbol`" in ask_json(shop, "understand")["error"]


async def test_notes_in_one_hint_do_not_run_together(shop):
    async with served(shop) as call:
        await call("remember", text="Amounts are cents", kind="constraint", about="total")
        await call("remember", text="Rounding comes last", kind="constraint", about="total")
        hint = (await call("understand", symbol="total")).splitlines()[-1]
    assert "; Note " in hint
