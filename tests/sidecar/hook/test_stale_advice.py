"""Advice that an earlier step of the same session has made untrue or unsafe."""

import sys

import pytest

from store.sessions.events import Edited
from tests.support.agents import Claude, let_the_clock_tick
from tests.support.indexing import refresh
from tests.support.projects import commit, git, make_project, write_files

FILES = """
--- cart.py
def total(prices):
    return sum(prices)
--- test_cart.py
import unittest

from cart import total


class Cart(unittest.TestCase):
    def test_total(self):
        self.assertEqual(total([1, 2]), 3)
"""
TESTS = f"{sys.executable} -B -m unittest test_cart"


@pytest.fixture
def agent(tmp_path):
    project = make_project(tmp_path / "shop", FILES)
    refresh(project)
    let_the_clock_tick(tmp_path)
    agent = Claude(project)
    agent.start()
    agent.prompt("Make the total skip missing prices")
    return agent


def test_tests_that_follow_a_here_document_count_as_run(agent):
    agent.run(TESTS)
    agent.run(f"cat >> cart.py <<'EOF'\nRATE = 19\nEOF\n{TESTS} 2>&1 | tail -n 3")
    assert "since its tests" not in agent.run("git add -A")
    agent.edit("cart.py", "19", "7")
    assert "changed since it last ran" in agent.compact()


def test_a_command_that_could_not_start_is_not_recommended(agent):
    agent.run(TESTS)
    agent.run("absent-launcher run pytest")
    agent.edit("cart.py", "sum(prices)", "sum(filter(None, prices))")
    text = agent.compact()
    assert f"Run `{TESTS}`" in text
    assert "absent-launcher" not in text


@pytest.mark.parametrize("command", ["git checkout .", "git restore .", "git reset --hard", "git checkout -- . && ls"])
@pytest.mark.parametrize("is_own_edit", [True, False], ids=["the agent's edit", "an earlier edit"])
def test_the_agents_own_revert_is_no_change_behind_its_back(agent, command, is_own_edit):
    if is_own_edit:
        agent.edit("cart.py", "sum(", "max(")
    else:
        write_files(agent.project.root, "--- cart.py\ndef total(prices):\n    return 0\n")
    agent.read("cart.py")
    let_the_clock_tick(agent.project.home)
    assert "Changed on disk" not in agent.run(command) + agent.run("ls") + agent.prompt("Now try it another way")


def test_a_reverted_file_is_not_owed_a_test_run(agent):
    agent.run(TESTS)
    agent.edit("cart.py", "sum(", "max(")
    agent.edit("cart.py", "max(", "sum(")
    assert "since its tests" not in agent.run("git add -A")


def test_no_text_offers_more_of_a_dangerous_line_than_its_test(agent):
    agent.edit("cart.py", "sum(", "max(")
    commit(agent.project.root, "wrong")
    agent.run(f"git checkout cart.py && git stash -q && {TESTS}; git stash pop -q")
    summary = agent.compact()
    assert f"## Still failing\n- `{TESTS}`" in summary
    agent.edit("cart.py", "max(", "sum(")
    agent.run(f"git checkout test_cart.py && {TESTS} && git commit -qam right")
    later = Claude(agent.project, "s2")
    said = later.start() + later.edit("cart.py", "sum(", "min(")
    assert f"Tests passed with `{TESTS}`" in said
    assert not any(word in summary + said for word in ("git checkout", "git stash", "git commit"))


@pytest.mark.parametrize("kind", ["autocrlf", "sha256", "ident"])
def test_contents_that_git_hashes_differently_are_edited_only_when_they_change(tmp_path, kind):
    root = tmp_path / "shop"
    root.mkdir()
    git(root, "init", "-q", *["--object-format=sha256"] * (kind == "sha256"))
    git(root, "config", "core.autocrlf", str(kind == "autocrlf"))
    attributes = "--- .gitattributes\n*.py ident\n" * (kind == "ident")
    project = make_project(root, f"{attributes}--- cart.py\n# $Id$\ndef total(prices):\n    return sum(prices)\n")
    (root / "cart.py").unlink()
    git(root, "checkout", "cart.py")
    let_the_clock_tick(tmp_path)
    agent = Claude(project)
    agent.start()

    agent.run("sed -i s/absent/other/ cart.py")
    assert not agent.events(Edited)
    agent.run("sed -i s/sum/max/ cart.py")
    assert "total" in [symbol.key for edit in agent.events(Edited) for symbol in edit.symbols]
    if kind != "ident":
        agent.run("sed -i s/max/sum/ cart.py")
        assert agent.session().edits.is_reverted("cart.py")
