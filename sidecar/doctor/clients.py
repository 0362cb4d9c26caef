"""Checks what each client has been told about us. It reads their settings, and never runs what those name."""

import os
import shutil
from collections.abc import Iterator

from sidecar.clients.moments import SERVER_NAME
from sidecar.doctor.finding import Finding
from sidecar.install.config_files import ConfigFile
from sidecar.install.entries import this_program
from sidecar.install.installer import Setup
from sidecar.install.places import CLIENTS, PLUGIN_NAME, Client
from store.errors import SidecarError
from store.project import Project

_OFF_SWITCHES = (
    ((), "disableAllHooks", True),
    (("hooksConfig",), "enabled", False),
    (("features",), "hooks", False),
)
"""How Claude Code, gemini-cli and Codex each spell "run no hooks"."""
_LISTS_OF_OFF = (
    (("hooksConfig", "disabled"), "hooks"),
    (("mcp", "excluded"), "server"),
    (("disabledMcpjsonServers",), "server"),
)
"""Where naming us turns a part of us off."""


def check_clients(project: Project) -> Iterator[Finding]:
    findings = [finding for client in CLIENTS.values() for finding in _check_client(client, project)]
    yield from findings
    if all(finding.level == "note" for finding in findings):
        yield Finding("problem", "clients", f"No client is set up. Run `sidecar install {'|'.join(CLIENTS)}`.")


def _check_client(client: Client, project: Project) -> list[Finding]:
    roots = [None] if client.is_users_folder(project.root) else [None, project.root]
    try:
        setups = [Setup(client, root) for root in roots]
        installed = [setup for setup in setups if setup.our_hooks() or setup.our_server()]
        has_plugin = any(map(_has_plugin, setups))
        if not installed and not has_plugin:
            return [Finding("note", client.title, f"Not set up; `sidecar install {client.name}` does it.")]
        switches = [finding for setup in setups for finding in _switched_off(setup)]
        findings = [_check_setup(setup) for setup in installed]
    except SidecarError as error:
        return [Finding("problem", client.title, str(error))]
    if has_plugin:
        findings.append(_check_plugin(client, is_alone=not installed))
    if client.next_step and installed:
        findings.append(Finding("note", client.title, client.next_step))
    return findings + switches


def _check_setup(setup: Setup) -> Finding:
    client = setup.client
    mend = f"Run `sidecar install {client.name}{' --project' if setup.root else ''}`."
    hooks, server = setup.our_hooks(), setup.our_server()
    if fault := setup.unreadable():
        return Finding("problem", client.title, fault)
    if not hooks or not server:
        file = setup.server_file if hooks else setup.hooks_file
        missing = "The server is" if hooks else "The hooks are"
        return Finding("problem", client.title, f"{missing} missing from {file.path}. {mend}")
    for program in [server, *(hook.program for hook in hooks)]:
        if not shutil.which(program[0]):
            return Finding("problem", client.title, f"Its settings run {program[0]}, which is gone. {mend}")
    if not setup.has_current_hooks(server):
        return Finding("problem", client.title, f"The hooks in {setup.hooks_file.path} are out of date. {mend}")
    if server != this_program():
        return Finding("ok", client.title, f"Set up with another copy, {server[0]}. To use this one instead: {mend}")
    return Finding("ok", client.title, f"{len(hooks)} hooks and the server, in {setup.hooks_file.path}.")


def _has_plugin(setup: Setup) -> bool:
    """Claude Code lists its plugins in the settings; gemini-cli keeps its extensions beside them."""
    plugins = setup.hooks_file.get(["enabledPlugins"], dict)
    is_listed = any(name.startswith(f"{PLUGIN_NAME}@") and enabled for name, enabled in plugins.items())
    return is_listed or os.path.isdir(setup.hooks_file.path.parent / "extensions" / PLUGIN_NAME)


def _check_plugin(client: Client, *, is_alone: bool) -> Finding:
    if not is_alone:
        text = (
            f"The plugin is there too. Nothing is recorded twice, but one will do: `sidecar uninstall {client.name}`."
        )
        return Finding("note", client.title, text)
    if not shutil.which("sidecar"):
        text = f"The plugin runs `sidecar`, which is not on PATH. Add it, or run `sidecar install {client.name}`."
        return Finding("problem", client.title, text)
    return Finding("ok", client.title, "Set up by the plugin.")


def _switched_off(setup: Setup) -> Iterator[Finding]:
    for file in dict.fromkeys([setup.hooks_file, setup.server_file]):
        for route, part in _switches(file, setup.client):
            text = f"`{'.'.join(route)}` in {file.path} turns our {part} off. Change or remove it."
            yield Finding("problem", setup.client.title, text)


def _switches(file: ConfigFile, client: Client) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each setting that is in the way, and the part of us that it stops."""
    yield from (((*route, key), "hooks") for route, key, off in _OFF_SWITCHES if file.get(route, dict).get(key) is off)
    yield from ((route, part) for route, part in _LISTS_OF_OFF if SERVER_NAME in file.get(route, list))
    if (allowed := file.get(["mcp", "allowed"], list)) and SERVER_NAME not in allowed:
        yield ("mcp", "allowed"), "server"
    if file.get([client.servers_key, SERVER_NAME], dict).get("enabled") is False:
        yield (client.servers_key, SERVER_NAME, "enabled"), "server"
