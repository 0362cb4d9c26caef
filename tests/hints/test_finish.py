import pytest

from hints.finish import asks_the_user


@pytest.mark.parametrize(
    "answer",
    [
        "Should the cart pass the buyer's country?",
        "I changed it.\n\n**Which do you prefer?**\n\n- A: keep it\n- B: drop it",
        "Two things are open:\n\n1. Do we keep the old name?\n2. The docs.",
        "Which one should I take?\n\nI will go on once I know.",
        "There are two ways. Let me know which you prefer.",
        "要保留旧的名字吗？",
    ],
)
def test_a_closing_question_is_recognised(answer):
    assert asks_the_user(answer)


@pytest.mark.parametrize(
    "answer",
    [
        "",
        "All done. Let me know if anything else is needed.",
        "I now use `user?.name` and `valid?`, see https://example.com/a?b=1.",
        "Done.\n\n```ts\nconst a = b ? c : d\n```",
        "Why did it fail? The rate was missing.\n\nI added the rate and the caller.\n\nThe tests pass.",
    ],
)
def test_a_report_is_no_question(answer):
    assert not asks_the_user(answer)
