"""Says where Claude Code keeps its settings, and how our entries are spelled there."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from sidecar import SERVER_NAME
from sidecar.clients.claude.hooks import HOOKS
from sidecar.install.config_files import BYTE_ORDER_MARK, ConfigFile
from sidecar.install.hook_settings import HookSettings
from sidecar.install.setup import HOOK_TIMEOUT_SECONDS, PLUGIN_NAME, ConfigPaths

ALLOW_RULE = f"mcp__{SERVER_NAME}"
"""The permission that approves all of our tools."""
_ALLOWED = ("permissions", "allow")


class ClaudeSetup(HookSettings):
    project_paths = ConfigPaths(".claude/settings.json", ".mcp.json")
    project_step = "Claude Code asks once whether you trust this folder and its server."
    registrations = HOOKS
    essential_events = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure")
    hook_fields: ClassVar[Mapping[str, object]] = {"timeout": HOOK_TIMEOUT_SECONDS}
    server_fields: ClassVar[Mapping[str, object]] = {"type": "stdio"}
    tolerates = (BYTE_ORDER_MARK,)
    other_shell = "bash"  # It prefers Git Bash.

    def user_paths(self) -> ConfigPaths:
        moved, home = os.environ.get("CLAUDE_CONFIG_DIR"), os.path.expanduser("~")
        folder = moved or os.path.join(home, ".claude")
        return ConfigPaths(os.path.join(folder, "settings.json"), os.path.join(moved or home, ".claude.json"))

    def install(self, program: Sequence[str]) -> None:
        super().install(program)
        if ALLOW_RULE not in (allowed := self.hooks_file.get(_ALLOWED, list)):
            self.hooks_file.put([*_ALLOWED, len(allowed)], ALLOW_RULE)

    def uninstall(self) -> None:
        super().uninstall()
        # While another server has our name, the rule is about that one.
        if self.shares_server or not self.server_file.get(self.server_route, dict):
            while ALLOW_RULE in (allowed := self.hooks_file.get(_ALLOWED, list)):
                self.hooks_file.remove([*_ALLOWED, allowed.index(ALLOW_RULE)])

    def has_plugin(self) -> bool:
        plugins = self.hooks_file.get(["enabledPlugins"], dict)
        return any(name.startswith(f"{PLUGIN_NAME}@") and enabled for name, enabled in plugins.items())

    def switches_in(self, file: ConfigFile) -> Iterator[tuple[str, str]]:
        if file.data.get("disableAllHooks") is True:
            yield "disableAllHooks", "hooks"
        if SERVER_NAME in file.get(["disabledMcpjsonServers"], list):
            yield "disabledMcpjsonServers", "server"


SETUP = ClaudeSetup
