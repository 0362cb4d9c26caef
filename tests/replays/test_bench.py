import json

from click.testing import CliRunner

from replays.bench import answers, first, suite
from replays.cli import main
from tests.support.projects import make_project

PROJECT = '''
    --- tax.py
    def rate():
        """The tax rate."""
        return int(1)

    def total():
        """The total with tax."""
        return rate()
    --- main.py
    from tax import total
    total()
'''


def test_every_figure_is_measured_on_copies(tmp_path, monkeypatch):
    monkeypatch.setattr(first, "HINT_PATIENCE", 10)
    monkeypatch.setattr(answers, "HANDSHAKES", 1)
    monkeypatch.setattr(answers, "SETTLE_SECONDS", 0)
    monkeypatch.setattr(suite, "REFRESHES", 1)
    monkeypatch.setattr(suite, "COLD_RUNS", 2)
    monkeypatch.setattr(suite, "FIRST_ANSWERS", 1)
    root = make_project(tmp_path / "app", PROJECT, with_git=False).root
    before = (tmp_path / "app/tax.py").read_text()
    arguments = ["bench", root, "--beside", root, "--rounds", "2", "--events", "50", "--json"]
    arguments += ["--sessions", "3"]
    rows = {row["what"]: row for row in json.loads(CliRunner().invoke(main, arguments, catch_exceptions=False).stdout)}
    assert rows["Large: parsed files"]["ratio"] == 2
    assert rows["Large: First complete understand, s"]["ratio"] > 0
    assert rows["Those unlike the whole index's"]["ours"] == 0
    assert rows["Large: First hint at a prompt, s"]["ratio"] > 0
    assert rows["Cold index, s"]["reference"] is None
    assert {"Handshake, ms", "Hook: read, median ms", "Large: warm explore, ms"} <= rows.keys()
    assert rows["Ten changed files: check command, ms"]["ratio"] > 1
    assert rows["Warm understand of a much-called symbol, ms"]["ours"] > 0
    assert rows["3 sessions: search for words, ms"]["ratio"] > 0
    assert (tmp_path / "app/tax.py").read_text() == before
