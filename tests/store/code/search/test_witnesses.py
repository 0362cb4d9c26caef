import pytest

from tests.support.projects import commit, make_project, write_files
from tests.support.tools import ask_json

CODE = "--- app/ledger.py\ndef post_entry(): pass\n--- app/dunning.py\ndef escalate_case(): pass\n"
QUESTION = "what chases overdue bills?"


def code_found(project):
    paths = [match["file_path"] for match in ask_json(project, "explore", area=QUESTION)["matches"]]
    return [path for path in paths if path.startswith("app/")]


@pytest.mark.parametrize(
    "witness",
    [
        "--- docs/guide.md\nOverdue bills are chased by `escalate_case`.\n",
        "--- tests/test_dunning.py\nfrom app.dunning import escalate_case\ndef test_overdue_bill(): escalate_case()\n",
    ],
)
def test_code_is_found_by_the_words_of_its_docs_and_tests(tmp_path, witness):
    assert code_found(make_project(tmp_path, CODE + witness)) == ["app/dunning.py"]


def test_code_is_found_by_the_subjects_of_its_commits(tmp_path):
    project = make_project(tmp_path, CODE)
    assert code_found(project) == []
    write_files(tmp_path, "--- app/dunning.py\ndef escalate_case(): return 1\n")
    commit(tmp_path, "Chase overdue bills")
    assert code_found(project) == ["app/dunning.py"]
