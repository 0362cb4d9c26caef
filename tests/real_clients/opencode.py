"""The real OpenCode, headless or as the server that its terminal interface talks to."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from tests.real_clients.agents import PROGRAMS, TIMEOUT_SECONDS, Agent
from tests.real_clients.scripted_model import Step
from tests.support.waiting import until

SWITCHES = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "SHARE")


class OpenCode(Agent):
    name = "opencode"
    full_context = 195_000

    def sign_in(self):
        self.environment |= {f"OPENCODE_DISABLE_{switch}": "1" for switch in SWITCHES}
        self.environment |= {"PWD": self.project.root, "npm_config_offline": "true"}
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{self.model.url}/v1", "apiKey": "dummy"},
            "models": {"m": {"limit": {"context": 200_000, "output": 8000}}},
        }
        settings = {"model": "scripted/m", "enabled_providers": ["scripted"], "provider": {"scripted": provider}}
        folder = self.home / ".config/opencode"
        have_types_installed(folder)
        (folder / "opencode.jsonc").write_text(f"// Mine.\n{json.dumps(settings, indent=2)}\n")

    def arguments(self, prompt, resume):
        return ["run", *(["--continue"] if resume else ["--title", "Test"]), prompt]

    def read(self, path):
        return Step("read", {"filePath": self.project.absolute(path)})

    def edit(self, path, old, new):
        return Step("edit", {"filePath": self.project.absolute(path), "oldString": old, "newString": new})

    def shell(self, command, **options):
        return Step("bash", {"command": command, "description": "Runs it.", **options})

    def ask(self, tool, **arguments):
        return Step(f"sidecar_{tool}", arguments)

    @contextmanager
    def served(self):
        """Gives a session in a client that stays up between turns."""
        with subprocess.Popen(
            [PROGRAMS / self.name, "serve", "--hostname", "127.0.0.1", "--port", "0"],
            cwd=self.project.root,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
        ) as server:
            try:
                url = next(line.split()[-1] for line in server.stdout if "listening on" in line)
                session = ServedSession(self.model, url)
                yield session
                session.request("/instance/dispose", {})
            finally:
                server.kill()


class ServedSession:
    def __init__(self, model, url):
        self.model, self.url = model, url
        self.path = f"/session/{self.request('/session', {'title': 'Test'})['id']}"
        self.connect_our_server()

    def connect_our_server(self):
        """The client gives a server 30 seconds to start, which a busy machine may exceed."""
        for _ in range(5):
            if self.request("/mcp")["sidecar"]["status"] == "connected":
                return
            self.request("/mcp/sidecar/connect", {})
        raise AssertionError(self.request("/mcp"))

    def converse(self, prompt, *steps):
        """Runs one turn with any that continues it, and returns all that the model had been sent by its end."""
        self.model.script.extend(steps)
        self.request(f"{self.path}/message", {"parts": [{"type": "text", "text": prompt}]})
        until(lambda: not self.model.script and not self.request("/session/status"))
        return self.model.requests[-1].text

    def request(self, route, body=None):
        data = None if body is None else json.dumps(body).encode()
        request = Request(self.url + route, data, {"Content-Type": "application/json"})
        with build_opener(ProxyHandler({})).open(request, timeout=TIMEOUT_SECONDS) as response:
            return json.load(response)


def have_types_installed(folder):
    """Before it loads any plugin, the client has npm add its types to each folder of settings, unless they seem to be
    there. Without a network, npm's retries take over a minute.
    """
    Path(folder, "node_modules").mkdir(parents=True)
    lock = {"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}
    Path(folder, "package-lock.json").write_text(json.dumps(lock))
