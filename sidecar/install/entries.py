"""The entries that make a client run us, and how to know one of ours again, whichever version wrote it."""

import shlex
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

from sidecar.clients.table import adapter
from sidecar.install.places import Client
from store.errors import SidecarError
from store.settings import Settings

ENTRY_MODULE = "_session_sidecar"
PROGRAM_NAMES = ("sidecar", "session-sidecar", ENTRY_MODULE)

# A client may turn a hook's failure into the tool's. These keep the command harmless once the program is deleted.
_POSIX_GUARD = " 2>/dev/null || true"
_POWERSHELL_GUARD = " 2>$null } catch {}; exit 0"
_POWERSHELL_OPENING = "try { & "


def this_program() -> list[str]:
    """`-I` keeps a repository's own `store/` and its PYTHONPATH out of our processes."""
    return [sys.executable, "-I", "-m", ENTRY_MODULE]


def check_runs_isolated() -> None:
    """`-I` also hides what `pip install --user` installed, and a guarded hook would then fail without a word."""
    if sys.prefix == sys.base_prefix and subprocess.run([*this_program(), "--version"], capture_output=True).returncode:
        raise SidecarError(
            f"{sys.executable} finds this program only through the user's site or PYTHONPATH, which hooks ignore. "
            "Install it into an environment of its own, with pipx or `uv tool`, and run this again."
        )


def hook_command(client: Client, words: Sequence[str], platform: str = sys.platform) -> str:
    if platform != "win32":
        return shlex.join(words) + _POSIX_GUARD
    words = [word.replace("\\", "/") for word in words]
    if client.windows_shell_is_posix:
        return shlex.join(words) + _POSIX_GUARD
    return _POWERSHELL_OPENING + " ".join("'" + word.replace("'", "''") + "'" for word in words) + _POWERSHELL_GUARD


def hook_groups(client: Client, command: str) -> dict[str, list[dict[str, Any]]]:
    """What goes under `hooks`, by event."""
    handler = {"type": "command", "command": command, **client.hook_fields}
    groups: dict[str, list[dict[str, Any]]] = {}
    for event, matcher in adapter(client.name).HOOKS:
        groups.setdefault(event, []).append(({"matcher": matcher} if matcher else {}) | {"hooks": [handler]})
    return groups


def server_entry(client: Client, program: Sequence[str]) -> dict[str, Any]:
    entry = {"command": program[0], "args": [*program[1:], "serve"], **client.server_fields}
    if not client.forwards_environment:
        settings = [f"SIDECAR_{name.upper()}" for name in Settings._fields]
        entry["env_vars"] = ["SIDECAR_HOME", "XDG_DATA_HOME", *settings]
    return entry


def program_of(entry: object, subcommand: str) -> list[str]:
    """The words before the subcommand, if this hook or server runs us and nothing else. Otherwise none."""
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
    """Empty for a chain of commands: whoever wrote one has made the entry their own."""
    command = command.removeprefix(_POWERSHELL_OPENING).removesuffix(_POWERSHELL_GUARD).removesuffix("|| true")
    lexer = shlex.shlex(command.replace("2>&1", ""), posix=True, punctuation_chars=";&|")
    lexer.whitespace_split = True
    try:
        words = list(lexer)
    except ValueError:
        return []
    return [] if any(word and not word.strip(";&|") for word in words) else words
