"""Masking old tool results, in the two real clients that allow it."""

from itertools import pairwise
from pathlib import Path

import pytest

from hints.masking import LATEST_ROUNDS, LATEST_ROUNDS_AT_COMPACTION
from store.sessions.events import Compacted, Prompted
from tests.real_clients.agents import REPOSITORY, Claude
from tests.real_clients.opencode import OpenCode
from tests.real_clients.scripted_model import CLIENTS_OWN_SUMMARY, Step
from tests.real_clients.test_sessions import HEADING, REQUEST, journalled

pytestmark = pytest.mark.clients

STUB = "[Masked to save room: what you read of"
NOISY_FAILURE = "seq 7000 7400; python3 -B lint.py"


def fill(agent, rounds):
    """Returns steps that leave one result to mask, two to spare, and then so many small ones."""
    agent.environment["SIDECAR_MASK_OLD_RESULTS"] = "on"
    Path(agent.project.root, "rates.txt").write_text(
        "".join(f"rate {n} of the long table of rates\n" for n in range(900))
    )
    Path(agent.project.root, "notes.txt").write_text("".join(f"note {n} to edit\n" for n in range(60)))
    return [
        agent.read("rates.txt"),
        agent.read("notes.txt"),
        agent.edit("notes.txt", "note 0 to", "first note to"),
        agent.shell(NOISY_FAILURE),
        *(agent.shell(f"echo step {number}") for number in range(rounds)),
    ]


def assert_is_masked(request):
    assert request.count(STUB) == 1 and "rate 899" not in request
    assert REQUEST in request and "note 59 to edit" in request and "7399\n7400" in request


@pytest.mark.parametrize("agent", [OpenCode], indirect=True)
def test_opencode_sends_a_stub_for_an_old_result_from_one_request_on(agent):
    agent.sidecar("install", "opencode")
    assert_is_masked(agent.converse(REQUEST, *fill(agent, LATEST_ROUNDS)))
    texts = [request.text for request in agent.model.requests]
    assert sum(not later.startswith(earlier) for earlier, later in pairwise(texts)) == 1


@pytest.mark.parametrize("agent", [Claude], indirect=True)
def test_claude_code_masks_in_place_of_a_summary_until_that_frees_too_little(agent):
    def converse(prompt, *steps, resume=False):
        agent.model.script.extend(steps)
        agent.client(*agent.arguments(prompt, resume), "--plugin-dir", REPOSITORY / "packaging/claude-plugin")

    filling = agent.shell("echo full")._replace(tokens=agent.full_context)
    converse(
        REQUEST, *fill(agent, LATEST_ROUNDS_AT_COMPACTION), filling, agent.shell("echo last"), Step(answer="Mine.")
    )
    assert not any(request.compacts for request in agent.model.requests)
    assert_is_masked(agent.model.requests[-1].text)
    assert HEADING in agent.model.requests[-1].text
    assert len(journalled(agent, Compacted)) == 1  # It begins a context window, so no source is "as sent before".

    before = len(agent.model.requests)
    converse("go on", agent.read("rates.txt"), filling, agent.shell("echo last"), resume=True)
    assert_is_masked(agent.model.requests[before].text)
    assert "Mine." in agent.model.requests[before].text
    assert "rate 899" in agent.model.requests[before + 1].text
    assert CLIENTS_OWN_SUMMARY in agent.model.after_compaction()
    assert [event.text for event in journalled(agent, Prompted)] == [REQUEST, "go on"]
    assert len(journalled(agent, Compacted)) == 2
