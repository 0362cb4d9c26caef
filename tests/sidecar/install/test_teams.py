"""A project's entries are committed, and then run on machines that have `sidecar` elsewhere, or not at all."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path

import pytest

from sidecar.clients.table import client_setup
from store.sessions.events import Started
from store.settings import read_settings
from tests.support.agents import Claude
from tests.support.commands import sidecar
from tests.support.projects import git, make_project

EXTENSION = ".exe" * (sys.platform == "win32")
CLIENTS = ["claude", "codex", "copilot", "gemini"]
SHELLS = {name: shutil.which(name) for name in ("sh", "bash", "zsh", "pwsh") if shutil.which(name)}


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """The folder of `sidecar`. With it, PATH has git and no client."""
    folder = tmp_path / "bin"
    folder.mkdir()
    path = [str(folder)]
    if sys.platform == "win32":
        path.append(os.path.dirname(shutil.which("git")))
    else:
        for name in ("git", "dirname"):  # Some builds start PowerShell from a script that needs the second.
            (folder / name).symlink_to(shutil.which(name))
    shutil.copy(Path(sysconfig.get_path("scripts"), f"sidecar{EXTENSION}"), folder)
    monkeypatch.setenv("PATH", os.pathsep.join(path))
    return folder


@pytest.fixture
def project(tmp_path, programs, monkeypatch):
    project = make_project(tmp_path / "shop", "--- a.py\n")
    monkeypatch.chdir(project.root)
    return project


def diagnoses(title):
    return [
        (each["level"], each["text"])
        for each in json.loads(sidecar("doctor", "--json").output)
        if each["subject"] == title
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="The stand-in for the program is a script.")
@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.parametrize("client", CLIENTS)
def test_a_hook_runs_the_sidecar_on_path_and_is_silent_without_one(client, shell, project, programs):
    sidecar("install", client, "--project")
    setup = client_setup(client, project.root)
    assert all(sys.prefix not in file.text for file in setup.files())
    (group,) = setup.hooks_file.data["hooks"]["SessionStart"]
    (entry,) = group.get("hooks", [group])
    fields = ("powershell", "commandWindows", "command") if shell == "pwsh" else ("bash", "command")
    command = [SHELLS[shell], "-c", next(entry[field] for field in fields if field in entry)]

    (programs / "sidecar").unlink()
    done = subprocess.run(command, input="{}", capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    (programs / "sidecar").write_text('#!/bin/sh\nread -r line; echo "$line $*"; echo fault >&2; exit 2\n')
    (programs / "sidecar").chmod(0o755)
    done = subprocess.run(command, input="{}\n", capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, f"{{}} hook {client} --project\n", "")


def test_the_users_hook_and_the_projects_record_a_start_once(project):
    agent = Claude(project)
    for scope, root in (([], None), (["--project"], project.root)):
        sidecar("install", "claude", *scope)
        command = client_setup("claude", root).hooks_file.data["hooks"]["SessionStart"][0]["hooks"][0]["command"]
        installation = command.partition(" hook claude")[2].partition("2>")[0].strip()
        agent.respond(agent.payload("SessionStart", source="startup"), installation)
    assert agent.events(Started) == [Started("startup")]


@pytest.mark.parametrize("client", CLIENTS)
@pytest.mark.parametrize(("program", "level"), [("/Users/ann/venv/bin/python", "problem"), (sys.executable, "ok")])
def test_entries_with_one_machines_path_are_named_and_upgraded(client, program, level, project):
    older = client_setup(client, project.root)
    older.install([program, "-I", "-m", "_session_sidecar"])
    older.save()
    found, text = diagnoses(older.title)[0]
    assert (found, program in text, f"`sidecar install {client} --project`" in text) == (level, True, True)
    sidecar("install", client, "--project")
    assert all(program not in file.text for file in client_setup(client, project.root).files())
    assert "hooks and the server" in diagnoses(older.title)[0][1]
    assert "nothing changed" in sidecar("install", client, "--project").output


def test_a_teammate_without_sidecar_on_path_is_told_to_mend_that_and_not_the_files(project, programs):
    (programs / f"sidecar{EXTENSION}").unlink()
    assert "not on your PATH" in sidecar("install", "claude", "--project").stderr
    ((level, text),) = diagnoses("Claude Code")
    assert (level, "not on your PATH" in text, "sidecar install" in text) == ("problem", True, False)


def test_with_no_client_named_those_that_are_found_are_set_up(project, programs, scratch_home):
    assert "Found no client" in sidecar("install").output
    shutil.copy(programs / f"sidecar{EXTENSION}", programs / f"codex{EXTENSION}")
    (scratch_home / ".copilot").mkdir()
    assert sidecar("install").output.count("Start a new session") == 1
    assert [client for client in CLIENTS if client_setup(client, None).is_installed()] == ["codex", "copilot"]
    sidecar("uninstall", "copilot")
    assert os.listdir(scratch_home / ".copilot") == ["mcp-config.json"]


def test_with_no_client_named_a_teammates_entries_for_a_client_that_we_lack_are_upgraded(project, programs):
    setup = client_setup("codex", project.root)
    setup.install(["/Users/ann/venv/bin/sidecar"])
    setup.save()
    assert sidecar("install", "--project").output.count("Installed for") == 1
    assert client_setup("codex", project.root).server_program() == ["sidecar"]


def test_one_clients_broken_file_does_not_stop_the_others(project, scratch_home):
    for folder in (".claude", ".gemini"):
        (scratch_home / folder).mkdir()
    (scratch_home / ".claude/settings.json").write_text("{")
    result = sidecar("install")
    assert (result.exit_code, "was left alone" in result.output) == (1, True)
    assert client_setup("gemini", None).is_installed()


@pytest.mark.parametrize("installing", [("claude", "copilot"), ("copilot", "claude")])
@pytest.mark.parametrize("removing", [("claude", "copilot"), ("copilot", "claude")])
def test_a_server_that_two_clients_read_stays_until_both_are_removed(installing, removing, project):
    for client in installing:
        sidecar("install", client, "--project")
    sidecar("uninstall", removing[0], "--project")
    assert [diagnoses(client_setup(client, None).title)[0][0] for client in removing] == ["note", "ok"]
    sidecar("uninstall", removing[1], "--project")
    assert git(project.root, "status", "--porcelain") == ""


def test_copilot_is_given_the_server_in_the_file_that_it_reads(project):
    Path(".mcp.json").write_text('{"mcpServers": {"other": {"command": "other"}}}', encoding="utf-8")
    sidecar("install", "copilot", "--project")
    assert list(json.loads(Path(".mcp.json").read_text(encoding="utf-8"))["mcpServers"]) == ["other", "sidecar"]
    assert not Path(".github/mcp.json").exists()


def test_an_upgrade_passes_on_the_variables_that_a_server_lacked_and_keeps_the_users(
    project, scratch_home, monkeypatch
):
    for folder in (".codex", ".gemini"):
        (scratch_home / folder).mkdir()
    gemini, codex = scratch_home / ".gemini/settings.json", scratch_home / ".codex/config.toml"
    server = {"command": "sidecar", "args": ["serve"], "env": {"SIDECAR_HINT_TOKENS": "90"}}
    gemini.write_text(json.dumps({"mcpServers": {"sidecar": server}}))
    codex.write_text('[mcp_servers.sidecar]\ncommand = "sidecar"\nargs = ["serve"]\nenv_vars = ["MINE"]\n')
    sidecar("install")
    assert {"MINE", "SIDECAR_FINISH_CHECK"} <= set(
        tomllib.loads(codex.read_text())["mcp_servers"]["sidecar"]["env_vars"]
    )
    passed = json.loads(gemini.read_text())["mcpServers"]["sidecar"]["env"]
    assert passed["SIDECAR_SUMMARY_TOKENS"] == "$SIDECAR_SUMMARY_TOKENS"
    for name, value in passed.items():
        monkeypatch.setenv(name, value)
    settings, problems = read_settings(project)
    assert (settings.hint_tokens, problems) == (90, [])
