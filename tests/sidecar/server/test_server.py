import json
import os
import subprocess
import sys
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest
from click.testing import CliRunner
from filelock import FileLock
from mcp import Client

import _session_sidecar
from sidecar.cli import main
from sidecar.server.app import build_server
from sidecar.tools.table import LISTING_LIMIT
from store.code.query.reader import open_index
from tests.support.projects import make_project
from tests.support.waiting import until

SIDECAR = [sys.executable, "-I", _session_sidecar.__file__]
PATIENCE = 120
HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
QUESTION = {"name": "understand", "arguments": {"symbol": "total", "wait_for_previous": True}}


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path / "my shop", "--- prices.py\ndef total():\n    return 1\n")


@contextmanager
def serving(project, *options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*SIDECAR, "serve", *options], cwd=project.root, text=True, **pipes) as server:
        try:
            yield server
        finally:
            server.kill()


def message(method, params):
    return json.dumps({"jsonrpc": "2.0", "id": method, "method": method, "params": params})


def exchange(server, method, params):
    print(message(method, params), file=server.stdin, flush=True)
    return json.loads(server.stdout.readline())["result"]


def greet(server):
    greeting = exchange(server, "initialize", HELLO)
    print(json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}), file=server.stdin, flush=True)
    return greeting


def test_the_listing_is_small_and_an_answer_is_plain_text(project):
    with serving(project) as server:
        instructions, listing = greet(server)["instructions"], exchange(server, "tools/list", {})
        assert len(listing["tools"]) == 8
        assert len(json.dumps(listing)) + len(instructions) <= LISTING_LIMIT
        assert [tool["name"] for tool in listing["tools"] if not tool["annotations"].get("readOnlyHint")] == [
            "remember"
        ]
        assert {"destructiveHint": False, "openWorldHint": False} in [tool["annotations"] for tool in listing["tools"]]
        assert not any("outputSchema" in tool for tool in listing["tools"])
        result = exchange(server, "tools/call", QUESTION)
        assert [part["type"] for part in result["content"]] == ["text"]
        assert "structuredContent" not in result


def test_a_client_that_has_given_up_on_discovery_is_served_by_the_older_handshake(project):
    version = {"io.modelcontextprotocol/protocolVersion": "2026-07-28"}
    probe = message("server/discover", {"_meta": version | {"io.modelcontextprotocol/clientCapabilities": {}}})
    with serving(project) as server:
        print(probe, message("initialize", HELLO), sep="\n", file=server.stdin, flush=True)
        greeting = next(answer for answer in map(json.loads, server.stdout) if answer["id"] == "initialize")
        assert greeting["result"]["protocolVersion"] == HELLO["protocolVersion"]
        print(json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}), file=server.stdin, flush=True)
        assert "prices.py" in exchange(server, "tools/call", QUESTION)["content"][0]["text"]


@pytest.mark.anyio
async def test_a_bad_call_is_an_error_result_and_the_next_one_works(project):
    async with Client(build_server(project)) as client:
        unknown, lacking = await client.call_tool("grep", {}), await client.call_tool("understand", {})
        assert unknown.is_error and "The tools are explore, understand" in unknown.content[0].text
        assert lacking.is_error and "needs `symbol`" in lacking.content[0].text
        assert "return 1" in (await client.call_tool(**QUESTION)).content[0].text


def test_an_early_answer_says_so_and_nothing_outlives_the_input(project):
    project.make_dirs()
    with FileLock(project.index_path + ".lock"), serving(project) as server:
        greet(server)
        assert exchange(server, "tools/call", QUESTION)["content"][0]["text"].startswith("Still indexing (")
        print(message("tools/call", QUESTION), file=server.stdin, flush=True)
        children = psutil.Process(server.pid).children()
        server.communicate(timeout=PATIENCE)
        assert children
        until(lambda: not any(map(is_running, children)))
        assert server.returncode == 0


@pytest.mark.parametrize("ending", ["closes the input", "kills the server"])
def test_no_process_remains_when_the_client_goes_in_mid_index(tmp_path, ending):
    body = "".join(f"def f{n}(a):\n    return f{n + 1}(a.b).c\n" for n in range(1500))
    project = make_project(tmp_path / "large", "".join(f"--- m{n}.py\n# {n}\n{body}" for n in range(60)))
    with serving(project) as server:
        greet(server)
        exchange(server, "tools/list", {})

        def once_parsing():
            ours = psutil.Process(server.pid).children(recursive=True)
            with suppress(psutil.Error, OSError):  # Wine lets no one read a starting process.
                return any("index.worker" in " ".join(each.cmdline()) for each in ours) and ours

        processes = until(once_parsing)
        server.stdin.close() if ending == "closes the input" else server.kill()
        until(lambda: not any(map(is_running, processes)))
    assert not open_index(project).meta("ranked")


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


def test_the_handshake_needs_nothing_of_the_index():
    code = "import sys, sidecar.cli, sidecar.commands.serve, sidecar.server.app; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"sidecar.server.toolbox", "store.code.query.reader", "tree_sitter", "structlog", "tiktoken"} & set(
        loaded
    )


def test_http_serves_only_a_local_caller_with_the_token(project):
    with serving(project, "--http", "0") as server:
        address = urlsplit(server.stdout.readline().strip())
        granted = dict([server.stdout.readline().strip().split(": ")])

        def post(body, headers):
            connection = HTTPConnection(address.hostname, address.port, timeout=PATIENCE)
            forms = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
            connection.request("POST", address.path, body, forms | headers)
            return connection.getresponse()

        hello = message("initialize", HELLO)
        assert address.hostname == "127.0.0.1"
        assert post(hello, {}).status == post(hello, {"Authorization": "Bearer wröng"}).status == 401
        assert post(hello, granted | {"Origin": "http://site.example"}).status == 403
        assert post(hello, granted | {"Host": "site.example"}).status == 421
        granted["Mcp-Session-Id"] = post(hello, granted).getheader("Mcp-Session-Id")
        post(json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}), granted)

        def answer_once_indexed():
            text = json.load(post(message("tools/call", QUESTION), granted))["result"]["content"][0]["text"]
            return "" if text.startswith("Still indexing") else text

        answer = until(answer_once_indexed)
        assert "prices.py" in answer and "def total():\n    return 1" in answer
        taken = CliRunner().invoke(main, ["serve", "--http", str(address.port)])
        assert taken.exit_code == 1 and "Choose another port" in taken.output


def test_a_command_prints_the_answer_or_fails_with_the_cause(project):
    def run(*words):
        return CliRunner().invoke(main, [*words, "--root", project.root])

    assert json.loads(run("understand", "total", "--json").stdout)["qualified_name"] == "prices.total"
    assert "risk low" in run("prepare-change", "total", "--no-include-tests", "--new-signature", "(a=1)").stdout
    missing = run("understand", "totl")
    assert (missing.exit_code, missing.stdout) == (1, "") and "prices.total" in missing.stderr
    assert json.loads(run("understand", "totl", "--json").stdout)["alternatives"][0]["name"] == "total"


@pytest.mark.parametrize(("typed", "offered"), [("pre", "prepare-change"), ("understand --j", "--json"), ("", "serve")])
def test_completion_offers_commands_and_options_without_loading_them(typed, offered):
    words = f"sidecar {typed}"
    completing = {"_SIDECAR_COMPLETE": "bash_complete", "COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
    command = [sys.executable, "-X", "importtime", *SIDECAR[1:]]
    done = subprocess.run(command, env=os.environ | completing, capture_output=True, text=True)
    assert f"plain,{offered}" in done.stdout.splitlines()
    assert not {"mcp", "rustworkx", "tree_sitter", "jinja2", "rich", "structlog"} & set(done.stderr.split())
