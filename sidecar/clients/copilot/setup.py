"""Says where Copilot CLI keeps its settings, and how our entries are spelled there."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, ClassVar

from sidecar import SERVER_NAME
from sidecar.clients.copilot import home
from sidecar.clients.copilot.hooks import HOOKS
from sidecar.install.config_files import ConfigFile
from sidecar.install.entries import posix_command, powershell_command, program_of
from sidecar.install.hook_settings import HookSettings
from sidecar.install.setup import HOOK_TIMEOUT_SECONDS, PLUGIN_NAME, ConfigPaths, OffSwitch
from store.errors import SidecarError

FORMAT_VERSION = 1
COMMON_SERVERS = ".mcp.json"
"""A project's servers for several clients. Where it exists, this client does not read its own file."""
_PROJECT_SETTINGS = (".github/copilot/settings.json", ".github/copilot/settings.local.json")


class CopilotSetup(HookSettings):
    project_paths = ConfigPaths(f".github/hooks/{PLUGIN_NAME}.json", ".github/mcp.json")
    project_step = "Copilot CLI reads a project's settings only in a trusted folder."
    approves_tools = False
    registrations = HOOKS
    essential_events = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PreCompact")
    hook_fields: ClassVar[Mapping[str, object]] = {"timeoutSec": HOOK_TIMEOUT_SECONDS}
    server_fields: ClassVar[Mapping[str, object]] = {"type": "stdio", "tools": ["*"]}

    def __init__(self, name: str, title: str, root: str | None) -> None:
        super().__init__(name, title, root)
        self._own_servers = self.paths.server
        if root and os.path.exists(common := os.path.join(root, COMMON_SERVERS)):
            self.paths = self.paths._replace(server=common)

    @cached_property
    def _own_server_file(self) -> ConfigFile:
        return self.server_file if self._own_servers == self.paths.server else ConfigFile(self._own_servers)

    def user_paths(self) -> ConfigPaths:
        return ConfigPaths(
            os.path.join(home(), "hooks", f"{PLUGIN_NAME}.json"), os.path.join(home(), "mcp-config.json")
        )

    def user_folder(self) -> str:
        return home()

    def files(self) -> list[ConfigFile]:
        return list(dict.fromkeys([*super().files(), self._own_server_file]))

    def install(self, program: Sequence[str]) -> None:
        if "version" not in self.hooks_file.data:
            self.hooks_file.put(["version"], FORMAT_VERSION)
        super().install(program)

    def uninstall(self) -> None:
        if not self.is_installed():
            return
        super().uninstall()
        if program_of(self._own_server_file.get(self.server_route, dict), "serve"):
            self._own_server_file.remove(self.server_route)
        if list(self.hooks_file.data) == ["version"]:
            self.hooks_file.remove(["version"])

    def is_installed(self) -> bool:
        """Our server in the common file alone is another client's."""
        return bool(self.hook_programs() or program_of(self._own_server_file.get(self.server_route, dict), "serve"))

    def hooks_for(self, words: Sequence[str]) -> dict[str, list[dict[str, Any]]]:
        """Builds the hooks as this client lists them: without groups, and with a command for each shell."""
        entry = {"type": "command", "bash": posix_command(words), "powershell": powershell_command(words)}
        return {
            event: [entry | ({"matcher": matcher} if matcher else {}) | dict(self.hook_fields)]
            for event, matcher in self.registrations
        }

    def off_switches(self) -> Iterator[OffSwitch]:
        yield from super().off_switches()
        folder, names = (self.root, _PROJECT_SETTINGS) if self.root else (home(), ("settings.json", "config.json"))
        for path in (os.path.join(folder, *name.split("/")) for name in names):
            with suppress(SidecarError):  # The client reports a file of its own that it cannot read.
                yield from (OffSwitch(setting, path, part) for setting, part in self.switches_in(ConfigFile(path)))

    def switches_in(self, file: ConfigFile) -> Iterator[tuple[str, str]]:
        if file.data.get("disableAllHooks") is True:
            yield "disableAllHooks", "hooks"
        if SERVER_NAME in file.get(["disabledMcpServers"], list):
            yield "disabledMcpServers", "server"


SETUP = CopilotSetup
