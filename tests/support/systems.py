"""What a test may lack on another system, and stand-ins for the ways in which Windows and macOS differ from Linux."""

import errno
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unicodedata import normalize

import psutil
import pytest

from store import project
from store.code.model import text

LONG_AGO = 1_000_000_000.5

removes_open_files = pytest.mark.skipif(sys.platform == "win32", reason="deletes or moves open files")


def bash(command, cwd, check=False):
    """Runs a command line as an agent's shell would, or skips the test where there is no bash."""
    program = shutil.which("bash")
    if sys.platform == "win32":  # The bash on its PATH is usually that of WSL, which sees other paths.
        beside_git = (folder / "bin/bash.exe" for folder in Path(shutil.which("git")).parents)
        program = next(filter(Path.exists, beside_git), None)
        command = f'python3() {{ {shlex.quote(Path(sys.executable).as_posix())} "$@"; }}\n{command}'
    if not program:
        pytest.skip("needs bash")
    if sys.platform == "darwin" and "sed -i" in command and shutil.which("sed") == "/usr/bin/sed":
        pytest.skip("needs GNU sed first on the PATH")
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    return subprocess.run([program, "-c", command], cwd=cwd, check=check, **output)


def symlink(link, target):
    """Makes a link, or skips the test where that takes a privilege."""
    try:
        Path(link).symlink_to(target, Path(target).is_dir())
    except OSError:
        if sys.platform != "win32":
            raise
    if not os.path.islink(link):  # Wine reports success, and makes none.
        pytest.skip("needs the right to make symbolic links")


def remove_tree(folder):
    """Deletes a folder if it is there. Git's objects are read-only, which keeps Windows from deleting them."""
    for file in Path(folder).glob("**/objects/*/*"):
        file.chmod(0o700)
    if os.path.exists(folder):
        shutil.rmtree(folder)


def give_creation_times(monkeypatch):
    """Makes `st_ctime` a time of creation, as on Windows. All files were created long ago."""

    def with_creation_time(stat):
        def patched(*arguments, **options):
            status = stat(*arguments, **options)
            fields = {name: getattr(status, name) for name in dir(status) if name.startswith("st_")}
            return SimpleNamespace(**fields | {"st_ctime": LONG_AGO, "st_ctime_ns": int(LONG_AGO * 1e9)})

        return patched

    monkeypatch.setattr(text, "HAS_CHANGE_TIME", False)
    for name in ("stat", "lstat"):
        monkeypatch.setattr(os, name, with_creation_time(getattr(os, name)))


def ignore_case(monkeypatch):
    """Makes `stat` find a file whatever the case and the encoding of accents in its path, as on macOS."""
    if sys.platform == "win32":
        pytest.skip("imitates macOS with POSIX paths")

    def found(path):
        folder, name = os.path.split(path)
        if not name:
            return folder if folder == "/" else found(folder)
        folder = found(folder)
        names = {normalize("NFD", each).lower(): each for each in os.listdir(folder)}
        return os.path.join(folder, names.get(normalize("NFD", name).lower(), name))

    def ignoring_case(stat):
        def patched(path, **options):
            try:
                return stat(path, **options)
            except FileNotFoundError:
                return stat(found(os.path.abspath(path)), **options)

        return patched

    monkeypatch.setattr(project, "SYSTEM", "darwin")
    for name in ("stat", "lstat"):
        monkeypatch.setattr(os, name, ignoring_case(getattr(os, name)))


def keep_open_files(monkeypatch):
    """Refuses to delete, move or replace a file that this process has open, as Windows does."""

    def refusing(operation):
        def patched(*paths, **options):
            opened = {file.path for file in psutil.Process().open_files()}
            for path in opened.intersection(map(os.path.realpath, paths)):
                error = PermissionError(errno.EACCES, "The file is being used by another process", path)
                error.winerror = 32
                raise error
            return operation(*paths, **options)

        return patched

    if sys.platform == "win32":
        return
    for name in ("remove", "rename", "replace"):
        monkeypatch.setattr(os, name, refusing(getattr(os, name)))
