import subprocess
import sys

import pytest

import _session_sidecar
from tests.support.commands import sidecar
from tests.support.projects import make_project

SHOP = """
--- main.py
def start(): ...
--- lib/money.py
def rounded(): ...
--- shop/main.py
def serve(): ...
--- shop/carts/store.py
def carts(): ...
--- web/carts/store.py
def other(): ...
"""


@pytest.mark.parametrize(
    ("words", "opening"),
    [
        (["outline", "../lib/money.py"], "lib/money.py"),
        (["outline", "lib/money.py"], "lib/money.py"),
        (["outline", "main.py"], "main.py"),
        (["outline", "./main.py"], "shop/main.py"),
        (["outline", "carts"], "shop/carts/store.py"),
        (["explore", "."], "shop/: 2 files"),
        (["explore", ".."], "app/: 5 files"),
        (["understand", "../lib/money.py:1"], "money.rounded (function"),
        (["understand", "carts"], "shop.carts.store.carts (function"),
    ],
)
def test_a_path_may_be_given_from_the_working_directory(tmp_path, monkeypatch, words, opening):
    monkeypatch.chdir(make_project(tmp_path / "app", SHOP).absolute("shop"))
    assert sidecar(*words).output.startswith(opening)


def test_a_command_may_be_spelled_as_its_tool_and_a_slip_gets_the_nearest():
    assert "--new-signature" in sidecar("prepare_change", "--help").output
    assert "No such command 'explor'. Did you mean 'explore'?" in sidecar("explor").output


def test_a_state_folder_that_is_a_file_gives_one_message_and_no_traceback(tmp_path, monkeypatch):
    (tmp_path / "state").write_text("")
    monkeypatch.setenv("SIDECAR_HOME", str(tmp_path / "state"))
    command = [sys.executable, "-I", _session_sidecar.__file__, "understand", "total"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert len((done.stdout + done.stderr).splitlines()) == 1
