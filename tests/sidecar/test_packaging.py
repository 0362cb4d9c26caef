"""The product as users get it: outside the checkout, and as a plugin or an extension."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from sidecar import __version__
from sidecar.clients.table import client_setup
from sidecar.install.entries import portable_command
from sidecar.install.setup import PLUGIN_NAME
from tests.support.commands import sidecar
from tests.support.projects import commit, git

REPOSITORY = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("client", "folder", "manifest"),
    [
        ("claude", "claude-plugin", ".claude-plugin/plugin.json"),
        ("gemini", "gemini-extension", "gemini-extension.json"),
    ],
)
def test_a_plugin_has_our_version_and_the_installers_hooks(client, folder, manifest):
    package = REPOSITORY / "packaging" / folder
    about = json.loads((package / manifest).read_text())
    assert (about["name"], about["version"]) == (PLUGIN_NAME, __version__)
    command = portable_command(["sidecar", "hook", client, "--plugin"])
    hooks = json.loads((package / "hooks/hooks.json").read_text())
    assert all((package / "hooks" / module).is_file() for module in hooks.pop("modules", ()))
    assert hooks == {"hooks": client_setup(client, None).hook_groups(command)}


def test_the_version_and_shell_completion_work():
    assert sidecar("--version").output == f"sidecar, version {__version__}\n"
    asked = {"_SIDECAR_COMPLETE": "bash_complete", "COMP_WORDS": "sidecar install c", "COMP_CWORD": "2"}
    offered = subprocess.check_output(
        [shutil.which("sidecar", path=sysconfig.get_path("scripts"))], env=os.environ | asked
    )
    assert offered.split() == [b"plain,claude", b"plain,codex", b"plain,copilot"]


def test_the_demo_shows_an_answer_a_hint_a_warning_and_the_recovery_text():
    assert_is_the_demo(sidecar("demo").output)


@pytest.mark.clients
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout_it_runs_the_demo(source, tmp_path):
    """Among the client tests because it, too, installs from a registry."""
    copy = tmp_path / "copy"
    for name in git(REPOSITORY, "ls-files", "-z").split("\0"):
        if (REPOSITORY / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(REPOSITORY / name, copy / name)
    venv.create(tmp_path / "own environment")
    programs = tmp_path / "own environment/bin"
    if source == "wheel":
        pip("wheel", "--no-deps", "--wheel-dir", tmp_path, copy)
        (requirement,) = tmp_path.glob("*.whl")
    else:
        git(copy, "init", "-q")
        commit(copy)
        requirement = f"git+{copy.as_uri()}"
    pip("--python", programs / "python", "install", "--no-compile", "-c", REPOSITORY / "constraints.txt", requirement)
    shutil.rmtree(copy)

    def run(*command):
        return subprocess.check_output([programs / command[0], *command[1:]], cwd=tmp_path, text=True)

    assert_is_the_demo(run("sidecar", "demo"))
    assert "prepare-change" in run("sidecar", "--help")
    assert "recovery" in run("sidecar-replay", "--help")
    run("sidecar", "install", "claude")
    assert "All is well" in run("sidecar", "doctor")
    (site,) = programs.parent.glob("lib/*/site-packages")
    shipped = git(REPOSITORY, "ls-files", "-z", "store", "hints", "sidecar", "replays").split("\0")
    assert [name for name in shipped if (REPOSITORY / name).is_file() and not (site / name).exists()] == []


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments], check=True)


def assert_is_the_demo(output):
    answer, _, rest = output.partition("> It reads")
    edit, _, recovery = rest.partition("> The client compacts")
    assert "shop/invoice.py: invoice_line" in answer
    assert "[sidecar] " in answer
    assert "shop/cart.py:13" in edit
    assert "shop/invoice.py:5" in edit
    assert "«Never change the rates in TAX_RATES.»" in recovery
    assert "new signature of with_tax" in recovery
    assert "missing 1 required positional argument" in recovery
    stop, _, mended = recovery.partition('"All done."')[2].partition("> It mends")
    assert "Before you finish" in stop and "shop/invoice.py:5" in stop and "shop/cart.py:13" not in stop
    assert "broken" not in mended
