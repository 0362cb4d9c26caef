from store.sessions.events import Prompted
from store.sessions.parts.requests import MAX_EARLIER_TEXT, MAX_REQUESTS, RECENT, excerpt
from tests.support.sessions import folded


def requests_of(*texts):
    return folded(*map(Prompted, texts)).requests


def tasks(count):
    return [f"Task number {number}" for number in range(count)]


def test_an_excerpt_has_the_start_and_the_end_in_whole_words():
    text = "alpha beta\ngamma delta epsilon zeta eta theta iota kappa"
    assert excerpt(text, len(text)) == text.replace("\n", " ")
    assert excerpt(text, 32) == "alpha beta gamma … kappa"
    assert excerpt("x" * 50 + "y" * 50, 20) == "x" * 12 + " … " + "y" * 5


def test_a_request_that_is_no_longer_recent_is_cut_and_an_answered_question_goes():
    long, question = "Rename this " * 50 + "too", "Where is the cart?"
    assert requests_of("First task", long, *tasks(RECENT - 1)).kept[1]["text"] == long
    assert requests_of("First task", long, *tasks(RECENT)).kept[1]["text"] == excerpt(long, MAX_EARLIER_TEXT)
    kept = requests_of(question, "Why is it slow?", "Fix it. Why not?", *tasks(RECENT)).kept
    assert [request["text"] for request in kept] == [question, "Fix it. Why not?", *tasks(RECENT)]


def test_the_first_request_outlasts_all_but_the_latest():
    texts = tasks(MAX_REQUESTS + 5)
    requests = requests_of(*texts)
    assert [request["text"] for request in requests.kept] == [texts[0], *texts[6:]]
    assert requests.count == len(texts)


def test_a_repeat_counts_once_and_a_reply_stands_until_the_next_request():
    repeated, moved_on = requests_of("Fix the cart", "Fix the cart", "yes"), requests_of("yes", "Fix the cart")
    assert (repeated.kept, repeated.count, repeated.reply) == ([{"text": "Fix the cart", "turn": 1}], 1, "yes")
    assert (moved_on.kept, moved_on.reply) == ([{"text": "Fix the cart", "turn": 2}], "")
