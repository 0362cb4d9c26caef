import json

import pytest
from click.testing import CliRunner

from replays.cli import main
from tests.support.projects import write_files

GO = """
    --- go.mod
    module example.com/shop
    --- cart/cart.go
    package cart
    type Cart struct{}
    func New() *Cart { return &Cart{} }
    func (c *Cart) Total() int { return 0 }
    func (c *Cart) Close() {}
    --- main.go
    package main
    import ("sync"; "example.com/shop/cart"; "example.com/absent")
    func main() {
        cart.New().Total()
        sync.OnceValue(cart.New)().Close()
        absent.Run()
    }
"""
RUST = """
    --- Cargo.toml
    package = { name = "shop", edition = "2021" }
    --- src/lib.rs
    pub struct Cart;
    impl Cart {
        pub fn new() -> Cart { Cart }
        pub fn total(&self) {}
        pub fn close(&self) {}
    }
    --- src/main.rs
    fn main() {
        shop::Cart::new().total();
        core::convert::identity(shop::Cart).close();
    }
"""
CPP = """
    --- include/cart.h
    struct Cart { Cart(int size); int total(); void close() {} };
    #define CHECK(x) (x)
    --- cart.cc
    #include <cart.h>
    Cart::Cart(int size) {}
    int Cart::total() { return 0; }
    --- main.cc
    #include <cart.h>
    #define FIRST(carts) carts[0]
    int main() {
      Cart cart(1);
      CHECK(
        cart.total());
      FIRST((&cart)).close();
    }
    --- windows.cc
    #include <no_such_header.h>
"""


@pytest.mark.compilers
@pytest.mark.parametrize(("project", "reference"), [(GO, "go/types"), (RUST, "rust-analyzer"), (CPP, "libclang")])
def test_the_compiler_confirms_two_calls_and_knows_one_that_we_miss(tmp_path, project, reference):
    write_files(tmp_path / "shop", project)
    result = CliRunner().invoke(main, ["graph", str(tmp_path / "shop"), "--json"])
    [row] = json.loads(result.stdout)
    assert (row["reference"], row["right"], row["wrong"], row["missed"]) == (reference, 2, 0, 1)


@pytest.mark.parametrize(("project", "program"), [(GO, "go"), (RUST, "rust-analyzer")])
def test_a_missing_toolchain_is_named(tmp_path, monkeypatch, project, program):
    write_files(tmp_path / "shop", project)
    monkeypatch.setattr("shutil.which", lambda name: None)
    result = CliRunner().invoke(main, ["graph", str(tmp_path / "shop")])
    assert result.exit_code
    assert f"needs `{program}`" in result.output
