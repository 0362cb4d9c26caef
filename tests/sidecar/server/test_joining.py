from pathlib import Path

import pytest

from sidecar.server.joining import Joiner
from store.errors import SidecarError
from store.sessions.events import Queried, SessionKey
from tests.support.agents import Claude, Gemini
from tests.support.projects import git, make_project
from tests.support.tools import served

pytestmark = pytest.mark.anyio


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path, "--- calc.py\ndef add(a, b):\n    return a + b\n")


@pytest.fixture
async def joiner(project):
    joiner = Joiner(project)
    yield joiner
    await joiner.close()


async def test_a_call_id_finds_its_session_and_subagent(project, joiner):
    agents = [Claude(project), Claude(project, "s2"), Claude(project, agent_id="helper")]
    metas = [agent.announce("explore", area="add") for agent in agents]
    assert [(await joiner.join("explore", {"area": "add"}, meta)).key for meta in metas] == [a.key for a in agents]


async def test_without_an_id_the_tool_and_arguments_find_it(project, joiner):
    Gemini(project, "s1").announce("explore", area="add", wait_for_previous=True)
    Gemini(project, "s2").announce("explore", area="sub")
    assert (await joiner.join("explore", {"area": "add"})).key == SessionKey("s1")
    assert (await joiner.join("explore", {"area": "sub", "wait_for_previous": False})).key == SessionKey("s2")


async def test_of_two_identical_calls_a_server_takes_its_own_sessions(project, joiner):
    Gemini(project, "s1").announce("explore", area="add")
    await joiner.join("explore", {"area": "add"})
    for session_id in ("s1", "s2"):
        Gemini(project, session_id).announce("get_session_summary")
    assert (await joiner.join("get_session_summary", {})).key == SessionKey("s1")


async def test_a_server_follows_a_clear_though_its_environment_is_stale(project, joiner, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "s1")
    Claude(project).read("calc.py")
    joined = await joiner.join("explore", {}, Claude(project, "cleared").announce("explore"))
    assert (joined.key, joined.session.files.opened) == (SessionKey("cleared"), {})
    assert (await joiner.join("explore", {}, {"claudecode/toolUseId": "lost"})).key == SessionKey("cleared")


async def test_a_client_may_name_the_session_itself(joiner):
    assert (await joiner.join("explore", {}, {"sessionId": "s9", "callId": "call_1"})).key == SessionKey("s9")


async def test_without_hooks_a_session_outlives_its_server_but_is_not_shared(project):
    async def ask(joiner):
        joined = await joiner.join("explore", {})
        await joiner.record(joined, [Queried("explore", "add")])
        return joined.key

    Claude(project).read("calc.py")
    first, parallel, restarted = Joiner(project), Joiner(project), Joiner(project)
    keys = [await ask(first), await ask(parallel)]
    await first.close()
    keys.append(await ask(restarted))
    await parallel.close()
    await restarted.close()
    assert keys[0] == keys[2] != keys[1]
    assert SessionKey("s1") not in keys


async def test_a_call_is_answered_from_the_work_tree_that_the_agent_is_in(project):
    git(project.root, "worktree", "add", "-q", ".claude/worktrees/x")
    tree = project.absolute(".claude/worktrees/x")
    Path(tree, "extra.py").write_text("def only_here(): ...\n", encoding="utf-8")
    agent = Claude(project, cwd=tree)
    async with served(project) as call:
        answer = await call("understand", agent.announce("understand", symbol="only_here"), symbol="only_here")
    assert "extra.py" in answer
    assert [query.tool for query in agent.events(Queried)] == ["understand"]


async def test_a_person_reads_the_latest_session_and_an_agent_adds_to_its_own(project, joiner, monkeypatch):
    for session_id in ("alpha", "alps", "beta"):
        Claude(project, session_id).read("calc.py")
    person = await joiner.join_command()
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "alps")
    agent = await joiner.join_command()
    assert [(each.key.session_id, each.records) for each in (person, agent)] == [("beta", False), ("alps", True)]
    assert (await joiner.join_command("alph")).key == SessionKey("alpha")
    with pytest.raises(SidecarError, match="2 sessions start with 'al'"):
        await joiner.join_command("al")


async def test_a_session_in_which_nothing_happened_is_the_latest_only_for_want_of_another(project, joiner):
    Claude(project, "idle").start()
    assert (await joiner.join_command()).key == SessionKey("idle")
    Claude(project, "busy").read("calc.py")
    Claude(project, "opened").start()
    assert (await joiner.join_command()).key == SessionKey("busy")
