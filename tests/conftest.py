import gc
import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

OWN_VARIABLES = (
    "SIDECAR_", "CLAUDE", "GEMINI_", "CODEX_", "COPILOT_", "OPENCODE_", "FACTORY_", "QWEN_", "ANTHROPIC_", "GIT_",
    "XDG_", "TIKTOKEN_", "VSCODE_",
)  # fmt: skip


@pytest.fixture(autouse=True)
def scratch_home(tmp_path_factory, monkeypatch):
    """No test sees the settings, state or sessions of the person who runs it."""
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(OWN_VARIABLES):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")  # On Windows, the system's settings convert line ends.
    monkeypatch.setenv("SIDECAR_HOME", str(home / "state"))
    return home


@pytest.fixture(autouse=True)
def small_heap():
    """The indexer collects garbage at each refresh, which would otherwise walk all that earlier tests have kept."""
    gc.collect()
    gc.freeze()


@pytest.fixture
def anyio_backend():
    return "asyncio"
