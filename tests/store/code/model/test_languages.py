import pytest

from store.code.model.languages import is_manifest, is_test, language_of


def test_a_language_is_known_by_its_extension():
    paths = ("a/b.py", "x.d.ts", "X.TSX", "a.cjs", "notes.md", "a.py/Makefile")
    assert [language_of(path) for path in paths] == ["python", "typescript", "tsx", "javascript", "", ""]


@pytest.mark.parametrize(
    "path",
    ["tests/data.json", "test/a.py", "app/tests.py", "app/test_x.py", "conftest.py", "src/a.spec.ts", "a/test/b.js"],
)
def test_tests_are_known_by_their_paths(path):
    assert is_test(path)


@pytest.mark.parametrize("path", ["django/test/client.py", "app/contest.py", "src/latest.ts", "testing.js"])
def test_names_that_only_resemble_tests_are_production_code(path):
    assert not is_test(path)


@pytest.mark.parametrize(
    ("test", "production"),
    [
        ("store/db_test.go", "store/latest.go"),
        ("src/pool/tests.rs", "src/contests.rs"),
        ("app/src/test/java/CartTest.java", "app/src/main/java/AbTest.java"),
        ("app/src/androidTest/Cart.kt", "app/src/main/latest/Cart.kt"),
        ("Shop.Tests/Cart.cs", "Shop/Contest.cs"),
        ("spec/models/cart_spec.rb", "app/models/inspect.rb"),
        ("src/CartTest.php", "src/Contest.php"),
        ("src/test-cart.c", "src/testament.c"),
        ("db/cart_test.cc", "db/attest.cc"),
    ],
)
def test_each_language_has_its_own_names_for_tests(test, production):
    assert (is_test(test), is_test(production)) == (True, False)


def test_manifests_are_the_files_that_module_rules_read():
    paths = ("web/tsconfig.app.json", "package.json", "pyproject.toml", "data.json")
    assert [is_manifest(path) for path in paths] == [True, True, True, False]
