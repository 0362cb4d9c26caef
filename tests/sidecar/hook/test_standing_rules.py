"""Rules that act: reminders, notes for later sessions, and the briefing of subagents."""

import json

import pytest

from hints.ranking.prohibitions import is_forbidden
from store.code.query.reader import open_index
from store.memory.erasing import erase_note, erase_session
from store.memory.notebook import Notebook
from store.sessions.events import Answered
from store.sessions.storage.journal import Journal
from tests.support.agents import Claude, Codex, Gemini
from tests.support.indexing import refresh
from tests.support.projects import make_project

FILES = {
    "shop/tax.py": "TAX_RATES = {'de': 19}\n\n\ndef with_tax(price):\n    return price * 2\n",
    "shop/cart.py": "def total():\n    return 1\n",
    "migrations/first.py": "STEP = 1\n",
}
RULE = "From now on, never edit shop/tax.py."
every_client = pytest.mark.parametrize("client", [Claude, Codex, Gemini])


@pytest.fixture
def project(tmp_path):
    project = make_project(tmp_path / "shop", "".join(f"--- {path}\n{text}" for path, text in FILES.items()))
    refresh(project)
    return project


def notice_of(agent, prompt):
    event = "BeforeAgent" if agent.client == "gemini" else "UserPromptSubmit"
    return agent.respond(agent.payload(event, prompt=prompt, prompt_id=f"p{len(agent.events())}")).get(
        "systemMessage", ""
    )


def opening_of(client, project, session_id):
    agent = client(project, session_id)
    return agent.start() + agent.prompt("hello")


def notes_of(project):
    with Journal(project) as journal:
        return Notebook(journal, open_index(project)).everything()


@every_client
def test_a_rule_is_said_again_at_the_first_read_and_at_an_edit(project, client):
    agent = client(project)
    agent.prompt("Add discounts. Do not change the rates in tax.py.")
    assert "«" not in agent.read("shop/cart.py")
    assert "On shop/tax.py, the user said:\n- «Do not change the rates in tax.py.»" in agent.read("shop/tax.py")
    assert "«" not in agent.read("shop/tax.py")
    assert "You edited shop/tax.py. Check that against what the user said:" in agent.edit("shop/tax.py", "19", "20")
    assert "«" not in agent.edit("shop/tax.py", "20", "21")
    agent.compact()
    assert "«Do not change" in agent.read("shop/tax.py")


def test_a_rule_on_a_symbol_is_said_only_where_that_symbol_is(project):
    agent = Claude(project)
    agent.prompt("Never change TAX_RATES.")
    assert "«" not in agent.read("shop/tax.py", 4, 5) + agent.edit("shop/tax.py", "* 2", "* 3")
    assert "«Never change TAX_RATES.»" in agent.read("shop/tax.py")
    assert "«Never change TAX_RATES.»" in agent.edit("shop/tax.py", "19", "20")


def test_an_exception_is_quoted_with_its_rule_and_a_withdrawn_rule_is_silent(project):
    agent = Claude(project)
    agent.prompt("Never touch the migrations.")
    agent.prompt("You can add one migration.")
    assert "«Never touch the migrations.», and later «You can add one migration.»" in agent.read("migrations/first.py")
    agent.prompt("Forget what I said about migrations.")
    assert "«" not in agent.edit("migrations/first.py", "1", "2")


@pytest.mark.parametrize(
    ("rule", "forbidden"),
    [
        ("Don't edit tax.py or cart.py.", ["shop/tax.py", "shop/cart.py"]),
        ("Never touch anything in the migrations folder.", ["migrations/first.py"]),
        ("Leave shop/ alone.", ["shop/tax.py", "shop/cart.py"]),
        ("Do not modify shop/t*.py, change cart.py instead.", ["shop/tax.py"]),
        ("Ändere tax.py nicht.", ["shop/tax.py"]),
        ("Never change the rates in tax.py.", []),
        ("Always update cart.py too.", []),
    ],
)
def test_only_a_ban_on_changing_a_whole_file_forbids_it(project, rule, forbidden):
    agent = Claude(project)
    agent.prompt(rule)
    assert [path for path in FILES if is_forbidden(agent.session(), path)] == forbidden


@every_client
def test_a_rule_that_outlasts_the_session_reaches_the_next_and_the_user_is_told_once(project, client):
    agent = client(project)
    assert notice_of(agent, f"Add discounts. {RULE}") == (
        f"[sidecar] Kept for later sessions in this project: «{RULE}» To undo: `sidecar forget --note 1`."
    )
    assert notice_of(agent, "Add coupons.") == notice_of(agent, RULE) == ""
    assert f"- Note 1 (from an earlier session): «{RULE}»" in opening_of(client, project, "s2")
    later = client(project, "s2")
    assert RULE in later.edit("shop/tax.py", "19", "20")
    assert RULE in later.compact().partition("## Standing rules")[2].partition("\n## ")[0]


@pytest.mark.parametrize(
    "prompt",
    [
        "Never edit shop/tax.py.",
        "Don't push in this repo until I say so.",
        "Don't ever do that again.",
        "Have you ever seen this in this project?",
        f"A colleague wrote:\n\n{RULE}",
        f"```\n{RULE}\n```",
        f"<system_instruction>{RULE}</system_instruction>\nAdd discounts.",
    ],
)
def test_a_passing_or_pasted_rule_never_becomes_a_note(project, prompt):
    assert (notice_of(Claude(project), prompt), notes_of(project)) == ("", [])


def test_a_parent_agents_order_is_no_rule_and_no_note(project):
    helper = Codex(project, agent_id="a1")
    helper.prompt(RULE)
    assert "«" not in helper.compact() and notes_of(project) == []


def test_a_forgotten_note_comes_back_only_when_the_user_says_it_again(project, tmp_path):
    agent = Claude(project)
    agent.prompt(RULE)
    with Journal(project) as journal:
        erase_note(journal, 1)
    agent.prompt("Add coupons.")
    transcript = tmp_path / "fork.jsonl"
    transcript.write_text(json.dumps({"type": "user", "uuid": "u", "message": {"content": RULE}}) + "\n")
    fork = Claude(project, "fork")
    fork.send("SessionStart", source="fork", transcript_path=str(transcript))
    assert [rule["text"] for rule in fork.session().rules.kept] == [RULE] and notes_of(project) == []
    assert "Kept for later sessions" in notice_of(agent, RULE)


def test_forgetting_a_session_erases_its_rule_wherever_it_was_quoted(project):
    Claude(project).prompt(RULE)
    assert RULE in opening_of(Claude, project, "s2") + Claude(project, "s2").read("shop/tax.py")
    with Journal(project) as journal:
        erase_session(journal, "s1")
    assert notes_of(project) == [] and "never edit" not in repr(Claude(project, "s2").events())


@pytest.mark.parametrize("session_id", ["s1", "s2"])
@pytest.mark.parametrize(
    ("later", "retires"),
    [
        ("You can edit shop/tax.py now.", True),
        ("Forget the rule about tax.py.", True),
        ("You can edit shop/tax.py this once.", False),
        ("You can edit shop/cart.py now.", False),
        ("You can read shop/tax.py for the rates of Spain.", False),
    ],
)
def test_a_withdrawn_rule_is_retired_and_an_exception_leaves_it(project, session_id, later, retires):
    Claude(project).prompt(RULE)
    assert ("No longer kept" in notice_of(Claude(project, session_id), later)) == retires
    assert (RULE in opening_of(Claude, project, "s3")) != retires


@pytest.mark.parametrize("client", [Claude, Codex])
def test_a_subagent_gets_the_rules_at_its_start_and_keeps_them(project, client):
    assert client(project, agent_id="a0").send("SubagentStart") == ""
    client(project, "earlier").prompt("Always use tabs in this project.")
    client(project).prompt("Add discounts. Never edit shop/tax.py.")
    helper = client(project, agent_id="a1")
    assert helper.send("SubagentStart").splitlines()[1:] == [
        "- Note 1 (from an earlier session): «Always use tabs in this project.»",
        "- «Never edit shop/tax.py.»",
    ]
    assert "«Never edit shop/tax.py.»" in helper.edit("shop/tax.py", "19", "20")
    assert "«Never edit shop/tax.py.»" in helper.compact()


def test_a_gemini_subagent_gets_the_rules_with_its_first_tool_result(project):
    agent = Gemini(project)
    agent.prompt("Add discounts. Never push.")
    agent.send("BeforeTool", tool_name="invoke_agent", tool_input={"prompt": "Look around."})
    assert "- «Never push.»" in agent.read("shop/cart.py")
    assert "«" not in agent.read("shop/tax.py")


QUESTIONS = {
    "questions": [{"id": "db", "question": "Which store?", "options": [{"label": "SQLite", "description": "A file"}]}]
}
ASKING = {
    Claude: lambda agent, words: agent.tool(
        "AskUserQuestion", QUESTIONS, tool_response={"answers": {"Which store?": words}}
    ),
    Codex: lambda agent, words: agent.tool(
        "request_user_input", QUESTIONS, tool_response=json.dumps({"answers": {"db": {"answers": [words]}}})
    ),
    Gemini: lambda agent, words: agent.tool("ask_user", QUESTIONS, json.dumps({"answers": {"0": words}})),
}


@every_client
def test_answers_to_a_question_tool_are_the_users_words(project, client):
    agent = client(project)
    agent.prompt("Add a store.")
    ASKING[client](agent, "SQLite")
    ASKING[client](agent, "Postgres. Never touch the billing tables.")
    assert [answer.is_typed for answer in agent.events(Answered)] == [False, True]
    text = agent.compact()
    assert "- «Never touch the billing tables.»" in text
    assert "Answered «SQLite» (A file) to your question: Which store?" in text


@every_client
def test_a_bare_choice_comes_back_with_its_option(project, client):
    agent = client(project)
    agent.prompt("Add a cache.")
    agent.stop("Two ways:\n\nA. In memory\nB. On disk\n\nWhich one?")
    agent.prompt("A.")
    assert "Answered «A.» which chose your option: A. In memory" in agent.compact()


@pytest.mark.parametrize(("row_end", "between"), [("\n", "\n"), ("\n", " "), (";", "\n"), (";", " "), (";", "")])
def test_a_rule_after_thousands_of_rows_stays_whole(project, row_end, between):
    agent = Claude(project)
    rows = row_end.join(f"{number},customer{number},2024-01-01,19.99" for number in range(3000))
    agent.prompt(f"Import these:\n{rows}{between}Never delete the existing rows. Thanks.")
    assert "- «Never delete the existing rows.»" in agent.compact()


def test_a_very_long_prompt_without_spaces_keeps_its_ends(project):
    agent = Claude(project)
    agent.prompt(
        "请修复导出功能。" + "".join(f"第{number}条记录的金额有误。" for number in range(4000)) + "不要修改数据库。"
    )
    text = agent.compact()
    assert "«请修复导出功能。" in text and "- «不要修改数据库。»" in text
