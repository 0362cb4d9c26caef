import pytest

from store.memory.similarity import WordWeights, conflicts, keywords, repeats

EVEN = WordWeights([])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Always run the migrations before the tests.", "Run migrations before running tests"),
        ("Prices must stay in whole cents.", "Prices should remain whole cents"),
        ("Never call the payment API from unit tests.", "Do not call the payment API in unit tests!"),
        ("The cache key includes the tenant id", "The Redis cache key includes the tenant id"),
        ("The cache key includes the tenant id", "Redis cache key includes the tenant id"),
        ("価格は整数で保存する", "価格は整数で保存する "),
    ],
)
def test_the_same_statement_in_other_words_is_a_repeat(one, other):
    assert repeats(one, other, EVEN)
    assert not conflicts(one, other, EVEN)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Cache the exchange rates between requests.", "Never cache the exchange rates between requests."),
        ("The gateway timeout is 30 seconds.", "The gateway timeout is 60 seconds."),
        (
            "Store orders, carts, invoices and audit logs in Postgres.",
            "Store orders, carts, invoices and audit logs in MySQL.",
        ),
        ("Indent with tabs, not spaces.", "Indent with spaces, not tabs."),
        ("Apply discounts before tax.", "Apply tax before discounts."),
        ("Apply discounts before tax.", "Apply discounts after tax."),
        ("Keep the query cache on in staging builds.", "Keep the query cache off in staging builds."),
        ("Checkout pages use the new payment client.", "Checkout pages use the old payment client."),
        ("Retry while attempts < limit.", "Retry while attempts <= limit."),
        ("Refund when status == paid.", "Refund when status != paid."),
    ],
)
def test_a_small_change_of_meaning_is_a_conflict_and_never_a_repeat(one, other):
    assert conflicts(one, other, EVEN)
    assert not repeats(one, other, EVEN)


def test_statements_about_different_things_neither_repeat_nor_conflict():
    one, other = "Never log card numbers.", "Invoices are numbered by year."
    assert not repeats(one, other, EVEN)
    assert not conflicts(one, other, EVEN)


def test_words_that_every_note_has_count_for_little():
    one, other = "Billing service queue handler", "Billing service queue handler deadlocks"
    common = WordWeights(keywords(f"billing service queue handler {'abcdefgh'[n] * 3}") for n in range(8))
    assert repeats(one, other, EVEN)
    assert not repeats(one, other, common)
