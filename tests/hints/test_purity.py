"""Adds forbidden code to a copy of the project, and runs the project's own contract on it."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hints.summary.compose import DEFAULT_TOKENS
from store.sessions.storage.journal import Journal
from store.settings import Settings

ROOT = Path(__file__).parents[2]
LINT = "import sys; from importlinter.cli import lint_imports; sys.exit(lint_imports(limit_to_contracts=('pure',)))"
REFUSED = {
    "import os": "imports os",
    f"from {Journal.__module__} import Journal": f"imports {Journal.__module__}",
    "def later():\n    import socket": "imports socket",
    "from store.settings import Settings": "imports store.settings",
    "import importlib": "imports importlib",
    "open('notes.txt')": "uses open",
    "__import__('os')": "uses __import__",
    "import posixpath as paths\npaths.exists('a')": "uses posixpath.exists",
    "from datetime import datetime": "uses datetime.datetime",
    "from datetime import date\ndate.today()": "uses today",
}
ALLOWED = "import posixpath\nfrom store.sessions.session import Session\nposixpath.basename(Session().todos.open())"


@pytest.fixture(scope="module")
def violations(tmp_path_factory):
    copy = tmp_path_factory.mktemp("project")
    for package in ("store", "hints", "sidecar", "replays", "tests/support"):
        shutil.copytree(ROOT / package, copy / package, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", copy)
    for number, source in enumerate(REFUSED):
        (copy / f"hints/added_{number}.py").write_text(source)
    (copy / "hints/harmless.py").write_text(ALLOWED)
    (copy / "hints/indirect.py").write_text("import store.code.model.added.leaf")
    (copy / "store/code/model/added").mkdir()
    (copy / "store/code/model/added/__init__.py").write_text("import time")
    (copy / "store/code/model/added/leaf.py").write_text("import os")
    done = subprocess.run(
        [sys.executable, "-c", LINT], cwd=copy, capture_output=True, encoding="utf-8", errors="replace"
    )
    assert done.returncode == 1, done.stdout + done.stderr
    return [line.strip() for line in done.stdout.splitlines() if line.startswith(("hints.", "store."))]


@pytest.mark.parametrize(("number", "violation"), list(enumerate(REFUSED.values())))
def test_a_way_to_a_disk_or_a_clock_is_refused(violations, number, violation):
    assert f"hints.added_{number} {violation}" in violations


def test_io_behind_an_allowed_module_is_refused(violations):
    assert "store.code.model.added.leaf imports os" in violations
    assert "store.code.model.added imports time" in violations


def test_nothing_else_is_refused(violations):
    assert [line for line in violations if "added" not in line] == []


def test_the_summary_knows_its_default_budget_without_reading_the_settings():
    assert Settings().summary_tokens == DEFAULT_TOKENS
