"""Writes our plugin into OpenCode's folder of plugins, and our server into its JSON or JSONC configuration."""

import json
import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from sidecar import SERVER_NAME
from sidecar.clients.opencode.hooks import HOOKS
from sidecar.install.config_files import ConfigFile
from sidecar.install.edited_files import UserFile
from sidecar.install.entries import program_of
from sidecar.install.setup import HOOK_TIMEOUT_SECONDS, PLUGIN_NAME, ConfigPaths, OffSwitch, Setup

OUR_TOOLS = f"{SERVER_NAME}_*"
_PLUGIN = f"plugins/{PLUGIN_NAME}.js"
_HEADING = "// Session Sidecar's plugin"
_SETUP_LINE = "const SETUP = "
_SERVER = ("mcp", SERVER_NAME)
_USER_FILES = ("opencode.jsonc", "opencode.json", "config.json")
_PROJECT_FILES = ("opencode.jsonc", "opencode.json", ".opencode/opencode.jsonc", ".opencode/opencode.json")


class OpenCodeSetup(Setup):
    project_paths = ConfigPaths(f".opencode/{_PLUGIN}", "opencode.json")

    def __init__(self, name: str, title: str, root: str | None) -> None:
        """Chooses among the files that the client merges: one that names our server, or else the first that exists."""
        super().__init__(name, title, root)
        folder = Path(self.paths.server).parent
        found = [path for file in (_PROJECT_FILES if root else _USER_FILES) if os.path.isfile(path := folder / file)]
        self._configurations = list(map(str, sorted(found, key=_lacks_our_name))) or [self.paths.server]
        self.paths = self.paths._replace(server=self._configurations[0])

    def user_paths(self) -> ConfigPaths:
        folder = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "opencode")
        return ConfigPaths(str(folder / _PLUGIN), str(folder / "opencode.json"))

    def user_folder(self) -> str:
        return os.path.dirname(self.user_paths().server)

    @cached_property
    def plugin_file(self) -> UserFile:
        return UserFile(self.paths.hooks)

    @cached_property
    def server_file(self) -> ConfigFile:
        return ConfigFile(self.paths.server)

    def files(self) -> list[UserFile]:
        return [self.plugin_file, self.server_file]

    def install(self, program: Sequence[str]) -> None:
        plugin = self.plugin_file
        if not plugin.is_blank and not plugin.text.startswith(_HEADING):
            raise plugin.refusal("it is another plugin, which needs a new name")
        if not self.has_current_hooks(program):
            plugin.text = plugin_source(program)
            plugin.changes.append(f"+ the plugin, which runs {json.dumps([*program, 'hook', self.name])}")
        self._set_server([*program, "serve"])
        permission = self.server_file.data.get("permission", {})
        if isinstance(permission, dict) and OUR_TOOLS not in permission:  # One word for all tools is left as it is.
            self.server_file.put(["permission", OUR_TOOLS], "allow")

    def uninstall(self) -> None:
        file = self.server_file
        if self.plugin_file.text.startswith(_HEADING):
            self.plugin_file.text = ""
            self.plugin_file.changes.append("- the plugin")
        if self.server_program():
            file.remove(_SERVER)
        permission = file.data.get("permission")
        if isinstance(permission, dict) and permission.get(OUR_TOOLS) == "allow" and not file.get(_SERVER, dict):
            file.remove(["permission", OUR_TOOLS])

    def hook_programs(self) -> list[list[str]]:
        source = self.plugin_file.text
        try:
            setup = json.JSONDecoder().raw_decode(source.partition(_SETUP_LINE)[2])[0]
            program = program_of({"command": setup["program"][0], "args": [*setup["program"][1:], "hook"]}, "hook")
        except (ValueError, LookupError, TypeError):
            return []
        return [program] * len(HOOKS) if program and source.startswith(_HEADING) else []

    def server_program(self) -> list[str]:
        words = self.server_file.get(_SERVER, dict).get("command")
        is_command = isinstance(words, list) and words
        return program_of({"command": words[0], "args": words[1:]}, "serve") if is_command else []

    def has_current_hooks(self, program: Sequence[str]) -> bool:
        """Allows for git's change of line ends in a project's copy."""
        return self.plugin_file.text.replace("\r\n", "\n") == plugin_source(program)

    def has_essential_hooks(self) -> bool:
        return bool(self.hook_programs())

    def off_switches(self) -> Iterator[OffSwitch]:
        for path in self._configurations:
            file = ConfigFile(path)
            if file.get(_SERVER, dict).get("enabled") is False:
                yield OffSwitch(f"mcp.{SERVER_NAME}.enabled", path, "server")
            for table, refusal in (("tools", False), ("permission", "deny")):
                rules = file.data.get(table)
                for name in (OUR_TOOLS, f"{SERVER_NAME}*"):
                    if isinstance(rules, dict) and rules.get(name) == refusal:
                        yield OffSwitch(f"{table}.{name}", path, "tools")
        if self.root is None and os.environ.get("OPENCODE_PURE", "").lower() in ("1", "true"):
            yield OffSwitch("OPENCODE_PURE", "the environment", "plugin")

    def _set_server(self, command: list[str]) -> None:
        """Writes the server's entry, and keeps what the user added to it, such as `environment`."""
        file = self.server_file
        present = file.get(_SERVER, dict)
        if not present:
            file.put(_SERVER, {"type": "local", "command": command})
        elif not self.server_program() and set(present) != {"enabled"}:
            raise file.refusal(f"it has another server named `{SERVER_NAME}`, which needs a new name")
        else:
            for key, value in (("type", "local"), ("command", command)):
                if present.get(key) != value:
                    file.put([*_SERVER, key], value)


SETUP = OpenCodeSetup


def plugin_source(program: Sequence[str]) -> str:
    """Returns the plugin's text, with the program that it runs and the tools whose calls it passes on."""
    tools = {event: matcher for event, matcher in HOOKS if matcher}
    setup = json.dumps({"program": list(program), "timeout": HOOK_TIMEOUT_SECONDS * 1000, "tools": tools}, indent=2)
    template = Path(__file__).with_name("plugin.js").read_text("utf-8")
    return template.replace(_SETUP_LINE + "{}", _SETUP_LINE + setup)


def _lacks_our_name(path: Path) -> bool:
    try:
        return f'"{SERVER_NAME}"'.encode() not in path.read_bytes()
    except OSError:
        return True
