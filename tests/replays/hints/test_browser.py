"""The replay's page in Chromium."""

import json

import pytest
from click.testing import CliRunner

from replays.cli import main
from replays.hints.metrics import METRICS
from tests.support.browser import chromium, opened, overflows
from tests.support.recordings import make_shop, session, write_sessions

pytestmark = pytest.mark.browser


def test_each_metric_is_explained_with_its_cases_and_a_prompt_without_spaces_is_shown(tmp_path):
    project, head = make_shop(tmp_path / "shop")
    runs, file = write_sessions(tmp_path / "runs.jsonl", session(head, task="合計が高い" * 120)), tmp_path / "page.html"
    options = ["--repo", f"own/shop={project.root}", "--jobs", "1", "--json", "--html", str(file)]
    figures = json.loads(CliRunner().invoke(main, ["hints", str(runs), *options]).stdout)["overall"]
    with chromium() as browser, opened(browser, file, width=390) as page:
        cards = [card.locator("h3, small, p").all_inner_texts() for card in page.locator(".figures .card").all()]
        assert [name for name, _, _ in cards] == list(METRICS)
        for name, cases, meaning in cards:
            assert f" {figures.get(name, {'cases': 0})['cases']} " in cases and meaning.endswith(".")
        assert page.locator(".step code").first.inner_text() == f"{'合計が高い' * 100}… (100 more characters)"
        assert not overflows(page)
