"""Notes go from one clone to another as JSON lines."""

import json
import os
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest
from inline_snapshot import snapshot

from store.memory.learning import as_note
from store.memory.rows import learn
from store.project import find_project
from store.sessions.storage.journal import Journal
from tests.support.agents import Claude
from tests.support.commands import sidecar
from tests.support.projects import git, write_files
from tests.support.systems import symlink

ROUNDING = "Round once, at the end: für die Kundschaft."
TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def memory(*arguments):
    return sidecar("memory", *arguments).output.replace(str(date.today()), "DATE")


def as_lines(*arguments):
    return sidecar("memory", "export", "--format", "jsonl", *arguments).stdout


def listed(*fields):
    return [tuple(note[field] for field in fields) for note in json.loads(memory("--all", "--json"))]


def imported(*lines):
    file = Path("..", "notes.jsonl")
    file.write_text(
        "".join(f"{each if isinstance(each, str) else json.dumps(each)}\n" for each in lines), encoding="utf-8"
    )
    return memory("import", file)


def stored(project):
    with closing(sqlite3.connect(project.journal_path)) as connection:
        return connection.execute("SELECT * FROM notes").fetchall()


def learned(project, kind, subject, detail=()):
    with Journal(project) as journal:
        journal.run(learn(as_note({"kind": kind, "subject": subject, "detail": detail}, "s0", 1.7e9), 20))


def in_clone(project):
    git(project.root, "clone", "-q", ".", "../clone")
    os.chdir("../clone")
    return find_project(".")


@pytest.fixture
def exported(shop):
    memory("add", ROUNDING, "--about", "with_tax", "--kind", "constraint")
    memory("add", f"Seed with {shop.root}/shop/cart.py from {Path.home()}/data.", "--about", "shop")
    learned(shop, "test", "pytest -q")
    learned(shop, "fix", "pytest", ["python -m pytest"])
    learned(shop, "task", "Add a rate for Spain", ["shop/pricing.py"])
    file = Path(shop.root).with_name("exported.jsonl")
    memory("export", "--format", "jsonl", "-o", file)
    return file


def test_an_export_holds_nothing_of_this_machine(exported):
    records = [json.loads(line) for line in exported.read_text("ascii").splitlines()]
    assert [{name: value for name, value in each.items() if name != "date"} for each in records] == snapshot(
        [
            {
                "kind": "constraint",
                "text": "Round once, at the end: für die Kundschaft.",
                "path": "shop/pricing.py",
                "symbol": "with_tax",
                "fingerprint": "933739130000000420a6a1c05d4ea72390c20fd6a560236b",
            },
            {"kind": "lesson", "text": "Seed with ./shop/cart.py from ~/data.", "path": "shop"},
            {"kind": "test", "text": "Tests passed with `pytest -q`."},
            {"kind": "fix", "text": "`pytest` failed; what worked was `python -m pytest`."},
            {"kind": "task", "text": "Add a rate for Spain", "files": ["shop/pricing.py"]},
        ]
    )


def test_notes_arrive_anchored_and_marked_and_a_second_import_changes_nothing(shop, exported):
    clone = in_clone(shop)
    assert memory("import", exported) == "Imported 5 notes.\n"
    assert listed("kind", "about", "state", "origin") == snapshot(
        [
            ("constraint", "shop/pricing.py::with_tax", "current", "imported"),
            ("lesson", "shop", "current", "imported"),
            ("test", "", "current", "imported"),
            ("fix", "", "current", "imported"),
            ("task", "", "current", "imported"),
        ]
    )
    before = stored(clone)
    assert memory("import", exported) == "Imported 0 notes. Left out: 5 already here.\n"
    assert stored(clone) == before
    assert as_lines() == exported.read_text()
    assert memory("export").count(", imported, ") == memory().count(", imported, ") == 5


def test_importing_ones_own_export_changes_nothing(shop, exported):
    before = stored(shop)
    assert memory("import", exported) == "Imported 0 notes. Left out: 5 already here.\n"
    assert stored(shop) == before


@pytest.mark.parametrize(
    ("old", "new", "about", "state"),
    [("with_tax", "taxed_price", "taxed_price", "current"), ("round(", "int(", "with_tax", "changed")],
)
def test_a_note_finds_its_code_renamed_or_changed(shop, exported, old, new, about, state):
    in_clone(shop)
    Path("shop/pricing.py").write_text(
        Path("shop/pricing.py").read_text(encoding="utf-8").replace(old, new), encoding="utf-8"
    )
    memory("import", exported)
    assert listed("about", "state")[0] == (f"shop/pricing.py::{about}", state)


def test_a_note_on_code_that_is_not_here_waits_for_it(shop):
    note = {"text": "Refunds are whole.", "path": "shop\\refunds.py", "symbol": "refund"}
    assert "shop/refunds.py::refund, which is not here" in imported(note)
    write_files(shop.root, "--- shop/refunds.py\ndef refund():\n    pass\n")
    assert "Refunds are whole." in Claude(shop).read("shop/refunds.py")
    assert imported(note).startswith("Imported 0 notes.")


def test_repeats_and_conflicts_are_shown_and_leave_the_users_notes_alone(shop):
    memory("add", "Retry a webhook 3 times.")
    memory("add", "Verify the signature of each webhook payload first.")
    learned(shop, "fix", "pytest", ["python -m pytest"])
    before = stored(shop)
    assert imported(
        {"text": "Retry a webhook 5 times."},
        {"text": "Always verify the signature of every webhook payload first!"},
        {"kind": "fix", "text": "`pytest` failed; what worked was `uv run pytest`."},
    ) == snapshot("""\
Imported 1 note. Left out: 2 already here.
Line 1, now note 4, may conflict with note 1:
  in the file: Retry a webhook 5 times.
  here: Retry a webhook 3 times.
Line 2 repeats note 2, whose wording stays:
  in the file: Always verify the signature of every webhook payload first!
  here: Verify the signature of each webhook payload first.
Line 3 is left out, as it differs from note 3:
  in the file: `pytest` failed; what worked was `uv run pytest`.
  here: `pytest` failed; what worked was `python -m pytest`.
Notes that may conflict are both kept. Erase the wrong one with `sidecar forget --note ID`.
""")
    assert stored(shop)[:3] == before


def test_a_note_that_was_edited_or_replaced_here_does_not_come_back(shop):
    lines = {"text": "Webhooks are verified first."}, {"text": "Carts expire after a day."}
    imported(*lines)
    memory("edit", 1, "Nothing is checked.")
    memory("add", "Baskets last for ever.", "--replaces", 2)
    assert imported(*lines) == "Imported 0 notes. Left out: 2 already here.\n"


def test_a_replaced_note_is_not_taken_from_a_full_export(shop):
    memory("add", "Carts expire after a day.")
    memory("add", "Baskets last for ever.", "--replaces", 1)
    lines = as_lines("--all").splitlines()
    in_clone(shop)
    assert imported(*lines) == "Imported 1 note. Left out: 1 retired at the source.\n"


def test_each_damaged_line_is_named_and_the_rest_is_taken(shop, tmp_path):
    symlink("out", tmp_path)
    outside = ["../secret", "/etc/passwd", "C:\\secret", "~/secret", "out/secret", ".git/config"]
    assert imported(
        '{"text": "Cut off", "path":',
        {"text": "Webhooks are verified first."},
        "",
        "<<<<<<< HEAD",
        "42",
        {"text": " "},
        {"text": ["a"]},
        {"text": "x" * 2001},
        {"text": "A.", "kind": "order"},
        {"text": "A.", "date": "31/01/2026"},
        {"text": "A.", "symbol": "with_tax"},
        {"text": "A.", "path": "shop", "fingerprint": "xyz"},
        {"text": "A.", "kind": "test"},
        {"text": "A.", "kind": "task", "files": ["../secret"]},
        '{"text": ' + "[" * 100_000,
        *({"text": "A.", "path": path} for path in outside),
        *["}"] * 3,
        {"text": "Carts expire after a day."},
    ) == snapshot("""\
Imported 2 notes. Left out: 22 damaged.
Skipped line 1: it is not whole JSON.
Skipped line 4: it is not whole JSON.
Skipped line 5: it is not a JSON object.
Skipped line 6: it has no "text".
Skipped line 7: its "text" is not a string.
Skipped line 8: its "text" has 2,001 characters, and 2,000 are allowed.
Skipped line 9: its "kind" is none of decision, constraint, lesson, test, fix, task.
Skipped line 10: its "date" is not written like 2026-01-31.
Skipped line 11: it has a "symbol" but no "path".
Skipped line 12: its "fingerprint" is damaged; without that field the note can be taken.
Skipped line 13: its "text" names no command between backticks.
Skipped line 14: its path is not a relative one inside the project.
Skipped line 15: it is not whole JSON.
Skipped line 16: its path is not a relative one inside the project.
Skipped line 17: its path is not a relative one inside the project.
Skipped line 18: its path is not a relative one inside the project.
Skipped line 19: its path is not a relative one inside the project.
Skipped line 20: its path is not a relative one inside the project.
Skipped line 21: its path is not a relative one inside the project.
Skipped line 22: it is not whole JSON.
Further lines skipped: 23-24.
""")
    assert len(listed("id")) == 2


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("\\u00fc", "ü").encode("cp1252"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: ("```json\n# Our notes\n" + text.replace("}", ",}") + "```").encode(),
        lambda text: text.replace("\\u00fc", "u\u0308").replace("once, at", "once,\xa0at").encode(),
        lambda text: text.replace("\n", "\ufeff").encode(),
        lambda text: json.dumps([json.loads(line) for line in text.splitlines()], indent=2).encode(),
    ],
)
def test_a_file_is_read_as_editors_and_shells_save_it(shop, exported, save):
    in_clone(shop)
    exported.write_bytes(save(exported.read_text()))
    assert memory("import", exported) == "Imported 5 notes.\n"
    assert listed("text")[0] == (ROUNDING,)


def test_a_file_that_is_missing_too_long_or_markdown_is_refused(shop, exported):
    assert "add --format jsonl" in memory("export", "-o", "../markdown.jsonl")
    exported.write_text('{"text": "A."}\n' * 2001)
    for file, advice in (("../markdown.jsonl", "--format jsonl"), ("nowhere", "Cannot read"), (exported, "Split it")):
        result = sidecar("memory", "import", file)
        assert (result.exit_code, advice in result.output) == (1, True)


def test_a_secret_is_redacted_and_a_line_cannot_claim_an_origin_or_a_future(shop):
    said = imported({"text": f"Deploy with {TOKEN}.", "origin": "user", "subject": "rule 1", "date": "2999-01-01"})
    assert listed("text", "origin", "confirmed") == [("Deploy with [redacted].", "imported", "DATE")]
    assert TOKEN not in said + str(stored(shop))


def test_an_imported_rule_is_never_given_as_the_users_words(shop):
    Claude(shop).prompt("From now on, never edit shop/cart.py.")
    lines = as_lines().splitlines()
    agent = Claude(in_clone(shop), "s2")
    imported(*lines)
    told = agent.start() + agent.prompt("Look at the totals.") + agent.compact()
    assert f"Note 1 (imported constraint, {date.today()}): From now on, never edit shop/cart.py." in told
    assert "Standing rules" not in told
    assert "«From now on" not in told


def test_imported_words_stay_marked_until_they_are_reworded(shop):
    imported({"text": "Verify the signature of each webhook payload first, twice."})
    memory("edit", 1, "--kind", "decision")
    assert listed("origin") == [("imported",)]
    memory("add", "Verify the signature of each webhook payload first.", "--kind", "decision")
    assert listed("origin", "text") == [("user", "Verify the signature of each webhook payload first.")]


def test_an_imported_command_is_not_said_to_have_passed_until_it_does(shop):
    write_files(
        shop.root,
        "--- tests/test_pricing.py\nfrom shop.pricing import with_tax\n\ndef test_it():\n    with_tax(1, 2)\n",
    )
    imported({"kind": "test", "text": "Tests passed with `uv run pytest -q`."})
    assert Claude(shop).prompt("Run the tests.").replace(str(date.today()), "DATE") == snapshot(
        "[sidecar] Note 1 (imported, not tried here, DATE): elsewhere the tests are run with `uv run pytest -q`."
    )
    assert "uv run" not in sidecar("prepare-change", "with_tax").output
    learned(shop, "test", "uv run pytest -q")
    assert listed("origin") == [("journal",)]
    assert "uv run" in sidecar("prepare-change", "with_tax").output
