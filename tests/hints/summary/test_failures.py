from inline_snapshot import snapshot

from hints.summary import failures
from hints.summary.checking import check_edits
from hints.summary.section import SectionContext
from store.sessions.events import Edited, Prompted, Ran
from tests.support.runs import session_of, shell

PYTEST = (
    "FAILED tests/test_cart.py::test_total - assert 1 == 2\nFAILED tests/test_cart.py::test_empty - assert 1 == 2\n"
    "ERROR tests/test_tax.py - ImportError: no rate\n4 failed, 1 error in 0.2s"
)


def richest(section, *steps):
    session = session_of(*steps)
    forms = list(section(SectionContext(session, None, None, check_edits(session.edits, None))))
    return list(forms[-1].lines) if forms else []


def test_an_entry_names_what_fails_the_command_and_the_edit_since():
    types = shell("npx tsc --noEmit", "src/cart.ts(1,7): error TS2322: No.", 2)
    steps = [Ran("make all", True, 2, "no rule"), shell("pytest | tail -n 4", PYTEST), Edited("cart.py"), types]
    assert richest(failures.failing, *steps, Edited("README.md")) == snapshot(
        [
            "## Still failing",
            "- `npx tsc --noEmit`: 1 type error: src/cart.ts:1 `TS2322: No.`",
            "- `pytest` (edited since): 5 failing tests: `test_total` in tests/test_cart.py `assert 1 == 2`; "
            "`test_empty`; tests/test_tax.py `ImportError: no rate`; and 2 more",
            "- `make all` (exit 2, edited since): `no rule`",
        ]
    )


def test_the_way_the_tests_ran_keeps_its_folder_environment_and_flags():
    working = shell("cd api && git stash list && DB=test uv run pytest -q -p no:cacheprovider 2>&1 | tail", "2 passed")
    assert richest(failures.test_command, working, shell("pytest", "pytest: command not found", 127)) == snapshot(
        ["## Tests last ran with", "- `cd api && DB=test uv run pytest -q -p no:cacheprovider` (passed)"]
    )


def test_a_crashed_script_is_shown_apart_and_only_in_its_turn():
    crash = shell("python seed.py", "KeyError: 'rate'", 1)
    assert richest(failures.last_error, crash) == snapshot(
        ["## Last other error", "- `python seed.py` (exit 1): `KeyError: 'rate'`"]
    )
    assert not richest(failures.failing, crash)
    assert not richest(failures.last_error, crash, Prompted("Now the docs"))
    assert not richest(failures.last_error, crash, shell("python seed.py"))


def test_the_version_of_a_go_module_is_not_taken_for_a_folder():
    output = "--- FAIL: TestTotal (0.00s)\n    cart_test.go:9: no\nFAIL\nFAIL\tgithub.com/acme/shop/v3\t0.01s"
    assert " in cart_test.go:9" in str(richest(failures.failing, shell("go test ./...", output, 1)))


def test_a_go_test_is_placed_by_its_folder_in_the_repository():
    output = "--- FAIL: TestTotal (0.00s)\n    cart_test.go:9: no\nFAIL\nFAIL\tgithub.com/acme/shop/cart\t0.01s"
    assert " in cart/cart_test.go:9" in str(richest(failures.failing, shell("go test ./...", output, 1)))
