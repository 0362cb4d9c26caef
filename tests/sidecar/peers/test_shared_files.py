import time
from pathlib import Path

import pytest
from inline_snapshot import snapshot

from store.sessions.events import Edited, SessionKey
from store.sessions.storage import operations
from store.sessions.storage.journal import Journal
from tests.support.agents import Claude, Codex, let_the_clock_tick
from tests.support.indexing import refresh
from tests.support.peers import SHOP, at_work, finish_command, leave_idle, of_others
from tests.support.projects import commit, git, make_project
from tests.support.tools import served

PRICING = "shop/pricing.py"


def rewrite(project, path, old, new):
    file = Path(project.root, path)
    file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))


def test_opening_anothers_uncommitted_change_is_told_once_with_symbols_request_and_age(ann, bob):
    leave_idle(ann, 200)
    assert of_others(bob.read(PRICING)) == snapshot("""\
Another agent (claude session aaaaaaaa) changed shop/pricing.py (with_tax) 3 minutes ago, and that is not committed.\
 Take care not to undo or commit its work. Its task, which is not yours: "Raise the tax rate to twenty percent."\
""")
    assert of_others(bob.read(PRICING) + bob.edit(PRICING, "100", "200")) == ""


def test_the_request_is_the_one_that_led_to_the_change(ann, bob):
    ann.prompt("Rename the heading of the report.")
    ann.prompt("go on")
    ann.edit("shop/report.py", "Sales", "Takings")
    ann.prompt("anything left?")
    assert '"Rename the heading of the report."' in bob.read("shop/report.py")
    assert '"Raise the tax rate to twenty percent."' in bob.read(PRICING)


def test_the_owner_is_told_once_who_changed_its_file(ann, bob):
    assert "with_tax" in of_others(bob.edit(PRICING, "100", "200"))
    told = ann.read("README.md")
    assert of_others(told) == snapshot("""\
Another agent (gemini session bbbbbbbb) changed shop/pricing.py (discount) moments ago, after you edited it. Read \
again before editing. Its task, which is not yours: "Double the discount."\
""")
    assert "Changed on disk" not in told
    bob.edit(PRICING, "200", "300")
    assert ann.prompt("go on") == ""


def test_a_reader_is_told_who_changed_the_file_since(ann, bob):
    bob.read("shop/cart.py")
    ann.edit("shop/cart.py", "len(prices)", "len(list(prices))")
    assert "changed shop/cart.py (count) moments ago, after you read it." in bob.read("README.md")


def test_overwriting_anothers_uncommitted_change_is_told_once(project, ann):
    bob = at_work(Claude, project, "other", "Double the discount.")
    stale = git(project.root, "show", "HEAD:shop/pricing.py") + "\n"
    assert of_others(bob.write("shop/pricing.py", stale.replace("100", "200"))) == snapshot("""\
You have undone what another agent (claude session aaaaaaaa) changed in shop/pricing.py (with_tax) moments ago. Tell \
the user. Its task, which is not yours: "Raise the tax rate to twenty percent."\
""")
    assert of_others(bob.edit("shop/pricing.py", "200", "300")) == ""


@pytest.mark.parametrize("command", ["rm shop/rates.py", "mv shop/rates.py shop/taxes.py"])
def test_deleting_anothers_new_file_undoes_its_work_and_moving_it_does_not(ann, bob, command):
    ann.write("shop/rates.py", "RATE = 20\n")
    assert ("You have undone" in bob.run(command)) == command.startswith("rm")


@pytest.mark.parametrize("is_committed", [False, True])
def test_overwriting_a_change_that_was_committed_or_discarded_is_no_news(project, ann, is_committed):
    stale = git(project.root, "show", "HEAD:shop/pricing.py") + "\n"
    commit(project.root) if is_committed else git(project.root, "checkout", ".")
    other = at_work(Claude, project, "other", "Double the discount.")
    assert of_others(other.write("shop/pricing.py", stale.replace("100", "200"))) == ""


def test_files_that_nobody_shares_cause_no_hint(ann, bob):
    assert of_others(bob.read("shop/cart.py") + bob.edit("shop/report.py", "Sales", "Sums") + ann.read(PRICING)) == ""


@pytest.mark.parametrize("undo", [commit, lambda root: git(root, "checkout", "."), lambda root: git(root, "stash")])
def test_a_change_that_the_user_committed_or_discarded_is_no_news(project, bob, undo):
    undo(project.root)
    assert of_others(bob.read(PRICING) + bob.edit(PRICING, "round(", "int(")) == ""


def test_only_the_symbols_changed_since_the_last_commit_are_named(project, ann, bob):
    commit(project.root)
    ann.edit(PRICING, "100", "150")
    assert "shop/pricing.py (discount) moments" in bob.read(PRICING)


def test_a_change_outlasts_the_users_edit_elsewhere_in_the_file_but_not_its_undoing(project, ann, bob):
    rewrite(project, PRICING, "100", "101")
    assert "(with_tax)" in of_others(bob.read(PRICING))
    rewrite(project, PRICING, "1.20", "1.19")
    assert of_others(Claude(project, "third").read(PRICING)) == ""


def test_line_ends_that_git_converts_do_not_make_a_change_uncommitted(project, ann, bob):
    git(project.root, "config", "core.autocrlf", "true")
    rewrite(project, PRICING, "\n", "\r\n")
    ann.edit(PRICING, "1.20", "1.21")
    commit(project.root)
    ann.edit(PRICING, "100", "150")
    assert "shop/pricing.py (discount) moments" in bob.read(PRICING)


def test_an_ended_session_causes_no_hint_until_it_is_resumed(ann, bob):
    assert ann.end() == ""
    assert of_others(bob.read(PRICING)) == ""
    ann.start("resume")
    assert of_others(bob.read(PRICING))


def test_an_idle_session_causes_no_hint_unless_its_subagent_is_at_work(project, ann, bob):
    leave_idle(ann, operations.IDLE_SECONDS + 1)
    assert of_others(bob.read(PRICING)) == ""
    Claude(project, ann.key.session_id, "helper").read("README.md")
    assert of_others(bob.read(PRICING))


def test_ones_own_subagents_are_no_strangers_but_anothers_are(project, ann, bob):
    helper = Claude(project, ann.key.session_id, "helper")
    bob.edit("README.md", "A shop", "The shop")
    said = helper.read(PRICING) + helper.edit("shop/cart.py", "len(", "1 + len(") + ann.read("shop/cart.py")
    assert of_others(said) == ""
    assert "(claude session aaaaaaaa) changed shop/cart.py (count)" in bob.read("shop/cart.py")


def test_without_git_nothing_is_said_of_commits(tmp_path):
    project = make_project(tmp_path / "plain", SHOP, with_git=False)
    at_work(Claude, project, "first", "Raise the tax.").edit(PRICING, "1.19", "1.20")
    told = of_others(Claude(project, "second").read(PRICING))
    assert "(with_tax)" in told and "committed" not in told


def test_hints_off_silences_it(bob, monkeypatch):
    monkeypatch.setenv("SIDECAR_HINTS", "off")
    assert bob.read(PRICING) == ""


@pytest.mark.anyio
async def test_looking_a_symbol_up_counts_as_opening_its_file(project, bob):
    refresh(project)
    async with served(project) as call:
        bob.announce("understand", symbol="with_tax")
        assert "Another agent (claude session aaaaaaaa)" in await call("understand", symbol="with_tax")


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize("command", ["pytest -q", "python build.py"])
def test_an_edit_made_while_anothers_command_runs_stays_its_authors(project, ann, command, is_first):
    """Whichever of the two hooks reaches the journal first."""
    runner = at_work(Claude, project, "runner", "Check the build.")
    runner.edit("README.md", "A shop", "The shop")
    let_the_clock_tick(project.root)
    began = time.time()
    file, original = ann._replace("shop/pricing.py", "def with_tax(cents)", "def with_tax(cents, land)")
    hooks = [
        lambda: finish_command(runner, command, began),
        lambda: ann.tool("Edit", {"file_path": file}, tool_response={"originalFile": original}),
    ]
    said = [hook() for hook in (hooks if is_first else hooks[::-1])]
    assert list(runner.session().edits.files) == ["README.md"]
    assert command != "pytest -q" or "no longer fit" not in said[not is_first]
    assert runner.stop() == ("", "")
    assert "runner" not in said[is_first] + ann.prompt("go on")
    told = of_others(Claude(project, "third").read(PRICING))
    assert "session aaaaaaaa" in told and "runner" not in told


def test_a_file_that_another_deletes_during_a_command_is_not_that_commands(project, ann):
    runner = at_work(Claude, project, "runner", "Check the build.")
    began = time.time()
    ann.run("rm shop/report.py")
    runner.read("README.md")
    finish_command(runner, "python build.py", began)
    assert runner.events(Edited) == []


@pytest.mark.parametrize("change", [lambda it: it.run("sed -i s/len/sum/ shop/cart.py"), None])
def test_an_edit_on_top_of_anothers_does_not_take_in_its_symbols(project, ann, change):
    codex = at_work(Codex, project, "codex", "Count differently.")
    codex.read("shop/cart.py")
    ann.edit("shop/cart.py", "sum(prices)", "sum(prices, 0)")
    change(codex) if change else codex.edit("shop/cart.py", "len(", "sum(")
    assert codex.session().edits.files["shop/cart.py"]["symbols"] == {"count": "modified"}


def test_finding_the_company_reads_only_indexes(project):
    statement, row = next(operations.company(SessionKey("any"), 0))
    with Journal(project) as journal:
        plan = [step[3] for step in journal.connection.execute(f"EXPLAIN QUERY PLAN {statement}", row)]
    assert [step for step in plan if step.startswith("SCAN")] == []
    assert any("entries_with_edits" in step for step in plan)
