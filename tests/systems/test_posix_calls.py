"""What can be held about other systems without running on them."""

import ast
from pathlib import Path

REPOSITORY = Path(__file__).parents[2]
POSIX_ONLY = {"fork", "forkpty", "fcntl", "flock", "lockf", "multiprocessing", "ProcessPoolExecutor", "preexec_fn"}


def names_in(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        for field in ("id", "attr", "arg", "module", "name"):
            if isinstance(name := getattr(node, field, None), str):
                yield from name.split(".")


def test_nothing_forks_or_takes_a_posix_lock():
    files = [file for package in ("store", "hints", "sidecar") for file in (REPOSITORY / package).rglob("*.py")]
    assert files
    assert {file: found for file in files if (found := POSIX_ONLY.intersection(names_in(file)))} == {}
