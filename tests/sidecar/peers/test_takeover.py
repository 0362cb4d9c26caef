from pathlib import Path

import anyio
import pytest
from inline_snapshot import snapshot

from store.memory.expiry import expire
from store.sessions.storage.journal import Journal
from tests.support.agents import Claude, Codex, Gemini
from tests.support.commands import sidecar
from tests.support.indexing import refresh
from tests.support.peers import at_work, leave_idle, of_others
from tests.support.projects import commit
from tests.support.tools import ask, served

PRICING = "shop/pricing.py"
FAILURE = "Exit code 1\nFAILED tests/test_cart.py::test_total - TypeError\n1 failed in 0.1s"
DAY = 24 * 3600


def plan(agent, **todos):
    agent.tool("TodoWrite", {"todos": [{"content": text, "status": status} for text, status in todos.items()]})


@pytest.fixture
def ann(project):
    """An agent that stopped with a broken call, a failing test and an open todo."""
    refresh(project)
    agent = at_work(Claude, project, "aaaaaaaa-1", "Give with_tax a country. Never change shop/report.py for Zanzibar.")
    plan(agent, signature="completed", callers="pending")
    agent.edit(PRICING, "with_tax(cents)", "with_tax(cents, country)")
    agent.tool("Bash", {"command": "pytest -q"}, event="PostToolUseFailure", error=FAILURE)
    agent.stop("The cart has no country yet, because orders from Xanadu lack an address.", continued=True)
    agent.prompt("anything left?")
    return agent


def load(agent, earlier):
    async def run():
        async with served(agent.project) as call:
            return await call("get_session_summary", agent.announce("get_session_summary", **given), **given)

    given = {"earlier": earlier}
    return anyio.run(run)


def heir_of(earlier, kind=Gemini, session_id="bbbbbbbb-2"):
    agent = at_work(kind, earlier.project, session_id, "Pick up where the other session stopped.")
    assert "now part of yours" in load(agent, earlier.key.session_id[:8])
    return agent


def test_the_heirs_recovery_text_holds_the_open_state_marked_as_inherited(ann):
    heir = heir_of(ann)
    heir.compact()
    assert heir.compact().strip().removeprefix("<hook_context>").removesuffix("</hook_context>") == snapshot("""\
# Where this session stands
From Session Sidecar's journal. Only text in «» is the user's own.
You took over session aaaaaaaa, whose edits and conclusions count as yours below.
## Standing rules from the user, in order (a later one overrides)
- «Never change shop/report.py for Zanzibar.» (from session aaaaaaaa)
## Requests
- First (from session aaaaaaaa): «Give with_tax a country. Never change shop/report.py for Zanzibar.»
- Then (from session aaaaaaaa): «anything left?»
- Current: «Pick up where the other session stopped.»
## Edited: 1 file
- shop/pricing.py: new signature of with_tax
## Still failing
- `pytest -q` (2 prompts ago): 1 failing test: `test_total` in tests/test_cart.py `TypeError`
## Broken by your edits
- `with_tax` (shop/pricing.py) has new parameters, and 1 use no longer fits: shop/cart.py:5: lacks required `country`
## What you answered, in your own words (latest last)
- 2 prompts ago (from session aaaaaaaa): The cart has no country yet, because orders from Xanadu lack an address.
## Open todos
- callers (from session aaaaaaaa)\
""")


@pytest.mark.parametrize("kind", [Claude, Codex, Gemini])
def test_the_heir_is_held_to_the_broken_call_until_it_mends_it(ann, kind):
    heir = heir_of(ann, kind)
    assert "shop/cart.py:5" in heir.stop()[0]
    heir.edit("shop/cart.py", "sum(prices))", "sum(prices), 'DE')")
    assert "broken" not in (heir.stop(continued=True)[1] + heir.compact()).lower()


def test_the_heir_settles_the_failure_and_replaces_the_todos(ann):
    heir = heir_of(ann, Claude)
    heir.tool("TaskCreate", {"subject": "docs"}, tool_response={"task": {"id": "1"}})
    assert "- callers (from session aaaaaaaa)" in heir.compact()
    heir.tool("Bash", {"command": "pytest -q"}, tool_response={"stdout": "3 passed in 0.1s"})
    plan(heir, release="pending")
    text = heir.compact()
    assert "Still failing" not in text and "callers" not in text and "- release" in text


def test_the_session_that_was_taken_over_is_no_stranger_and_its_later_work_is_not_inherited(ann):
    heir = heir_of(ann)
    assert of_others(heir.read(PRICING) + heir.run("git commit -am country")) == ""
    ann.prompt("Translate the readme.")
    heir.prompt("go on")
    assert "Translate" not in heir.compact()


def test_what_the_earlier_session_goes_on_to_edit_is_another_agents_work_again(ann):
    heir = heir_of(ann)
    ann.edit(PRICING, "- 100", "- 200")
    assert "changed shop/pricing.py (discount)" in of_others(heir.read(PRICING))
    assert "Your commit" in heir.run("git commit -am country")


def test_an_agent_in_the_middle_of_its_own_edits_only_looks_a_live_session_up(project, ann):
    other = at_work(Gemini, project, "other", "Translate the readme.")
    other.edit("README.md", "A shop", "Ein Laden")
    assert load(other, "aaaaaaaa").endswith("were given to it, not to you.")
    assert "Zanzibar" not in other.compact() and "Another agent" in other.read(PRICING)
    other.prompt("Take over from the other agent.")
    assert "now part of yours" in load(other, "aaaaaaaa")


def test_a_nudge_to_the_heir_is_not_put_down_to_the_earlier_session(project, ann):
    heir = at_work(Claude, project, "heir", "Carry on.")
    load(heir, "aaaaaaaa")
    assert "(from session aaaaaaaa): «anything left?», then (in this session) «Carry on.»" in heir.compact()


def test_work_passes_along_a_chain_and_back_again(ann):
    second = heir_of(ann, Claude)
    second.edit("README.md", "A shop", "A shop abroad")
    third = heir_of(second, Claude, "cccccccc-3")
    text = third.compact()
    assert "First (from session aaaaaaaa): «Give with_tax" in text and "README.md" in text
    load(ann, "cccccccc")
    text = ann.compact()
    assert text.count("Give with_tax") == 1 and "First: «Give with_tax" in text and "README.md" in text


@pytest.mark.parametrize("ending", ["committed by the agent", "committed by the user", "answered", "old"])
def test_looking_up_a_finished_session_takes_nothing_over(project, ending):
    done = at_work(Claude, project, "finished", "Reword the readme. Never use slang.")
    if ending.startswith("committed"):
        done.tool("Bash", {"command": "pytest -q"}, event="PostToolUseFailure", error=FAILURE)
        plan(done, reword="completed", commit="in_progress")
        done.edit("README.md", "A shop", "The shop")
        done.run("git commit -am readme") if ending.endswith("agent") else commit(project.root)
    if ending == "old":
        plan(done, reword="pending")
        leave_idle(done, 5 * DAY)
    else:
        done.stop()
    reader = Claude(project, "reader")
    assert reader.start() == ""
    reader.prompt("What did we do about the wording?")
    answer = load(reader, "finished")
    assert "Reword the readme" in answer and answer.endswith("were given to it, not to you.")
    assert "slang" not in reader.compact()


def test_a_session_that_was_cut_off_before_any_edit_can_be_taken_over(project):
    assert (
        "Find the leak" in heir_of(at_work(Claude, project, "cut-off1", "Find the leak in the cart."), Claude).compact()
    )


def test_a_person_at_the_command_line_takes_nothing_over(project, ann):
    other = at_work(Claude, project, "other", "Translate the readme.")
    assert "part of yours" not in ask(project, "get_session_summary", earlier="aaaaaaaa")
    assert "country" not in other.compact()


def test_a_new_session_is_offered_the_work_by_what_it_was_for_and_only_what_is_uncommitted(project, ann):
    ann.end()
    assert Claude(project, "second").start() == snapshot("""\
[sidecar] Another session here, last active moments ago on "Give with_tax a country.", left edits to \
shop/pricing.py; `pytest -q` failing; 1 open todo.
If you are asked to continue that work, load it with get_session_summary(earlier="aaaaaaaa").\
""")
    commit(project.root)
    assert "left 1 open todo." in Claude(project, "third").start()


def test_uncommitted_work_is_offered_though_a_later_session_has_finished_its_own(project, ann):
    later = at_work(Claude, project, "later", "Reword the readme.")
    later.edit("README.md", "A shop", "The shop")
    later.run("git commit -m readme README.md")
    assert "left edits to shop/pricing.py. It may still be at work.\n" in Claude(project, "third").start()


def test_forgetting_a_session_erases_its_words_from_all_who_were_told(project, ann):
    stranger = Claude(project, "stranger")
    assert "Give with_tax" in stranger.read(PRICING)
    heir, other_heir = heir_of(ann), heir_of(ann, Claude, "cccccccc-3")
    helper = Claude(project, "cccccccc-3", "helper")
    said = [helper.send("SubagentStart"), helper.read("shop/report.py"), other_heir.read("shop/report.py")]
    assert all("Zanzibar" in text for text in [*said, heir.compact()])
    assert sidecar("forget", "--root", project.root, "--session", "aaaaaaaa").exit_code == 0
    stored = b"".join(file.read_bytes() for file in Path(project.home).rglob("*") if file.is_file())
    assert [word for word in (b"Zanzibar", b"Xanadu", b"Give with_tax") if word in stored] == []
    text = heir.compact()
    assert "Pick up where" in text and "country" not in text and "took over" not in text


def test_a_session_that_expires_leaves_nothing_in_its_heir(project, ann):
    heir = heir_of(ann, Claude)
    heir.compact()
    leave_idle(ann, 100 * DAY)
    with Journal(project) as journal:
        assert expire(journal, 90, journal.sessions()[0].updated) == 1
    assert "Zanzibar" not in heir.compact()
