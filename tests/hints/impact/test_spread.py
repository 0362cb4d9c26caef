import pytest

from hints.impact.spread import is_test_case
from tests.support.indexing import indexed


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("src/test/CartTest.java", "class CartTest { @Test void sums() {} @BeforeEach void prepare() {} }"),
        ("src/test/CartTest.java", 'class CartTest { @org.junit.ParameterizedTest(name = "n") void sums() {} }'),
        ("CartTests.cs", "class CartTests { [Fact] void Sums() {} [TestInitialize] void Prepare() {} }"),
        ("lib.rs", "#[cfg(test)]\nmod checks {\n#[tokio::test]\nasync fn sums() {}\nfn prepare() {}\n}"),
        ("cart_test.go", "package cart\nfunc TestSums(t *testing.T) {}\nfunc prepare() {}"),
    ],
)
def test_a_test_is_told_from_its_helpers_by_its_name_or_its_mark(tmp_path, path, source):
    code = indexed(tmp_path, f"--- {path}\n{source}\n", with_git=False)
    (case,) = [symbol for symbol in code.symbols_in(path) if is_test_case(code, symbol)]
    assert case.name.lower().endswith("sums")
    code.close()
