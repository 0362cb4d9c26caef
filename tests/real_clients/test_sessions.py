"""Whole sessions in the real clients. Each start of a client costs seconds, so one test follows one session through."""

import pytest

from store.sessions.events import Compacted, Edited, Prompted, Queried
from store.sessions.storage.journal import Journal
from tests.real_clients.agents import REPOSITORY, Claude, Codex, CodexInCodeMode, Gemini
from tests.real_clients.scripted_model import CLIENTS_OWN_SUMMARY
from tests.support.projects import git

pytestmark = pytest.mark.clients

REQUEST = "Make the tax depend on the buyer's country."
FAILING = "python3 -B test_cart.py"
FAILING_LATER = "python3 -B lint.py"
HEADING = "# Where this session stands"
CONTINUED = "Before you finish"
PLUGIN_SERVER = "plugin_session-sidecar_sidecar"


def work(agent):
    """Asks the server, breaks a caller and sees a test fail. The model must be sent the answer and one warning."""
    agent.sidecar("index")
    sent = agent.converse(
        REQUEST,
        agent.read("shop/pricing.py"),
        agent.ask("understand", symbol="with_tax")._replace(meanwhile=agent.shell("sleep 3")),
        agent.edit("shop/pricing.py", "def with_tax(cents):", "def with_tax(cents, country):"),
        agent.shell(FAILING),
    )
    assert "shop/cart.py: total 5" in sent, sent.partition(REQUEST)[2]
    assert sent.count("shop/cart.py:5: lacks required `country`") == 1
    assert sent.count(CONTINUED) == 1
    assert HEADING not in sent


def resume_and_compact(agent):
    """Returns the first request of the resumed session, and the first after the compaction."""
    sent = len(agent.model.requests)
    filling = agent.shell("echo full")._replace(tokens=agent.full_context)
    agent.converse("go on", agent.shell(FAILING_LATER), filling, agent.shell("echo last"), resume=True)
    return agent.model.requests[sent].text, agent.model.after_compaction()


def assert_restores_the_place(request, *also_failing):
    """A command that failed after the resume tells a new summary from the old one, which a client may have kept."""
    summary = request.split(HEADING)[1]
    assert f"«{REQUEST}»" in summary
    assert "shop/pricing.py: new signature of with_tax" in summary
    failing = summary.partition("## Still failing")[2].partition("##")[0]
    assert all(command in failing for command in (FAILING, *also_failing))


def journalled(agent, kind):
    """The events of a kind in the main agent's session, of which the project has one."""
    with Journal(agent.project) as journal:
        (session,) = (each for each in journal.sessions() if not each.key.agent_id)
        return [event for entry in journal.entries(session.key) for event in entry.events if isinstance(event, kind)]


def assert_recorded_once(agent):
    assert [event.text for event in journalled(agent, Prompted)] == [REQUEST, "go on"]
    assert [event.tool for event in journalled(agent, Queried)] == ["understand"]
    assert [event.path for event in journalled(agent, Edited)] == ["shop/pricing.py"]
    assert len(journalled(agent, Compacted)) == 1


def add_plugin(agent):
    if agent.name == "claude":
        for folder in (REPOSITORY, REPOSITORY / "packaging/claude-plugin"):
            assert "Validation passed\n" in agent.client("plugin", "validate", folder)
        agent.client("plugin", "marketplace", "add", REPOSITORY)
        agent.client("plugin", "install", "session-sidecar@session-sidecar")
    else:
        folder = REPOSITORY / "packaging/gemini-extension"
        assert "successfully validated" in agent.client("extensions", "validate", folder)
        agent.client("extensions", "install", folder, "--consent")


@pytest.mark.parametrize("agent", [Claude, Gemini, Codex, CodexInCodeMode], indirect=True)
def test_after_install_the_model_gets_answers_hints_and_its_place_back(agent):
    agent.sidecar("install", agent.name)
    work(agent)
    resumed, compacted = resume_and_compact(agent)
    assert_restores_the_place(resumed)
    assert CLIENTS_OWN_SUMMARY in compacted
    assert_restores_the_place(compacted, FAILING_LATER)
    assert_recorded_once(agent)
    assert git(agent.project.root, "status", "--porcelain") == " M shop/pricing.py\n"
    assert "All is well" in agent.sidecar("doctor")


@pytest.mark.parametrize("agent", [Claude, Gemini], indirect=True)
@pytest.mark.parametrize("beside_install", [False, True], ids=["alone", "beside-install"])
def test_the_plugin_restores_the_place_and_records_once(agent, beside_install):
    add_plugin(agent)
    if beside_install:
        agent.sidecar("install", agent.name)
    agent.server = PLUGIN_SERVER

    work(agent)
    _, compacted = resume_and_compact(agent)
    assert_restores_the_place(compacted, FAILING_LATER)
    assert_recorded_once(agent)
    assert "All is well" in agent.sidecar("doctor")


@pytest.mark.parametrize("agent", [Claude, Gemini, Codex, CodexInCodeMode], indirect=True)
def test_a_project_install_is_enough(agent):
    agent.sidecar("install", agent.name, "--project")
    work(agent)
    assert [event.tool for event in journalled(agent, Queried)] == ["understand"]


@pytest.mark.parametrize("agent", [Gemini], indirect=True)
def test_a_setting_that_gemini_takes_for_a_secret_reaches_the_server(agent):
    """A value that is wrong is the one that shows in an answer."""
    agent.sidecar("install", agent.name, "--project")
    agent.environment["SIDECAR_SUMMARY_TOKENS"] = "7"
    agent.model.script.append(agent.ask("get_session_summary")._replace(meanwhile=agent.shell("sleep 3")))
    agent.client(*agent.arguments("Where were we?", False))
    assert "SIDECAR_SUMMARY_TOKENS: summary_tokens must be" in agent.model.requests[-1].text
