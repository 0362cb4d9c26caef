import pytest

from tests.support.projects import make_project
from tests.support.tools import ask, ask_json

PROJECTS = {
    "go": (
        "--- go.mod\nmodule shop\n--- cart.go\npackage shop\ntype Cart struct{}\nfunc (c *Cart) Add(n int) {}\n"
        "--- cart_test.go\npackage shop\nfunc TestAdd() { c := &Cart{}; c.Add(1) }\n",
        "Cart.Add",
        "func (c *Cart) Add(n int, note string) (int, error)",
        "go test .",
    ),
    "rust": (
        '--- Cargo.toml\n[package]\nname = "shop"\n--- src/lib.rs\npub struct Cart;\n'
        "impl Cart {\n    pub fn add(&mut self, n: u8) {}\n}\n"
        "--- tests/cart.rs\nuse shop::Cart;\n#[test]\nfn adds(c: &mut Cart) { c.add(1); }\n",
        "Cart::add",
        "pub fn add<'a>(&mut self, n: u8, note: &'a str) -> bool",
        "cargo test --test cart",
    ),
    "java": (
        "--- pom.xml\n<project/>\n--- src/main/java/Cart.java\nclass Cart {\n  void add(int n) {}\n}\n"
        "--- src/test/java/CartTest.java\nclass CartTest {\n  void adds() { new Cart().add(1); }\n}\n",
        "Cart#add",
        "public List<String> add(int n, String note) throws IOException",
        "mvn test -Dtest=CartTest",
    ),
    "ruby": (
        "--- lib/cart.rb\nclass Cart\n  def add\n  end\nend\n"
        "--- spec/cart_spec.rb\nrequire_relative '../lib/cart'\nCart.new.add\n",
        "Cart#add",
        "def add(note:)",
        "rspec spec/cart_spec.rb",
    ),
    "javascript": (
        "--- package.json\n{}\n--- cart.js\nexport const add = n => n;\n"
        "--- cart.test.js\nimport { add } from './cart.js';\nimport 'node:test';\nadd(1);\n",
        "add",
        "const add = (n, note) => n",
        "node --test cart.test.js",
    ),
}


@pytest.mark.parametrize("language", PROJECTS)
def test_a_signature_is_read_by_its_own_language(tmp_path, language):
    files, symbol, signature, command = PROJECTS[language]
    answer = ask_json(make_project(tmp_path, files), "prepare_change", symbol=symbol, new_signature=signature)
    assert ["`note`" in each["reason"] for each in answer["breaking_calls"]] == [True]
    assert answer["test_command"] == command


SOURCES = """
--- go.mod
module shop
--- price.go
package shop
type Source interface { Price() (int, bool) }
type Fixed struct{}
func (Fixed) Price() (int, bool) { return 1, true }
func Total(s Source) int {
    price, _ := s.Price()
    s.Price()
    return price
}
--- price.py
def pair() -> tuple[int, int]:
    return 1, 2
def total():
    a, b = pair()
"""


@pytest.mark.parametrize(
    ("symbol", "signature", "lines"),
    [
        ("Source.Price", "Price() (int, bool, error)", [4, 6]),
        ("Source.Price", "Price() (price int, found bool) {", []),
        ("Source.Price", "()", []),
        ("pair", "def pair() -> tuple[int, int, int]:", [4]),
        ("pair", "async def pair()", [4]),
        ("pair", "def pair():", []),
    ],
)
def test_what_a_signature_returns_is_judged_too(tmp_path, symbol, signature, lines):
    project = make_project(tmp_path, SOURCES)
    answer = ask_json(project, "prepare_change", symbol=symbol, new_signature=signature)
    assert sorted(each["line"] for each in answer["breaking_calls"]) == lines
    assert ("nothing breaks" in ask(project, "prepare_change", symbol=symbol, new_signature=signature)) != bool(lines)


UNTYPED = """
--- cart.py
class Cart:
    def add_item(self, item): ...
    def drop_item(self, item): ...
--- use.py
from cart import Cart
def inferred(cart): cart.add_item(1); cart.drop_item(1)
def known(): Cart().add_item(1)
"""


@pytest.mark.parametrize("signature", ["add_item(item, count)", "put_item(item)"])
def test_a_call_on_an_inferred_type_is_only_likely_to_break(tmp_path, signature):
    project = make_project(tmp_path, UNTYPED)
    answer = ask_json(project, "prepare_change", symbol="Cart.add_item", new_signature=signature)
    calls = [(each["name"], each["reason"].startswith("likely")) for each in answer["breaking_calls"]]
    assert calls == [("known", False), ("inferred", True)]
    assert "breaks 1 use and likely 1 more" in answer["summary"]
    answer = ask_json(project, "prepare_change", symbol="Cart.drop_item", new_signature="()")
    assert "likely breaks 1 use" in answer["risk_reasons"]
