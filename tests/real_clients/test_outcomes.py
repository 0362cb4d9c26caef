"""Commands whose outcome a real client does not hand to the hook that follows them."""

import pytest

from tests.real_clients.agents import Claude, Codex, CodexInCodeMode, Gemini
from tests.support.projects import write_files

pytestmark = pytest.mark.clients

SUITE = """
--- wait.py
import os
import time
from pathlib import Path

for _ in range(500):
    time.sleep(0.2)
    try:
        os.kill(int(Path(".git/slow.pid").read_text()), 0)
    except (FileNotFoundError, ValueError):
        continue
    except ProcessLookupError:
        break
time.sleep(2)
--- test_slow.py
import os
import time
import unittest


class Slow(unittest.TestCase):
    def test_waits(self):
        with open(".git/slow.pid", "w") as file:
            file.write(str(os.getpid()))
        time.sleep(2)
        self.assertEqual(1, 2)
--- test_loud.py
import unittest


class Loud(unittest.TestCase):
    def test_talks(self):
        print("\\n".join(map(str, range(20_000))), flush=True)
        self.assertEqual(3, 4)
"""
SLOW = "python3 -B -m unittest test_slow"


def still_failing(agent, *steps):
    """Plays a turn that ends in a compaction, and returns that section of what the model is then told."""
    write_files(agent.project.root, SUITE)
    agent.sidecar("install", agent.name)
    patience = {"yield_time_ms": 30_000} if agent.name == "codex" else {}
    waiting = agent.shell("python3 -B wait.py", **patience)  # It ends once the client has collected the slow test.
    agent.converse("Run the tests, and tell me what they say.", *steps, waiting)
    filling = agent.shell("echo full")._replace(tokens=agent.full_context)
    agent.converse("go on", filling, agent.shell("echo last"), resume=True)
    summary = agent.model.after_compaction().rpartition("# Where this session stands")[2]
    return summary.partition("## Still failing")[2].partition("##")[0]


@pytest.mark.parametrize("agent", [Claude], indirect=True)
def test_a_failure_in_the_background_or_at_the_end_of_saved_output_is_listed(agent):
    loud = agent.shell("python3 -B -m unittest test_loud 2>&1 | tail -n 15000")
    failing = still_failing(agent, agent.shell(SLOW, run_in_background=True), loud)
    assert "test_slow.Slow.test_waits" in failing
    assert "test_loud.Loud.test_talks" in failing


@pytest.mark.parametrize("agent", [Codex, CodexInCodeMode], indirect=True)
def test_a_command_that_outlasts_its_yield_is_listed_when_it_fails(agent):
    assert "test_slow.Slow.test_waits" in still_failing(agent, agent.shell(SLOW, yield_time_ms=300))


@pytest.mark.parametrize("agent", [Gemini], indirect=True)
def test_a_command_in_the_background_does_not_settle_a_failure(agent):
    assert "test_slow.Slow.test_waits" in still_failing(agent, agent.shell(SLOW), agent.shell(SLOW, is_background=True))
