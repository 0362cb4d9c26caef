"""The projects and the edits of test_sure.py."""

GO = "--- go.mod\nmodule m\n"
CARGO = '--- Cargo.toml\n[package]\nname = "m"\n'
GO_STORES = f"""{GO}--- store.go
package m
type Store interface {{
	Get(id string) string
	Put(id string) error
}}
func Serve(s Store) {{}}
type Server struct {{ store Store }}
--- stores.go
package m
type Asserted struct{{}} // TYPE
func (a *Asserted) Get(id string) string {{ return "" }}
func (a *Asserted) Put(id string) error {{ return nil }} // METHOD
var _ Store = (*Asserted)(nil)
type Passed struct{{}} // TYPE
func (a Passed) Get(id string) string {{ return "" }}
func (a Passed) Put(id string) error {{ return nil }} // METHOD
func NewPassed() *Passed {{ return nil }}
type Returned struct{{}} // TYPE
func (a Returned) Get(id string) string {{ return "" }}
func (a Returned) Put(id string) error {{ return nil }} // METHOD
func Open() (Store, error) {{ return Returned{{}}, nil }}
type Held struct{{}} // TYPE
func (a Held) Get(id string) string {{ return "" }}
func (a Held) Put(id string) error {{ return nil }} // METHOD
var server = Server{{store: &Held{{}}}}
type Unused struct{{}} // UNUSED_T
func (a Unused) Get(id string) string {{ return "" }}
func (a Unused) Put(id string) error {{ return nil }} // UNUSED_M
type Wrapper struct{{ Store }}
func (a Wrapper) Get(id string) string {{ return "" }}
var _ Store = Wrapper{{}}
type Stranger struct{{}}
func (a Stranger) Put(id string) error {{ return nil }}
--- main.go
package m
func run() {{ s := NewPassed(); Serve(s) }}
"""

CASES = {
    "java: a class whose members are imported statically is renamed": (
        "sed -i s/Util/Checks/ a/Util.java",
        """--- a/Util.java
package a;
class Util { static void check() {} }
--- a/B.java
package a;
import static a.Util.check; // !renamed
class B { void f(outside.Test test) {
check(); // !renamed
test.check();
} }
""",
    ),
    "java: an override of a library's method loses a parameter": (
        "sed -i '2s/, int b//' A.java",
        """--- A.java
class A { Object f() { return new outside.Visitor() {
@Override public void visit(int a, int b) {}
void again() { visit(1, 2); }
}; } }
""",
    ),
    "rust: a getter with the name of its field": (
        "sed -i 's/pub fn size/fn size/' src/a.rs",
        f"""{CARGO}--- src/a.rs
pub struct A {{ size: u8 }}
impl A {{ pub fn size(&self) -> u8 {{ self.size }} }}
--- src/lib.rs
mod a;
fn f(it: a::A) {{ it.size(); }} // !private
""",
    ),
    "typescript: a method that an interface in between declares again": (
        "sed -i '1s/a: 1/b: 2, a: 1/' a.ts",
        """--- a.ts
interface Node { clone(a: 1): void }
interface List extends Node { clone(a: 1): void } // !implementer
class Seq implements List { clone(a: 1) {} } // ?implementer
""",
    ),
    "typescript: a function whose field or constant has a declared type": (
        "sed -i 's/= (a, b?)/= (a, b)/; s/(c)/(c, d)/' a.ts",
        """--- a.ts
export class App { fetch: (a: 1, b?: 2) => void = (a, b?) => {} }
export const send: App["fetch"] = (a, b?) => {};
export const tools = { run: (c) => {} };
new App().fetch(1);
send(1);
tools.run(1); // !call
""",
    ),
    "typescript: literals of a type with a renamed member": (
        "sed -i s/size/width/ a.ts",
        """--- a.ts
export interface Box { name: string; size: number }
export interface Crate extends Box { lid?: boolean }
export function ship(id: number, box: Box) {}
--- b.ts
import { Box, Crate, ship } from "./a";
export const boxes: Crate[] = [{ // !implementer
  name: "a", size: 1, // !renamed
}];
export const make = async (): Promise<Box> => ({ name: "a" }); // !implementer
const some: Partial<Box> = { name: "a" };
const either: Box | { name: string } = { name: "a" };
const cast = { name: "a" } as Box;
const spread: Box = { ...cast };
--- c.ts
import { ship } from "./a";
ship(1, { name: "a" }); // !implementer
""",
    ),
    "typescript: literals of an alias with a new member": (
        "sed -i 's/a: 1/a: 1; b: 2/' a.ts",
        """--- a.ts
type One = { a: 1 };
type Two = { a: 1 } | { c: 3 };
type Maybe = { a: 1 };
export function take(one: {}): void;
export function take(one: Maybe) {}
export const one: One = { a: 0 }; // !implementer
export const two: Two = { c: 3 };
take({});
""",
    ),
    "java: lambdas of an interface that takes another parameter": (
        "sed -i 's/int a/int a, int b/' Rule.java",
        """--- Rule.java
interface Rule { boolean holds(int a); }
--- Rules.java
class Rules { void add(Rule rule) {} void set(Rule rule) {} void set(outside.Test test) {} }
--- Use.java
class Use { void run(Rules rules) {
rules.add(a -> true); // !implementer
rules.add((a, b) -> true);
rules.set(a -> true);
} }
""",
    ),
    "python: a method made a property that may give a function": (
        "sed -i 's/# here/@property/' a.py",
        """--- a.py
class Cart:
    # here
    def total(self): return self.last
    # here
    def adder(self): return lambda: 1
Cart().total()  # ?property
Cart().adder()
""",
    ),
    "csharp: one more result, taken apart with var": (
        "sed -i 's/(int, int)/(int, int, int)/' A.cs",
        "--- A.cs\nclass A { public static (int, int) Split() => default; }\n"
        "--- B.cs\nclass B { void F() {\nvar (a, b) = A.Split(); // !results\n} }\n",
    ),
    "ruby: renamed with an alias": (
        "sed -i -e 's/def total/def sum/' -e 's/# here/alias total sum/' a.rb",
        "--- a.rb\nclass Cart\n  def total\n  end\n  # here\nend\n--- b.rb\nCart.new.total\n",
    ),
    "kotlin: a default value before a trailing lambda": (
        "sed -i -e 's/a: Int, block/a: Int, b: Int = 0, block/' -e 's/c: Int, run/c: Int, d: Int, run/' A.kt",
        "--- A.kt\nfun each(a: Int, block: () -> Unit) {}\nfun once(c: Int, run: () -> Unit) {}\n"
        "--- B.kt\nfun g() {\n  each(1) { }\n  each(a = 1) { }\n  once(1) { } // !call\n}\n",
    ),
    "csharp: a class made a record": (
        "sed -i 's/class R.*/record R(int X);/' A.cs",
        "--- A.cs\npublic class R { public int X { get; } public R(int x) { X = x; } }\n"
        "--- B.cs\nclass B { int F() => new R(1).X; }\n",
    ),
    "csharp: a method of a partial class made an extension": (
        "sed -i 's/public int Sum() => 1;//' A.cs;"
        "echo 'static class E { public static int Sum(this A a) => 1; }' >> P.cs",
        "--- A.cs\nnamespace N;\npublic partial class A { public int Sum() => 1; }\n"
        "--- P.cs\nnamespace N;\npublic partial class A {}\n"
        "--- B.cs\nnamespace N;\nclass B { int F(A a) => a.Sum(); }\n",
    ),
    "rust: a method that a standard trait now gives": (
        "sed -i 's/^impl S.*/impl std::fmt::Display for S {}/' lib.rs",
        f"{CARGO}--- lib.rs\npub struct S;\nimpl S {{ pub fn to_string(&self) {{}} }}\n"
        "fn g(s: S) { s.to_string(); }\n",
    ),
    "javascript: a name dropped from module.exports": (
        "sed -i 's/hidden, kept/kept/' a.js",
        "--- a.js\nfunction hidden() {}\nfunction kept() { hidden(); }\nmodule.exports = { hidden, kept };\n"
        "--- b.js\nconst a = require('./a');\na.hidden(); // !private\na.kept();\n",
    ),
    "go: a function that a variable stands in for": (
        "sed -i 's/^func Round.*/var Round = round/' a.go",
        f"{GO}--- a.go\npackage m\nfunc Round(n int) int {{ return n }}\nfunc round(n int) int {{ return n }}\n"
        f"--- b.go\npackage m\nfunc g() int {{ return Round(1) + 1 }}\n",
    ),
    "python: one function renamed and another like it removed": (
        "sed -i -e '/def legacy/d' -e 's/def discount/def rebate/' -e '1i import os' a.py",
        "--- a.py\ndef discount(amount): ...\ndef legacy(amount): ...\n"
        "--- b.py\nimport a\na.discount(1)  # !renamed\na.legacy(1)  # !removed\n",
    ),
    "go: a parameter in front": (
        "sed -i 's/(sessionID/(repoDir, sessionID/' a.go",
        f"{GO}--- a.go\npackage m\nfunc F(sessionID string) {{}}\n"
        '--- b.go\npackage m\nfunc g() { F("a") } // !call\n',
    ),
    "go: a renamed constant": (
        "sed -i 's/const Limit/const Most/' a.go",
        f"""{GO}--- a.go
package m
const Limit = 3
func f() int {{ return Limit }} // !renamed
func g(Limit int) int {{ return Limit }}
--- a_test.go
package m
var x = Limit // !renamed
--- b/b.go
package b
import "m"
const Limit = 1
var y = m.Limit // !renamed
var z = Limit
""",
    ),
    "go: moved to another package": (
        "sed -i /Sum/d a/a.go; echo 'func Sum() {}' >> b/b.go",
        f"{GO}--- a/a.go\npackage a\nfunc Sum() {{}}\n--- a/c.go\npackage a\nfunc g() {{ Sum() }} // !moved\n"
        "--- b/b.go\npackage b\n",
    ),
    "go: a deleted file": (
        "rm a.go",
        f"""{GO}--- a.go
package m
func Sum() {{}}
func min(a, b int) int {{ return a }}
func (t T) Run() {{}}
--- b.go
package m
type T struct{{}}
func g(t T) {{
	Sum() // !removed
	t.Run() // !removed
	min(1, 2)
}}
""",
    ),
    "go: a renamed file": (
        "mv a.go c.go",
        f"{GO}--- a.go\npackage m\nfunc Sum() {{}}\n--- b.go\npackage m\nfunc g() {{ Sum() }}\n",
    ),
    "go: another result": (
        "sed -i 's/Load() int/Load() (int, error)/' a.go",
        f"""{GO}--- a.go
package m
func Load() int {{ return 1 }}
--- b.go
package m
func g() int {{
	a := Load() // !results
	b, err := Load()
	var c = Load() // !results
	Load()
	if Load() > 1 {{}} // !results
	use(1, Load()) // !results
	return Load() // !results
}}
func h() (int, error) {{ return Load() }}
""",
    ),
    "go: a new interface method": (
        r"sed -i 's/^\tPut.*/&\n\tDrop()/' store.go",
        GO_STORES.replace("TYPE", "!implementer").replace("UNUSED_T", "?implementer"),
    ),
    "go: an interface method takes another type": (
        "sed -i 's/Put(id string)/Put(id int)/' store.go",
        GO_STORES.replace("METHOD", "!implementer").replace("UNUSED_M", "?implementer"),
    ),
    "go: an implementer drops a method": (
        "sed -i '/Asserted) Put/d;/Unused) Put/d' stores.go",
        GO_STORES.replace("TYPE", "!implementer", 1),
    ),
    "go: a method that is promoted, and variable arguments": (
        "sed -i 's/^\\tSort()/\\tSort(n int)/;s/With(o/With(on bool, o/' node.go",
        f"""{GO}--- node.go
package m
type Node interface {{
	Sort()
	Kind() int
}}
func With(o ...int) {{}}
--- base.go
package m
type Base struct{{}}
func (b *Base) Sort() {{}} // !implementer
type Text struct{{ Base }}
func (t *Text) Kind() int {{ return 1 }}
func g(n Node, all []int) {{
	_ = n.(*Text)
	With(all...) // !call
	With(1, 2) // !call
}}
""",
    ),
    "java: a parameter in front": (
        "sed -i 's/(String sessionID/(String repoDir, String sessionID/' A.java",
        "--- A.java\nclass A { void f(String sessionID) {} }\n"
        '--- B.java\nclass B { void g(A a) { a.f("a"); } } // !call\n',
    ),
    "java: overloads, in a class with a foreign base": (
        "sed -i 's/(int a)/(int a, int b)/;s/(String a)/(String a, int b)/' A.java",
        """--- A.java
class A extends Exception { static void wrap(int a) {} }
class Plain { void put(long a, long b, long c) {} void put(String a) {} }
--- B.java
class B { void g(Plain p) {
  A.wrap(1); // !call
  p.put(unknown()); } } // !call
""",
    ),
    "java: a new interface method": (
        "sed -i 's/void get();/& void drop(); default void tidy() {}/' Store.java",
        """--- Store.java
interface Store { void get(); }
--- Impl.java
abstract class Base implements Store {}
class Disk extends Base { public void get() {} } // !implementer
class Fast extends Disk {}
class Dropper { public void drop() {} }
class Done extends Dropper implements Store { public void get() {} }
class Foreign extends Thread implements Store { public void get() {} } // ?implementer
class Use { Store s = new Store() { public void get() {} }; } // !implementer
""",
    ),
    "java: an abstract method takes another type": (
        "sed -i 's/int id/long id/' Store.java",
        """--- Store.java
abstract class Store { abstract void get(int id); }
--- Disk.java
class Disk extends Store {
  @Override void get(int id) {} // !implementer
}
""",
    ),
    "java: narrowed access": (
        "sed -i 's/public void one/private void one/;s/public void two/void two/;"
        "s/public void three/protected void three/' a/A.java",
        """--- a/A.java
package a;
public class A { public void one() {} public void two() {} public void three() {}
  class Inner { void g(A a) { a.one(); } } }
--- a/Near.java
package a;
class Near { void g(A a) { a.two(); a.three();
  a.one(); } } // !private
--- b/Far.java
package b;
import a.A;
class Heir extends A { void g() { three(); } }
class Far { void g(A a) {
  a.two(); // !private
  a.three(); } } // !private
""",
    ),
    "java: moved to another package": (
        "mkdir c; sed 's/package a/package c/' a/Util.java > c/Util.java; rm a/Util.java",
        """--- a/Util.java
package a;
public class Util { public static void f() {} }
--- a/Near.java
package a;
class Near { void g() { Util.f(); } } // !moved
--- b/Far.java
package b;
import a.Util; // !moved
""",
    ),
    "java: a removed override": (
        "sed -i /@Override/d A.java",
        "--- A.java\nclass A extends Thread {\n@Override public void run() {}\n}\n"
        "--- B.java\nclass B { void g(A a) { a.run(); } }\n",
    ),
    "rust: a new trait method": (
        "sed -i 's/fn get(&self);/& fn clear(\\&self); fn tidy(\\&self) {}/' src/lib.rs",
        f"""{CARGO}--- src/lib.rs
mod disk;
pub trait Store {{ fn get(&self); }}
pub trait Fast: Store {{}}
--- src/disk.rs
use crate::Store;
struct Disk;
impl Store for Disk {{ // !implementer
    fn get(&self) {{}}
}}
impl<'a, S: Store> Store for &'a S {{ // !implementer
    fn get(&self) {{}}
}}
""",
    ),
    "rust: a changed trait method": (
        "sed -i 's/fn get(&self)/& -> bool/' src/lib.rs",
        f"""{CARGO}--- src/lib.rs
mod disk;
pub trait Store {{ fn get(&self); }}
--- src/disk.rs
struct Disk;
impl crate::Store for Disk {{
    fn get(&self) {{}} // !implementer
}}
""",
    ),
    "rust: a call of an implementation must fit the trait": (
        "sed -i 's/fn get(&self);/fn get(\\&self, id: u8);/' src/lib.rs",
        f"""{CARGO}--- src/lib.rs
trait Store {{ fn get(&self); }}
struct Disk;
impl Store for Disk {{
    fn get(&self) {{}} // !implementer
}}
fn g(disk: Disk) {{ disk.get() }} // !call
""",
    ),
    "csharp: a named argument in its own place": (
        "sed -i 's/int a, int c/int a, bool b, int c/;s/F(1, 2)/F(1, b: true, 2)/' A.cs",
        "--- A.cs\nclass A { void F(int a, int c) {}\nvoid G() { F(1, 2); } }\n",
    ),
    "rust: private, async and one more result": (
        "sed -i 's/pub fn one/fn one/;s/pub fn two/pub async fn two/;s/(u8, u8)/(u8, u8, u8)/' src/a.rs",
        f"""{CARGO}--- src/lib.rs
mod a;
fn g() {{
    a::one(); // !private
    let x = a::two() + 1; // !async
    a::two(); // ?async
    let (p, q) = a::three(); // !results
    let (p, ..) = a::three();
}}
async fn h() {{ a::two().await; }}
--- src/a.rs
pub fn one() {{}}
pub fn two() -> u8 {{ one(); 1 }}
pub fn three() -> (u8, u8) {{ todo!() }}
""",
    ),
    "rust: a future where its value is wanted": (
        "sed -i 's/pub fn/pub async fn/' src/a.rs",
        f"""{CARGO}--- src/lib.rs
mod a;
fn wrapped() -> Option<u8> {{ Some(a::two()) }} // !async
fn kept() -> Option<u8> {{
    let x = a::two(); // !async
    Some(x)
}}
fn later() -> Option<impl Future> {{ Some(a::two()) }}
--- src/a.rs
pub fn two() -> u8 {{ 1 }}
""",
    ),
    "rust: calls in the body of a macro": (
        "sed -i 's/a: u8/&, b: u8/' src/lib.rs",
        f"""{CARGO}--- src/lib.rs
pub fn make(a: u8) {{}}
pub struct Lexer;
impl Lexer {{ pub fn skip(&self, a: u8) {{}} }}
macro_rules! check {{
    ($lexer:expr, $a:expr, $($rest:expr),*) => {{
        make(max($a, 1)); // !call
        make($($rest),*);
        other::make($a);
        $lexer.skip($a); // ?call
    }};
}}
""",
    ),
    "java: a method reference": (
        "sed -i 's/void add(String s/&, int n/' A.java",
        """--- A.java
class A { void add(String s) {} }
--- B.java
class B {
  void each(Sink sink) {}
  void g(java.util.List<String> all, A a) {
    all.forEach(a::add); // !call
    each(a::add); // ?call
  }
}
""",
    ),
    "python: a removed method of a class with a built-in base": (
        "sed -i '/def peek/d;/def strip/d' a.py",
        """--- a.py
class Source(str):
    size = 1
    def peek(self): ...
    def strip(self): ...
--- b.py
from a import Source
Source().peek() # !removed
Source().strip() # ?removed
""",
    ),
    "typescript: a member that the variable's type still has": (
        "sed -i 's/traps.set =/traps.get =/' a.ts",
        """--- a.ts
const traps: ProxyHandler<object> = {}
traps.set = function () { return true }
export function f() { return traps.set } // ?renamed
""",
    ),
    "typescript: new members of an interface": (
        "sed -i 's/get(): void/&; drop(): void; tidy?(): void/' store.ts",
        """--- store.ts
export interface Store { get(): void }
--- disk.ts
import type { Store } from "./store";
class Disk implements Store { get() {} } // !implementer
class Done implements Store { get() {}; drop = () => {} }
interface Fast extends Store {}
""",
    ),
    "typescript: async": (
        "sed -i 's/function load(): string/async function load(): Promise<string>/' a.ts",
        """--- a.ts
export function load(): string { return "" }
--- b.ts
import { load } from "./a";
async function g() {
  load().length; // !async
  (await load()).length;
  load().then(g);
  const text = load(); // !async
  text.trim();
  const later = load();
  await later;
  load(); // ?async
  return load();
}
function h(): string { return load(); } // !async
""",
    ),
    "typescript: no longer exported, or private": (
        "sed -i 's/export function/function/;s/ run/ private run/' a.ts",
        """--- a.ts
export function load() {}
export class A { run() { load(); this.run() } }
--- b.ts
import { load } from "./a"; // !private
import { A } from "./a";
new A().run(); // !private
""",
    ),
    "typescript: dropped from an index": (
        "sed -i 's/load, //' lib/index.ts",
        """--- lib/a.ts
export function load() {}
export function save() {}
--- lib/index.ts
export { load, save } from "./a";
--- b.ts
import { load } from "./lib"; // !removed
import { load as direct } from "./lib/a";
""",
    ),
    "typescript: a renamed file": (
        "mv a.ts c.ts",
        '--- a.ts\nexport function load() {}\n--- b.ts\nimport { load } from "./a"; // !moved\n',
    ),
    "javascript: a new parameter may be left out": (
        "sed -i 's/(a)/(a, b)/' a.js",
        '--- a.js\nexport function load(a) {}\n--- b.js\nimport { load } from "./a";\nload(1); // ?call\n',
    ),
    "python: async and one more result": (
        "sed -i 's/^def load/async &/;s/1, 2/1, 2, 3/' a.py",
        """--- a.py
def load(): ...
def pair():
    return 1, 2
--- b.py
import asyncio
from a import load, pair
async def g():
    load()  # !async
    await load()
    asyncio.run(load())
    if load():  # !async
        a, b = pair()  # !results
    a, *b = pair()
    a, b, c = pair()
    kept = load()  # ?async
""",
    ),
    "python: a new abstract method": (
        r"sed -i 's/^    pass/    @abstractmethod\n    def drop(self): ...\n/' a.py",
        """--- a.py
from abc import ABC, abstractmethod
class Store(ABC):
    pass
--- b.py
from a import Store
class Base(Store): ...
class Disk(Base): ...  # !implementer
class Spare(Base): ...  # ?implementer
class Done(Base):
    def drop(self): ...
Disk(), Done()
""",
    ),
    "python: reordered with its calls": (
        "sed -i 's/(a, b)/(b, a)/' a.py b.py",
        "--- a.py\ndef move(a, b): ...\n--- b.py\nfrom a import move\nmove(a, b)\nmove(1, 2)  # !call\n",
    ),
    "python: a member that may come from elsewhere": (
        "sed -i '/def run/d' a.py",
        "--- a.py\nimport threading\nclass A(threading.Thread):\n    x = 1\n    def run(self): ...\n"
        "--- b.py\nfrom a import A\nA().run()  # ?removed\n",
    ),
    "kotlin: suspend, private and a new member": (
        "sed -i 's/^fun load/suspend &/;s/^fun hid/private &/;s/fun get()/&; fun drop()/' A.kt",
        """--- A.kt
package p
fun load() {}
fun hid() {}
interface Store {
  fun get()
}
--- B.kt
package p
fun g() {
  load() // !async
  hid() // !private
}
suspend fun h() { load() }
class Disk : Store { // !implementer
  override fun get() {}
}
""",
    ),
    "csharp: async, private, a new member and another namespace": (
        "sed -i 's/public int Load/public async Task<int> Load/;s/public void Hid/void Hid/;"
        "s/void Get();/& int Size { get; }/' A.cs"
        "; sed -i s/Old/New/ Util.cs",
        """--- A.cs
public class A { public int Load() => 1; public void Hid() {} }
public interface IStore { void Get(); }
--- Util.cs
namespace Old;
public class Util {}
--- B.cs
using Old;
class Disk : IStore { public void Get() {} } // !implementer
class B { async Task G(A a) {
  int n = a.Load(); // !async
  var m = await a.Load();
  var k = a.Load().Result;
  new Util(); // !removed
  a.Hid(); } } // !private
""",
    ),
    "php: private and a new method": (
        "sed -i 's/public function hid/private function hid/;s/function get();/& function drop();/' a.php",
        """--- a.php
<?php
class A { public function hid() {} }
interface Store { function get(); }
--- b.php
<?php
class Disk implements Store { function get() {} } // !implementer
abstract class Base implements Store {}
function g(A $a) { $a->hid(); } // !private
""",
    ),
    "ruby: private": (
        "sed -i 's/^def hid/private\\n&/' a.rb",
        "--- a.rb\nclass A\ndef hid; end\nend\n--- b.rb\nclass B < A\ndef g\nhid\nA.new.hid # !private\nend\nend\n",
    ),
    "c: a removed function": (
        "sed -i /total/d a.h",
        '--- a.h\nint other();\nint total(int a);\n--- b.c\n#include "a.h"\nvoid g() { total(1); } // !removed\n',
    ),
    "c: a prototype and a body": (
        "sed -i 's/total(int a/&, int b/' a.h; sed -i 's/^int hid/static &/' a.c",
        """--- a.h
int total(int a);
int hid(void); // !private
--- a.c
#include "a.h"
int total(int a) { return a; } // !call
int hid(void) { return 0; }
--- other/a.c
int total(int a) { return a; }
""",
    ),
    "python: another class answers to any name": (
        "sed -i '/def load/d' a.py",
        "--- a.py\ndef load(): ...\nclass Proxy:\n    def __getattr__(self, name): ...\n"
        "--- b.py\nfrom a import load  # !removed\n",
    ),
    "python: a nested function is renamed": (
        "sed -i 's/def inner/def helper/' a.py",
        "--- a.py\ndef outer():\n    def inner(): ...\n    inner()  # !renamed\n",
    ),
    "go: a type that is made from a slice embeds nothing": (
        "sed -i 's/^Get() int/&; Drop()/' a.go",
        f"{GO}--- a.go\npackage m\ntype Store interface {{\nGet() int\n}}\n"
        "type List []int // !implementer\nfunc (l List) Get() int { return 1 }\nvar _ Store = List{}\n",
    ),
    "rust: parameters without a name": (
        "sed -i 's/put(&self, a: u8);/put(\\&self, a: u8, b: u8);/;s/b: i8/_: i8/' lib.rs",
        f"{CARGO}--- lib.rs\ntrait Store {{ fn put(&self, a: u8); }}\nstruct A;\n"
        "impl Store for A { fn put(&self, _: u8) {} } // !implementer\n"
        "fn sum(_: i8, b: i8) {}\nfn f() { sum(1, 2) }\n",
    ),
    "rust: one of two blocks for a type leaves its trait": (
        "sed -i '/<u8>/s/a: u8/&, b: u8/;/<i8>/s/get/take/' lib.rs",
        f"""{CARGO}--- lib.rs
trait Store {{ fn put(&self, a: u8); }}
trait Source {{ fn get(&self); }}
struct A<T>(T);
impl Store for A<u8> {{ fn put(&self, a: u8) {{}} }} // !override
impl Store for A<i8> {{ fn put(&self, a: u8) {{}} }}
impl Source for A<u8> {{ fn get(&self) {{}} }}
impl Source for A<i8> {{ fn get(&self) {{}} }} // !implementer
""",
    ),
    "rust: a method leaves its standard trait": (
        "sed -i 's/F)/F, b: u8)/;s/fn next/fn step/;/size_hint/d' lib.rs",
        f"""{CARGO}--- lib.rs
use outside::Hash;
use std::fmt;
struct A;
impl fmt::Debug for A {{ fn fmt(&self, _: &mut F) {{}} }} // !override
impl Hash for B {{ fn eat(&self, f: &mut F) {{}} }}
struct B;
fn feed(b: B, f: Food) {{ b.eat(f) }}
impl outside::Display for A {{ fn fmt(&self, f: &mut F) {{}} }}
impl Hash for A {{ fn hash(&self, f: &mut F) {{}} }}
impl Iterator for A {{ // !implementer
    fn next(&mut self) {{}}
    fn size_hint(&self) {{}}
}}
""",
    ),
    "java: a marked method overrides nothing": (
        "sed -i 's/equals/same/;s/public String/private String/;s/run()/run(int a)/;s/int b()/int a()/' A.java",
        """--- A.java
class A {
  @Override public boolean equals(Object a) { return true; } // !override
  @Override public String toString() { return ""; } // !override
  static { new Outside() { @Override void run() {} }; }
}
class B implements Outside { @Override public void run() {} }
class C implements Comparable<C>, Outside { @Override public void run() {} }
record D(int a) { @Override public int b() { return a; } }
""",
    ),
    "java: a field with Lombok's accessors is renamed, and another made private": (
        "sed -i 's/int age/int years/;s/public long/private long/' A.java",
        """--- A.java
import lombok.*;
@Data @Builder class A {
  private int age;
  public long size;
}
--- B.java
class B {
  int f(A a) { return a.getAge(); } // ?renamed
  A g() { return A.builder().size(1).build(); }
  long h(A a) { return a.size; } // !private
}
""",
    ),
    "java: a nested type of the same name is a stranger": (
        "sed -i 's/public void/private void/' A.java",
        "--- A.java\nclass A { static class Builder { public void add() {} } void f(Builder a) { a.add(); } }\n"
        "--- B.java\nclass B { static class Builder { void f(A.Builder a) { a.add(); } } } // !private\n",
    ),
    "cpp: private, a pure method and a default value": (
        "sed -i 's/^void hid/private: &/;s/^virtual.*/& virtual void drop() = 0;/' a.hpp"
        "; sed -i 's/sum(int a)/sum(int a, int b = 0)/' a.hpp; sed -i 's/sum(int a)/sum(int a, int b)/' a.cpp",
        """--- a.hpp
int sum(int a);
class A { public:
virtual void get() = 0;
void hid();
};
--- a.cpp
#include "a.hpp"
int sum(int a) { return a; }
--- b.cpp
#include "a.hpp"
class Disk : public A { public: void get() override {} }; // !implementer
void g(A* a) {
  sum(1);
  new Disk();
  a->hid(); // !private
}
""",
    ),
}
