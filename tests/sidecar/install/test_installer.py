import errno
import json
import os
import shutil
import stat
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

import pytest

from sidecar.clients.table import CLIENTS, client_setup, hook_adapter
from sidecar.install import jsonc
from sidecar.install.entries import hook_command, program_of
from sidecar.install.hook_settings import HookSettings
from store.errors import SidecarError
from store.project import sidecar_home
from tests.support.commands import sidecar
from tests.support.projects import git, make_project

FOREIGN = {"type": "command", "command": "other-tool hook claude"}
COMMENTED = """\
// Mine.
{
    "theme": "café", /* keep */
    "hooks": {
        "enabled": true,
        "SessionStart": [
            {"hooks": [{"type": "command", "command": "echo // hi"}]}, // greets
        ],
    },
    "mcpServers": {"other": {"command": "other"}}
}
"""
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell, links and modes")


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and not path.is_relative_to(sidecar_home())]
    return {path: path.read_bytes() for path in files}


@pytest.mark.parametrize("client", CLIENTS)
def test_install_registers_the_adapters_events_and_the_server_once(client, scratch_home):
    assert sidecar("install", client).exit_code == 0
    setup = client_setup(client, None)
    assert len(setup.hook_programs()) == len(hook_adapter(client).HOOKS)
    if isinstance(setup, HookSettings):
        assert sorted(hook.event for hook in setup.our_hooks()) == sorted(
            hook.event for hook in hook_adapter(client).HOOKS
        )
    assert setup.server_program() == [sys.executable, "-I", "-m", "_session_sidecar"]

    installed = contents(scratch_home)
    assert "nothing changed" in sidecar("install", client).output
    assert contents(scratch_home) == installed


def test_foreign_hooks_survive_and_older_entries_of_ours_are_replaced(scratch_home):
    older = {"type": "command", "command": "'/old place/bin/sidecar' hook claude 2>/dev/null || true"}
    hooks = {"SessionStart": [{"matcher": "startup", "hooks": [older, FOREIGN]}], "Notification": [{"hooks": [older]}]}
    settings = write(scratch_home / ".claude/settings.json", json.dumps({"hooks": hooks}, indent=2))
    server = {"command": "/old place/bin/sidecar", "args": ["serve"], "env": {"SIDECAR_HINTS": "quiet"}}
    state = write(scratch_home / ".claude.json", json.dumps({"mcpServers": {"sidecar": server}}))

    before = contents(scratch_home)
    assert "- hooks.SessionStart[0].hooks[0]\n" in sidecar("install", "claude", "--dry-run").output
    assert contents(scratch_home) == before

    sidecar("install", "claude")
    assert "old place" not in settings.read_text() + state.read_text()
    assert json.loads(state.read_text())["mcpServers"]["sidecar"]["env"] == {"SIDECAR_HINTS": "quiet"}

    sidecar("uninstall", "claude")
    assert json.loads(settings.read_text()) == {"hooks": {"SessionStart": [{"matcher": "startup", "hooks": [FOREIGN]}]}}
    assert json.loads(state.read_text()) == {}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_uninstall_restores_a_commented_file_byte_for_byte(encoding, newline, scratch_home):
    original = COMMENTED.replace("\n", newline).encode(encoding)
    settings = write(scratch_home / ".gemini/settings.json", original)
    sidecar("install", "gemini")
    text = settings.read_bytes().decode(encoding)
    assert list(jsonc.loads(text)["mcpServers"]) == ["other", "sidecar"]
    assert text.count("\n") == text.count(newline)
    sidecar("uninstall", "gemini")
    assert settings.read_bytes() == original


@pytest.mark.parametrize(
    "original",
    [
        'model = "m" # mine\n',
        'model = "m"',
        '[mcp_servers.a]\r\ncommand = "a"\r\n\r\n# About the rest.\r\n[other]\r\nx = 1\r\n',
        'mcp_servers.a.command = "a"\nmodel = "m"\n',
        'mcp_servers = {a = {command = "a"}}\n',
    ],
)
def test_codex_settings_keep_their_meaning_and_come_back(original, scratch_home):
    config = write(scratch_home / ".codex/config.toml", original)
    sidecar("install", "codex")
    installed = tomllib.loads(config.read_text())
    assert "SIDECAR_HOME" in installed["mcp_servers"].pop("sidecar")["env_vars"]
    assert installed == {"mcp_servers": {}} | tomllib.loads(original)
    sidecar("uninstall", "codex")
    assert config.read_bytes() == original.encode()


def test_the_comment_above_the_next_table_outlives_our_table(scratch_home):
    ours = '[mcp_servers.sidecar]\ncommand = "sidecar"\nargs = ["serve"]\n\n[mcp_servers.sidecar.env]\nA = "1"\n'
    config = write(scratch_home / ".codex/config.toml", f"a = 1\n{ours}\n# Mine.\n[other]\nx = 1\n")
    sidecar("uninstall", "codex")
    assert [line for line in config.read_text().splitlines() if line] == ["a = 1", "# Mine.", "[other]", "x = 1"]


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        (".claude/settings.json", '{\n  "hooks": {', "line 2 column 13"),
        (".claude/settings.json", '{"hooks": []}', "`hooks` is not an object"),
        (".claude/settings.json", '{"hooks": {"SessionStart": "x"}}', "`hooks.SessionStart` is not a list"),
        (".claude.json", "[]", "not an object at the top level"),
        (".claude.json", '{"mcpServers": {"sidecar": {"command": "envoy"}}}', "another server named `sidecar`"),
        (".codex/config.toml", "model = \n", "line 1"),
    ],
)
def test_a_file_that_is_not_understood_stops_the_whole_install(path, text, cause, scratch_home):
    file = write(scratch_home / path, text)
    result = sidecar("install", "codex" if "codex" in path else "claude")
    assert result.exit_code == 1
    assert f"{file} was left alone" in result.output
    assert cause in result.output
    assert contents(scratch_home) == {file: text.encode()}


@pytest.mark.parametrize("text", ["", "// nothing yet", '{"hooks": null, "mcpServers": null}'])
def test_a_file_with_nothing_set_is_filled_in(text, scratch_home):
    write(scratch_home / ".gemini/settings.json", text)
    assert sidecar("install", "gemini").exit_code == 0
    assert "nothing changed" in sidecar("install", "gemini").output


def test_a_program_that_hooks_could_not_import_is_not_registered(scratch_home, tmp_path, monkeypatch):
    venv.create(tmp_path)
    programs = sysconfig.get_path("scripts", "venv", {"base": tmp_path})
    monkeypatch.setattr(sys, "executable", shutil.which("python", path=programs))
    monkeypatch.setattr(sys, "prefix", sys.base_prefix)
    assert "an environment of its own" in sidecar("install", "claude").output
    assert contents(scratch_home) == {}


def test_a_full_disk_changes_no_file(scratch_home, monkeypatch):
    write(scratch_home / ".claude/settings.json", "{}")
    before, outcomes = contents(scratch_home), [OSError(errno.ENOSPC, "No space left on device"), None]

    def fsync(_):
        if error := outcomes.pop():
            raise error

    monkeypatch.setattr(os, "fsync", fsync)
    assert "No space left on device" in sidecar("install", "claude").output
    assert contents(scratch_home) == before


def test_what_the_client_wrote_meanwhile_is_not_overwritten(scratch_home):
    setup = client_setup("claude", None)
    setup.install(["sidecar"])
    state = write(scratch_home / ".claude.json", '{"new": 1}')
    with pytest.raises(SidecarError, match="changed while"):
        setup.save()
    assert contents(scratch_home) == {state: b'{"new": 1}'}


@posix_only
def test_a_linked_file_stays_a_link_and_keeps_its_mode(scratch_home, tmp_path):
    target = write(tmp_path / "dotfiles/settings.json", "{}")
    target.chmod(0o640)
    link = scratch_home / ".claude/settings.json"
    link.parent.mkdir()
    link.symlink_to(target)
    sidecar("install", "claude")
    assert link.is_symlink()
    assert "hooks" in json.loads(target.read_text())
    assert [stat.S_IMODE(path.stat().st_mode) for path in (target, scratch_home / ".claude.json")] == [0o640, 0o600]


@pytest.mark.parametrize(
    ("client", "variable", "files"),
    [
        ("claude", "CLAUDE_CONFIG_DIR", [".claude.json", "settings.json"]),
        ("gemini", "GEMINI_CLI_HOME", [".gemini/settings.json"]),
        ("codex", "CODEX_HOME", ["config.toml", "hooks.json"]),
    ],
)
def test_a_client_that_was_moved_is_followed(client, variable, files, scratch_home, tmp_path, monkeypatch):
    monkeypatch.setenv(variable, str(tmp_path))
    sidecar("install", client)
    assert sorted(contents(tmp_path)) == [tmp_path / file for file in files]
    assert contents(scratch_home) == {}


@pytest.mark.parametrize("client", CLIENTS)
def test_a_project_install_goes_to_the_root_and_uninstall_leaves_no_trace(client, scratch_home, tmp_path, monkeypatch):
    make_project(tmp_path, "--- src/a.py\n")
    monkeypatch.chdir(tmp_path / "src")
    sidecar("install", client, "--project")
    assert client_setup(client, str(tmp_path)).server_program()
    sidecar("uninstall", client, "--project")
    assert git(tmp_path, "status", "--porcelain") == ""
    assert not (tmp_path / f".{client}").exists()
    assert contents(scratch_home) == {}


@posix_only
def test_the_hook_command_runs_from_an_odd_path_and_is_harmless_once_deleted(tmp_path):
    program = write(tmp_path / "it's a $dir/sidecar", '#!/bin/sh\necho "$@"\n')
    program.chmod(0o755)
    command = hook_command([str(program), "hook", "gemini"])
    assert subprocess.check_output(command, shell=True) == b"hook gemini\n"
    program.unlink()
    assert subprocess.check_output(command, shell=True, stderr=subprocess.STDOUT) == b""


@pytest.mark.parametrize("client", [name for name in CLIENTS if name != "opencode"])
def test_a_windows_command_is_known_again(client):
    words = [r"C:\My Tools\python.exe", "-I", "-m", "_session_sidecar", "hook", client]
    command = hook_command(words, client_setup(client, None).other_shell, "win32")
    assert program_of({"command": command}, "hook")[0] == "C:/My Tools/python.exe"


@pytest.mark.parametrize(
    "command", ["my-sidecar hook claude", "/opt/sidecar/run hook claude", "lint && sidecar hook claude", "echo 'open"]
)
def test_a_command_that_only_resembles_ours_is_foreign(command):
    assert program_of({"command": command}, "hook") == []


@pytest.mark.parametrize(
    ("client", "saved", "fault"),
    [
        ("claude", '{\n"a": "//,]" // mine\n}', "a comment on line 2"),
        ("claude", '\ufeff{"a": "//,]"}', ""),
        ("gemini", '{"a": 1} /* mine */', ""),
        ("gemini", '\ufeff{\n"a": [1, // mine\n]}', "a byte-order mark on line 1 and a trailing comma on line 2"),
        ("codex", "// mine\n{}", "a comment on line 1"),
    ],
)
def test_a_file_that_we_can_edit_and_the_client_cannot_read_is_named(client, saved, fault):
    write(Path(client_setup(client, None).paths.hooks), saved)
    installed, examined = sidecar("install", client), sidecar("doctor")
    assert (installed.exit_code, examined.exit_code) == (0, bool(fault))
    for output in (installed.output, examined.output):
        assert output.partition("no hook will run: it has ")[2].partition(".")[0] == fault


@pytest.mark.parametrize("client", CLIENTS)
def test_the_home_directory_is_no_project(client, scratch_home, monkeypatch):
    monkeypatch.chdir(scratch_home)
    refused = sidecar("install", client, "--project")
    assert (refused.exit_code, "without --project" in refused.output) == (1, True)
    assert contents(scratch_home) == {}
