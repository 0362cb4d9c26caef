import json

from click.testing import CliRunner

from replays.cli import main
from tests.support.projects import make_project

PROJECT = "--- mail.py\ndef send_invoice(): pass\n--- tax.py\ndef compute_tax(): pass\n"


def run(tmp_path, lines):
    make_project(tmp_path / "app", PROJECT)
    (tmp_path / "asked.jsonl").write_text("\n".join(lines))
    arguments = ["questions", f"app={tmp_path / 'app'}", "--set", str(tmp_path / "asked.jsonl"), "--json"]
    return CliRunner().invoke(main, arguments)


def test_a_hit_and_a_miss_are_scored_for_explore_and_for_grep(tmp_path):
    asked = [("how is tax computed?", "tax.py"), ("where are invoices sent?", "absent.py")]
    lines = [json.dumps({"project": "app", "question": text, "files": [file]}) for text, file in asked]
    figures = json.loads(run(tmp_path, lines).stdout)["all"]
    assert (figures["questions"], figures["top_5"], figures["mrr"], figures["grep_top_5"]) == (2, 0.5, 0.5, 0.5)


def test_a_damaged_line_is_named(tmp_path):
    assert "asked.jsonl, line 2: write one JSON object" in run(tmp_path, ["", "{oops"]).stderr
