"""What the agent and the user are told when the agent shows a sign of finishing, and when it ends its turn."""

from pathlib import Path

import pytest

from tests.support.agents import Claude, Codex, Gemini
from tests.support.indexing import refresh
from tests.support.projects import commit, make_project, write_files

SHOP = """
--- pricing.py
def with_tax(cents):
    return cents


def discount(cents):
    return cents
--- cart.py
from pricing import discount, with_tax

with_tax(1)
discount(1)
"""
SILENCE = ("", "")
COMMIT = "git -c user.name=a -c user.email=a@example.com commit -qam work"


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path, SHOP)


def break_a_call(agent, name="with_tax"):
    agent.prompt(f"Give {name} a country.")
    assert "cart.py" in agent.edit("pricing.py", f"def {name}(cents):", f"def {name}(cents, country):")


@pytest.mark.parametrize("client", [Claude, Gemini, Codex])
def test_broken_code_continues_the_turn_once_and_is_then_shown_to_the_user(project, client):
    agent = client(project)
    break_a_call(agent)
    told, shown = agent.stop("All done.")
    assert "cart.py:3" in told and "`country`" in told and shown == ""
    told, shown = agent.stop("I leave it.", continued=True)
    assert told == "" and "1 place still broken: cart.py:3" in shown and "\n" not in shown
    agent.prompt("What time is it?")
    assert agent.stop() == SILENCE


@pytest.mark.parametrize("client", [Claude, Gemini, Codex])
def test_a_clean_finish_is_silent(project, client):
    agent = client(project)
    assert agent.stop() == SILENCE
    break_a_call(agent)
    agent.edit("cart.py", "with_tax(1)", "with_tax(1, 'de')")
    assert agent.stop() == SILENCE


def test_a_finding_that_is_mended_after_the_continuation_or_by_the_user_is_not_shown(project):
    agent = Claude(project)
    break_a_call(agent)
    assert agent.stop()[0]
    cart = Path(project.root, "cart.py")
    cart.write_text(cart.read_text(encoding="utf-8").replace("with_tax(1)", "with_tax(1, 'de')"), encoding="utf-8")
    assert agent.stop(continued=True) == SILENCE


def test_one_finding_never_continues_twice_though_it_moves_and_the_context_is_compacted(project):
    agent = Claude(project)
    break_a_call(agent)
    agent.stop()
    agent.stop(continued=True)
    agent.compact()
    agent.prompt("Add a comment.")
    agent.edit("cart.py", "from pricing", "# The cart.\nfrom pricing")
    told, shown = agent.stop()
    assert told == "" and "cart.py:4" in shown
    break_a_call(agent, "discount")
    told, _ = agent.stop()
    assert "`discount`" in told and "`with_tax`" not in told


def test_a_turn_is_continued_only_once_even_for_a_new_finding(project):
    agent = Claude(project)
    break_a_call(agent)
    agent.stop()
    agent.edit("pricing.py", "def discount(cents):", "def discount(cents, code):")
    told, shown = agent.stop(continued=True)
    assert told == "" and "2 places still broken" in shown


def test_a_question_to_the_user_is_not_interrupted_and_the_finding_waits(project):
    agent = Claude(project)
    break_a_call(agent)
    told, shown = agent.stop("Which country should the cart pass?\n\n1. The buyer's\n2. The shop's")
    assert told == "" and "cart.py:3" in shown
    agent.prompt("1")
    assert "cart.py:3" in agent.stop("Noted, all done.")[0]


@pytest.mark.parametrize(("setting", "is_shown"), [("show", True), ("off", False)])
def test_the_setting_keeps_the_turn_from_being_continued(project, monkeypatch, setting, is_shown):
    monkeypatch.setenv("SIDECAR_FINISH_CHECK", setting)
    agent = Claude(project)
    break_a_call(agent)
    told, shown = agent.stop()
    assert (told, bool(shown)) == ("", is_shown)


def test_what_the_user_or_another_session_broke_is_not_this_sessions(project):
    break_a_call(Claude(project, "other"))
    agent = Claude(project)
    agent.write("notes.py", "NOTE = 1\n")
    assert agent.stop() == SILENCE


def test_what_a_subagent_broke_continues_its_parent(project):
    parent = Claude(project)
    parent.prompt("Delegate it.")
    Claude(project, agent_id="a1").edit("pricing.py", "def with_tax(cents):", "def with_tax(cents, country):")
    assert "cart.py:3" in parent.stop()[0]


def test_our_text_is_not_taken_for_the_users_when_the_client_sends_it_as_a_prompt(project):
    agent = Gemini(project)
    break_a_call(agent)
    assert agent.prompt(agent.stop()[0]) == ""
    assert "Before you finish" not in agent.compact()


def test_two_installations_continue_a_turn_once(project):
    agent = Claude(project)
    break_a_call(agent)
    payload = agent.payload("Stop", last_assistant_message="Done.", stop_hook_active=False)
    assert agent.respond(payload, "settings")["hookSpecificOutput"]
    assert agent.respond(payload, "plugin") == {}
    assert "still broken" in agent.stop(continued=True)[1]


def test_a_commit_recalls_the_broken_code_once_and_the_end_of_the_turn_still_knows_it(project):
    agent = Claude(project)
    break_a_call(agent)
    assert "cart.py:3" in agent.run(COMMIT)
    assert agent.run(f"{COMMIT} --allow-empty") == ""
    assert "cart.py:3" in agent.stop()[0]


@pytest.fixture
def documented(project):
    """A project whose manual spells a setting that the agent is about to rename."""
    write_files(
        project.root, "--- config.py\nMAX_CART_ITEMS = 5\n--- docs/cart.md\nSet `MAX_CART_ITEMS` to limit it.\n"
    )
    commit(project.root)
    refresh(project)
    return project


def rename_the_setting(project):
    agent = Claude(project)
    agent.prompt("Rename the limit.")
    assert "docs/cart.md" not in agent.edit("config.py", "MAX_CART_ITEMS", "CART_LIMIT")
    return agent


def complete_the_plan(agent):
    return agent.tool("TodoWrite", {"todos": [{"content": "Rename it", "status": "completed"}]}, tool_response={})


def pass_the_tests(agent):
    return agent.tool("Bash", {"command": "pytest -q"}, tool_response={"stdout": "1 passed in 0.1s"})


@pytest.mark.parametrize("sign", [complete_the_plan, pass_the_tests, lambda agent: agent.run(COMMIT)])
def test_a_likely_finding_waits_for_a_sign_of_finishing_and_is_said_once(documented, sign):
    agent = rename_the_setting(documented)
    assert "docs/cart.md" not in agent.run("ls")
    assert "Possibly left undone:\n- docs/cart.md" in sign(agent)
    agent.edit("config.py", "= 5", "= 6")
    assert "docs/cart.md" not in pass_the_tests(agent)


def test_a_likely_finding_is_shown_to_the_user_and_never_continues_a_turn(documented):
    told, shown = rename_the_setting(documented).stop()
    assert told == "" and "possibly left undone: docs/cart.md" in shown


def test_a_break_that_was_stashed_for_a_test_run_counts_again_once_it_is_back(project):
    agent = Claude(project)
    break_a_call(agent)
    agent.run("git -c user.name=a -c user.email=a@example.com stash -q")
    agent.tool("Bash", {"command": "pytest"}, tool_response={"stdout": "1 passed in 0.1s"})
    assert not agent.session().contracts.open()
    agent.run("git stash pop -q")
    assert "cart.py:3" in agent.stop()[0]


def test_a_leftover_is_shown_to_the_user_though_the_agent_has_committed(tmp_path):
    project = make_project(tmp_path, '--- app.py\nURL = env["DB_URL"]\n--- README.md\nSet DB_URL.\n')
    agent = Claude(project)
    agent.prompt("Rename the variable.")
    agent.edit("app.py", "DB_URL", "DATABASE_URL")
    agent.run(COMMIT)
    assert "1 place possibly left undone: README.md:1" in agent.stop()[1]


@pytest.mark.parametrize(("pages", "ending"), [(6, "`DB_URL`"), (15, "no symbol for the rest")])
def test_the_places_of_a_leftover_are_all_listed_or_else_the_way_to_them(tmp_path, pages, ending):
    docs = "".join(f"--- p{number}.md\nSet DB_URL.\n" for number in range(pages))
    refresh(project := make_project(tmp_path, f'--- app.py\nURL = env["DB_URL"]\n{docs}'))
    agent = Claude(project)
    agent.edit("app.py", "DB_URL", "DATABASE_URL")
    told = agent.run(COMMIT)
    assert told.endswith(ending) and (" more: " in told) == (pages > 12)
