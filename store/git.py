"""Runs git without side effects: no prompts, no locks, no hooks of the repository's choosing, and no network."""

import os
import subprocess
from collections.abc import Sequence

from store import project

TIMEOUT_SECONDS = 120.0
INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
"""The variables that git is not given. A git hook sets them, and they would override the directory that we name."""


def git_program() -> str | None:
    """Finds git on PATH. Windows and its `shutil.which` would look in the current folder first, which is foreign."""
    if project.SYSTEM != "win32":
        from shutil import which

        return which("git")
    folders = (folder.strip('"') for folder in os.get_exec_path())
    programs = (os.path.join(folder, "git.exe") for folder in folders if os.path.isabs(folder))
    return next(filter(os.path.isfile, programs), None)


def git_output(directory: str, *arguments: str, feed: bytes = b"", timeout: float = TIMEOUT_SECONDS) -> bytes | None:
    """Runs git and returns what it printed, or None if it failed or is not installed."""
    try:
        done = subprocess.run(
            _command(directory, arguments),
            input=feed,
            capture_output=True,
            env=_environment(),
            timeout=timeout,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return done.stdout if done.returncode == 0 else None


class BlobReader:
    """Reads objects through one long-lived git process."""

    def __init__(self, directory: str) -> None:
        self._directory = directory
        self._process: subprocess.Popen[bytes] | None = None

    def read(self, name: str) -> bytes | None:
        """Returns an object's contents, or None if the repository lacks it."""
        process = self._process = self._process or subprocess.Popen(
            _command(self._directory, ["cat-file", "--batch"]),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=_environment(),
        )
        assert process.stdin and process.stdout
        process.stdin.write(os.fsencode(name) + b"\n")
        process.stdin.flush()
        header = process.stdout.readline().split()
        if not header:
            self.close()  # Git gives up on a damaged or promised object.
        return process.stdout.read(int(header[-1]) + 1)[:-1] if header and header[-1].isdigit() else None

    def close(self) -> None:
        if self._process:
            self._process.communicate()
            self._process = None


def _command(directory: str, arguments: Sequence[str]) -> list[str]:
    if not (program := git_program() if project.SYSTEM == "win32" else "git"):
        raise FileNotFoundError("git.exe is not on PATH")
    settings = ("-c", "core.fsmonitor=false", "-c", "protocol.allow=never")
    return [program, "-C", directory, "--literal-pathspecs", *settings, *arguments]


def _environment() -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if name not in INHERITED}
    return {**kept, "GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "GIT_NO_LAZY_FETCH": "1"}
