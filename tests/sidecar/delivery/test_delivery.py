"""A fault in one source of text is logged, and costs only that text."""

import json
import time
from pathlib import Path

import pytest

from sidecar.hook.process import HookRun
from sidecar.state.logs import log_path
from tests.support.agents import Claude
from tests.support.indexing import refresh
from tests.support.projects import make_project

SHOP = "--- cart.py\ndef total(items): ...\n--- pay.py\nfrom cart import total\ntotal([])\n"


class Unwatched(Claude):
    """Does not insist on a clean log."""

    def deliver(self, payload, installation=""):
        output = HookRun(time.time()).respond(self.client, json.dumps(payload).encode, installation)
        return json.loads(output)["hookSpecificOutput"] if output else {}


@pytest.mark.parametrize(
    "part", ["hints.ranking.survey.survey", "hints.ranking.ranker.gather", "hints.rules.notes.remembered"]
)
def test_a_part_that_raises_costs_neither_the_warning_nor_the_recovery(tmp_path, monkeypatch, part):
    def fail(*_):
        raise RuntimeError("out of order")

    project = make_project(tmp_path, SHOP)
    refresh(project)
    monkeypatch.setattr(part, fail)
    agent = Unwatched(project)
    agent.prompt("Add a rate to the sum")
    assert "pay.py:2" in agent.edit("cart.py", "(items)", "(items, rate)")
    assert "Add a rate to the sum" in agent.compact()
    assert "RuntimeError: out of order" in Path(log_path(project.home)).read_text(encoding="utf-8")
