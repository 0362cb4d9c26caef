"""On Windows, a client runs hooks in PowerShell. Claude Code does so only where it finds no Git Bash."""

import shutil
import subprocess
import sys

import pytest

from sidecar.clients.table import client_setup
from sidecar.install.entries import hook_command, program_of

ECHO = "import sys; print(sys.stdin.read(), *sys.argv[1:]); sys.exit('fault')"


@pytest.mark.parametrize(("client", "shell"), [("claude", "sh"), ("claude", "pwsh"), ("gemini", "pwsh")])
def test_a_windows_hook_gets_its_payload_and_never_fails(client, shell, tmp_path):
    if not shutil.which(shell):
        pytest.skip(f"needs {shell}")
    script = tmp_path / "it's a $name.py"
    script.write_text(ECHO)

    def outcome(program):
        words = [str(program), str(script), "hook", client]
        command = hook_command(words, client_setup(client, None).may_use_git_bash, "win32")
        done = subprocess.run([shell, "-c", command], input="{}", capture_output=True, text=True)
        return done.returncode, done.stdout.split(), done.stderr

    assert outcome(sys.executable) == (0, ["{}", "hook", client], "")
    assert outcome(tmp_path / "deleted.exe") == (0, [], "")


def test_claude_codes_hook_has_a_part_for_powershell():
    command = hook_command(
        [r"C:\bin\sidecar.exe", "hook", "claude"], client_setup("claude", None).may_use_git_bash, "win32"
    )
    assert command.endswith("#> >$null; try { & 'C:/bin/sidecar.exe' 'hook' 'claude' 2>$null } catch {}; exit 0")


def test_the_earlier_command_for_git_bash_is_still_ours():
    command = "'C:/My Tools/python.exe' -I -m _session_sidecar hook claude 2>/dev/null || true"
    assert program_of({"command": command}, "hook") == ["C:/My Tools/python.exe", "-I", "-m", "_session_sidecar"]
