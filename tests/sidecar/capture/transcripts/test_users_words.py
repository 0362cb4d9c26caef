"""The user's words that only a transcript holds, and words in it that are not theirs."""

import itertools
import json
from types import SimpleNamespace

import pytest

from sidecar.capture.transcripts import catchup
from store.sessions.events import Answered, Prompted
from tests.support.agents import Claude, Codex, Gemini
from tests.support.projects import make_project
from tests.support.transcripts import ClaudeTranscript, CodexTranscript, GeminiTranscript

RULE = "don't amend commits"
QUESTIONS = [{"id": "db", "question": "Which store?", "options": [{"label": "SQLite"}]}]


@pytest.fixture
def pair(tmp_path):
    """An agent whose hooks name a transcript, and that transcript."""
    project = make_project(tmp_path / "shop", "--- cart.py\nTOTAL = 1\n")

    def make(client, kind):
        log = kind(tmp_path / "s1.jsonl", project.root)

        class Naming(client):
            def payload(self, event, **fields):
                return super().payload(event, transcript_path=str(log.path), **fields)

        return Naming(project), log

    return make


@pytest.mark.parametrize(("ending", "count"), [("remove", 1), ("remove and attach", 1), ("dequeue", 1), ("popAll", 0)])
def test_a_prompt_typed_in_mid_turn_counts_once_unless_it_was_taken_back(pair, ending, count):
    agent, log = pair(Claude, ClaudeTranscript)
    log.prompt("Fix the cart.")
    log.write(type="queue-operation", operation="enqueue", content=RULE)
    log.read("cart.py")
    agent.compact()
    log.write(type="queue-operation", operation=ending.split()[0])
    if ending.endswith("attach"):
        log.write(type="attachment", uuid="q", attachment={"type": "queued_command", "prompt": RULE})
    if ending == "dequeue":
        log.prompt(RULE)
    assert (f"- «{RULE}»" in agent.compact()) == bool(count)
    assert [event.text for event in agent.events(Prompted)] == ["Fix the cart.", *[RULE] * count]


def test_the_clients_note_in_a_refusal_is_not_the_users(pair):
    agent, log = pair(Claude, ClaudeTranscript)
    refusal = f"The user doesn't want to proceed with this tool use. the user said:\n{RULE}"
    note = "\n\nNote: The user's next message may contain a correction or preference. Never ignore it."
    log.finish(log.begin("Bash", command="git commit --amend"), refusal + note, failed=True)
    agent.compact()
    assert agent.events(Prompted) == [Prompted(RULE)]


def test_an_answer_that_a_hook_saw_is_not_taken_again(pair):
    agent, log = pair(Claude, ClaudeTranscript)
    response = {"answers": {"Which store?": "SQLite"}}
    call = log.finish(log.begin("AskUserQuestion", questions=QUESTIONS), **response)
    agent.tool("AskUserQuestion", {"questions": QUESTIONS}, tool_response=response, tool_use_id=call)
    log.finish(log.begin("AskUserQuestion", questions=QUESTIONS), answers={"Which store?": RULE})
    agent.compact()
    assert [(answer.text, answer.is_typed) for answer in agent.events(Answered)] == [("SQLite", False), (RULE, True)]


def test_answers_are_read_from_codex(pair):
    agent, log = pair(Codex, CodexTranscript)
    call = {"call_id": "c", "name": "request_user_input", "arguments": json.dumps({"questions": QUESTIONS})}
    output = json.dumps({"answers": {"db": {"answers": ["SQLite", f"user_note: {RULE}"]}}})
    log.write(type="response_item", payload=call | {"type": "function_call"})
    log.write(type="response_item", payload=call | {"type": "function_call_output", "output": output})
    text = agent.compact()
    assert f"- «{RULE}»" in text and "Answered «SQLite» to your question: Which store?" in text


def test_answers_are_read_from_gemini(pair):
    agent, log = pair(Gemini, GeminiTranscript)
    log.prompt("Add a store.")
    log.call("ask_user", json.dumps({"answers": {"0": RULE}}), questions=QUESTIONS)
    assert f"- «{RULE}»" in agent.compact()


def test_the_user_of_a_codex_subagent_is_its_parent(pair):
    agent, log = pair(Codex, CodexTranscript)
    log.write(type="session_meta", payload={"source": {"subagent": {"thread_spawn": {}}}})
    log.prompt("Review the cart. Never edit files.")
    text = agent.compact()
    assert "Never edit files." in text and "«" not in text and "Standing rules" not in text


@pytest.mark.parametrize(
    ("client", "kind"), [(Claude, ClaudeTranscript), (Codex, CodexTranscript), (Gemini, GeminiTranscript)]
)
def test_a_transcript_that_is_not_read_to_its_end_gives_its_latest_request(pair, monkeypatch, client, kind):
    agent, log = pair(client, kind)
    for number in range(300):
        log.prompt(f"Port module number {number}.")
    log.prompt("go on")
    ticks = itertools.count()
    with monkeypatch.context() as patch:
        slow = SimpleNamespace(monotonic=lambda: next(ticks) * catchup.SECONDS / 50, time=catchup.time.time)
        patch.setattr(catchup, "time", slow)
        text = agent.compact()
    assert "- Current: «Port module number 299.»" in text and "of the client's transcript is not read yet" in text
    agent.prompt("go on")
    text = agent.compact()
    assert text.count("number 299.") == 1 and "not read yet" not in text


def test_the_client_s_word_that_a_tool_is_loaded_is_no_prompt(pair):
    agent, log = pair(Claude, ClaudeTranscript)
    log.prompt("Fix the cart.")
    loaded = [{"type": "tool_reference", "tool_name": "Grep"}]
    result = {"type": "tool_result", "tool_use_id": log.begin("ToolSearch", query="select:Grep"), "content": loaded}
    log.add("user", [result, {"type": "text", "text": "Tool loaded."}])
    agent.compact()
    assert [event.text for event in agent.events(Prompted)] == ["Fix the cart."]
