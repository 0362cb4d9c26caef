import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sidecar.capture.transcripts.records import records
from sidecar.capture.transcripts.statements import statements_in
from sidecar.clients.detection import transcript_of
from store.errors import SidecarError
from store.sessions import timeline
from store.sessions.events import Compacted, Prompted, Stated
from tests.support.transcripts import ClaudeTranscript, CodexTranscript, GeminiTranscript


def claude(path):
    log = ClaudeTranscript(path, "/shop")
    log.prompt("<command-name>/review</command-name>\n<command-args>the cart</command-args>")
    log.read("cart.py")
    log.edit("cart.py", "1", "2", original="def total():\n    return 1\n")
    log.run("make", "no rule")
    log.add("attachment", None, attachment={"type": "queued_command", "prompt": "Never push."})
    log.say("Done.")
    log.compact()
    return log


def gemini(path):
    log = GeminiTranscript(path, "/shop")
    log.prompt("<hook_context>Ours</hook_context>Fix it")
    log.call("run_shell_command", "Output: no rule\nExit Code: 2", command="make")
    log.compact("A summary without its tag", "Fix it")
    log.call("read_file", file_path="cart.py")
    return log


def codex(path):
    log = CodexTranscript(path, "/shop")
    log.prompt("Fix it")
    log.prompt("Break it")
    log.write(type="event_msg", payload={"type": "thread_rolled_back", "num_turns": 1})
    log.run("make", 2)
    log.write(type="compacted", payload={"message": "Summary"})
    return log


def read_transcript(path):
    with open(path, "rb") as file:
        return transcript_of([line.fields for line in records(file)], path)


def session_of(transcript):
    return timeline.fold((step.at, step.events) for step in transcript.steps)


@pytest.mark.parametrize(
    ("write", "requests"), [(claude, ["/review the cart", "Never push."]), (gemini, ["Fix it"]), (codex, ["Fix it"])]
)
def test_each_clients_transcript_gives_the_users_words_and_the_failure(tmp_path, write, requests):
    transcript = read_transcript(str(write(tmp_path / "log.jsonl").path))
    session = session_of(transcript)
    assert (transcript.client, transcript.damaged) == (write.__name__, 0)
    assert [request["text"] for request in session.requests.kept] == requests
    assert [failure["command"] for failure in session.commands.failures.values()] == ["make"]


def test_damaged_lines_are_counted_and_the_rest_is_read(tmp_path):
    path = claude(tmp_path / "log.jsonl").path
    clean = read_transcript(str(path)).steps
    first, rest = path.read_bytes().replace(b"\n", b"\r\n").split(b"\n", 1)
    path.write_bytes(b"\xef\xbb\xbf" + first + b'\n{"cut\n\n\xff\x00\n[1]\n' + b"[" * 100_000 + b"\n" + rest)
    assert read_transcript(str(path))[2:] == (clean, 4)


def test_geminis_older_single_document_is_read(tmp_path):
    path = tmp_path / "session.json"
    path.write_text(json.dumps({"projectHash": "1", "messages": [{"type": "user", "content": "Fix it"}]}, indent=2))
    assert [step.events for step in read_transcript(str(path)).steps] == [[Prompted("Fix it")]]


def test_anything_else_is_refused_by_name(tmp_path):
    (tmp_path / "notes.txt").write_text('{"a": 1}\n')
    with pytest.raises(SidecarError, match=r"notes\.txt is not a transcript"):
        read_transcript(str(tmp_path / "notes.txt"))


def test_only_decisions_dead_ends_and_the_last_word_are_kept_of_the_agents_prose():
    prose = "That didn't work. The cache hides it.\n```\ncode\n```\nI'll pass the rate in instead of caching it."
    assert statements_in(prose)[:2] == [
        Stated("dead_end", "That didn't work. The cache hides it."),
        Stated("decision", "I'll pass the rate in instead of caching it."),
    ]
    assert statements_in("Let me look.") == [Stated("status", "Let me look.")]


junk = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=8) | st.just("\0\udc80"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["type", "text", "id"]), inner),
    max_leaves=4,
)


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(value[key])


@pytest.mark.parametrize("write", [claude, gemini, codex])
@settings(max_examples=80, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(changes=st.lists(st.tuples(st.integers(0, 10_000), junk), min_size=1, max_size=8))
def test_a_value_of_any_shape_in_any_field_leaves_the_rest_readable(tmp_path, write, changes):
    path = tmp_path / "log.jsonl"
    text = path.read_text() if path.exists() else write(path).path.read_text()
    lines = [json.loads(line) for line in text.splitlines()]
    places = [place for line in lines for place in places_in(line)]
    for position, value in changes:
        holder, key = places[position % len(places)]
        holder[key] = value
    transcript = transcript_of([*map(json.loads, text.splitlines()), *lines], "log")
    times = [step.at for step in transcript.steps]
    assert times == sorted(set(times)) and session_of(transcript).snapshot()


def test_a_conversation_that_was_written_out_again_with_masked_results_is_read_once():
    prompt = {"type": "user", "uuid": "p", "parentUuid": None, "message": {"content": "Fix it"}}
    boundary = {"type": "system", "subtype": "compact_boundary", "uuid": "b", "parentUuid": None}
    copy = {**prompt, "uuid": "c", "parentUuid": "b", "copyOf": "p"}

    def events(*lines):
        return [event for step in transcript_of(lines, "session.jsonl").steps for event in step.events]

    assert events(prompt, boundary, copy) == [Prompted("Fix it"), Compacted()]
    assert events(boundary, copy) == [Prompted("Fix it")], "A fork has only the copies."
