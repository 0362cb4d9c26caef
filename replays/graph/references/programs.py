"""Finds and runs the programs that references need."""

import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from store.errors import SidecarError

SHOWN_OUTPUT = 500


def program(name: str, remedy: str) -> str:
    """Returns a program's path. `remedy` is the sentence that says how to install it."""
    if (found := shutil.which(name)) is None:
        raise SidecarError(f"The reference needs `{name}`, which is not on the path. {remedy}")
    return found


def output(command: Sequence[str], folder: Path, given: str = "", environment: Mapping[str, str] | None = None) -> str:
    """Runs a program in a folder and returns what it prints. A failure is an error with the end of its complaint."""
    done = subprocess.run(
        command, cwd=folder, input=given, env=environment, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        complaint = (done.stderr or done.stdout).strip()[-SHOWN_OUTPUT:]
        raise SidecarError(f"{Path(command[0]).name} failed on {folder.name}: {complaint}")
    return done.stdout
