import json
from datetime import date
from pathlib import Path

import pytest
from inline_snapshot import snapshot

from tests.support.commands import sidecar


def memory(*arguments):
    return sidecar("memory", *arguments).output.replace(str(date.today()), "DATE")


@pytest.fixture
def notes(shop):
    memory("add", "Round once, at the end.", "--about", "with_tax", "--kind", "constraint")
    memory("add", "Webhooks are verified first.")
    memory("add", "The shop's currency.", "--about", "settings.ini", "--kind", "decision")


@pytest.mark.usefixtures("notes")
def test_the_listing_gives_each_notes_code_origin_date_and_confidence():
    Path("settings.ini").unlink()
    assert memory() == snapshot("""\
   1  Round once, at the end.
      constraint on shop/pricing.py::with_tax, from the user, DATE, confidence 0.90
   2  Webhooks are verified first.
      lesson, from the user, DATE, confidence 0.90
Not shown: 1 retired note; use --all.
""")


@pytest.mark.usefixtures("notes")
@pytest.mark.parametrize(("query", "ids"), [("verifying webhook", [2]), ("pricing.py", [1]), ("nothing*(", [])])
def test_search_goes_by_words_and_by_code(query, ids):
    assert [note["id"] for note in json.loads(memory("search", query, "--json"))] == ids


@pytest.mark.usefixtures("notes")
def test_editing_a_note_vouches_for_it_against_the_code_as_it_is():
    Path("shop/pricing.py").write_text("def with_tax(cents):\n    return cents\n", encoding="utf-8")
    assert "its code has changed" in memory()
    assert memory("edit", 1, "No rounding is needed.") == snapshot("""\
   1  No rounding is needed.
      constraint on shop/pricing.py::with_tax, from the user, DATE, confidence 0.90
""")


@pytest.mark.usefixtures("notes")
def test_export_writes_markdown_but_never_a_clients_own_file():
    assert memory("export") == snapshot("""\
# Notes on shop

## Constraints

- Round once, at the end. (note 1: constraint on `shop/pricing.py::with_tax`, from the user, DATE, confidence 0.90)

## Decisions

- The shop's currency. (note 3: decision on `settings.ini`, from the user, DATE, confidence 0.90)

## Lessons

- Webhooks are verified first. (note 2: lesson, from the user, DATE, confidence 0.90)
""")
    memory("export", "--output", "notes.md")
    assert Path("notes.md").read_text(encoding="utf-8") == sidecar("memory", "export").output
    assert "never written by us" in memory("export", "--output", "CLAUDE.md")
    assert not Path("CLAUDE.md").exists()


def test_a_project_without_notes_says_how_to_get_one(shop):
    assert memory() == snapshot(
        "No notes. An agent keeps one with `remember`, and you can with `sidecar memory add`.\n"
    )
    assert not Path(shop.journal_path).exists()


@pytest.mark.usefixtures("notes")
def test_a_dash_exports_to_standard_output():
    assert memory("export", "--output", "-").startswith("# Notes on shop")
    assert not Path("-").exists()


@pytest.mark.usefixtures("notes")
def test_no_editor_is_started_without_a_terminal(monkeypatch):
    for name in ("VISUAL", "EDITOR"):
        monkeypatch.delenv(name, raising=False)
    assert "Give the new text" in memory("edit", 1)
