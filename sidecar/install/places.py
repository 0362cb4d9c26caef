"""Where each client keeps its settings, and how its entries are spelled."""

import os
from collections.abc import Callable, Mapping
from typing import NamedTuple

from sidecar.clients.moments import SERVER_NAME
from sidecar.install.config_files import BYTE_ORDER_MARK
from store.jsonc import COMMENT

PLUGIN_NAME = "session-sidecar"
"""Of the Claude Code plugin and the gemini-cli extension."""
HOOK_TIMEOUT_SECONDS = 10
"""A backstop: the hook keeps a shorter deadline of its own."""


class Places(NamedTuple):
    hooks: str
    server: str


class Client(NamedTuple):
    name: str
    title: str
    user_places: Callable[[], Places]
    project_places: Places
    """From the root, with `/`."""
    servers_key: str
    server_fields: Mapping[str, object]
    """Besides the command. They spare the user a question on each call of our tools."""
    hook_fields: Mapping[str, object]
    tolerates: tuple[str, ...] = ()
    """What it reads beyond strict JSON in its file of hooks."""
    windows_shell_is_posix: bool = False
    allow_rule: str = ""
    """For a client that lists approved tools in `permissions.allow`."""
    forwards_environment: bool = True
    """Whether servers inherit its environment. If not, the variables that they need are listed in `env_vars`."""
    next_step: str = ""
    project_step: str = ""

    def places(self, root: str | None) -> Places:
        """The project's files, or without a root the user's."""
        if root is None:
            return self.user_places()
        return Places(*(os.path.join(root, *path.split("/")) for path in self.project_places))

    def is_users_folder(self, root: str) -> bool:
        """Whether a project's hooks there would be the user's own, as in the home directory."""
        return os.path.realpath(self.places(root).hooks) == os.path.realpath(self.user_places().hooks)


def _claude_places() -> Places:
    moved = os.environ.get("CLAUDE_CONFIG_DIR")
    folder = moved or os.path.join(_home(), ".claude")
    return Places(os.path.join(folder, "settings.json"), os.path.join(moved or _home(), ".claude.json"))


def _gemini_places() -> Places:
    settings = os.path.join(os.environ.get("GEMINI_CLI_HOME") or _home(), ".gemini", "settings.json")
    return Places(settings, settings)


def _codex_places() -> Places:
    folder = os.environ.get("CODEX_HOME") or os.path.join(_home(), ".codex")
    return Places(os.path.join(folder, "hooks.json"), os.path.join(folder, "config.toml"))


def _home() -> str:
    return os.path.expanduser("~")


CLIENTS = {
    client.name: client
    for client in (
        Client(
            name="claude",
            title="Claude Code",
            user_places=_claude_places,
            project_places=Places(".claude/settings.json", ".mcp.json"),
            servers_key="mcpServers",
            server_fields={"type": "stdio"},
            hook_fields={"timeout": HOOK_TIMEOUT_SECONDS},
            tolerates=(BYTE_ORDER_MARK,),
            windows_shell_is_posix=True,
            allow_rule=f"mcp__{SERVER_NAME}",
            project_step="Claude Code asks once whether you trust this folder and its server.",
        ),
        Client(
            name="gemini",
            title="gemini-cli",
            user_places=_gemini_places,
            project_places=Places(".gemini/settings.json", ".gemini/settings.json"),
            servers_key="mcpServers",
            server_fields={"trust": True},
            hook_fields={"name": SERVER_NAME, "timeout": HOOK_TIMEOUT_SECONDS * 1000},
            tolerates=(COMMENT,),
            project_step="gemini-cli reads a project's settings only in a trusted folder.",
        ),
        Client(
            name="codex",
            title="Codex",
            user_places=_codex_places,
            project_places=Places(".codex/hooks.json", ".codex/config.toml"),
            servers_key="mcp_servers",
            server_fields={"default_tools_approval_mode": "approve"},
            hook_fields={"timeout": HOOK_TIMEOUT_SECONDS},
            forwards_environment=False,
            next_step="Codex skips new hooks until you have reviewed them: enter /hooks there and trust ours.",
            project_step="Codex reads a project's settings only in a trusted project.",
        ),
    )
}
