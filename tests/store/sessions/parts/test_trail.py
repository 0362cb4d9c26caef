import pytest

from store.sessions.events import Edited, Lead, Planned, Prompted, Queried, Read, Replied, Searched, Surveyed, Todo
from store.sessions.parts.trail import WHOLE_TASK_WORDS
from tests.support.sessions import failed, folded

TASK = Prompted("Fix the total of the cart")
ASKED = Queried("understand", "cart.total", ("cart.py", "total"), files=("cart.py", "tax.py"))
SURVEY = Surveyed((("total", 2.0),), (Lead("cart.py", (("text", 1.0),), "total", 4, "named"),))


@pytest.mark.parametrize("reply", ["Yes, go on!", "ok."])
def test_a_mere_reply_adds_nothing_to_the_task_and_calls_for_a_survey_of_what_was_offered(reply):
    trail = folded(TASK, SURVEY, Prompted(reply)).trail
    assert (trail.task, trail.task_turn, trail.surveyed) == (TASK.text, 2, False)


@pytest.mark.parametrize("errand", ["commit and push the changes", "/clear"])
def test_an_errand_leaves_the_task_and_its_survey_as_they_are(errand):
    trail = folded(TASK, SURVEY, Read("a.py"), Prompted(errand)).trail
    assert (trail.task, trail.task_turn, trail.surveyed, trail.is_under_way) == (TASK.text, 1, True, False)


def test_the_files_that_were_spoken_of_are_kept_for_two_more_prompts():
    events = [
        Prompted("请看./shop/cart.py:3, v1.2"),
        Replied("It is `tax.py`."),
        Planned((Todo("1", "Mend a.md", "pending"),), True),
    ]
    mentions = folded(*events).trail.mentions
    assert [(each["speaker"], each["paths"]) for each in mentions] == [
        ("prompt", ["shop/cart.py"]),
        ("answer", ["tax.py"]),
        ("plan", ["a.md"]),
    ]
    later = folded(*events, *[Prompted("go on")] * 3).trail
    assert (later.mentions, later.named) == ([], ["shop/cart.py"])


@pytest.mark.parametrize("addition", ["and the tests too", "also withTax", "see tax.py", "update readme"])
def test_a_short_prompt_continues_the_task_and_calls_for_a_new_survey(addition):
    trail = folded(TASK, SURVEY, Read("a.py"), Prompted(addition)).trail
    assert (trail.task, trail.task_turn, trail.surveyed) == (f"{addition}\n{TASK.text}", 2, False)
    assert trail.touched == {"a.py": False}


def test_a_long_prompt_starts_a_new_task():
    text = "word " * WHOLE_TASK_WORDS
    trail = folded(TASK, Read("a.py"), ASKED, Prompted(text)).trail
    assert (trail.task, trail.touched, trail.studied, trail.is_under_way) == (text, {}, {}, False)


def test_only_a_first_opening_or_a_first_edit_is_news():
    history = [Read("a"), Read("a"), Edited("a"), Edited("a"), Edited("b"), Read("b")]
    assert [folded(*history[: end + 1]).trail.news_step for end in range(6)] == [1, 1, 3, 3, 5, 5]
    trail = folded(*history).trail
    assert (trail.touched, trail.arrivals) == ({"a": True, "b": True}, 2)


def test_a_file_that_the_agent_made_is_no_sign_of_where_it_is_heading():
    trail = folded(Edited("scratch.py", "added"), Read("scratch.py")).trail
    assert (trail.created, trail.touched, trail.is_under_way) == (["scratch.py"], {}, False)


def test_searches_answers_and_commands_are_kept_in_order():
    other = Queried("understand", "cart.add", ("cart.py", "add"))
    trail = folded(Searched("tax", "src", ("tax.py",)), Read("tax.py"), ASKED, other, failed("make", "no rule")).trail
    assert trail.searches[:2] == [
        {"query": "tax", "scope": "src", "hits": ["tax.py"], "arrivals": 0, "turn": 0},
        {"query": "cart.total", "scope": "", "hits": ["cart.py", "tax.py"], "arrivals": 1, "turn": 0},
    ]
    assert (trail.studied, trail.commands) == ({"cart.py": ["total", "add"]}, ["make\nno rule"])


def test_work_is_under_way_once_an_answer_has_named_a_file():
    empty, found = Queried("explore", "nothing"), Queried("explore", "cart", files=("cart.py",))
    assert [folded(*events).trail.is_under_way for events in ([empty], [found, empty])] == [False, True]


def test_a_survey_is_kept_and_leaves_fresh_news_fresh():
    trail = folded(TASK, Read("a.py"), SURVEY).trail
    lead = {"signals": {"text": 1.0}, "symbol": "total", "line": 4, "reason": "named"}
    assert (trail.terms, trail.leads, trail.news_step) == ({"total": 2.0}, {"cart.py": lead}, 3)
    assert folded(Read("a.py"), TASK, SURVEY).trail.news_step == 1
