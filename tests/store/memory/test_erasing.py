import json
import os
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from sidecar.state.failures import log_failure
from sidecar.state.housekeeping import tidy_daily
from store.memory import erasing
from store.memory.expiry import DAY
from store.sessions.events import Prompted, SessionKey
from store.sessions.storage import spool
from store.sessions.storage.entries import Entry, to_row
from store.sessions.storage.journal import Journal
from store.sessions.storage.repair import DAMAGED
from tests.support.agents import Claude, Gemini
from tests.support.commands import sidecar
from tests.support.projects import make_project
from tests.support.systems import remove_tree
from tests.support.tools import ask, served

WORD = "zanzibar"


def holders(project, word=WORD):
    return [
        path.name for path in Path(project.home).rglob("*") if path.is_file() and word.encode() in path.read_bytes()
    ]


def session_ids(project):
    with Journal(project) as journal:
        return sorted({info.key.session_id for info in journal.sessions()})


def record_long_ago(project, session_id, days, agent_id=""):
    with Journal(project) as journal:
        journal.append(Entry(SessionKey(session_id, agent_id), [Prompted(session_id)], time.time() - days * DAY))


@pytest.fixture
def held_open(shop):
    """As a running server does. The write-ahead log then outlives every other connection."""
    with Journal(shop) as journal:
        journal.sessions()
        yield


def test_secrets_reach_no_file(shop):
    secret = "a1B2" * 6
    agent = Claude(shop)
    agent.prompt(f"Deploy the shop, the password is {secret}")
    agent.edit("settings.ini", "EUR", "CHF")
    agent.run(f"echo error: token={secret}; API_KEY={secret} false")
    ask(shop, "remember", text=f"Staging is postgres://app:{secret}@db/app")
    assert holders(shop, secret) == holders(shop, secret.lower()) == []
    assert holders(shop, "[redacted]")


@pytest.mark.usefixtures("held_open")
def test_a_forgotten_note_is_in_no_file_though_hints_quoted_it(shop):
    ask(shop, "remember", text=f"Rates come from {WORD}.", about="with_tax")
    ask(shop, "remember", text="Excludes tax.", about="Cart.total")
    assert WORD in Claude(shop).read("shop/pricing.py")
    gemini = Gemini(shop, "s2")
    gemini.read("shop/pricing.py")
    assert WORD in gemini.compact()
    assert sidecar("forget", "--note", 1).output == "Erased note 1.\n"
    assert holders(shop) == []
    assert "Excludes tax." in sidecar("memory").output


@pytest.mark.usefixtures("held_open")
def test_a_forgotten_session_is_in_no_file_and_the_others_stay(shop):
    agent = Claude(shop, "secret-session")
    agent.prompt(f"Open a branch office in {WORD} next spring")
    agent.edit("settings.ini", "EUR", "TZS")
    agent.tool("Bash", {"command": f"pytest -k {WORD}"}, tool_response={"stdout": "1 passed"})
    Claude(shop, "secret-session", "helper").run(f"touch {WORD}.tmp && rm {WORD}.tmp")
    for _ in range(30):  # Enough for a checkpoint.
        agent.read("settings.ini")
    other = Claude(shop, "other")
    other.start()
    assert WORD in other.prompt("Run the tests of the cart")
    spool.put(shop, to_row(Entry(agent.key, [Prompted(WORD)], time.time())))
    Path(spool.spool_dir(shop), "half-written").write_text(WORD, encoding="utf-8")
    Path(shop.journal_path + DAMAGED + "1").write_text(WORD, encoding="utf-8")
    log_failure(shop.home, "hook failed", detail=WORD)

    assert sidecar("forget", "--session", "secret").output.startswith("Erased session secret-session.\nDeleted ")
    assert holders(shop) == []
    assert session_ids(shop) == ["other"]


@pytest.mark.anyio
async def test_a_running_server_lets_go_of_a_forgotten_session(shop):
    agent = Claude(shop)
    agent.prompt(f"Open a branch office in {WORD} next spring")
    async with served(shop) as call:
        assert WORD in await call("get_session_summary", agent.announce("get_session_summary"))
        sidecar("forget", "--session", "s1")
        assert WORD not in await call("get_session_summary", agent.announce("get_session_summary"))


@pytest.mark.parametrize("what", [["--session", "s1"], ["--project"]])
def test_what_was_forgotten_is_not_read_back_from_the_transcript(shop, tmp_path, what):
    secret = "a1b2" * 6
    message = {"role": "user", "content": f"Open an office in {WORD}, the password is {secret}"}
    line = {"type": "user", "uuid": "1", "timestamp": "2020-01-01T00:00:00Z", "cwd": shop.root, "message": message}
    transcript = tmp_path / "s1.jsonl"
    transcript.write_text(json.dumps(line) + "\n")

    def resume():
        return Claude(shop).send("SessionStart", source="resume", transcript_path=str(transcript))

    assert WORD in resume()
    assert holders(shop, secret) == []
    sidecar("forget", *what)
    assert WORD not in resume()
    assert holders(shop) == []


def test_a_forgotten_project_leaves_only_its_settings_and_other_projects(shop, tmp_path):
    other = make_project(tmp_path / "other", "--- a.py\n")
    Claude(other, "s2").prompt("Keep this one")
    Claude(shop).prompt(WORD)
    Path(shop.state_dir, "settings.conf").write_text("hints = quiet\n", encoding="utf-8")
    assert sidecar("forget", "--project").exit_code == 0
    assert os.listdir(shop.state_dir) == ["settings.conf"]
    assert holders(shop) == holders(shop, shop.root) == []
    assert session_ids(other) == ["s2"]


@pytest.mark.parametrize(
    "erase",
    [
        lambda _: sidecar("forget", "--session", WORD),
        lambda _: sidecar("forget", "--project"),
        lambda shop: tidy_daily(shop.home),
    ],
)
def test_the_report_goes_with_the_session_that_it_quotes(shop, erase):
    record_long_ago(shop, WORD, 91)
    report = Path(sidecar("report", "--session", WORD).stdout.strip())
    assert WORD in report.read_text(encoding="utf-8")
    erase(shop)
    assert not report.exists()


def test_a_folder_that_is_gone_never_stands_for_the_repository_around_it(shop):
    Claude(shop).prompt("Keep this one")
    inner = make_project(Path(shop.root, "inner"), "--- a.py\n")
    Claude(inner, "s2").prompt(WORD)
    remove_tree(inner.root)
    assert "does not exist" in sidecar("forget", "--project", "--root", "iner").output
    assert sidecar("forget", "--project", "--root", "inner").exit_code == 0
    assert (holders(shop), session_ids(shop)) == ([], ["s1"])


def test_forget_names_a_state_folder_that_cannot_exist(shop, monkeypatch):
    monkeypatch.setenv("SIDECAR_HOME", shop.absolute("settings.ini"))
    assert sidecar("forget", "--project").output == "Nothing is kept of this project.\n"
    assert "cannot be used" in sidecar("forget", "--expired").output


def test_forget_says_so_when_a_reader_keeps_the_old_pages_alive(shop, monkeypatch):
    monkeypatch.setattr(erasing, "BUSY_TIMEOUT_SECONDS", 0.01)
    ask(shop, "remember", text=WORD)
    with closing(sqlite3.connect(shop.journal_path, isolation_level=None)) as reader:
        reader.execute("BEGIN").execute("SELECT * FROM notes").fetchall()
        assert "traces may remain" in sidecar("forget", "--note", 1).output
    assert sidecar("forget", "--expired").exit_code == 0
    assert holders(shop) == []


@pytest.mark.parametrize("arguments", [[], ["--note", "1", "--project"], ["--note", "7"], ["--session", "absent"]])
def test_forget_erases_nothing_unless_told_exactly_what(shop, arguments):
    ask(shop, "remember", text=WORD)
    assert sidecar("forget", *arguments).exit_code != 0
    assert WORD in sidecar("memory").output


@pytest.mark.parametrize(
    ("days", "left"),
    [("", ["new", "recent"]), ("7", ["new"]), ("0", ["new", "recent", WORD]), ("7x", ["new", "recent", WORD])],
)
def test_idle_sessions_expire_when_the_next_one_starts(shop, monkeypatch, days, left):
    record_long_ago(shop, WORD, 91)
    record_long_ago(shop, "recent", 200, "helper")
    record_long_ago(shop, "recent", 89)
    ask(shop, "remember", text="Notes do not expire.")
    monkeypatch.setenv("SIDECAR_RETENTION_DAYS", days)
    Claude(shop, "new").start()
    assert session_ids(shop) == left
    assert bool(holders(shop)) == (WORD in left)
    assert "do not expire" in sidecar("memory").output


def test_sessions_expire_in_a_project_that_is_never_opened_again(shop):
    record_long_ago(shop, WORD, 91)
    tidy_daily(shop.home)
    assert session_ids(shop) == []
