"""Says where Codex keeps its settings, and how our entries are spelled there."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

from sidecar.clients.codex.hooks import HOOKS
from sidecar.install.config_files import ConfigFile
from sidecar.install.entries import posix_command, windows_command
from sidecar.install.hook_settings import HookSettings
from sidecar.install.setup import HOOK_TIMEOUT_SECONDS, ConfigPaths
from store.settings import Settings

FORWARDED_VARIABLES = ["SIDECAR_HOME", "XDG_DATA_HOME", *(f"SIDECAR_{name.upper()}" for name in Settings._fields)]
"""The environment variables that the server needs. Codex passes on only those that its entry lists."""
END_TIMEOUT_SECONDS = 3
"""The most that Codex allows for `SessionEnd`. It warns the user of a longer one at every start."""


class CodexSetup(HookSettings):
    project_paths = ConfigPaths(".codex/hooks.json", ".codex/config.toml")
    next_step = "Codex skips new hooks until you have reviewed them: enter /hooks there and trust ours."
    project_step = "Codex reads a project's settings only in a trusted project."
    registrations = HOOKS
    essential_events = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse")
    hook_fields: ClassVar[Mapping[str, object]] = {"timeout": HOOK_TIMEOUT_SECONDS}
    servers_key = "mcp_servers"
    server_fields: ClassVar[Mapping[str, object]] = {
        "default_tools_approval_mode": "approve",
        "env_vars": FORWARDED_VARIABLES,
    }
    variable_fields = ("env_vars",)
    other_shell = "cmd"  # It falls back to that.

    def user_paths(self) -> ConfigPaths:
        folder = os.environ.get("CODEX_HOME") or os.path.join(os.path.expanduser("~"), ".codex")
        return ConfigPaths(os.path.join(folder, "hooks.json"), os.path.join(folder, "config.toml"))

    def hooks_for(self, words: Sequence[str]) -> dict[str, list[dict[str, Any]]]:
        """Gives a project's hooks the field that Codex has for Windows."""
        if not self.root:
            return super().hooks_for(words)
        groups = self.hook_groups(posix_command(words))
        for group in (group for of_event in groups.values() for group in of_event):
            group["hooks"] = [handler | {"commandWindows": windows_command(words)} for handler in group["hooks"]]
        return groups

    def hook_groups(self, command: str) -> dict[str, list[dict[str, Any]]]:
        groups = super().hook_groups(command)
        for group in groups["SessionEnd"]:
            group["hooks"] = [handler | {"timeout": END_TIMEOUT_SECONDS} for handler in group["hooks"]]
        return groups

    def switches_in(self, file: ConfigFile) -> Iterator[tuple[str, str]]:
        if file.get(["features"], dict).get("hooks") is False:
            yield "features.hooks", "hooks"
        if file.get(self.server_route, dict).get("enabled") is False:
            yield ".".join([*self.server_route, "enabled"]), "server"


SETUP = CodexSetup
