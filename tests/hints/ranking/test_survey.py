import textwrap

import pytest

from hints.ranking.request_names import MAX_NAMES
from hints.ranking.survey import survey
from store.code.query.reader import open_index
from store.sessions.events import Prompted
from tests.support.indexing import indexed, refresh
from tests.support.projects import commit, make_project, write_files
from tests.support.sessions import folded

SHOP = """
    --- shop/shipping.py
    def parcel_weight(): ...
    --- shop/tax.py
    def add_tax(): ...
    --- shop/money.py
    def refund(): ...
"""


@pytest.fixture(scope="module")
def code(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SIDECAR_HOME", str(tmp_path_factory.mktemp("state")))
        return indexed(tmp_path_factory.mktemp("shop"), SHOP, with_git=False)


def leads(code, prompt):
    (surveyed,) = survey(folded(Prompted(prompt)), code)
    return {lead.path: lead for lead in surveyed.leads}


def strength(code, prompt, path):
    lead = leads(code, prompt).get(path)
    return dict(lead.signals).get("name.defined", 0.0) if lead else 0.0


@pytest.mark.parametrize(
    ("prompt", "signal", "reason"),
    [
        ("tidy shop/shipping.py", "path.named", "the request names this file"),
        ("tidy shop.shipping", "path.module", "the request names its module"),
    ],
)
def test_a_file_named_by_path_or_module_is_a_lead_with_that_reason(code, prompt, signal, reason):
    lead = leads(code, prompt)["shop/shipping.py"]
    assert (dict(lead.signals)[signal], lead.reason) == (1.0, reason)


def test_a_name_counts_most_when_written_as_code_in_the_first_line(code):
    prompts = ("fix refund()", "It crashes\nin refund()", "fix refund", "It crashes\nin refund")
    in_title, in_body, plain_in_title, plain_in_body = (strength(code, each, "shop/money.py") for each in prompts)
    assert in_title > in_body > plain_in_title > plain_in_body == 0


@pytest.mark.parametrize(
    ("prompt", "reports"),
    [
        ("Refunds are rounded down\nWhen a customer returns one item of three, a cent is missing from the sum.", 1),
        ("Refunds are wrong. Look into it\nWhen a customer returns one item of three, a cent is missing.", 0),
        ("can you check the refunds\nWhen a customer returns one item of three, a cent is missing from the sum.", 0),
        ("Review the branch\nWhen a customer returns one item of three, a cent is missing from the sum.", 0),
        ("Do the following:\nWhen a customer returns one item of three, a cent is missing from the sum.", 0),
        ("When a customer returns one item of three, a cent is missing from the sum of the refund.", 0),
    ],
)
def test_a_title_above_a_body_is_a_report(code, prompt, reports):
    (surveyed,) = survey(folded(Prompted(prompt)), code)
    assert dict(surveyed.traits).get("request.report", 0) == reports


def test_of_too_many_names_the_most_stressed_are_looked_up(code):
    noise = " ".join(f"aside_{number}" for number in range(MAX_NAMES))
    assert strength(code, f"fix parcel_weight\n{noise}", "shop/shipping.py") > 0


def test_a_file_that_only_shares_words_says_which(code):
    assert "weight" in leads(code, "It crashes\nthe weight is wrong")["shop/shipping.py"].reason


def test_a_test_that_repeats_the_request_does_not_lower_the_score_of_the_code(tmp_path):
    repeating = "--- tests/test_notes.py\n# parcel weight overflow, parcel weight overflow\n"
    found = leads(indexed(tmp_path, textwrap.dedent(SHOP) + repeating, with_git=False), "parcel weight overflow")
    assert [dict(found[path].signals)["text.score"] for path in ("shop/shipping.py", "tests/test_notes.py")] == [1, 1]


def test_a_file_changed_by_commits_on_the_same_subject_is_a_lead(tmp_path):
    project = make_project(tmp_path, SHOP)
    write_files(project.root, "--- shop/tax.py\ndef add_tax(rate): ...\n")
    commit(project.root, "Round each refund")
    refresh(project)
    lead = leads(open_index(project), "the refund is wrong")["shop/tax.py"]
    assert (dict(lead.signals)["commits.similar"], lead.reason) == (1.0, "changed by commits with similar subjects")
