import pytest

from store.code.search.roles import wanted_role


@pytest.mark.parametrize(
    ("question", "role"),
    [
        ("tests of the cart", "tests"),
        ("which tests cover refunds?", "tests"),
        ("where do we test an empty cart?", "tests"),
        ("is there a unit test for refunds?", "tests"),
        ("cart tests", "tests"),
        ("which docs explain refunds?", "docs"),
        ("where is the refund policy documented?", "docs"),
        ("what does the README say about ports?", "docs"),
        ("how does the test runner find its cases?", "code"),
        ("what runs the tests?", "code"),
        ("how are tests discovered?", "code"),
        ("where is the test database created?", "code"),
        ("where is a document parsed?", "code"),
        ("how is the documentation generated?", "code"),
        ("where are documented parameters compared with real ones?", "code"),
    ],
)
def test_a_question_asks_for_tests_or_docs_only_when_it_says_so(question, role):
    assert wanted_role(question)[0] == role


@pytest.mark.parametrize(
    "question", ["which tests cover refunds", "any test that checks refunds", "which docs explain refunds"]
)
def test_the_verb_of_the_asking_is_not_searched_for(question):
    assert wanted_role(question)[1].split() == ["refunds"]
