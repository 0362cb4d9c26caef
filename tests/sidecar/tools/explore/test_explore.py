import pytest
from inline_snapshot import snapshot

from hints.tokens import estimate
from tests.support.projects import make_project
from tests.support.tools import ask, ask_json

SHOP = '''
    --- shop/__init__.py
    --- shop/main.py
    from shop.billing.invoices import Invoice
    from shop.security.sessions import SessionGuard

    def main():
        SessionGuard().check_token("t")
        Invoice().send()
    --- shop/billing/__init__.py
    --- shop/billing/invoices.py
    from shop.security.sessions import SessionGuard

    class Invoice:
        """What a customer owes."""

        def send(self):
            SessionGuard().check_token("t")
            return self._deliver()

        def _deliver(self):
            # A mail server that is busy is retried after a pause.
            return 1
    --- shop/security/__init__.py
    --- shop/security/sessions.py
    class SessionGuard:
        def check_token(self, token):
            """Refuses an expired token."""
            raise ValueError("token expired")
    --- tests/test_sessions.py
    def test_session_token_is_validated():
        pass
    --- templates/receipt.html
    <h1>Receipt</h1>
    <p>Thank you for your purchase</p>
'''


@pytest.fixture
def shop(tmp_path):
    return make_project(tmp_path / "app", SHOP)


def first(project, area):
    match = ask_json(project, "explore", area=area)["matches"][0]
    return match["qualified_name"], match["line"]


def test_nothing_gives_an_overview(shop):
    assert ask(shop, "explore") == snapshot("""\
app/: 8 files (7 python)
parts:
  shop/: 6 files; SessionGuard, Invoice, main
  templates/: 1 file; no code
  tests/: 1 file; tests
key symbols:
  shop/security/sessions.py:1: class SessionGuard
  shop/security/sessions.py:2: SessionGuard.check_token(self, token) - Refuses an expired token.
  shop/billing/invoices.py:3: class Invoice - What a customer owes.
  shop/billing/invoices.py:6: Invoice.send(self)
  shop/billing/invoices.py:10: Invoice._deliver(self)
  shop/main.py:4: main
entry points:
  shop/main.py: main 4\
""")


def test_a_folder_gives_its_symbols_and_its_neighbours(shop):
    assert ask(shop, "explore", area="shop/billing/") == snapshot("""\
shop/billing/: 2 files (2 python)
key symbols:
  shop/billing/invoices.py:3: class Invoice - What a customer owes.
  shop/billing/invoices.py:6: Invoice.send(self)
  shop/billing/invoices.py:10: Invoice._deliver(self)
used by: shop/main.py\
""")


def test_a_question_finds_code_that_uses_other_words_and_puts_it_before_tests(shop):
    assert ask(shop, "explore", area="where are session tokens validated?") == snapshot("""\
matches:
  shop/security/sessions.py:2: SessionGuard.check_token(self, token) - Refuses an expired token.
  shop/main.py:4: main()
  shop/billing/invoices.py:6: Invoice.send(self)
  tests/test_sessions.py:1: test_session_token_is_validated()
  shop/security/sessions.py:1: class SessionGuard\
""")


@pytest.mark.parametrize(
    ("area", "found"),
    [
        ("what retries a busy mail server?", ("shop.billing.invoices.Invoice._deliver", 10)),
        ("SessionGuard", ("shop.security.sessions.SessionGuard", 1)),
        ("checkToken", ("shop.security.sessions.SessionGuard.check_token", 2)),
        ("Invoice.send", ("shop.billing.invoices.Invoice.send", 6)),
        ("shop/main.py", ("shop.main.main", 4)),
        ("shop/billing/invoices.py:8", ("shop.billing.invoices.Invoice.send", 6)),
        ("thank you for your purchase", ("templates/receipt.html", 2)),
        ("tests of session tokens", ("tests.test_sessions.test_session_token_is_validated", 1)),
    ],
)
def test_each_kind_of_area_is_understood(shop, area, found):
    name, line = first(shop, area)
    assert found[0].endswith(name)
    assert line == found[1]


def test_a_traceback_from_another_machine_and_version_gives_its_frames_innermost_first(shop):
    traceback = """Traceback (most recent call last):
  File "/usr/lib/python3/runpy.py", line 88, in _run_code
  File "C:\\srv\\shop\\billing\\invoices.py", line 7, in send
    SessionGuard().check_token("t")
  File "/srv/shop/security/sessions.py", line 90, in check_token
ValueError: token expired"""
    matches = ask_json(shop, "explore", area=traceback)["matches"]
    assert [(match["name"], match["line"]) for match in matches[:2]] == [("check_token", 2), ("send", 7)]


def test_a_javascript_stack_gives_its_frames(tmp_path):
    project = make_project(tmp_path, "--- src/a.js\nfunction outer() {\n  inner();\n}\nfunction inner() {\n  x.y;\n}\n")
    stack = "TypeError: no\n    at inner (/app/src/a.js:5:3)\n    at outer (file:///app/src/a.js:2:3)"
    matches = ask_json(project, "explore", area=stack)["matches"]
    assert [(match["name"], match["line"]) for match in matches[:2]] == [("inner", 5), ("outer", 2)]


def test_a_miss_says_what_to_try(shop):
    assert ask(shop, "explore", area="zebra crossing") == snapshot(
        "Nothing matches 'zebra crossing'. Try other words, a folder, or no area for an overview."
    )


def test_a_missing_file_is_named_before_its_words_are_searched(shop):
    said, heading, *_ = ask(shop, "explore", area="absent/token.py").splitlines()
    assert said.startswith("There is no file or folder 'absent/token.py'.")
    assert heading == "related:"


def test_a_path_outside_the_project_is_refused(shop):
    assert ask(shop, "explore", area="../other").startswith("error: '../other' is outside the project.")


@pytest.mark.parametrize("area", ['token" OR body:* NEAR(', "'; DROP TABLE files; --", "?", "é" * 500])
def test_no_area_is_read_as_query_syntax(shop, area):
    assert {"matches", "dependencies", "hotspots", "entry_points"} <= ask_json(shop, "explore", area=area).keys()


def test_matches_are_paged_within_the_budget(tmp_path):
    project = make_project(tmp_path, "".join(f"--- m{n:02}.py\ndef parse(): pass\n" for n in range(25)))
    seen, offset = [], 0
    while offset is not None:
        assert estimate(ask(project, "explore", area="parse", offset=offset, max_tokens=150)) <= 150
        answer = ask_json(project, "explore", area="parse", offset=offset)
        seen += [match["file_path"] for match in answer["matches"]]
        offset = answer.get("next_offset")
    assert seen == [f"m{n:02}.py" for n in range(25)]


def test_a_question_about_docs_or_tests_gets_their_sections(tmp_path):
    project = make_project(
        tmp_path,
        """
        --- refunds.js
        export function refundOrder() {}
        --- docs/guide.md
        # Orders
        ## Refunds
        Money goes back to the card.
        --- test/orders.test.js
        it("ships an order", () => {});
        it("refunds an order", () => {});
        """,
    )
    assert first(project, "how are orders refunded?")[0].endswith("refundOrder")
    assert first(project, "which docs explain card refunds?") == ("docs/guide.md", 2)
    assert first(project, "where do we test refunding an order?") == ("test/orders.test.js", 2)


def test_key_symbols_leave_out_placeholders_fields_and_test_helpers(tmp_path):
    project = make_project(
        tmp_path,
        """
        --- app/cart.py
        _ = str
        class Cart:
            size = 0
        def total(): return _(Cart().size)
        --- app/testutils/stubs.py
        class Stub: pass
        """,
    )
    assert {match["name"] for match in ask_json(project, "explore")["matches"]} == {"Cart", "total"}
    assert first(project, "app/testutils")[0].endswith("Stub")
