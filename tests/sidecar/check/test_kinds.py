"""Each sure kind of change, in each language that has it. A user's line ends in the kinds that break it."""

import re
import shlex

import pytest

from tests.sidecar.check.test_sure import committed, of_diff
from tests.support.systems import bash

SCRIPT_USER = """import { Cart, tax, pair } from "./lib"; // removed renamed moved hidden
export function run() {
  const cart = new Cart();
  cart.total(1).toFixed(); // private async member property hash
  tax(1); // call removed renamed moved hidden
  const [a, b] = pair(); // results
}
"""
SCRIPT_EDITS = {
    "removed": "/function tax/d",
    "renamed": "s/tax/duty/",
    "moved": "/function tax/{w other.EXT\nd}",
    "hidden": "s/export function tax/function tax/",
    "member": "s/total/sum/",
    "hash": "s/total/#total/",
}
LANGUAGES = {
    "py": (
        """from abc import ABC, abstractmethod
class Store(ABC):
    @abstractmethod
    def put(self, a): ...
    # more
class Cart:
    def total(self): return 1
def tax(a): return a
def pair(): return 1, 2
""",
        """from lib import Cart, Store, pair, tax  # removed renamed moved
class Disk(Store):  # added
    def put(self, a): ...  # changed
Disk()
Cart().total().real  # async member property
tax(1)  # call removed renamed moved
a, b = pair()  # results
""",
        {
            "call": "s/tax(a)/tax(a, b)/",
            "added": r"s/# more/@abstractmethod\n    def drop(self): .../",
            "changed": "s/put(self, a/put(self, a, b/",
            "removed": "/def tax/d",
            "renamed": "s/tax/duty/",
            "moved": "/def tax/{w other.EXT\nd}",
            "member": "s/total/sum/",
            "property": r"s/def total/@property\n    def total/",
            "async": "s/def total/async def total/",
            "results": "s/1, 2/1, 2, 3/",
        },
    ),
    "ts": (
        """export interface Store {
  put(a: number): void; // more
}
export class Cart {
  total(a?: number): number { return 1; }
}
export function tax(a: number) { return a; }
export function pair(): [number, number] { return [1, 2]; }
""",
        SCRIPT_USER
        + """import type { Store } from "./lib";
class Disk implements Store { // added
  put(a: number) {} // changed
}
const memory: Store = { // added
  put(a) {}, // changed
};
""",
        SCRIPT_EDITS
        | {
            "call": "s/tax(a: number/&, b: number/",
            "added": "s,// more,drop(): void;,",
            "changed": "s/put(a: number)/put()/",
            "private": "s/total/private total/",
            "property": "s/total(a?: number)/get total()/",
            "async": "s/total(a?: number): number/async total(a?: number): Promise<number>/",
            "results": r"s/\[number, number\]/[number]/",
        },
    ),
    "js": (
        """export class Cart {
  total(a) { return 1; }
}
export function tax(a) { return a; }
export function pair() { return [1, 2]; }
""",
        SCRIPT_USER,
        SCRIPT_EDITS
        | {"call": "s/tax(a/tax(b, a/", "property": "s/total(a)/get total()/", "async": "s/total/async total/"},
    ),
    "go": (
        """package m
type Store interface {
	Put(a int) // more
}
type Cart struct{}
func (c Cart) Total() int { return 1 }
func Tax(a int) int { return a }
func Pair() (int, int) { return 1, 2 }
""",
        """package m
type Disk struct{} // added
func (d Disk) Put(a int) {} // changed
var _ Store = Disk{}
func run(cart Cart) {
	cart.Total() // member private
	Tax(1) // call removed renamed moved
	_, _ = Pair() // results
}
""",
        {
            "call": "s/Tax(a int/&, b int/",
            "added": r"s,// more,\n\tDrop(),",
            "changed": "s/Put(a int/&, b int/",
            "removed": "/func Tax/d",
            "renamed": "s/Tax/Duty/",
            "moved": "1w other/other.EXT\n/func Tax/{w other/other.EXT\nd}",
            "member": "s/Total/Sum/",
            "private": "s/Total/total/",
            "results": "s/(int, int)/(int, int, error)/",
        },
    ),
    "rs": (
        """pub trait Store {
    fn put(&self, a: u8); // more
}
pub struct Cart;
impl Cart {
    pub fn total(&self) -> u8 { 1 }
}
pub fn tax(a: u8) -> u8 { a }
pub fn pair() -> (u8, u8) { (1, 2) }
""",
        """use crate::shop::{pair, Cart, Store};
use crate::shop::tax; // removed renamed moved hidden
struct Disk;
impl Store for Disk { // added
    fn put(&self, a: u8) {} // changed
}
fn run(cart: Cart) {
    cart.total().pow(2); // member private async
    tax(1); // call removed renamed moved hidden
    let (a, b) = pair(); // results
}
""",
        {
            "call": "s/tax(a: u8/&, b: u8/",
            "added": "s,// more,fn drop(\\&self);,",
            "changed": "s/put(&self, a: u8/&, b: u8/",
            "removed": "/fn tax/d",
            "renamed": "s/tax/duty/",
            "moved": "/fn tax/{w other.EXT\nd}",
            "hidden": "s/pub fn tax/fn tax/",
            "member": "s/total/sum/",
            "private": "s/pub fn total/fn total/",
            "async": "s/fn total/async fn total/",
            "results": "s/(u8, u8)/(u8, u8, u8)/",
        },
    ),
    "java": (
        """package shop;
interface Store {
  void put(int a); // more
}
class Cart {
  int total() { return 1; }
  static int tax(int a) { return a; }
}
class Rate {}
""",
        """package shop;
class Disk implements Store { // added
  public void put(int a) {} // changed
  Store memory = a -> {}; // added changed
  void run(Cart cart) {
    cart.total(); // member private
    Cart.tax(1); // call removed renamed
    new Rate(); // moved
  }
}
""",
        {
            "call": "s/tax(int a/&, int b/",
            "added": "s,// more,void drop();,",
            "changed": "s/put(int a/&, int b/",
            "removed": "/ tax/d",
            "renamed": "s/tax/duty/",
            "moved": "/class Rate/{s/^/package other; /;w other/other.EXT\nd}",
            "member": "s/total/sum/",
            "private": "s/int total/private &/",
        },
    ),
    "kt": (
        """package shop
fun interface Store {
  fun put(a: Int) // more
}
class Cart {
  fun total(): Int = 1
}
fun tax(a: Int): Int = a
fun pair(): Triple<Int, Int, Int> = TODO()
""",
        """package shop
class Disk : Store { // added
  override fun put(a: Int) {} // changed
}
val memory = Store { a -> } // added changed
fun run(cart: Cart) {
  cart.total() // member private async property
  tax(1) // call removed renamed moved hidden
  val (a, b, c) = pair() // results
}
""",
        {
            "call": "s/tax(a: Int/&, b: Int/",
            "added": r"s,// more,\n  fun drop(),",
            "changed": "s/put(a: Int/&, b: Int/",
            "removed": "/fun tax/d",
            "renamed": "s/tax/duty/",
            "moved": "/fun tax/{s/^/package other\\n/;w other/other.EXT\nd}",
            "hidden": "s/fun tax/private &/",
            "member": "s/total/sum/",
            "private": "s/fun total/private &/",
            "property": "s/fun total()/val total/",
            "async": "s/fun total/suspend &/",
            "results": "s/Triple<Int, /Pair</",
        },
    ),
    "cs": (
        """namespace Shop;
interface IStore {
  void Put(int a); // more
}
partial class Cart {
  public int Total() { return 1; }
  public static int Tax(int a) { return a; }
  public (int, int) Pair() => default;
}
class Rate {}
""",
        """namespace Shop;
class Disk : IStore { // added
  public void Put(int a) {} // changed
  void Run(Cart cart) {
    int total = cart.Total(); // member private async property
    Cart.Tax(1); // call removed renamed
    new Rate(); // moved
    var (a, b) = cart.Pair(); // results
  }
}
partial class Cart {
  void Print() {
    Total().CompareTo(1); // member async property
    Tax(1); // call removed renamed
    this.Total().CompareTo(1); // member async property
  }
}
""",
        {
            "call": "s/Tax(int a/&, int b/",
            "added": "s,// more,void Drop();,",
            "changed": "s/Put(int a/&, int b/",
            "removed": "/ Tax/d",
            "renamed": "s/Tax/Duty/",
            "moved": "/class Rate/{s/^/namespace Other; /;w other/other.EXT\nd}",
            "member": "s/Total/Sum/",
            "private": "s/public int Total/private int Total/",
            "property": "s/Total().*/Total => 1;/",
            "async": "s/int Total/async Task<int> Total/",
            "results": "s/(int, int)/(int, int, int)/",
        },
    ),
    "php": (
        """<?php namespace Shop;
interface Store {
  function put($a); // more
}
class Cart {
  function total() {}
  static function tax($a) {}
}
class Rate {}
""",
        """<?php namespace Shop;
class Disk implements Store { // added
  function put($a) {} // changed
  function run(Cart $cart) {
    $cart->total(); // member private
    Cart::tax(1); // call removed renamed
    new Rate(); // moved
  }
}
""",
        {
            "call": "s/tax($a/&, $b/",
            "added": "s,// more,function drop();,",
            "changed": "s/put($a/&, $b/",
            "removed": "/ tax/d",
            "renamed": "s/tax/duty/",
            "moved": "/class Rate/{s/^/<?php namespace Other; /;w other/other.EXT\nd}",
            "member": "s/total/sum/",
            "private": "s/function total/private &/",
        },
    ),
    "rb": (
        """class Cart
  def self.tax(a); end
  # more
  def total; end
end
class Rate; end
""",
        """Cart.new.total # member private
Cart.tax(1) # call removed renamed
Rate.new # moved
""",
        {
            "call": "s/tax(a/&, b/",
            "removed": "/tax/d",
            "renamed": "s/tax/duty/",
            "moved": "/class Rate/{s/.*/module Other; &; end/;w other/other.EXT\nd}",
            "member": "s/total/sum/",
            "private": "s/# more/private/",
        },
    ),
    "c": (
        """struct cart { int total; };
int tax(int a);
""",
        """#include "lib.h"
int run(struct cart *cart) {
  tax(1); // call removed renamed
  return cart->total; // member
}
""",
        {"call": "s/int a/&, int b/", "removed": "/tax/d", "renamed": "s/tax/duty/", "member": "s/total/sum/"},
    ),
    "cpp": (
        """class Store {
 public:
  virtual void put(int a) = 0; // more
};
class Cart {
 public:
  int total();
};
int tax(int a);
std::tuple<int, int> pair();
""",
        """#include "lib.h"
class Disk : public Store { // added
  void put(int a) override {} // changed
};
void run(Cart &cart) {
  new Disk();
  cart.total(); // member private
  tax(1); // call removed renamed moved
  auto [a, b] = pair(); // results
}
""",
        {
            "call": "s/tax(int a/&, int b/",
            "added": "s,// more,virtual void drop() = 0;,",
            "changed": "s/put(int a/&, int b/",
            "removed": "/ tax/d",
            "renamed": "s/tax/duty/",
            "moved": "/ tax/{s/.*/namespace other { & }/;w other/other.EXT\nd}",
            "member": "s/total/sum/",
            "private": "s/int total/private: &/",
            "results": "s/<int, int>/<int, int, int>/",
        },
    ),
}
BESIDE = {
    "go": "--- go.mod\nmodule m\n",
    "rs": '--- Cargo.toml\n[package]\nname = "m"\n[lib]\npath = "lib.rs"\n--- lib.rs\nmod user;\npub mod shop;\n',
}
HOMES = {"c": "lib.h", "cpp": "lib.h", "rs": "shop.rs"}


@pytest.mark.parametrize(("extension", "kind"), [(each, kind) for each, row in LANGUAGES.items() for kind in row[2]])
def test_a_change_breaks_just_the_lines_that_are_marked_with_its_kind(tmp_path, extension, kind):
    library, user, edits = LANGUAGES[extension]
    home = HOMES.get(extension, f"lib.{extension}")
    project = committed(tmp_path, f"{BESIDE.get(extension, '')}--- {home}\n{library}--- user.{extension}\n{user}")
    (tmp_path / "other").mkdir()
    script = edits[kind].replace("EXT", home.rpartition(".")[2])
    bash(shlex.join(["sed", "-i", script, home]), project.root, check=True)
    findings = of_diff(project)
    marked = [line for line, text in enumerate(user.split("\n"), 1) if re.search(rf"(?://|#).* {kind}\b", text)]
    assert marked
    found = sorted({(each.file_path, each.line) for each in findings if each.sure})
    assert found == [(f"user.{extension}", line) for line in marked], findings
