import pytest

from sidecar.capture.transcripts.statements import statements_in


@pytest.mark.parametrize(
    ("prose", "kind"),
    [
        ("The `cart` tests are still passing. Continuing until the whole of `make test` has exited.", "status"),
        ("The linter is clean now. The worker is updating `TICKET-4` and writing its report.", "status"),
        ("Fix 3: Add `country` to `Customer` and fill it in when `load_customer` runs", "status"),
        ("The `cart` tests passed only with `TZ=UTC`, and the totals differ in any other zone.", "finding"),
        ("The build passed. `Cart.total` has no country to pass on, and `with_tax` asks for one.", "finding"),
    ],
)
def test_a_report_of_progress_is_no_finding(prose, kind):
    assert [each.kind for each in statements_in(prose)] == [kind]
