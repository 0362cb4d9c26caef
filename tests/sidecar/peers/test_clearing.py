import pytest

from tests.support.agents import Claude, Gemini
from tests.support.peers import at_work, of_others

PRICING = "shop/pricing.py"


def cleared(kind, project):
    agent = kind(project, "cleared")
    return agent, agent.start("clear") + agent.prompt("Commit what is there.")


@pytest.mark.parametrize("has_answered", [False, True])
def test_the_session_before_a_clear_is_no_other_agent_though_it_reported_no_end(project, ann, has_answered):
    if has_answered:
        ann.stop()
    agent, told = cleared(Claude, project)
    assert "left edits to shop/pricing.py" in told and "still be at work" not in told
    assert of_others(agent.read(PRICING) + agent.run("git commit -am tax")) == ""


@pytest.mark.parametrize("reports_end", [False, True])
def test_a_clear_ends_no_session_but_the_one_before_it(project, ann, reports_end):
    ann.stop()
    before = at_work(Claude, project, "before", "Explain the cart.")
    before.end() if reports_end else before.stop()
    assert "Another agent" in cleared(Claude, project)[0].read(PRICING)


def test_a_clear_ends_no_session_of_another_client(project, ann):
    assert "Another agent" in cleared(Gemini, project)[0].read(PRICING)


def test_an_agent_that_was_at_work_during_a_clear_counts_again_from_its_next_step(project, ann):
    before = at_work(Claude, project, "before", "Reword the readme.")
    before.edit("README.md", "A shop", "The shop")
    before.stop()
    ann.read("shop/cart.py")
    agent, _ = cleared(Claude, project)
    ann.read("shop/report.py")
    assert of_others(agent.read("README.md")) == "" and "Another agent" in agent.read(PRICING)
