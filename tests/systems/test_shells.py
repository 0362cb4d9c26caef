"""On Windows, a client runs hooks in PowerShell. Claude Code prefers Git Bash, and Codex falls back to `cmd.exe`."""

import shutil
import subprocess
import sys

import pytest

from sidecar.clients.table import client_setup
from sidecar.install.entries import hook_command, program_of

ECHO = "import sys; print(sys.stdin.read(), *sys.argv[1:]); sys.exit('fault')"


@pytest.mark.parametrize(
    ("client", "shell", "name"),
    [
        ("claude", "sh", "it's a $name.py"),
        ("claude", "pwsh", "it's a $name.py"),
        ("gemini", "pwsh", "it's Ann’s $name.py"),
        ("codex", "pwsh", "it's a $name.py"),
        ("codex", "pwsh", "R&D (x86) $name.py"),
        ("codex", "cmd", "R&D (x86) $name.py"),
    ],
)
def test_a_windows_hook_gets_its_payload_and_never_fails(client, shell, name, tmp_path):
    if not shutil.which(shell):
        pytest.skip(f"needs {shell}")
    script = tmp_path / name
    script.write_text(ECHO)

    def outcome(program):
        words = [str(program), str(script), "hook", client]
        command = hook_command(words, client_setup(client, None).other_shell, "win32")
        line = f'cmd /C "{command}"' if shell == "cmd" else [shell, "-c", command]
        done = subprocess.run(line, input="{}", capture_output=True, text=True)
        return done.returncode, done.stdout.split(), done.stderr

    assert outcome(sys.executable) == (0, ["{}", "hook", client], "")
    assert outcome(tmp_path / "deleted.exe") == (0, [], "")


def test_claude_codes_hook_has_a_part_for_powershell():
    command = hook_command([r"C:\bin\sidecar.exe", "hook", "claude"], client_setup("claude", None).other_shell, "win32")
    assert command.endswith("#> >$null; try { & 'C:/bin/sidecar.exe' 'hook' 'claude' 2>$null } catch {}; exit 0")


def test_codexs_hook_has_a_part_for_cmd_that_runs_no_script_of_the_project(tmp_path):
    (group,) = client_setup("codex", str(tmp_path)).hooks_for(["sidecar", "hook", "codex"])["Stop"]
    assert group["hooks"][0]["commandWindows"] == (
        "echo ' >NUL & sidecar.exe hook codex 2>NUL & exit 0 & rem ' >$null; "
        "try { & 'sidecar' 'hook' 'codex' 2>$null } catch {}; exit 0"
    )


@pytest.mark.parametrize("other_shell", ["", "bash", "cmd"])
@pytest.mark.parametrize("user", ["Ann Lee", "O'Brien", "D’Arcy", "R&D"])
def test_the_program_is_read_back_from_its_command(user, other_shell):
    command = hook_command([rf"C:\Users\{user}\sidecar.exe", "hook", "codex"], other_shell, "win32")
    assert program_of({"command": command}, "hook") == [f"C:/Users/{user}/sidecar.exe"]


def test_the_earlier_command_for_git_bash_is_still_ours():
    command = "'C:/My Tools/python.exe' -I -m _session_sidecar hook claude 2>/dev/null || true"
    assert program_of({"command": command}, "hook") == ["C:/My Tools/python.exe", "-I", "-m", "_session_sidecar"]
