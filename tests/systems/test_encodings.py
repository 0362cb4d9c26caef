"""Windows gives a pipe, and a file that is opened without an encoding, a code page such as cp1252."""

import ast
import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import click.core
import pytest

import _session_sidecar
from tests.support.agents import Claude
from tests.support.commands import sidecar
from tests.support.projects import make_project

REPOSITORY = Path(__file__).parents[2]
WORDS = "Zoë → 日本"


def run_with_code_page(entry, *arguments, feed=b""):
    command = [sys.executable, "-c", f"import _session_sidecar; _session_sidecar.{entry}()", *arguments]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0"}
    return subprocess.run(command, input=feed, capture_output=True, env=environment, cwd=REPOSITORY)


def test_a_command_writes_utf8_to_a_pipe(tmp_path):
    project = make_project(tmp_path, "--- a.py\n")
    sidecar("memory", "add", "--root", project.root, f"Greet {WORDS}")
    done = run_with_code_page("sidecar", "memory", "--root", project.root)
    assert (done.returncode, done.stderr) == (0, b"")
    assert WORDS in done.stdout.decode()


@pytest.mark.parametrize("entry", ["sidecar", "replay"])
def test_an_error_is_written_as_utf8(entry):
    assert WORDS in run_with_code_page(entry, WORDS).stderr.decode()


@pytest.mark.parametrize("mark", ["", "\ufeff"], ids=["plain", "as PowerShell pipes it"])
def test_a_hook_reads_and_writes_utf8(tmp_path, mark):
    agent = Claude(make_project(tmp_path, "--- a.py\n"))

    def hook(event, **fields):
        payload = mark + json.dumps(agent.payload(event, **fields), ensure_ascii=False)
        return run_with_code_page("sidecar", "hook", "claude", feed=payload.encode()).stdout.decode()

    hook("UserPromptSubmit", prompt=f"Never change the greeting {WORDS} in this session.")
    assert WORDS in json.loads(hook("SessionStart", source="compact"))["hookSpecificOutput"]["additionalContext"]


def test_the_words_of_a_note_are_not_expanded_as_file_names(tmp_path, monkeypatch):
    project = make_project(tmp_path, "--- a.py\n")
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "argv", ["sidecar", "memory", "add", "--root", project.root, "Never write to $HOME"])
    with pytest.raises(SystemExit):
        _session_sidecar.sidecar()
    assert "Never write to $HOME" in sidecar("memory", "--root", project.root).output


def lacks_encoding(call):
    name = ast.unparse(call.func)
    keywords = {keyword.arg for keyword in call.keywords}
    if "encoding" in keywords:
        return False
    if name.endswith((".read_text", ".write_text")):
        return len(call.args) == name.endswith(".write_text")
    if name in ("open", "os.fdopen"):
        return len(call.args) < 2 or "b" not in ast.unparse(call.args[1])
    return name.startswith("subprocess.") and "text" in keywords


def test_no_text_is_read_or_written_in_the_encoding_of_the_system():
    packages = ("store", "hints", "sidecar", "replays")
    trees = {file: ast.parse(file.read_bytes()) for name in packages for file in (REPOSITORY / name).rglob("*.py")}
    calls = [(file, node) for file, tree in trees.items() for node in ast.walk(tree) if isinstance(node, ast.Call)]
    assert calls
    assert [f"{file}:{call.lineno}" for file, call in calls if lacks_encoding(call)] == []
