"""The hook as a process, and under everything that can go wrong around it."""

import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import AsyncExitStack, closing
from pathlib import Path

import anyio
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from mcp import Client, StdioServerParameters

import _session_sidecar
from sidecar.clients.table import CLIENTS
from sidecar.hook import process as hook
from sidecar.state.logs import log_path
from store.sessions.events import Prompted, Queried, Read
from store.sessions.storage.repair import journal_problems
from tests.support.agents import Claude
from tests.support.projects import make_project, write_files

SIDECAR = [sys.executable, "-I", _session_sidecar.__file__]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
CAPTURED = {
    client: (Path(__file__).parents[1] / "clients" / f"{client}.jsonl").read_text("utf-8").splitlines()
    for client in CLIENTS
}


@pytest.fixture
def agent(tmp_path):
    return Claude(make_project(tmp_path / "my app", "--- a b.py\ndef f(): ...\n"))


def prompt(agent, text):
    return json.dumps(agent.payload("UserPromptSubmit", prompt=text, prompt_id=text)).encode()


def run(data, command=(*SIDECAR, "hook", "claude"), **options):
    done = subprocess.run(command, input=data, capture_output=True, timeout=60, **options)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode()


def patched(setup):
    """The hook's command, after a line of set-up in its process."""
    return [sys.executable, "-I", "-c", f"from sidecar.hook import process as hook\n{setup}\nhook.main(['claude'])"]


def recovery(agent, command=(*SIDECAR, "hook", "claude"), **options):
    output = run(json.dumps(agent.payload("SessionStart", source="compact")).encode(), command, **options)
    return json.loads(output)["hookSpecificOutput"]["additionalContext"]


def prompts(agent):
    return [event.text for event in agent.events(Prompted)]


@pytest.mark.parametrize(
    "data", [b"", b"{", b"[]", b"\xff\xfe\x00", b"[" * 100_000, b'{"hook_event_name": 3}'], ids=len
)
def test_what_is_no_payload_gets_no_reply(data):
    assert run(data) == ""


def test_an_unknown_client_gets_the_usage_and_still_exit_code_0():
    done = subprocess.run([*SIDECAR, "hook", "cursor"], input=b"{}", capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"")
    assert b"claude|gemini|codex" in done.stderr


def test_a_repository_with_packages_of_our_names_on_the_path_is_not_imported(agent):
    write_files(
        agent.cwd, "".join(f"--- {name}/__init__.py\nraise SystemExit(9)\n" for name in ("store", "hints", "sidecar"))
    )
    options = {"cwd": agent.cwd, "env": {**os.environ, "PYTHONPATH": "."}}
    script = [sys.executable, "-c", "import _session_sidecar as entry; entry.sidecar()", "hook", "claude"]
    run(prompt(agent, "Mend the store."), script, **options)
    assert "Mend the store." in recovery(agent, script, **options)


def test_a_read_loads_none_of_the_heavy_modules(agent):
    agent.prompt("Look around.")
    data = json.dumps(agent.payload("PostToolUse", tool_name="Read", tool_input={"file_path": "a b.py"})).encode()
    done = subprocess.run(
        [*SIDECAR[:2], "-X", "importtime", SIDECAR[2], "hook", "claude"], input=data, capture_output=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert "hints.advice" in loaded
    assert not loaded & {"mcp", "structlog", "click", "asyncio", "subprocess", "dataclasses", "pathlib", "tree_sitter"}


def test_a_hook_that_hangs_stops_at_its_deadline_and_keeps_the_event(agent):
    hang = "import threading, sidecar.hook.handler as v; v.handle = lambda _: threading.Event().wait()"
    assert run(prompt(agent, "kept"), patched(f"{hang}; import sidecar.state.logs; hook.DEADLINE_SECONDS = 1")) == ""
    assert prompts(agent) == ["kept"]
    assert "hook stopped" in Path(log_path(agent.project.home)).read_text(encoding="utf-8")


def test_a_client_that_never_ends_its_input_does_not_hold_the_hook():
    with subprocess.Popen(patched("hook.DEADLINE_SECONDS = 0.1"), **PIPES) as process:
        assert process.wait(timeout=60) == 0


def test_a_fault_of_ours_is_logged_and_the_event_is_kept(agent):
    assert run(prompt(agent, "kept"), patched("import sidecar.hook.handler as v; v.handle = None")) == ""
    assert prompts(agent) == ["kept"]
    assert "TypeError" in Path(log_path(agent.project.home)).read_text(encoding="utf-8")


def test_a_payload_past_the_limit_is_skipped_with_a_note_and_a_long_prompt_keeps_both_ends(agent):
    run(prompt(agent, "x" * 5000), patched("hook.MAX_PAYLOAD_BYTES = 1000"))
    assert "skipped a hook payload" in Path(log_path(agent.project.home)).read_text(encoding="utf-8")
    agent.prompt(f"First this. {'word ' * 1_000_000} Then that.")
    [kept] = prompts(agent)
    assert (kept[:11], kept[-10:], len(kept) < 41_000) == ("First this.", "Then that.", True)


def test_under_a_held_lock_nothing_is_lost_and_recovery_works(agent):
    agent.prompt("Mend the first thing.")
    with closing(sqlite3.connect(agent.project.journal_path, isolation_level=None)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        agent.prompt("Mend the second thing.")
        assert "Mend the second thing." in agent.compact()
    assert prompts(agent) == ["Mend the first thing.", "Mend the second thing."]


@pytest.mark.skipif(os.name != "posix", reason="uses a POSIX limit on file size")
def test_a_full_disk_costs_only_what_happens_while_it_is_full(agent):
    agent.prompt("Before.")
    full = patched("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))")
    assert run(prompt(agent, "During."), full) == ""
    assert "Before." in recovery(agent, full)
    agent.prompt("After.")
    assert prompts(agent) == ["Before.", "After."]
    assert journal_problems(agent.project) == []


@pytest.mark.skipif(os.name != "posix", reason="uses POSIX permissions")
def test_recovery_works_from_a_read_only_disk(agent):
    # Root writes anywhere until it gives that power up.
    bound = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
    if bound and (not shutil.which("setpriv") or subprocess.run([*bound, "true"]).returncode):
        pytest.skip("permissions do not bind root here")
    agent.prompt("Mend the thing.")
    files = [Path(agent.project.home), *Path(agent.project.home).rglob("*")]
    for file in files:
        file.chmod(0o500)
    try:
        assert "Mend the thing." in recovery(agent, [*bound, *SIDECAR, "hook", "claude"])
        assert sorted(Path(agent.project.home).rglob("*")) == sorted(files[1:])
    finally:
        for file in files:
            file.chmod(0o700)


def test_a_state_folder_that_cannot_exist_does_not_hurt_the_agent(agent):
    assert run(prompt(agent, "x"), env={**os.environ, "SIDECAR_HOME": os.path.join(agent.cwd, "a b.py", "x")}) == ""


def test_kill_9_while_journalling_loses_nothing_that_was_acknowledged(agent):
    loop = (
        "import itertools, json, sys, time\nfrom sidecar.hook.process import HookRun\nbase = json.loads(sys.argv[1])\n"
        "for n in itertools.count():\n"
        "    text = f'{base[\"prompt\"]}-{n}'\n"
        "    HookRun(time.time()).respond('claude', json.dumps({**base, 'prompt': text, 'prompt_id': text}).encode)\n"
        "    print(text, flush=True)"
    )
    chance, acknowledged = random.Random(7), []
    for round_ in range(6):
        with subprocess.Popen([sys.executable, "-I", "-c", loop, prompt(agent, f"r{round_}")], **PIPES) as process:
            acknowledged += [process.stdout.readline() for _ in range(chance.randint(1, 15))]
            time.sleep(chance.random() / 100)
            process.kill()
            acknowledged += process.stdout.readlines()
    recorded = prompts(agent)
    assert {line.decode().strip() for line in acknowledged if line.endswith(b"\n")} <= set(recorded)
    assert len(recorded) == len(set(recorded))
    assert journal_problems(agent.project) == []


@pytest.mark.anyio
async def test_32_hooks_and_4_servers_at_once_lose_nothing(agent):
    write_files(agent.cwd, "".join(f"--- m{number}.py\nx = 1\n" for number in range(32)))
    server = StdioServerParameters(command=SIDECAR[0], args=[*SIDECAR[1:], "serve"], cwd=agent.cwd, env={**os.environ})

    async def read(number):
        payload = agent.payload("PostToolUse", tool_name="Read", tool_input={"file_path": f"m{number}.py"})
        done = await anyio.run_process(patched("hook.DEADLINE_SECONDS = 120"), input=json.dumps(payload).encode())
        assert done.stderr == b""

    async def ask(client):
        for _ in range(3):
            assert not (await client.call_tool("get_session_context", {}, meta={"sessionId": "s1"})).is_error

    async with AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(Client(server)) for _ in range(4)]
        async with anyio.create_task_group() as tasks:
            for number in range(32):
                tasks.start_soon(read, number)
            for client in clients:
                tasks.start_soon(ask, client)
    assert sorted(event.path for event in agent.events(Read)) == sorted(f"m{number}.py" for number in range(32))
    assert len(agent.events(Queried)) == 12


VALUES = st.recursive(
    st.sampled_from(
        [None, True, -1, 0, 10**30, 1.5, float("nan"), "", "\0", "\udc80", "..", "/", "a b.py", "x" * 5000]
    ),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["file", "content", "id"]), inner),
    max_leaves=3,
)


def fields_of(value):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [found for name, child in children for found in [(value, name), *fields_of(child)]]


@pytest.mark.parametrize("client", CLIENTS)
@settings(max_examples=120, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_a_real_payload_with_any_field_spoilt_is_handled_without_a_failure(agent, client, data):
    root = agent.cwd.replace("\\", "/")
    payload = json.loads(data.draw(st.sampled_from(CAPTURED[client])).replace("/home/dev/project", root))
    for _ in range(data.draw(st.integers(1, 3))):
        fields = fields_of(payload)
        owner, name = fields[data.draw(st.integers(0, len(fields) - 1))]
        owner[name] = data.draw(VALUES)
    output = hook.HookRun(time.time()).respond(client, json.dumps(payload).encode)
    log = Path(log_path(agent.project.home))
    failures = log.read_text(encoding="utf-8") if log.exists() else ""
    log.unlink(missing_ok=True)
    assert not failures, failures.replace("\\n", "\n")
    assert not output or set(json.loads(output)) in ({"hookSpecificOutput"}, {"additionalContext"})
