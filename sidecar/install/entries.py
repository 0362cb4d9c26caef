"""Builds the commands that make a client run us, and recognises one of ours, whichever version wrote it."""

import re
import shlex
import subprocess
import sys
from collections.abc import Sequence
from typing import Literal

from store.errors import SidecarError

ENTRY_MODULE = "_session_sidecar"
PROGRAM_NAMES = ("sidecar", "session-sidecar", ENTRY_MODULE)
ON_PATH = ("sidecar",)
"""The program as a project's files name it, since they are committed and run on other machines."""
NOT_ON_PATH = (
    "`sidecar`, which is not on your PATH. Add its folder, as `pipx ensurepath` or `uv tool update-shell` does; "
    "the project's files need no change."
)

OtherShell = Literal["", "bash", "cmd"]
"""The shell besides PowerShell in which a client may run hooks on Windows."""

# A client may turn a hook's failure into the tool's. These keep the command harmless once the program is deleted.
_POSIX_GUARD = " 2>/dev/null || true"
_POWERSHELL_GUARD = " 2>$null } catch {}; exit 0"
_POWERSHELL_OPENING = "try { & "
# PowerShell takes `<# ... #>` for a comment. To `sh`, the backticks hold an empty command and `#>` starts a comment.
_POSIX_ONLY_OPENING = "echo `# <#` >/dev/null; "
_POSIX_ONLY_CLOSING = " #> >$null; "
# PowerShell takes all between the apostrophes for a string. To `cmd.exe` they are plain, and `rem` starts a comment.
_CMD_ONLY_OPENING = "echo ' >NUL & "
_CMD_ONLY_CLOSING = " 2>NUL & exit 0 & rem ' >$null; "
_APOSTROPHE = re.compile("['‘’‚‛]")
"""PowerShell takes each of these for `'`."""


def this_program() -> list[str]:
    """Returns the words that run us. `-I` keeps a repository's own `store/` and PYTHONPATH out of our processes."""
    return [sys.executable, "-I", "-m", ENTRY_MODULE]


def check_runs_isolated() -> None:
    """Refuses an installation that `-I` hides, such as `pip install --user`: its hooks would fail without a word."""
    if sys.prefix == sys.base_prefix and subprocess.run([*this_program(), "--version"], capture_output=True).returncode:
        raise SidecarError(
            f"{sys.executable} finds this program only through the user's site or PYTHONPATH, which hooks ignore. "
            "Install it into an environment of its own, with pipx or `uv tool`, and run this again."
        )


def hook_command(words: Sequence[str], other_shell: OtherShell = "", platform: str = sys.platform) -> str:
    """Writes a hook's command for the client's shell, guarded so that it never fails."""
    if platform != "win32":
        return posix_command(words, platform)
    if other_shell == "cmd":
        return windows_command(words)
    return portable_command(words, platform) if other_shell == "bash" else powershell_command(words)


def posix_command(words: Sequence[str], platform: str = sys.platform) -> str:
    """Writes a guarded command for `sh`."""
    return shlex.join(word.replace("\\", "/") if platform == "win32" else word for word in words) + _POSIX_GUARD


def powershell_command(words: Sequence[str]) -> str:
    """Writes a guarded command for PowerShell."""
    quoted = ("'" + _APOSTROPHE.sub(r"\g<0>\g<0>", word.replace("\\", "/")) + "'" for word in words)
    return _POWERSHELL_OPENING + " ".join(quoted) + _POWERSHELL_GUARD


def portable_command(words: Sequence[str], platform: str = sys.platform) -> str:
    """Writes one guarded line that both `sh` and PowerShell run, for a client that has one field for all systems."""
    return _POSIX_ONLY_OPENING + posix_command(words, platform) + _POSIX_ONLY_CLOSING + powershell_command(words)


def windows_command(words: Sequence[str]) -> str:
    """Writes a guarded line that `cmd.exe` and PowerShell run. With an apostrophe, it is for PowerShell only."""
    if any(map(_APOSTROPHE.search, words)):
        return powershell_command(words)
    # For a bare name, `cmd.exe` would also run a `sidecar.js` or `sidecar.py` in the current folder.
    program = words[0] if "." in words[0] else f"{words[0]}.exe"
    quoted = (word if re.fullmatch(r"[\w:\\.-]+", word) else f'"{word}"' for word in (program, *words[1:]))
    return _CMD_ONLY_OPENING + " ".join(quoted) + _CMD_ONLY_CLOSING + powershell_command(words)


def program_of(entry: object, subcommand: str) -> list[str]:
    """Returns the words before the subcommand, if this hook or server runs us and nothing else."""
    if not isinstance(entry, dict) or not isinstance(command := entry.get("command", entry.get("bash")), str):
        return []
    arguments = entry.get("args")
    words = [command, *map(str, arguments)] if isinstance(arguments, list) else _words(command)
    if subcommand not in words:
        return []
    program = words[: words.index(subcommand)]
    name = program[-1].replace("\\", "/").rpartition("/")[2] if program else ""
    return program if name.removesuffix(".exe").removesuffix(".py") in PROGRAM_NAMES else []


def _words(command: str) -> list[str]:
    """Splits a command into words. A chain of commands gives none: its author has made the entry their own."""
    if command.startswith(_POSIX_ONLY_OPENING):
        command = command.removeprefix(_POSIX_ONLY_OPENING).partition(_POSIX_ONLY_CLOSING)[0]
    if command.startswith(_CMD_ONLY_OPENING):
        command = command.partition(_CMD_ONLY_CLOSING)[2]
    if command.startswith(_POWERSHELL_OPENING):
        command = command.removeprefix(_POWERSHELL_OPENING).removesuffix(_POWERSHELL_GUARD)
        command = re.sub(f"({_APOSTROPHE.pattern})\\1", r"""'"\1"'""", command)
    command = command.removesuffix("|| true")
    lexer = shlex.shlex(command.replace("2>&1", ""), posix=True, punctuation_chars=";&|")
    lexer.whitespace_split = True
    try:
        words = list(lexer)
    except ValueError:
        return []
    return [] if any(word and not word.strip(";&|") for word in words) else words
