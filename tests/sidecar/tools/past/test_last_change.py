import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from sidecar.tools.past import last_change
from store.memory.recall.cache import index_path
from tests.support.agents import Claude
from tests.support.past import SHOP, change
from tests.support.projects import git, make_project
from tests.support.tools import ask, ask_json, served


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path / "shop", SHOP)


def line_on(project, symbol):
    return ask(project, "understand", symbol=symbol).partition("last recorded edit: ")[2]


def test_understand_names_the_last_session_that_changed_the_symbol(project):
    assert "last_change" not in ask_json(project, "understand", symbol="pay")
    change(project, "one", "Pay less", "refunds.py", "return 1", "return 0.5")
    agent = Claude(project, "two")
    agent.prompt("Pay nothing for gift cards")
    agent.prompt("yes, go on")
    agent.edit("refunds.py", "return 0.5", "return 0")
    change(project, "three", "Cancel for free", "refunds.py", "return 2", "return 3")
    line = f"last recorded edit: session two changed it on {date.today()}, after its prompt: Pay nothing for gift cards"
    assert line in ask(project, "understand", symbol="pay").splitlines()
    assert "last recorded edit" not in ask(project, "understand", symbol="rate")


@pytest.mark.parametrize("how", ["by hand", "by a command", "by an edit"])
def test_an_edit_that_was_undone_is_said_to_be(project, how):
    agent = change(project, "s", "Pay less", "refunds.py", "return 1", "return 0")
    if how == "by hand":
        agent.edit("refunds.py", "return 2", "return 3")
        git(project.root, "checkout", "refunds.py")
        assert "(the file is back as it was before)" in line_on(project, "cancel")
    elif how == "by a command":
        agent.run("git checkout refunds.py")
    else:
        agent.edit("refunds.py", "return 0", "return 1")
    assert "(the file is back as it was before)" in line_on(project, "pay")


def test_a_change_that_no_session_recorded_is_admitted(project):
    change(project, "s", "Pay less", "refunds.py", "return 1", "return 0")
    file = Path(project.root, "refunds.py")
    file.write_text(file.read_text(encoding="utf-8").replace("return 0", "return 7"), encoding="utf-8")
    change(project, "later", "Cancel for free", "refunds.py", "return 2", "return 3")
    assert "(the file has changed since)" in line_on(project, "pay")
    assert "since" not in line_on(project, "cancel")


def test_a_renamed_symbol_is_not_called_new_and_a_moved_file_keeps_its_line(project):
    change(project, "s", "Call it VAT", "tax.py", "def rate", "def vat")
    git(project.root, "mv", "tax.py", "levy.py")
    assert line_on(project, "vat").startswith(f"session s added it in place of rate on {date.today()}, after")


def test_an_index_that_is_behind_or_busy_is_admitted(project, monkeypatch):
    unknown = "not known, as past sessions are still being indexed"
    change(project, "s", "Lower the tax", "tax.py", "20", "19")
    with monkeypatch.context() as patch:
        patch.setattr(last_change, "SECONDS", -1)
        assert line_on(project, "rate") == unknown
    with closing(sqlite3.connect(index_path(project))) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert line_on(project, "rate") == unknown
    assert line_on(project, "rate").startswith("session s changed it")


@pytest.mark.anyio
async def test_an_agent_is_told_that_the_edit_was_its_own(project):
    agent = change(project, "s", "Lower the tax", "tax.py", "20", "19")
    async with served(project) as call:
        text = await call("understand", agent.announce("understand", symbol="rate"), symbol="rate")
    assert "last recorded edit: this session changed it" in text
