"""The real clients, each run headless in its own home, with a dummy key and the scripted model as its only peer."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from sidecar.state.logs import log_path
from tests.real_clients.scripted_model import Step

REPOSITORY = Path(__file__).parents[2]
PROGRAMS = REPOSITORY / ".clients/node_modules/.bin"
TIMEOUT_SECONDS = 600


class Agent:
    name = ""
    full_context = 0
    """A token count at which the client compacts."""

    def __init__(self, model, project, folder):
        assert (PROGRAMS / self.name).exists(), "Run `make test-clients`, which installs the clients."
        self.model, self.project, self.home = model, project, folder / "home"
        programs = folder / "bin"
        for made in (self.home, programs, folder / "tmp"):
            made.mkdir()
        (programs / "node").symlink_to(shutil.which("node"))
        (programs / "python3").symlink_to(Path(sys.executable).resolve())
        (programs / "sidecar").symlink_to(Path(sys.executable).with_name("sidecar"))
        self.environment = {
            "HOME": str(self.home),
            "TMPDIR": str(folder / "tmp"),
            "PATH": os.pathsep.join([str(programs), "/usr/bin", "/bin"]),
            "SIDECAR_HOME": project.home,
            # Whatever is meant for another host comes to the scripted model, which refuses it.
            "HTTPS_PROXY": model.url,
            "NO_PROXY": "127.0.0.1",
        }
        self.sign_in()

    def converse(self, prompt, *steps, resume=False):
        """Runs one turn, and returns all that the model had been sent by its end."""
        self.model.script.extend(steps)
        self.client(*self.arguments(prompt, resume))
        log = Path(log_path(self.project.home))
        assert not (log.exists() and '"error"' in log.read_text()), log.read_text().replace("\\n", "\n")
        assert not self.model.script, "The client stopped before the script's end."
        return self.model.requests[-1].text

    def client(self, *arguments):
        return self._run(PROGRAMS / self.name, *arguments)

    def sidecar(self, *arguments):
        return self._run("sidecar", *arguments)

    def _run(self, *command):
        done = subprocess.run(
            command,
            cwd=self.project.root,
            env=self.environment,
            input="",
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    def _write(self, path, text):
        (self.home / path).parent.mkdir(exist_ok=True)
        (self.home / path).write_text(text)


class Claude(Agent):
    name = "claude"
    full_context = 990_000
    server = "sidecar"

    def sign_in(self):
        switches = ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER"]
        self.environment |= dict.fromkeys(switches, "1")
        self.environment |= {"ANTHROPIC_BASE_URL": self.model.url, "ANTHROPIC_API_KEY": "dummy"}
        allowed = ["Read", "Edit", "Bash", "mcp__plugin_session-sidecar_sidecar"]
        self._write(".claude/settings.json", json.dumps({"permissions": {"allow": allowed, "defaultMode": "default"}}))
        self._write(".claude.json", json.dumps({"projects": {self.project.root: {"hasTrustDialogAccepted": True}}}))

    def arguments(self, prompt, resume):
        return ["--print", prompt, *["--continue"] * resume]

    def read(self, path):
        return Step("Read", {"file_path": self.project.absolute(path)})

    def edit(self, path, old, new):
        return Step("Edit", {"file_path": self.project.absolute(path), "old_string": old, "new_string": new})

    def shell(self, command, **options):
        return Step("Bash", {"command": command, **options})

    def ask(self, tool, **arguments):
        return Step(f"mcp__{self.server}__{tool}", arguments)


class Gemini(Agent):
    name = "gemini"
    full_context = 700_000

    def sign_in(self):
        self.environment |= {"GOOGLE_GEMINI_BASE_URL": self.model.url, "GEMINI_API_KEY": "dummy"}
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "model": {"name": "gemini-2.5-pro"},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
        }
        self._write(".gemini/settings.json", json.dumps(settings))
        trusted = dict.fromkeys([self.project.root, str(REPOSITORY)], "TRUST_FOLDER")
        self._write(".gemini/trustedFolders.json", json.dumps(trusted))

    def arguments(self, prompt, resume):
        return ["--approval-mode", "yolo", "--prompt", prompt, *["--resume", "latest"] * resume]

    def read(self, path):
        return Step("read_file", {"file_path": path})

    def edit(self, path, old, new):
        return Step("replace", {"file_path": path, "instruction": "Edit.", "old_string": old, "new_string": new})

    def shell(self, command, **options):
        return Step("run_shell_command", {**options, "command": command})

    def ask(self, tool, **arguments):
        return Step(f"mcp_sidecar_{tool}", arguments)


class Copilot(Agent):
    name = "copilot"
    full_context = 190_000
    permissions = ("--allow-all-tools",)

    def sign_in(self):
        self.environment |= {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_BASE_URL": f"{self.model.url}/v1",
            "COPILOT_PROVIDER_API_KEY": "dummy",
            "COPILOT_PROVIDER_MAX_PROMPT_TOKENS": "200000",
            "COPILOT_MODEL": "scripted",
            # It unpacks 230 MB of itself into each new cache.
            "COPILOT_PKG_CACHE_HOME": str(REPOSITORY / ".clients/copilot-cache"),
        }
        self._write(".copilot/config.json", json.dumps({"trustedFolders": [self.project.root]}))

    def arguments(self, prompt, resume):
        return [*self.permissions, "--prompt", prompt, *["--continue"] * resume]

    def read(self, path):
        return Step("view", {"path": self.project.absolute(path)})

    def edit(self, path, old, new):
        return Step("edit", {"path": self.project.absolute(path), "old_str": old, "new_str": new})

    def shell(self, command, **options):
        return Step("bash", {"command": command, "description": "Run", "initial_wait": TIMEOUT_SECONDS // 2, **options})

    def ask(self, tool, **arguments):
        return Step(f"sidecar-{tool}", arguments)


class Codex(Agent):
    name = "codex"
    full_context = 900_000
    choice_of_model = 'model = "gpt-5.5"\n'

    def sign_in(self):
        self.environment["SCRIPTED_KEY"] = "dummy"
        provider = f'name = "scripted"\nbase_url = "{self.model.url}/v1"\nenv_key = "SCRIPTED_KEY"\n'
        self._write(
            ".codex/config.toml",
            f'{self.choice_of_model}model_provider = "scripted"\ncheck_for_update_on_startup = false\n'
            f"analytics.enabled = false\nfeatures.plugins = false\n\n[model_providers.scripted]\n{provider}\n"
            f'[projects.{json.dumps(self.project.root)}]\ntrust_level = "trusted"\n',
        )

    def arguments(self, prompt, resume):
        # The first flag stands for the user's review of our hooks, which has no headless form.
        flags = ["--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access"]
        return ["exec", *flags, *["resume", "--last"] * resume, prompt]

    def read(self, path):
        return self.shell(f"cat {path}")

    def edit(self, path, old, new):
        return Step("apply_patch", f"*** Begin Patch\n*** Update File: {path}\n@@\n-{old}\n+{new}\n*** End Patch\n")

    def shell(self, command, **options):
        return Step("exec_command", {"cmd": command, **options})

    def ask(self, tool, **arguments):
        return Step(f"mcp__sidecar.{tool}", arguments)


class CodexInCodeMode(Codex):
    """Codex with its default model, which calls every tool from JavaScript."""

    choice_of_model = ""

    def edit(self, path, old, new):
        return self._script("apply_patch", super().edit(path, old, new).arguments)

    def shell(self, command, **options):
        return self._script("exec_command", {"cmd": command, **options})

    def ask(self, tool, **arguments):
        return self._script(f"mcp__sidecar__{tool}", arguments)._replace(awaits="mcp__sidecar")

    def _script(self, tool, argument):
        return Step("functions.exec", f"text(await tools.{tool}({json.dumps(argument)}))")
