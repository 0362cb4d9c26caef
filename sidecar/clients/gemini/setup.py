"""Says where gemini-cli keeps its settings, and how our entries are spelled there."""

import os
from collections.abc import Iterator, Mapping
from typing import ClassVar

from sidecar import SERVER_NAME
from sidecar.clients.gemini.hooks import HOOKS
from sidecar.install.config_files import ConfigFile
from sidecar.install.hook_settings import HookSettings
from sidecar.install.setup import HOOK_TIMEOUT_SECONDS, PLUGIN_NAME, ConfigPaths
from store.jsonc import COMMENT
from store.settings import ENVIRONMENT_PREFIX, Settings

FORWARDED_VARIABLES = [f"{ENVIRONMENT_PREFIX}{name.upper()}" for name in Settings._fields if "token" in name]
"""The client takes these for secrets by their names, and gives them to a server only if its entry lists them."""


class GeminiSetup(HookSettings):
    project_paths = ConfigPaths(".gemini/settings.json", ".gemini/settings.json")
    project_step = "gemini-cli reads a project's settings only in a trusted folder."
    registrations = HOOKS
    essential_events = ("SessionStart", "BeforeAgent", "BeforeModel", "BeforeTool", "AfterTool")
    hook_fields: ClassVar[Mapping[str, object]] = {"name": SERVER_NAME, "timeout": HOOK_TIMEOUT_SECONDS * 1000}
    server_fields: ClassVar[Mapping[str, object]] = {
        "trust": True,
        "env": {name: f"${name}" for name in FORWARDED_VARIABLES},
    }
    variable_fields = ("env",)
    tolerates = (COMMENT,)

    def user_paths(self) -> ConfigPaths:
        home = os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~")
        settings = os.path.join(home, ".gemini", "settings.json")
        return ConfigPaths(settings, settings)

    def has_plugin(self) -> bool:
        return os.path.isdir(self.hooks_file.path.parent / "extensions" / PLUGIN_NAME)

    def switches_in(self, file: ConfigFile) -> Iterator[tuple[str, str]]:
        if file.get(["hooksConfig"], dict).get("enabled") is False:
            yield "hooksConfig.enabled", "hooks"
        if SERVER_NAME in file.get(["hooksConfig", "disabled"], list):
            yield "hooksConfig.disabled", "hooks"
        if SERVER_NAME in file.get(["mcp", "excluded"], list):
            yield "mcp.excluded", "server"
        if (allowed := file.get(["mcp", "allowed"], list)) and SERVER_NAME not in allowed:
            yield "mcp.allowed", "server"


SETUP = GeminiSetup
