"""What agents give `explore` besides a plain question or a name."""

import pytest

from tests.support.projects import make_project
from tests.support.tools import ask, ask_json

APP = """
    --- app/help.py
    USAGE = "Set APP_HOME or pass --quiet"
    MORE = "APP_HOME is a folder, and --quiet is a flag"
    --- app/options.py
    def options():
        return flag("--quiet"), getenv("APP_HOME")
    --- app/loading.py
    def load_dotenv(path):
        return split_pairs(path)

    def split_pairs(path):
        raise ValueError("too many open pairs")

    def too_late(): ...
    --- app/reader.go
    package app

    type Reader struct{}

    func (r *Reader) Read(size int) error { return nil }
    --- tests/test_loading.py
    from app.loading import load_dotenv

    def test_loads():
        load_dotenv("a")
    --- tests/testdata/dotenv/dotenv.yml
    dotenv: [dotenv]
    --- CHANGELOG.md
    # Changes
    ## 3.2.0
    ## 3.1.0
    --- docs/releasing.md
    Write a changelog entry for each release.
"""


@pytest.fixture
def app(tmp_path):
    return make_project(tmp_path / "app", APP)


def paths(project, area):
    return [match["file_path"] for match in ask_json(project, "explore", area=area)["matches"]]


@pytest.mark.parametrize("literal", ["APP_HOME", "--quiet"])
def test_the_file_that_declares_a_literal_comes_before_one_that_talks_about_it(app, literal):
    assert paths(app, literal)[:2] == ["app/options.py", "app/help.py"]


def test_a_test_comes_before_its_data(app):
    assert paths(app, "which tests cover dotenv?")[0] == "tests/test_loading.py"


def test_tests_of_a_name_that_no_test_spells_come_from_the_graph(app):
    summary, _, first = ask(app, "explore", area="which tests cover split_pairs?").split("\n")
    assert summary.startswith("No test spells `split_pairs` (`app/loading.py:4`). These may reach it")
    assert first == "  tests/test_loading.py:3: test_loads()"
    assert "No test spells" not in ask(app, "explore", area="which tests cover load_dotenv?")


@pytest.mark.parametrize(
    ("glob", "found"),
    [
        ("*.md", ["CHANGELOG.md", "docs/releasing.md"]),
        ("tests/*.py", ["tests/test_loading.py"]),
        ("tests/**/*.yml", ["tests/testdata/dotenv/dotenv.yml"]),
    ],
)
def test_a_glob_lists_its_files(app, glob, found):
    assert ask(app, "explore", area=glob).split("\n")[2:] == [f"  {path}" for path in found]


def test_a_version_is_a_literal(app):
    assert ask(app, "explore", area="changelog entry for 3.2.0").startswith("`3.2.0` is on 1 line of 1 file.")


def test_a_keyword_before_a_name_adds_nothing(app):
    assert ask(app, "explore", area="def split_pairs") == ask(app, "explore", area="split_pairs")


def test_a_symbol_with_one_word_of_a_message_is_not_related_to_it(app):
    assert set(paths(app, "too many open pairs")) == {"app/loading.py"}
    assert "related" not in ask(app, "explore", area="too many open pairs")


def test_a_method_is_not_confused_with_its_receiver(app):
    assert "app/reader.go:5: Reader.Read(size int) error" in ask(app, "explore", area="Reader.Read")


def test_two_swapped_letters_in_a_short_argument_are_understood(app):
    assert ask(app, "explore", aera="APP_HOME").startswith("Took `aera` as `area`.")
