"""Two real clients in one repository: at the same time, and one after the other."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.real_clients.agents import TIMEOUT_SECONDS, Claude, Codex, Gemini
from tests.real_clients.scripted_model import ScriptedModel, Step
from tests.support.projects import git

pytestmark = pytest.mark.clients

PRICING = "shop/pricing.py"
END_OF_TURN = Step()


class PausingModel(ScriptedModel):
    """Holds its client in mid-turn, before the step `pause_at`, until it is told to go on."""

    def __init__(self):
        super().__init__()
        self.pause_at, self.has_paused, self.goes_on = None, threading.Event(), threading.Event()

    def next_step(self, conversation, tools, *, compacts):
        if self.script and self.script[0] is self.pause_at:
            self.has_paused.set()
            self.goes_on.wait(TIMEOUT_SECONDS)
        return super().next_step(conversation, tools, compacts=compacts)


@pytest.fixture
def pair(request, shop, tmp_path):
    git(shop.root, "config", "user.name", "test")
    git(shop.root, "config", "user.email", "test@example.com")
    with ExitStack() as stack:
        agents = []
        for kind in request.param:
            (tmp_path / kind.name).mkdir()
            agents.append(kind(stack.enter_context(PausingModel()), shop, tmp_path / kind.name))
            agents[-1].sidecar("install", kind.name)
        yield agents


def states(agent):
    return {each["client"]: each["state"] for each in json.loads(agent.sidecar("sessions", "--json"))}


@pytest.mark.parametrize("pair", [(Claude, Gemini), (Codex, Claude)], indirect=True)
def test_two_clients_at_once_are_told_of_each_other_and_of_a_commit_that_sweeps_up_work(pair):
    owner, other = pair
    owner.model.pause_at = owner.read("shop/cart.py")
    steps = [
        owner.read(PRICING),
        owner.edit(PRICING, "    return round(cents * 1.19)", "    return round(cents * 1.2)"),
    ]
    with ThreadPoolExecutor(1) as pool:
        turn = pool.submit(owner.converse, "Raise the tax rate.", *steps, owner.model.pause_at, END_OF_TURN)
        try:
            assert owner.model.has_paused.wait(TIMEOUT_SECONDS)
            sent = other.converse("Save my work.", other.read(PRICING), other.shell("git commit -am all"), END_OF_TURN)
            assert states(owner) == {owner.name: "active", other.name: "ended"}
        finally:
            owner.model.goes_on.set()
    assert sent.count("changed shop/pricing.py (with_tax)") == 1 and 'not yours: "Raise the tax rate."' in sent
    assert f"includes changes that another agent ({owner.name} session" in sent
    assert turn.result().count("committed your uncommitted changes to shop/pricing.py") == 1
    assert states(owner) == {owner.name: "ended", other.name: "ended"}


@pytest.mark.parametrize("pair", [(Claude, Gemini)], indirect=True)
def test_a_client_takes_over_anothers_work_and_is_held_to_its_broken_call(pair):
    first, heir = pair
    first.sidecar("index")
    breaking = first.edit(PRICING, "def with_tax(cents):", "def with_tax(cents, country):")
    first.converse("Give the tax a country. Never use floats.", first.read(PRICING), breaking, END_OF_TURN, END_OF_TURN)
    [earlier] = json.loads(first.sidecar("sessions", "--json"))
    name = earlier["session_id"][:8]
    loading = heir.ask("get_session_summary", earlier=name)._replace(meanwhile=heir.shell("sleep 1"))
    sent = heir.converse("Continue.", loading, heir.read(PRICING), END_OF_TURN, END_OF_TURN)
    assert f'earlier="{name}"' in sent and "Another agent" not in sent
    assert "shop/cart.py:5" in sent.partition("Before you finish")[2]
    assert f"«Never use floats.» (from session {name})" in heir.converse("And now?", END_OF_TURN, resume=True)


@pytest.mark.parametrize("agent", [Codex], indirect=True)
def test_the_hook_for_a_sessions_end_draws_no_warning(agent):
    agent.sidecar("install", agent.name)
    assert "SessionEnd" not in agent.client(*agent.arguments("Hello.", False))
    assert states(agent) == {agent.name: "ended"}
