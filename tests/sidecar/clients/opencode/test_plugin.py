"""The plugin under Node.js, with stand-ins for the client and our program. tests/real_clients has the real ones."""

import json
import shutil
import subprocess
import sys

import pytest

from sidecar.clients.opencode.setup import plugin_source

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")

CLIENT = """
import { SessionSidecar } from "./plugin.mjs"
const asked = []
let lastReply = "a later one"
const note = async ({ body }) => (asked.push(body), { data: { info: { id: lastReply } } })
const client = { session: { get: async () => ({ data: { id: "s" } }), prompt: note }, tui: { showToast: note } }
const hooks = await SessionSidecar({ client, directory: process.cwd() })
const emit = (type, properties) => hooks.event({ event: { type, properties: { sessionID: "s", ...properties } } })
const update = (part) => emit("message.part.updated", { part: { messageID: "m", ...part } })
const prompt = async (id, text) => {
  const info = { id, sessionID: "s", role: "user", agent: "plan", model: { modelID: "m" }, time: { created: 5000 } }
  const parts = [{ id: "p", type: "text", text }]
  await hooks["chat.message"]({ sessionID: "s" }, { message: info, parts })
  return { info, parts }
}
const reply = async (...parts) => {
  for (const part of [{ type: "step-start" }, ...parts, { type: "step-finish", reason: "stop" }]) await update(part)
}
"""
WHOLE_TURN = """
const first = await prompt("u1", "Hello")
const call = { tool: "read", sessionID: "s", callID: "c", args: { filePath: "a.py" } }
const result = { output: "Read.", metadata: {} }
await hooks["tool.execute.before"](call, call)
await hooks["tool.execute.after"](call, result)
await emit("session.compacted")
const state = { status: "completed", input: call.args, time: {}, ...result }
const messages = [first, { info: { sessionID: "s" }, parts: [{ id: "r", type: "tool", state }] }]
await hooks["experimental.chat.messages.transform"]({}, { messages })
await reply()
for (const handler of Object.values(hooks)) await handler({}, {})
const sent = messages.flatMap(({ parts }) => parts.map((part) => part.text ?? part.state.output))
console.log(JSON.stringify([asked, sent]))
"""
LISTENER = """
import json, sys
payload = json.load(sys.stdin)
print(json.dumps(payload), file=open("heard.jsonl", "a"))
if payload["hook_event_name"] == "Stop":
    told = {"hookSpecificOutput": {"additionalContext": "Mend it."}}
    print(json.dumps({"systemMessage": "Still broken."} if payload["stop_hook_active"] else told))
"""


def run(folder, source, script, *arguments, shown=""):
    (folder / "plugin.mjs").write_text(source)
    (folder / "client.mjs").write_text(CLIENT + script)
    done = subprocess.run(["node", "client.mjs", *arguments], cwd=folder, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, shown)
    return json.loads(done.stdout)


def python(code):
    return [sys.executable, "-I", "-S", "-c", code]


def heard(folder):
    return [json.loads(line) for line in (folder / "heard.jsonl").read_text().splitlines()]


@pytest.mark.parametrize(
    "program",
    [["no-such-program"], python("print('{')"), python("1 / 0"), python("import time; time.sleep(100)")],
    ids=["missing", "garbled", "crashing", "hanging"],
)
def test_a_faulty_program_or_an_unknown_payload_changes_nothing(tmp_path, program):
    impatient = plugin_source(program).replace('"timeout": 10000', '"timeout": 200')
    assert run(tmp_path, impatient, WHOLE_TURN) == [[], ["Hello", "Read."]]


@pytest.mark.parametrize("command", ["acp", "serve"])
def test_only_a_reply_without_calls_ends_the_turn_and_it_is_continued_once_as_the_same_agent(tmp_path, command):
    script = """
    await prompt("u1", "Hello")
    await reply({ type: "tool" })
    await reply({ type: "text", text: "Done.", time: { end: 1 } })
    await prompt("u2", "Mend it.")
    await reply()
    console.log(JSON.stringify(asked))
    """
    continuation, toast = run(tmp_path, plugin_source(python(LISTENER)), script, command)
    assert (continuation["agent"], continuation["parts"][0]["text"]) == ("plan", "Mend it.")
    assert toast["message"] == "Still broken."
    assert [each["hook_event_name"] for each in heard(tmp_path)] == ["SessionStart", "UserPromptSubmit", "Stop", "Stop"]
    assert heard(tmp_path)[2]["last_assistant_message"] == "Done."


@pytest.mark.parametrize(
    ("arguments", "blocks"),
    [(["serve"], False), (["--log-level", "INFO", "web"], False), (["--print-logs", "run", "serve"], True)],
)
def test_only_a_client_that_would_exit_is_held_up_by_the_check(tmp_path, arguments, blocks):
    script = """
    await prompt("u1", "Hello")
    let wasHeldUp = true
    setImmediate(() => (wasHeldUp = false))
    await reply()
    console.log(wasHeldUp && asked.length === 1)
    """
    assert run(tmp_path, plugin_source(python(LISTENER)), script, *arguments) is blocks


def test_a_prompt_that_overtakes_the_check_takes_its_text_along(tmp_path):
    script = """
    await prompt("u1", "Hello")
    await update({ type: "step-start" })
    const ending = update({ type: "step-finish", reason: "stop" })
    const { parts } = await prompt("u2", "Now the docs")
    await ending
    console.log(JSON.stringify([asked, parts.map(({ text }) => text)]))
    """
    assert run(tmp_path, plugin_source(python(LISTENER)), script, "serve") == [[], ["Now the docs", "Mend it."]]
    assert [each["hook_event_name"] for each in heard(tmp_path)][-2:] == ["Stop", "UserPromptSubmit"]


def test_a_continuation_that_came_too_late_for_the_running_loop_starts_another(tmp_path):
    script = """
    await prompt("u1", "Hello")
    lastReply = "m"
    await reply()
    console.log(JSON.stringify(asked.map(({ parts }) => parts.length)))
    """
    assert run(tmp_path, plugin_source(python(LISTENER)), script) == [1, 0]


@pytest.mark.parametrize("answer", ["", "await reply()"], ids=["too late", "answered"])
def test_a_headless_run_shows_what_is_still_broken_once_even_if_it_exits_before_the_continuation(tmp_path, answer):
    script = f"""
    await prompt("u1", "Hello")
    await reply()
    {answer}
    await hooks.dispose()
    console.log("null")
    """
    run(tmp_path, plugin_source(python(LISTENER)), script, "run", shown="Still broken.\n")


def test_an_undone_prompt_a_command_and_the_end_are_passed_on(tmp_path):
    script = """
    await prompt("u1", "Hello")
    await emit("message.removed", { messageID: "u1" })
    await hooks["command.execute.before"]({ sessionID: "s", command: "review", arguments: "main" })
    await prompt("u2", "You are a reviewer. Never edit.")
    await hooks.dispose()
    console.log("null")
    """
    run(tmp_path, plugin_source(python(LISTENER)), script)
    start, _, rewind, command, end = heard(tmp_path)
    assert (start["source"], rewind["since"], command["prompt"]) == ("resume", 5, "/review main")
    assert end["hook_event_name"] == "SessionEnd"
