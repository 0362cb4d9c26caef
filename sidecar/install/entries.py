"""Builds the commands that make a client run us, and recognises one of ours, whichever version wrote it."""

import shlex
import subprocess
import sys
from collections.abc import Sequence

from store.errors import SidecarError

ENTRY_MODULE = "_session_sidecar"
PROGRAM_NAMES = ("sidecar", "session-sidecar", ENTRY_MODULE)

# A client may turn a hook's failure into the tool's. These keep the command harmless once the program is deleted.
_POSIX_GUARD = " 2>/dev/null || true"
_POWERSHELL_GUARD = " 2>$null } catch {}; exit 0"
_POWERSHELL_OPENING = "try { & "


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


def hook_command(words: Sequence[str], windows_shell_is_posix: bool = False, platform: str = sys.platform) -> str:
    """Writes a hook's command for the client's shell, guarded so that it never fails."""
    if platform != "win32":
        return shlex.join(words) + _POSIX_GUARD
    words = [word.replace("\\", "/") for word in words]
    if windows_shell_is_posix:
        return shlex.join(words) + _POSIX_GUARD
    return _POWERSHELL_OPENING + " ".join("'" + word.replace("'", "''") + "'" for word in words) + _POWERSHELL_GUARD


def program_of(entry: object, subcommand: str) -> list[str]:
    """Returns the words before the subcommand, if this hook or server runs us and nothing else."""
    if not isinstance(entry, dict) or not isinstance(command := entry.get("command"), str):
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
    command = command.removeprefix(_POWERSHELL_OPENING).removesuffix(_POWERSHELL_GUARD).removesuffix("|| true")
    lexer = shlex.shlex(command.replace("2>&1", ""), posix=True, punctuation_chars=";&|")
    lexer.whitespace_split = True
    try:
        words = list(lexer)
    except ValueError:
        return []
    return [] if any(word and not word.strip(";&|") for word in words) else words
