import shlex

import pytest

from hints.impact.command import command_for

DJANGO_SCRIPT = "import django"
IN_WEB = "(cd web && %s a.test.js)"
VITEST = {"package.json": '{"devDependencies": {"vitest": "3"}}'}


@pytest.mark.parametrize(
    ("paths", "files", "command"),
    [
        ("tests/test_a.py tests/conftest.py b_test.py", {}, "python -m pytest tests/test_a.py b_test.py"),
        ("tests/test_a.py", {"uv.lock": ""}, "uv run python -m pytest tests/test_a.py"),
        ("tests/urls/tests.py", {"tests/runtests.py": DJANGO_SCRIPT}, "python tests/runtests.py urls.tests"),
        ("web/shop/tests.py", {"web/manage.py": DJANGO_SCRIPT}, "(cd web && python manage.py test shop.tests)"),
        ("shop/tests.py", {"manage.py": DJANGO_SCRIPT, "pytest.ini": "[pytest]"}, "python -m pytest shop/tests.py"),
        ("src/a.test.ts", VITEST, "npx vitest run src/a.test.ts"),
        ("pkg/a/x.test.ts", {**VITEST, "pkg/a/vitest.config.ts": ""}, "(cd pkg/a && npx vitest run x.test.ts)"),
        ("__tests__/a.js", {"package.json": '{"scripts": {"test": "jest"}}'}, "npx jest __tests__/a.js"),
        ("a.test.js", {"a.test.js": "import 'node:test'"}, "node --test a.test.js"),
        ("cart/a_test.go cart/b_test.go main_test.go", {"go.mod": ""}, "go test ./cart ."),
        ("tests/a.rs tests/b.rs", {"Cargo.toml": ""}, "cargo test --test a --test b"),
        ("core/src/io/mod.rs", {"core/Cargo.toml": ""}, "cargo test --manifest-path core/Cargo.toml -- io"),
        ("src/test/ATest.java src/test/BTest.java", {"pom.xml": ""}, "mvn test -Dtest=ATest,BTest"),
        ("app/src/test/ATest.kt", {"gradlew": "", "app/build.gradle.kts": ""}, "./gradlew :app:test --tests ATest"),
        ("spec/a_spec.rb", {"Gemfile": ""}, "bundle exec rspec spec/a_spec.rb"),
        ("tests/ATest.php tests/BTest.php", {}, "vendor/bin/phpunit '--filter=ATest|BTest'"),
        ("tests/helpers.py", {}, ""),
        ("web/a.test.js", {"web/a.test.js": "import 'vitest'", "web/package.json": ""}, IN_WEB % "npx vitest run"),
        ("web/a.test.js", {**VITEST, "web/vitest.config.cjs": ""}, IN_WEB % "npx vitest run"),
        ("web/a.test.js", {"web/package.json": "{}"}, IN_WEB % "npm test --"),
        ("web/a.test.js", {}, ""),
        ("tests/api/get.rs tests/common/mod.rs", {"tests/api/main.rs": ""}, "cargo test --test api"),
        ("core/ATest.java", {"core/pom.xml": "", "pom.xml": "", "mvnw": ""}, "./mvnw -pl core test -Dtest=ATest"),
        ("core/ATest.java core/Helper.java", {"core/pom.xml": ""}, "mvn -f core test -Dtest=ATest"),
        ("src/test/ATest.java", {"build.gradle": ""}, "gradle test --tests ATest"),
        ("app/test/a_test.rb", {"app/Gemfile": "", "app/bin/rails": ""}, "(cd app && bin/rails test test/a_test.rb)"),
        ("test/test_a.rb test/test_helper.rb test/support.rb", {}, "rake test TEST=test/test_a.rb"),
        ("ATests.cs BTests.cs", {}, "dotnet test '--filter=FullyQualifiedName~ATests|FullyQualifiedName~BTests'"),
    ],
)
def test_each_ecosystem_gets_its_own_runner(paths, files, command):
    assert command_for(paths.split(), files.get) == command


@pytest.mark.parametrize(
    ("passed", "command"),
    [
        (".venv/bin/pytest -q -k slow tests/test_old.py 2>&1 | tail", ".venv/bin/pytest -q tests/test_a.py"),
        ("A='b c' pytest --ds x.y --unknown value", "A='b c' pytest --ds x.y tests/test_a.py"),
        ("source env/bin/activate && git stash && pytest", "source env/bin/activate && pytest tests/test_a.py"),
        ("cd tests && pytest test_old.py", "(cd tests && pytest test_a.py)"),
        ("pytest -n -q --tb=short old.py", "pytest -n -q --tb=short tests/test_a.py"),
        ("pytest --lf --tb=line", "pytest --tb=line tests/test_a.py"),
        ("git checkout tests/old.py && rm -r .pytest_cache; pytest -q", "pytest -q tests/test_a.py"),
        ("make test", "make test"),
        ("./run_tests.sh tests/test_old.py::test_x", "./run_tests.sh tests/test_a.py"),
        ("npm test", "python -m pytest tests/test_a.py"),
        ("go test ./...", "python -m pytest tests/test_a.py"),
    ],
)
def test_a_command_seen_to_work_wins_and_gets_our_targets(passed, command):
    assert command_for(["tests/test_a.py"], {}.get, [passed]) == command


def test_a_proven_script_is_given_the_files():
    assert command_for(["src/a.test.ts"], VITEST.get, ["npm test"]) == "npm test -- src/a.test.ts"


@pytest.mark.parametrize("path", ["tests/test_$(id) a.py", "it's/test_a;b.py", "-rf/test_a.py"])
def test_a_file_name_stays_one_word_and_is_never_an_option(path):
    assert shlex.split(command_for([path], {}.get))[3:] == ["./" * path.startswith("-") + path]


@pytest.mark.parametrize(
    ("path", "files", "passed", "command"),
    [
        ("a.test.js", {"a.test.js": "import 'vitest'"}, "pnpm vitest run old.test.js", "pnpm vitest run a.test.js"),
        ("ATest.java", {"pom.xml": ""}, "./mvnw --offline test -Dtest=OldTest", "./mvnw test --offline -Dtest=ATest"),
    ],
)
def test_a_proven_launcher_of_the_same_runner_is_kept(path, files, passed, command):
    assert command_for([path], files.get, [passed]) == command


def test_only_the_nearest_runnable_files_are_run():
    paths = ["tests/helpers.py", *(f"tests/test_{number}.py" for number in range(9))]
    assert command_for(paths, {}.get).split()[3:] == paths[1:7]


@pytest.mark.parametrize("text", ["", "def helper():\n    pass\n", "class BrowserTestCase(TestCase):\n    pass\n"])
def test_a_python_file_without_tests_is_never_offered(text):
    assert command_for(["pkg/tests.py", "tests/test_utils.py"], lambda _: text) == ""
