import json

import pytest

from store.sessions.events import Answered, Prompted, Replied
from store.sessions.parts.requests import MAX_CHARACTERS, MAX_REQUESTS, excerpt
from tests.support.sessions import folded


def requests_of(*texts):
    return folded(*map(Prompted, texts)).requests


def answers_after(offer, answer):
    kept = folded(Prompted("Add a cache."), Replied(offer), Prompted(answer)).requests.kept
    pieces = [piece for request in kept for piece in request["pieces"]]
    return [f"{piece['text']} {piece['note']}".strip() for piece in pieces if piece["kind"] in ("answer", "option")]


def test_an_excerpt_has_the_start_and_the_end_in_whole_words():
    text = "alpha beta\ngamma delta epsilon zeta eta theta iota kappa"
    assert excerpt(text, len(text)) == text.replace("\n", " ")
    assert excerpt(text, 32) == "alpha beta gamma … kappa"
    assert excerpt("x" * 50 + "y" * 50, 20) == "x" * 12 + " … " + "y" * 5


def test_the_first_request_and_the_latest_outlast_any_number_of_others():
    texts = [f"Task number {number}" for number in range(3 * MAX_REQUESTS)]
    requests = requests_of(*texts)
    kept = [request["text"] for request in requests.kept]
    assert (kept[0], kept[-50:], requests.count) == (texts[0], texts[-50:], len(texts))
    assert len(kept) <= MAX_REQUESTS


def test_what_is_kept_stays_bounded_and_is_whole_sentences():
    said = [[f"Step {step} of job {job} moves the parser along." for step in range(40)] for job in range(60)]
    kept = requests_of(*map(" ".join, said)).kept
    texts = [piece["text"] for request in kept for piece in request["pieces"] if piece["kind"] != "gap"]
    assert set(texts) <= {sentence for sentences in said for sentence in sentences}
    assert sum(map(len, texts)) <= MAX_CHARACTERS and len(json.dumps(kept)) < 5 * MAX_CHARACTERS


def test_a_repeat_counts_once_and_a_reply_stands_until_the_next_request():
    repeated, moved_on = requests_of("Fix the cart", "Fix the cart", "yes"), requests_of("yes", "Fix the cart")
    assert ([request["text"] for request in repeated.kept], repeated.count, repeated.reply) == (
        ["Fix the cart"],
        1,
        "yes",
    )
    assert ([request["turn"] for request in moved_on.kept], moved_on.reply) == ([2], "")


@pytest.mark.parametrize(
    ("offer", "answer", "kept"),
    [
        ("A. In memory\nB. On disk\n\nWhich?", "A.", "A. which chose your option: A. In memory"),
        ("| **A. Eager** | at start |\n| **B. Lazy** | on use |", "b", "b which chose your option: B. Lazy: on use"),
        (
            "1. Write\n2. Run\n\nOptions:\n**1. Here** - now\n**2. Later**",
            "1",
            "1 which chose your option: 1. Here - now",
        ),
        ("### Option 1: LRU\n1. add\n2. test\n### Option 2: TTL", "option 2, but log misses", "2. TTL"),
        ("Done. Shall I push it?", "no", "no to your question: Shall I push it?"),
    ],
)
def test_a_short_answer_is_kept_with_what_it_answers(offer, answer, kept):
    assert answers_after(offer, answer) == [kept]


@pytest.mark.parametrize("answer", ["1. yes\n2. no", "3", "A cache is not needed", "2 tests fail now"])
def test_what_picks_no_offered_option_is_given_none(answer):
    assert answers_after("1. Keep it?\n2. Move it?\nA. Red\nB. Blue", answer) == []


def test_an_answer_to_a_question_tool_stays_with_its_request():
    (request,) = folded(
        Prompted("Add a store."), Answered("Which database?", "SQLite", reason="One file")
    ).requests.kept
    assert (request["pieces"][-1]["text"], request["pieces"][-1]["note"]) == (
        "SQLite",
        "(One file) to your question: Which database?",
    )
