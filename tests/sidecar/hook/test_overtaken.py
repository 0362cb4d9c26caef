"""A warning that a later edit of the same reply has mended is taken back."""

from pathlib import Path

import pytest

from store.sessions.events import Hinted
from tests.support.agents import Claude
from tests.support.indexing import refresh
from tests.support.projects import make_project
from tests.support.transcripts import ClaudeTranscript

FILES = """
--- tax.py
def rate():
    return 1
--- cart.py
from tax import rate

def total():
    return rate()

def refund():
    return -rate()
"""
NEW_PARAMETER = ("tax.py", "rate()", "rate(land)")
TOTAL, REFUND = ("cart.py", " rate()", " rate(1)"), ("cart.py", "-rate()", "-rate(1)")


class Replying(Claude):
    """Makes edits in replies, which it writes to its transcript as the client does."""

    def __init__(self, project, agent_id=""):
        super().__init__(project, agent_id=agent_id)
        self.transcript = own = Path(project.root).with_name("s1.jsonl")
        if agent_id:
            own = own.with_suffix("") / "subagents" / f"agent-{agent_id}.jsonl"
            own.parent.mkdir(parents=True)
        self.log = ClaudeTranscript(own, project.root)

    def reply(self, *edits):
        message, said = self.log.new_id(), []
        for edit in edits:
            call = {"type": "tool_use", "id": self.log.new_id(), "name": "Edit"}
            self.log.write(type="assistant", message={"id": message, "content": [call]})
            file, original = self._replace(*edit)
            fields = {"tool_use_id": call["id"], "transcript_path": str(self.transcript)}
            said.append(self.tool("Edit", {"file_path": file}, tool_response={"originalFile": original}, **fields))
        return said


@pytest.fixture
def project(tmp_path):
    project = make_project(tmp_path / "shop", FILES)
    refresh(project)
    return project


@pytest.mark.parametrize("agent_id", ["", "a1"])
def test_a_warning_is_withdrawn_once_the_same_reply_has_mended_every_use(project, agent_id):
    agent = Replying(project, agent_id)
    warning, halfway, last = agent.reply(NEW_PARAMETER, TOTAL, REFUND)
    assert "2 uses no longer fit" in warning and "mended" not in halfway
    assert "Your later edits have mended what was said above of `rate` (tax.py)." in last
    assert agent.events(Hinted)[-1].rule == "mended"


def test_an_import_that_follows_its_use_withdraws_the_error(project):
    warning, last = Replying(project).reply(("tax.py", "1", "math.pi"), ("tax.py", "def", "import math\ndef"))
    assert "`math` is not imported" in warning
    assert "mended what was said above of tax.py." in last


def test_nothing_is_said_when_the_agent_mends_what_it_has_read_of(project):
    agent = Replying(project)
    agent.reply(NEW_PARAMETER)
    assert "mended" not in "".join(agent.reply(TOTAL, REFUND))


def test_a_file_is_not_called_mended_when_one_error_has_become_another(project):
    _, last = Replying(project).reply(
        ("cart.py", "-rate()", "-LIMIT"), ("cart.py", "import rate", "import rate, LIMIT")
    )
    assert "`LIMIT` is not in tax.py" in last and "mended" not in last
