"""The check at the end of a turn, in the real clients."""

import pytest

from tests.real_clients.agents import Claude, Codex, CodexInCodeMode, Copilot, Gemini
from tests.real_clients.scripted_model import Step

pytestmark = pytest.mark.clients

CONTINUED = "Before you finish"
END_OF_TURN = Step()


def break_the_cart(agent):
    agent.sidecar("install", agent.name)
    agent.sidecar("index")
    return [
        agent.read("shop/pricing.py"),
        agent.edit("shop/pricing.py", "def with_tax(cents):", "def with_tax(cents, country):"),
    ]


@pytest.mark.parametrize("agent", [Claude, Gemini, Codex, CodexInCodeMode], indirect=True)
def test_an_agent_that_says_done_too_early_is_continued_and_can_mend_the_call(agent):
    mending = agent.shell("sed -i '5s/)$/, 1)/' shop/cart.py")
    sent = agent.converse("Add a country.", *break_the_cart(agent), END_OF_TURN, mending, END_OF_TURN)
    assert sent.count(CONTINUED) == 1 and "shop/cart.py:5" in sent.partition(CONTINUED)[2]
    assert "place broken" not in agent.sidecar("check")


@pytest.mark.parametrize("agent", [Claude, Gemini, Copilot], indirect=True)
def test_an_agent_that_ignores_the_finding_may_stop_and_the_user_is_shown_a_line(agent):
    """`codex exec` does not print a hook's line for the user."""
    agent.model.script.extend([*break_the_cart(agent), END_OF_TURN, END_OF_TURN])
    verbose = ["--output-format", "stream-json", "--verbose"] if agent.name == "claude" else []
    shown = agent.client(*agent.arguments("Add a country.", False), *verbose)
    assert "1 place still broken: shop/cart.py:5" in shown
    assert sum(CONTINUED in request.text for request in agent.model.requests) == 1
    assert "still broken" not in agent.model.requests[-1].text
