"""The user's rules reach subagents and later sessions, in the real clients."""

import pytest

from tests.real_clients.agents import Claude, Codex, Gemini
from tests.real_clients.scripted_model import Step

pytestmark = pytest.mark.clients

RULE = "From now on, never edit shop/pricing.py."


@pytest.mark.parametrize("agent", [Claude], indirect=True)
def test_a_subagent_is_sent_the_rules_with_its_task(agent):
    agent.sidecar("install", agent.name)
    task = {"description": "Look", "prompt": "List the callers of total.", "subagent_type": "general-purpose"}
    agent.converse("Add a country. Never rename with_tax.", Step("Agent", task), Step(), Step())
    to_subagent = [each.text for each in agent.model.requests if "Add a country." not in each.text]
    assert "List the callers of total." in to_subagent[0] and "- «Never rename with_tax.»" in to_subagent[0]


@pytest.mark.parametrize("agent", [Claude, Gemini, Codex], indirect=True)
def test_a_lasting_rule_is_sent_to_the_next_session_and_again_with_its_file(agent):
    agent.sidecar("install", agent.name)
    agent.converse(RULE, Step())
    sent = agent.converse("Add a country.", agent.read("shop/pricing.py"), Step())
    before, _, after = sent.partition("On shop/pricing.py, the user said:")
    assert f"«{RULE}»" in before and f"«{RULE}»" in after


@pytest.mark.parametrize("agent", [Gemini], indirect=True)
def test_a_gemini_subagent_is_sent_the_rules_with_its_first_tool_result(agent):
    agent.sidecar("install", agent.name)
    start = Step("invoke_agent", {"agent_name": "generalist", "prompt": "List the callers of total."})
    end = Step("complete_task", {"result": "There is one."})
    agent.converse("Add a country. Never push.", start, agent.read("shop/cart.py"), end, Step())
    to_subagent = [each.text for each in agent.model.requests if "Add a country." not in each.text]
    assert "List the callers of total." in to_subagent[-1] and "- «Never push.»" in to_subagent[-1]
