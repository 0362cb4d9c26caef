"""Small projects, written as one string in which `--- path` starts each file."""

import re
import subprocess
from pathlib import Path
from textwrap import dedent

from store.project import find_project


def split_files(text):
    parts = re.split(r"^--- (.+)\n", dedent(text), flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def write_files(root, text):
    for path, content in split_files(text).items():
        file = Path(root, path)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode())


def git(root, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main"]
    return subprocess.run(["git", *identity, *arguments], cwd=root, check=True, capture_output=True).stdout.decode()


def commit(root, message="change"):
    git(root, "add", "-A")
    git(root, "commit", "-q", "--allow-empty", "-m", message)
    return git(root, "rev-parse", "HEAD").strip()


def make_project(root, text, *, with_git=True):
    Path(root).mkdir(parents=True, exist_ok=True)
    write_files(root, text)
    if with_git:
        git(root, "init", "-q")
        commit(root, "start")
    return find_project(str(root))
