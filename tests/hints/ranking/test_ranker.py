from math import exp

import pytest
from inline_snapshot import snapshot

from hints.ranking.model import scores
from hints.ranking.ranker import gather, is_convincing, suggest
from hints.ranking.survey import survey
from hints.ranking.weights import SHIPPED
from store.code.query.reader import open_index
from store.sessions.events import Edited, Prompted, Ran, Read, Replied, Searched, SubagentReplied, SymbolChange
from store.sessions.session import Session
from tests.support.indexing import indexed, refresh
from tests.support.projects import make_project
from tests.support.recordings import TASK, make_shop


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    project = make_shop(tmp_path_factory.mktemp("shop"))[0]._replace(home=str(tmp_path_factory.mktemp("state")))
    refresh(project)
    return open_index(project, strict=True)


def after(code, *events):
    session = Session()
    for event in events:
        session.apply(event)
        for surveyed in survey(session, code):
            session.apply(surveyed)
    return session


def best(code, *events):
    return suggest(after(code, *events), code, 1)[0].describe()


def chances(code, *events):
    """Returns each candidate's odds against a file with no signal."""
    evidence = gather(after(code, *events), code)
    return {
        path: exp(score) for path, score in scores(SHIPPED.stage_for(evidence.context).rank, evidence.signals).items()
    }


def test_a_request_leads_to_the_symbol_that_it_names(shop):
    assert best(shop, Prompted(TASK)) == snapshot("shop/cart.py:9 Cart.total (named in the request)")


def test_a_traceback_from_another_machine_leads_to_its_file(shop):
    traceback = 'It crashes.\n  File "C:\\venv\\site-packages\\shop\\tax.py", line 2\nTypeError: bad operand'
    assert best(shop, Prompted(traceback)) == snapshot("shop/tax.py:2 add_tax (the request points to this line)")


def test_the_lines_that_were_read_decide_between_a_file_s_dependencies(shop):
    total, gross = (chances(shop, Read("shop/cart.py", lines)) for lines in ((9, 10), (12, 13)))
    assert total["shop/discounts.py"] > total["shop/tax.py"]
    assert gross["shop/discounts.py"] < gross["shop/tax.py"]


def test_an_edit_leads_to_its_tests(shop):
    assert best(shop, Edited("shop/shipping.py")) == snapshot(
        "tests/test_shipping.py:4 test_weight (calls parcel_weight, in a file that you edited)"
    )


def test_history_leads_to_a_file_that_has_no_parser(shop):
    found = {each.path: each.reason for each in suggest(after(shop, Read("shop/receipts.py")), shop, 10)}
    assert found["templates/receipt.html"] == snapshot("changed with receipts.py in 4 commits")


@pytest.mark.parametrize(
    "trace", [Searched("weight", "", ("shop/shipping.py",)), Searched("def parcel_weight"), Ran("ls shop/shipping.py")]
)
def test_what_the_agent_searched_for_or_ran_makes_a_file_likelier(shop, trace):
    read = Read("shop/cart.py")
    assert chances(shop, trace, read)["shop/shipping.py"] > chances(shop, read).get("shop/shipping.py", 0)


@pytest.mark.parametrize(
    ("events", "reason"),
    [
        ([Replied("I would start in `shop/shipping.py`. Shall I?"), Prompted("yes")], "named in your earlier answer"),
        ([SubagentReplied("The cause is in shipping.py.")], "named in a subagent's report"),
    ],
)
def test_a_file_that_the_agent_or_its_subagent_spoke_of_comes_first(shop, events, reason):
    assert best(shop, Prompted("Why is it so slow?"), *events) == f"shop/shipping.py ({reason})"


def test_a_short_prompt_is_about_the_names_in_the_last_answer(shop):
    leads = after(
        shop, Prompted("Why is it so slow?"), Replied("`add_tax` rounds twice."), Prompted("fix it")
    ).trail.leads
    assert (leads["shop/tax.py"]["symbol"], leads["shop/tax.py"]["reason"]) == ("add_tax", "just discussed")


def test_a_shared_word_lends_no_symbol_to_a_file_that_was_spoken_of(shop):
    events = Prompted("Is the parcel weight of items right?"), SubagentReplied("See tests/test_shipping.py.")
    described = [each.describe() for each in suggest(after(shop, *events), shop, 10)]
    assert not [text for text in described if "subagent" in text and "matches" in text]
    assert any(text.startswith("tests/test_shipping.py") for text in described)


def test_opened_missing_and_empty_files_are_never_suggested(shop):
    events = Prompted(TASK), Searched("x", "", ("gone.py", "shop/__init__.py")), Read("shop/cart.py")
    assert chances(shop, *events).keys().isdisjoint(["shop/cart.py", "gone.py", "shop/__init__.py"])


def test_a_short_reply_keeps_the_task_and_a_new_request_replaces_it(shop):
    assert best(shop, Prompted(TASK), Prompted("yes, go on")).startswith("shop/cart.py")
    another = "parcel_weight forgets the box. " + "Please see to it that this gets mended soon. " * 3
    assert best(shop, Prompted(TASK), Read("shop/tax.py"), Prompted(another)).startswith("shop/shipping.py")


def test_a_restored_session_ranks_as_the_original(shop):
    session = after(shop, Prompted(TASK), Searched("total", "shop", ("shop/tax.py",)), Read("shop/cart.py", (9, 10)))
    assert suggest(Session.restore(session.snapshot()), shop, 5) == suggest(session, shop, 5)


@pytest.mark.parametrize("text", ["", '" OR NEAR( * ^', "\0\ud800 a.\ud800", "a." * 5000, "x/" * 5000, "购物车 总价"])
def test_any_text_is_taken_as_words(shop, text):
    assert "shop/discounts.py" in chances(shop, Prompted(text), Searched(text, text), Ran(text), Read("shop/cart.py"))


def test_a_survey_waits_for_the_index(tmp_path):
    project = make_project(tmp_path, "--- cart.py\nclass Cart:\n    def total(self): ...\n")
    session = after(open_index(project), Prompted(TASK))
    assert suggest(session, open_index(project), 5) == []
    refresh(project)
    assert [lead.path for lead in survey(session, open_index(project))[0].leads] == ["cart.py"]


def test_a_test_is_paired_with_its_subject_in_another_language_s_layout(tmp_path):
    code = indexed(
        tmp_path,
        """
        --- src/cart/priceList.ts
        export const prices = [];
        --- src/cart/__tests__/priceList.spec.ts
        it("lists", () => {});
        --- src/cart/__tests__/basket.spec.ts
        it("holds", () => {});
        """,
        with_git=False,
    )
    assert best(code, Edited("src/cart/priceList.ts")) == snapshot(
        "src/cart/__tests__/priceList.spec.ts (tests named like priceList.ts)"
    )


def test_a_reason_calls_edited_only_the_symbols_that_were(tmp_path):
    files = "--- a.py\ndef kept(): ...\ndef changed(): ...\n--- b.py\nfrom a import kept\ndef use():\n    kept()\n"
    code = indexed(tmp_path, files, with_git=False)
    edit = Edited("a.py", symbols=(SymbolChange("changed", "modified"),), lines=(2, 2))
    assert "calls kept, which you read" in best(code, Read("a.py", (1, 2)), edit)


def test_an_extension_or_the_folder_of_the_whole_project_is_no_reason(shop):
    leads = after(shop, Prompted("The shop gets the weight wrong, see shop/gone.py")).trail.leads
    reasons = " ".join(lead["reason"] for lead in leads.values())
    assert [word for word in ("weight", "py", "shop") if repr(word) in reasons] == ["weight"]


def test_what_the_task_s_own_symbol_uses_counts_for_more_than_what_its_neighbour_uses(shop):
    def uses(name):
        signals = gather(after(shop, Searched(name), Read("shop/cart.py", (9, 13))), shop).signals
        return signals["shop/discounts.py"]["lines.uses"] / signals["shop/tax.py"]["lines.uses"]

    assert uses("total") > 1 > uses("gross")


@pytest.mark.parametrize(("wrong", "expected"), [("weight", False), ("weight of a parcel", True)])
def test_one_everyday_word_is_too_little_for_a_hint(shop, wrong, expected):
    session = after(shop, Prompted(f"It gets the {wrong} wrong"))
    [found] = [each for each in suggest(session, shop, 5) if each.path == "shop/shipping.py"]
    assert ("'weight'" in found.reason, is_convincing(found, gather(session, shop))) == (True, expected)
