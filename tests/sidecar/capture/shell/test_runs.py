"""What is still failing after a series of commands, and which command is offered for it."""

import subprocess
import sys

import pytest

from store.sessions.events import Edited, Prompted, Ran
from tests.support.runs import session_of, shell, still_failing

EDIT = Edited("src/cart.py")
PYTEST = "FAILED tests/test_cart.py::test_total - assert 1 == 2\n1 failed, 4 passed in 0.2s"
BOTH = "FAILED tests/test_cart.py::test_total\nFAILED tests/test_tax.py::test_rate\n2 failed in 0.2s"
VITEST = " FAIL  src/cart.test.ts > cart > adds tax\n      Tests  1 failed | 1 passed (2)"
GO = "--- FAIL: TestTotal (0.00s)\nFAIL\nFAIL\texample.com/shop/cart\t0.01s"
GO_OK = "ok  \texample.com/shop/cart\t0.01s"
TSC = "src/cart.ts(1,7): error TS2322: No.\nsrc/tax.ts(2,1): error TS2304: No."
OUTPUTS = {
    "pytest": PYTEST,
    "vitest": VITEST,
    "go test": GO,
    "go build": "cart/cart.go:2:26: undefined: rate",
    "tsc": TSC,
    "ruff": "cart.py:1:1: F401 `os` imported but unused",
    "mypy": "cart.py:3: error: No.  [misc]",
    "cmake": "src/cart.c:3:1: error: 'rate' undeclared",
    "prettier": "[warn] src/cart.ts",
    "cargo": "test tax::rate ... FAILED\ntest result: FAILED. 0 passed; 1 failed; 0 ignored",
    "mvn": "[ERROR]   CartTest.addsTax:12 expected: <2>\n[INFO] BUILD FAILURE",
    "dotnet": "  Failed Shop.CartTests.AddsTax [21 ms]",
    "rspec": "1 example, 1 failure\nrspec ./spec/cart_spec.rb:7 # Cart adds tax",
    "phpunit": "1) CartTest::testTotal\nFailed asserting that false is true.\n\n/repo/tests/CartTest.php:9",
}


def fails(command):
    return shell(command, next(output for tool, output in OUTPUTS.items() if f" {tool}" in f" {command}"), 1)


@pytest.mark.parametrize(
    ("failure", "success", "output"),
    [
        ("pytest", "uv run --extra dev python -m pytest tests/test_cart.py -q", ""),
        ("pytest", "pytest tests/test_cart.py::test_total", ""),
        ("pytest", "pytest -k 'total or rate'", ""),
        ("pytest", "cd tests && pytest test_cart.py", ""),
        ("pytest tests/test_cart.py", "make check", "pytest -q\n5 passed in 1s"),
        ("pytest tests/test_cart.py", "docker compose run --rm app pytest", ""),
        ("npx vitest run src/cart.test.ts", "npm test", ""),
        ("npx vitest run src/cart.test.ts", "bun run test:unit 2>&1 | tail -n 2", "      Tests  9 passed (9)\nDone"),
        ("npx vitest run src/cart.test.ts", "pnpm validate", "> shop@1 validate /repo\n> eslint . && vitest run"),
        ("npx vitest run", "yarn vitest run cart -t 'adds tax'", ""),
        ("cd packages/api && npx vitest run", "pnpm --filter @shop/api test", ""),
        ("go test ./...", "go test ./cart -run 'TestTotal$'", GO_OK),
        ("go test ./cart -run TestTotal", "mise run test:ci 2>&1 | head -n 2", f"[test:ci] $ go test ./...\n{GO_OK}"),
        ("go build ./...", "go test ./cart -run TestOther", GO_OK),
        ("go build ./...", "go vet ./... 2>&1 | head", ""),
        ("npx tsc --noEmit", "npm run build", "> shop@1 build\n> tsc && vite build"),
        ("ruff check cart.py", "just lint", ""),
        ("ruff check cart.py", "mise run lint", "[lint:sh] $ shellcheck x.sh\n[lint:py] $ ~/shop/tasks/lint/py"),
        ("go test ./cart/...", "mise run test", "[test] $ go test ./ca…"),
        ("prettier --check .", "npm run format", ""),
        ("cargo test", "cargo test tax::", "test result: ok. 1 passed; 0 failed"),
        ("mvn test", "./mvnw -q test -Dtest=CartTest#addsTax", ""),
        ("dotnet test", "dotnet test --filter FullyQualifiedName~CartTests", ""),
        ("rspec", "bundle exec rspec spec/cart_spec.rb:7", ""),
        ("phpunit", "composer test", ""),
        ("pytest", "tox -e py312 -- tests/test_cart.py", ""),
        ("rspec", "mise exec ruby@3.3 -- bundle exec rspec", ""),
        ("dotnet test", "dotnet test tests/Shop.CartTests/Shop.CartTests.csproj", ""),
        ("pytest", 'pytest > /dev/null; echo "exit: $?"', "exit: 0"),
        ("pytest", "pytest > /tmp/out.log 2>&1; tail -n 1 /tmp/out.log", "5 passed in 1s"),
        ("pytest", "set -o pipefail; pytest | wc -l", "12"),
        ("pytest", "conda run -n shop python -m pytest", ""),
        ("pytest", "nix develop -c pytest", ""),
        ("pytest", "pixi run test", ""),
        ("pytest", "pixi run pytest tests", ""),
        ("cmake --build build", "ninja -C build", ""),
        ("mypy .", "pre-commit run --all-files", "ruff.....Passed\nmypy.....Passed"),
        ("ruff check .", "pre-commit run --all-files", "ruff.....Passed\nmypy.....Passed"),
    ],
)
def test_any_run_that_covers_a_failure_settles_it(failure, success, output):
    assert still_failing(fails(failure))
    assert not still_failing(fails(failure), shell(success, output))


@pytest.mark.parametrize(
    ("failure", "other", "output"),
    [
        ("pytest", "pytest tests/test_tax.py", ""),
        ("pytest", "pytest tests/test_cart.py::test_rate", ""),
        ("pytest", "pytest -k 'not total'", ""),
        ("pytest", "pytest --ignore tests/test_cart.py", ""),
        ("pytest", "pytest --deselect=tests/test_cart.py::test_total", ""),
        ("pytest", "pytest --collect-only", ""),
        ("pytest", "conda install pytest", ""),
        ("mypy .", "pre-commit run --all-files", "ruff.....Passed"),
        ("cargo test", "cargo test --no-run", ""),
        ("cargo test", "cargo test --doc", "test result: ok. 1 passed; 0 failed"),
        ("pytest", "npm test", ""),
        ("pytest", "make lint", ""),
        ("pytest", "make test", "pytest tests/api\n5 passed in 1s"),
        ("pytest", "git stash && pytest; git stash pop", "5 passed in 1s"),
        ("pytest", "pytest | head -n 2", "collected 9 items\ntests/test_api.py ..."),
        ("pytest", "pytest | grep NOTHING", ""),
        ("pytest", "pytest > /dev/null; echo done", "done"),
        ("pytest", "pytest &", ""),
        ("pytest", "test -d x || pytest", ""),
        ("npx vitest run", "npm run test:e2e", ""),
        ("cd packages/api && npx vitest run", "pnpm --filter @shop/web test", ""),
        ("go test ./...", "go test ./cart -run TestOther", GO_OK),
        ("go test ./...", "go test ./cart -run TestTotal", f"{GO_OK} [no tests to run]"),
        ("go test ./...", "go test ./cart/items", ""),
        ("go test ./...", "go build ./...", ""),
        ("npx tsc --noEmit", "npm run build", "> shop@1 build\n> vite build"),
        ("npx tsc --noEmit", "npx vitest run", ""),
        ("ruff check .", "flake8", ""),
        ("cargo test login -p auth-core", "cargo test login -p auth-web", ""),
        ("rspec", "rspec spec/cart_spec.rb:40", ""),
        ("rspec", "rake spec SPEC=spec/tax_spec.rb", ""),
        ("mvn test", "mvn install -DskipTests", ""),
        ("mvn test", "./gradlew build -x test", ""),
    ],
)
def test_a_run_that_does_not_cover_a_failure_or_hides_its_outcome_settles_nothing(failure, other, output):
    assert still_failing(fails(failure), EDIT, shell(other, output)) == still_failing(fails(failure))


def test_a_rerun_of_one_file_does_not_hide_the_error_of_another():
    assert still_failing(shell("pytest", BOTH, 1), shell("pytest tests/test_cart.py")) == {"pytest": ["test_rate"]}
    assert still_failing(shell("pytest", BOTH, 1), shell("pytest tests/test_cart.py", PYTEST, 1)) == {
        "pytest": ["test_rate"],
        "pytest tests/test_cart.py": ["test_total"],
    }
    assert not still_failing(fails("npx tsc --noEmit"), EDIT, shell("npx tsc --noEmit | grep -c error", "0", 1))
    rerun = shell("npx tsc --noEmit | grep cart", "", 1)
    assert still_failing(fails("npx tsc --noEmit"), EDIT, rerun) == {"npx tsc --noEmit": ["src/tax.ts"]}


def test_a_run_that_stops_early_leaves_the_failures_that_it_did_not_reach():
    first = shell("pytest -x", PYTEST.replace("\n", "\n!!! stopping after 1 failures !!!\n"), 1)
    assert still_failing(shell("pytest", BOTH, 1), first, shell("pytest tests/test_cart.py")) == {
        "pytest -x": ["test_rate"]
    }


def test_failures_that_were_only_counted_outlast_those_that_were_named():
    cut = shell("pytest | tail -n 2", "FAILED tests/test_cart.py::test_total\n3 failed in 1s")
    assert still_failing(cut, shell("pytest tests/test_cart.py")) == {"pytest": []}
    assert not still_failing(cut, shell("pytest"))
    assert not still_failing(shell("pytest", f"{PYTEST}\n{PYTEST}", 1), shell("pytest tests/test_cart.py"))


def test_a_narrower_run_that_names_what_was_only_counted_stands_in_for_it():
    counted, named = shell("pytest | tail -n 1", "1 failed in 1s"), shell("pytest tests/test_cart.py", PYTEST, 1)
    assert still_failing(counted, named) == {"pytest tests/test_cart.py": ["test_total"]}


@pytest.mark.parametrize("details", [VITEST, "      Tests  1 failed (1)"], ids=["named", "only counted"])
def test_a_failure_in_a_workspace_is_settled_in_its_member_and_no_other(details):
    lines = "".join(f"packages/api test: {line}\n" for line in details.splitlines())
    ending = "/repo/packages/api:\n ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL  @shop/api@1.0.0 test: `vitest run`"
    failure = shell("pnpm -r test", f"packages/web test:  RUN  v3.2.7 /repo/packages/web\n{lines}{ending}", 1)
    assert still_failing(failure, shell("pnpm --filter @shop/web test"))
    assert not still_failing(failure, shell("pnpm --filter @shop/api test"))
    assert not still_failing(failure, shell("cd packages/api && npx vitest run"))


def test_each_run_of_a_line_has_its_own_outcome():
    line = shell("ruff check . && pytest && mypy .", f"All checks passed!\n{PYTEST}", 1)
    assert [(run.command, run.failed) for run in line[-1].runs] == [("ruff check .", False), ("pytest", True)]
    twice = shell("pytest tests/test_cart.py; pytest tests/test_tax.py | tail", f"{PYTEST}\n2 passed in 1s")
    assert [run.failed for run in twice[-1].runs] == [True, False]


@pytest.mark.parametrize(
    ("command", "output", "exit_code"),
    [
        ("python -c 'import shop; shop.total()'", "Traceback (most recent call last):\nTypeError: no", 1),
        ("python - <<EOF\nassert False\nEOF", "AssertionError", 1),
        ("uv run pytest", "bash: uv: command not found", 127),
        ("go test ./...", "go: go.mod file not found in current directory or any parent directory", 1),
        ("mvn test", "[ERROR] The goal requires a project to execute but there is no POM in this directory", 1),
        ("dotnet test", "MSBUILD : error MSB1003: Specify a project or solution file.", 1),
        ("gradle test", "Directory '/repo' does not contain a Gradle build.\n\nBUILD FAILED in 1s", 1),
        ("python -m pytest 2>&1 | tail", "/usr/bin/python: No module named pytest", 0),
        ("pytest tests/test_crat.py", "ERROR: file or directory not found: tests/test_crat.py", 4),
        ("npm run tests", 'npm error Missing script: "tests"', 1),
        ("yarn tests", 'error Command "tests" not found.', 1),
        ("mypy shpo", "mypy: can't read file 'shpo': No such file or directory", 2),
        ("ruff check crat.py", "crat.py:1:1: E902 No such file or directory (os error 2)\nFound 1 error.", 1),
        ("cargo test --test crat", "error: no test target named `crat`", 101),
        ("node --test crat.js", "Could not find '/repo/crat.js'", 1),
        ("npx tsc -p crat", "error TS5058: The specified path does not exist: 'crat'.", 1),
        ("mvn test -Dtest=Crat", '[INFO] BUILD FAILURE\n[ERROR] No tests matching pattern "Crat" were executed!', 1),
        ("make tset", "make: *** No rule to make target 'tset'.  Stop.", 2),
        ("cd crat && go test", "bash: cd: crat: No such file or directory", 1),
        ("go build -o shop . && ./shop --wrong", "unknown argument", 2),
        ("git add missing.py && pytest", "fatal: pathspec 'missing.py' did not match", 128),
        ("timeout 5 pytest", "tests/test_cart.py ..", 124),
        ("cd /tmp/try && pytest", PYTEST, 1),
        ("cat > cart/x_test.go <<EOF\npackage cart\nEOF\ngo test ./cart; rm cart/x_test.go", GO, 0),
        ("uv run pytest", "error: Failed to fetch a package\n  Caused by: dns error", 2),
        ("bundle exec rspec", "Could not find rake-13\nRun `bundle install` to install missing gems.", 7),
        ("go test ./cart", "cart/a.go:5:2: dial tcp: no such host\nFAIL\tshop/cart [setup failed]", 1),
        ("mise exec -- go test ./cart", "open cache: operation not permitted\nFAIL\t./cart [setup failed]", 1),
        ("cat old-run.txt", PYTEST, 0),
        ("gh pr view 9", "no pull requests found", 1),
        ("pip install pytest", "error: externally-managed-environment", 1),
    ],
)
def test_probes_typos_and_errands_are_not_failures(command, output, exit_code):
    assert not still_failing(shell(command, output, exit_code))


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("pytest", "ImportError while loading conftest '/repo/tests/conftest.py'."),
        ("pytest --cov", "FAIL Required test coverage of 90% not reached.\n12 passed in 1s"),
        ("tox -e py312", "  py312: FAIL code 1 (3.0 seconds)\n  evaluation failed :( (3.1 seconds)"),
        ("ruff check .", "Found 3 errors."),
        ("ruby test/cart_test.rb", "lib/cart.rb:3:in 'total': uninitialized constant Tax (NameError)"),
        ("rake test", "rake aborted!\nCommand failed with status (1)"),
        ("npx tsc", "error TS2688: Cannot find type definition file for 'bun'."),
        ("npm test", "Tests:  2 passed, 2 total\nsrc/cart.ts(1,1): error TS2322: No."),
        ("go test ./cart", "panic: test timed out after 10s"),
    ],
)
def test_a_failure_that_names_no_test_is_seen_behind_a_pipe(command, output):
    assert list(still_failing(shell(f"{command} 2>&1 | tail -n 5", output))) == [command]


def test_an_error_that_kept_all_tests_from_loading_ends_when_any_of_them_run():
    broken = shell("pytest", "ImportError while loading conftest '/repo/tests/conftest.py'.\nE   ImportError: tax", 4)
    assert still_failing(broken) == {"pytest": ["tests/conftest.py"]}
    assert not still_failing(broken, shell("pytest tests/test_cart.py"))


def test_what_a_passing_test_prints_is_no_failure():
    assert not still_failing(shell("npm test | tail", "src/x.ts(1,1): error TS2322: No.\nTests:  2 passed, 2 total"))


def test_the_failure_of_a_deleted_test_is_gone():
    assert not still_failing(fails("pytest"), Edited("tests/test_cart.py", "removed"))


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("git checkout cart.py && git stash -q && pytest tests -q; git stash pop -q", "pytest tests -q"),
        ("rm -rf build; sed -i s/a/b/ cart.py && pytest 2>&1 | tail -5 && git push --force", "pytest"),
        (
            "cd /repo/api && export DB=test && TZ=UTC pytest -k 'a or b'",
            "cd api && export DB=test && TZ=UTC pytest -k 'a or b'",
        ),
        ("source .venv/bin/activate && source wipe.sh && pytest", "source .venv/bin/activate && pytest"),
        ('for name in cart; do pytest "tests/test_$name.py"; done', 'pytest "tests/test_cart.py"'),
        ("pytest --snapshot-update tests", "pytest tests"),
        ("make clean test deploy V=1", "make test V=1"),
        ("pytest $(git stash -q; ls tests)", ""),
    ],
)
def test_only_the_test_of_a_line_is_offered_again(line, offered):
    assert list(still_failing(shell(line, PYTEST, 1))) == [offered]
    assert offered in ("", session_of(shell(line, PYTEST, 1)).commands.last)


def test_a_released_journals_line_is_cut_down_to_its_test_too():
    line = "git checkout cart.py && git stash -q && pytest tests -q; git stash pop -q"
    assert list(still_failing(Ran(line, True, 1, "1 failed"))) == ["pytest tests -q"]


def test_a_test_that_fails_only_without_the_fix_is_not_failing():
    passing = shell("pytest tests/test_cart.py")
    assert not still_failing(EDIT, passing, shell("git stash && pytest; git stash pop", PYTEST))
    assert not still_failing(EDIT, passing, shell("git stash"), fails("pytest"), shell("git stash pop"))
    assert still_failing(EDIT, passing, shell("git stash"), shell("git stash pop"), fails("pytest"))


def test_a_failure_in_a_hook_of_gits_lasts_until_the_commit_succeeds():
    refused = shell("git commit -am wip", OUTPUTS["ruff"], 1)
    assert still_failing(refused, Prompted("Go on")) == {"": ["cart.py"]}
    assert not still_failing(refused, shell("git commit -am 'Drop an import'"))


def test_a_log_that_is_read_later_gives_the_outcome():
    started = shell("pytest > /tmp/suite.log 2>&1 &")
    assert still_failing(started, shell("tail /tmp/suite.log", PYTEST)) == {"pytest": ["test_total"]}
    assert not still_failing(fails("pytest"), started, shell("tail /tmp/suite.log", "5 passed in 1s"))
    assert not still_failing(started, shell("pytest"), shell("tail /tmp/suite.log", PYTEST))


def test_commands_that_differ_only_in_a_secret_stay_apart():
    def call(secret, exit_code):
        return shell(f"./fetch --password {secret}", "refused", exit_code)

    assert session_of(call("hunter2hunter2", 1), call("swordfish4711", 0)).commands.errors
    assert not session_of(call("hunter2hunter2", 1), call("hunter2hunter2", 0)).commands.errors


def test_the_same_error_has_the_same_identity_wherever_it_comes():
    def signature(path, line, name):
        output = f'Traceback (most recent call last):\n  File "{path}", line {line}\nKeyError: {name} in {path}:{line}'
        (error,) = session_of(shell("python run.py", output, 1)).commands.errors.values()
        return error["signature"]

    assert signature("/a/run.py", 7, "rate") == signature("/b/c/run.py", 12, "rate") != signature("/a/run.py", 7, "tax")


@pytest.mark.parametrize(
    ("command", "is_read"),
    [("git status", False), ("python seed.py", False), ("pytest", False), ("pytest | tail", True)],
)
def test_output_readers_are_loaded_only_for_a_run_that_needs_them(command, is_read):
    script = (
        f"import sys; from tests.support.runs import session_of, shell; session_of(shell({command!r}, 'done'));"
        "print('sidecar.capture.output' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout == f"{is_read}\n"


def test_a_missing_file_that_the_command_does_not_name_is_a_failure():
    assert still_failing(shell("make test", "Could not find 'fixtures/cart.json'", 2))


def test_a_failing_namesake_in_another_file_does_not_end_a_failure():
    runs = [
        shell(f"pytest {path}", f"FAILED {path}::test_empty - no\n1 failed", 1) for path in ("test_a.py", "test_b.py")
    ]
    assert still_failing(*runs) == {"pytest test_a.py": ["test_empty"], "pytest test_b.py": ["test_empty"]}


def test_the_first_round_of_a_long_loop_keeps_its_own_failure():
    loop = f"for f in {' '.join(f'test_{number}.py' for number in range(12))}; do pytest -q $f; done"
    output = "F\nFAILED test_0.py::test_a - no\n1 failed in 0.1s\n" + ".\n1 passed in 0.1s\n" * 11
    assert still_failing(shell(loop, output)) == {"pytest -q test_0.py": ["test_a"]}
