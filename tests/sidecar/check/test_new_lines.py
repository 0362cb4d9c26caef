"""The sure findings that one edited file shows by itself: unknown names, missing members and broken syntax."""

import re

import pytest
from inline_snapshot import snapshot

from sidecar.commands.check import check_project
from tests.support.agents import Claude, Codex
from tests.support.indexing import refresh
from tests.support.projects import make_project

PROJECTS = {
    "py": """
        --- lib.py
        class Cart:
            def total(self): ...
        class Tax: ...
        --- app.py
        from lib import Cart
        def run(cart: Cart):
            cart.total()
        """,
    "ts": """
        --- lib.ts
        export class Cart { total() { return 1; } }
        export class Tax {}
        --- app.ts
        import { Cart } from "./lib";
        export function run(cart: Cart) {
          cart.total();
        }
        """,
    "js": """
        --- lib.js
        export class Cart { total() { return 1; } }
        export class Tax {}
        --- app.js
        import { Cart } from "./lib";
        export function run() { const cart = new Cart();
          cart.total();
        }
        """,
    "go": """
        --- go.mod
        module m
        --- lib.go
        package m
        type Cart struct{}
        func (c Cart) total() int { return 1 }
        --- app.go
        package m
        func run(cart Cart) {
            cart.total()
        }
        """,
    "rs": """
        --- Cargo.toml
        [package]
        name = "m"
        --- lib.rs
        mod app;
        pub struct Cart {}
        impl Cart { pub fn total(&self) {} }
        pub struct Tax {}
        --- app.rs
        use crate::Cart;
        fn run(cart: Cart) {
            cart.total();
        }
        """,
    "java": """
        --- lib/Cart.java
        package lib;
        public class Cart { public int total() { return 1; } }
        --- lib/Tax.java
        package lib;
        public class Tax {}
        --- app.java
        import lib.Cart;
        class App { void run(Cart cart) {
            cart.total();
        } }
        """,
    "kt": """
        --- lib.kt
        package lib
        class Cart {
            fun total() = 1
        }
        class Tax
        --- app.kt
        import lib.Cart
        fun run(cart: Cart) {
            cart.total()
        }
        """,
    "cs": """
        --- lib.cs
        namespace Lib { public class Cart { public int total() { return 1; } } }
        --- tax.cs
        namespace Money { public class Tax {} }
        --- app.cs
        using Lib;
        class App { void Run(Cart cart) {
            cart.total();
        } }
        """,
    "php": """
        --- lib.php
        <?php namespace Lib;
        class Cart { function total() {} }
        class Tax {}
        --- app.php
        <?php
        namespace App; use Lib\\Cart; function run(Cart $cart) {
            $cart->total();
        }
        """,
    "rb": """
        --- lib.rb
        class Cart
          def total; end
        end
        --- app.rb
        def run
          cart = Cart.new
          cart.total()
        end
        """,
    "c": """
        --- lib.h
        struct Cart { int total; };
        --- tax.h
        int tax_of(int price);
        --- tax.c
        int tax_of(int price) { return 1; }
        --- app.c
        #include "lib.h"
        void run(struct Cart *cart) {
            abs(cart->total);
        }
        """,
    "cpp": """
        --- lib.h
        class Cart { public: int total(); };
        --- tax.h
        inline int tax_of(int price) { return 1; }
        --- app.cpp
        #include "lib.h"
        void run(Cart &cart) {
            cart.total();
        }
        """,
}
NEW_USES = {
    "py": "Tax()", "ts": "new Tax()", "js": "new Tax()", "go": "Tax()", "rs": "Tax::new()", "java": "new Tax()",
    "kt": "Tax()", "cs": "new Tax()", "php": "new Tax()", "c": "tax_of(1)", "cpp": "tax_of(1)",
}  # fmt: skip


def indexed(folder, files):
    project = make_project(folder, files)
    refresh(project)
    return project


def named(text):
    return re.findall(r"(?m)^- (\S+:\d+)[:,] (.*)", text)


def third_line(project, path):
    with open(project.absolute(path), encoding="utf-8") as file:
        return file.read().split("\n")[2].strip().rstrip(";")


@pytest.mark.parametrize("extension", NEW_USES)
def test_a_name_without_its_import_is_named_in_every_language(tmp_path, extension):
    project, path = indexed(tmp_path, PROJECTS[extension]), f"app.{extension}"
    [(place, reason)] = named(Claude(project).edit(path, third_line(project, path), NEW_USES[extension]))
    assert place == f"{path}:3"
    assert re.match(r"`(Tax|tax_of)` is not imported or defined", reason)


@pytest.mark.parametrize("extension", PROJECTS)
def test_a_misspelt_member_is_named_in_every_language_until_it_is_mended(tmp_path, extension):
    agent, path = Claude(indexed(tmp_path, PROJECTS[extension])), f"app.{extension}"
    [(place, reason)] = named(agent.edit(path, "total", "totall"))
    assert place == f"{path}:3"
    assert re.fullmatch(r"`totall` is not in `Cart` \(\S+\); did you mean `total`\?", reason)
    assert not named(agent.edit(path, "totall", "total"))
    assert agent.stop() == ("", "")


@pytest.mark.parametrize("extension", PROJECTS)
def test_a_lost_bracket_is_named_in_every_language(tmp_path, extension):
    project, path = indexed(tmp_path, PROJECTS[extension]), f"app.{extension}"
    line = third_line(project, path)
    [(place, reason)] = named(Claude(project).edit(path, line, line[:-1]))
    assert place == f"{path}:3"
    assert re.fullmatch(r"the file does not parse: .*\(.* never closed", reason)


@pytest.mark.parametrize("client", [Claude, Codex])
def test_a_name_is_told_briefly_and_goes_when_the_next_edit_imports_it(tmp_path, client):
    agent = client(indexed(tmp_path, PROJECTS["py"]))
    agent.read("app.py")
    assert named(agent.edit("app.py", "    cart.total()", "    Tax()")) == snapshot(
        [("app.py:3", "`Tax` is not imported or defined; see lib.py")]
    )
    assert not named(agent.edit("app.py", "from lib import Cart", "from lib import Cart, Tax"))
    assert agent.stop() == ("", "")


def test_a_missing_member_continues_the_turn_unless_its_class_has_gained_it(tmp_path):
    agent = Claude(indexed(tmp_path, PROJECTS["py"]))
    agent.edit("app.py", "cart.total()", "cart.empty()")
    assert "`empty` is not in `Cart`" in agent.stop()[0]
    agent.edit("lib.py", "    def total", "    def empty(self): ...\n    def total")
    assert agent.stop() == ("", "")


def test_a_dropped_import_is_named_at_the_lines_that_still_need_it(tmp_path):
    agent = Claude(indexed(tmp_path, '--- a.go\npackage a\nimport "fmt"\nfunc f() {\nfmt.Println()\n}\n'))
    assert named(agent.edit("a.go", 'import "fmt"', "")) == [("a.go:4", "`fmt` is not imported or defined")]


@pytest.mark.parametrize(
    ("name", "source", "is_named"),
    [("Range", "./lib", True), ("Range", "semver", False), ("Request", "./lib", False)],
    ids=["the project's own", "a library's", "a polyfill"],
)
def test_a_dropped_import_of_a_globals_namesake_is_named_unless_the_global_may_serve(tmp_path, name, source, is_named):
    line = f'import {{ {name} }} from "{source}";'
    files = f"--- lib.ts\nexport class {name} {{}}\n--- a.ts\n{line}\nexport const a = new {name}();\n"
    told = named(Claude(indexed(tmp_path, files)).edit("a.ts", line, ""))
    assert told == [("a.ts:2", f"`{name}` is not imported or defined; see lib.ts")] * is_named


@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        ("a.go", "package a\ntype A struct{ b *A; size int }\nvar a A\nvar c = a.b.size", ".size", ".sise"),
        ("a.ts", "interface A { total: 1 }\nexport function f(a: A) {\na.total = 1 }", ".total", ".totall"),
        ("a.ts", "interface A { total: 1 }\nexport function f(a: A) {\nif (a.total) f(a) }", ".total", ".totall"),
        ("a.ts", "class A { total = 1 }\nclass B {}\nconst f = (a: A | B) =>\na.total", ".total", ".totall"),
        ("a.rs", "macro_rules! none(() => ());\nnone!();\nfn f(a: u8) -> u8 {\n1 + a }", "+ a", "+ b"),
        ("a.ts", "class A { total = 1; f(this: A) {} }\nconst f = (a: A) =>\na.total", ".total", ".totall"),
        ("a.py", "class A(dict):\n    def total(self): ...\nA().total()", ".total", ".totall"),
        ("A.java", "import java.io.Serializable;\nclass A implements Serializable { int a;\nint c = a;}", "= a", "= b"),
        ("A.java", "abstract class A implements Comparable<A> {\nint f() { return this.f(); } }", ".f", ".g"),
    ],
)  # fmt: skip
def test_a_slip_is_named_wherever_nothing_can_supply_the_name(tmp_path, path, text, old, new):
    agent = Claude(indexed(tmp_path, f"--- {path}\n{text}\n"))
    [(place, _)] = named(agent.edit(path, old, new))
    assert place == f"{path}:{len(text.splitlines())}"


@pytest.mark.parametrize(("old", "new"), [("a.Run", "a.Go"), ("{ Run", "{ Go")])
def test_a_member_that_no_part_of_a_partial_class_has_is_named(tmp_path, old, new):
    files = (
        "--- a.cs\npartial class A { void Run() {} }\n--- b.cs\npartial class A {\nvoid F(A a) { Run(); a.Run(); } }\n"
    )
    assert [place for place, _ in named(Claude(indexed(tmp_path, files)).edit("b.cs", old, new))] == ["b.cs:2"]


def test_a_slip_for_a_rust_method_of_another_file_is_named(tmp_path):
    agent = Claude(indexed(tmp_path, PROJECTS["rs"]))
    agent.write("app.rs", "use crate::Cart;\nimpl Cart { pub fn discount(&self) {} }\n")
    assert "did you mean `discount`?" in agent.edit("lib.rs", "(&self) {}", "(&self) { self.discont() }")


@pytest.mark.parametrize("variants", ["*", "{A, B}"])
def test_a_renamed_rust_enum_is_named_where_its_variants_are_imported(tmp_path, variants):
    agent = Claude(indexed(tmp_path, f"--- a.rs\nenum Kind {{ A, B }}\nfn f() {{ use self::Kind::{variants}; }}\n"))
    assert [place for place, _ in named(agent.edit("a.rs", "enum Kind", "enum Sort"))] == ["a.rs:2"]


def test_a_dropped_rust_module_is_not_taken_for_a_crate_by_a_part_of_a_word(tmp_path):
    manifest = '--- Cargo.toml\n[package]\nversion = "1"\n[dependencies]\nlog = "1"\n'
    agent = Claude(
        indexed(tmp_path, f"{manifest}--- a.rs\nuse {{std::io, log}};\nfn f(_: io::Error, _: log::Level) {{}}\n")
    )
    assert named(agent.edit("a.rs", "use {std::io, log};", "")) == [("a.rs:2", "`io` is not imported or defined")]


def test_the_command_finds_the_same_without_a_session(tmp_path):
    project = indexed(tmp_path, f"{PROJECTS['py']}--- a.json\n        {{}}\n")
    (tmp_path / "app.py").write_text("from lib import Cart\ndef run(cart: Cart):\n    cart.empty(Tax)\n")
    (tmp_path / "a.json").write_text("{")
    found = sorted((each.kind, each.file_path, each.line) for each in check_project(project).findings if each.sure)
    assert found == [("missing_member", "app.py", 3), ("syntax", "a.json", 1), ("undefined_name", "app.py", 3)]


@pytest.mark.parametrize(
    ("path", "old", "new", "reason"),
    [
        ("a.py", "def f():\n    a = 1\n", "def f():\n    a = 1\n      b = 2\n", "unexpected indent"),
        ("a.py", "if 1:\n    pass\n", "if 1\n    pass\n", "expected ':'"),
        ("a.rb", "def f\n  1\nend\n", "def f\n  if x\n  1\nend\n", "an `end` is missing"),
        ("A.java", "class A {\n  int a;\n}\n", "class A {\n  int a\n}\n", "a `;` is missing"),
        ("a.json", '{"a": 1}', '{"a": 1 "b": 2}', "expected ',' or '}'"),
        ("a.toml", "a = 1\n", "a = 1\na = 2\n", "cannot overwrite a value"),
        ("a.go", "package a\n", "package a\n<<<<<<< a\nvar b int\n=======\n>>>>>>> b\n", "it has the markers"),
    ],
)
def test_broken_syntax_is_named_until_it_is_mended(tmp_path, path, old, new, reason):
    agent = Claude(indexed(tmp_path, f"--- {path}\n{old}"))
    assert f"the file does not parse: {reason}" in agent.write(path, new)
    agent.write(path, old)
    assert agent.stop() == ("", "")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "type Pair[T] = tuple[T, T]\ndef first[T](pair: Pair[T]) -> T: ...\n"),
        ("a.py", 'row = {}\nprint(f"{row["key"]}")\n'),
        ("a.py", "try:\n    pass\nexcept KeyError, ValueError:\n    pass\n"),
        ("a.py", "from os.path import *\njoin('a')\n"),
        ("a.py", "def f():\n    global late\n    late = 1\ndef g():\n    return late\n"),
        ("a.py", "try:\n    unicode_of\nexcept NameError:\n    pass\n"),
        ("a.py", "injected()  # noqa: F821\n"),
        ("a.py", "with open('f') as (a, b):\n    print(a, b)\n"),
        ("a.py", "from outside import Base\nclass A(Base):\n    def f(self):\n        self.g()\n"),
        ("a.py", "class A:\n    def __getattr__(self, n): ...\n    def f(self):\n        self.g()\n"),
        ("a.py", "class A:\n    def f(self):\n        self.g()\nclass B(A):\n    def g(self): ...\n"),
        ("a.py", "class A:\n    pass\na = A()\na.late = 1\nprint(a.late)\n"),
        (
            "a.py",
            "import io\nclass A: ...\ndef f(c):\n    a = A()\n    if c:\n        a = io.BytesIO()\n    a.read()\n",
        ),
        ("a.ts", "export const a = new IntersectionObserver(() => grecaptcha.ready(document.title));\n"),
        ("a.ts", "export interface A<in out T> { accessor a: T }\nimport defer * as b from 'b';\n"),
        ("a.ts", "export enum Access { Reads = 1, Read = 2, Both = Read | Reads }\n"),
        ("a.rs", 'struct A { a: u8 }\nfn f(A { a }: A) { println!("{b}", b = a + 1); }\n'),
        ("a.ts", "class A { total = 1; f() { (this as any).totall = 1; (<any>this).totals = 2 } }\n"),
        ("a.ts", "class A { total = 1 }\nclass B { totall = 1 }\nconst f = (a: A | B) => a.totall\n"),
        ("a.ts", "export class Socket { binaryType: BinaryType = 'blob' }\n"),
        ("a.js", "class A { total = 1 }\nconst a = new A();\na.totall = 1;\n"),
        ("a.py", "class A(dict):\n    def item(self):\n        self.items()\n"),
        ("A.java", "abstract class A implements Iterable<A> { void f() { forEach(null); this.spliterator(); } }\n"),
        ("a.go", 'package a\nimport . "fmt"\nfunc f() { Println() }\n'),
        ("a.go", 'package a\nimport "example.com/go-yaml"\nfunc f() { yaml.Load() }\n'),
        ("a.go", 'package a\nimport "sync"\ntype A struct{ sync.Mutex }\nfunc f(a A) { a.Lock() }\n'),
        ("a.rs", "use outside::*;\nfn f() { run(); }\n"),
        ("a.rs", "make!();\nfn f() { made(); }\n"),
        ("A.java", "class A extends outside.Base { void f() { g(); this.h(); } }\n"),
        ("A.java", "import lombok.Data;\n@Data class A { int a; void f(A b) { b.getA(); } }\n"),
        ("a.cs", "partial class A { void F() { InitializeComponent(); this.Made(); } }\n"),
        ("a.cs", "[Notify]\npartial class A {}\npartial class A { void F() { Made(); this.Changed(); } }\n"),
        ("a.rb", "class A\n  def method_missing(n); end\n  def total; end\nend\nA.new.totall\n"),
        ("a.json", '{\n  // A comment.\n  "a": [1,],\n}\n'),
        ("a.toml", "a = {\n  b = 1,\n}\n"),
        ("tests/fixtures/a.py", "def broken(:\n"),
    ],
)
def test_valid_code_that_looks_wrong_draws_nothing(tmp_path, path, text):
    agent = Claude(indexed(tmp_path, f"--- {path}\n\n"))
    assert not named(agent.write(path, text))


def test_a_lost_bracket_draws_no_warning_in_another_file(tmp_path):
    files = (
        "--- A.java\nclass A {\n  void put(int a) { if (a > 0) { a++; } }\n  void put(int a, int b) {}\n"
        "  void get() {}\n}\n--- B.java\nclass B { void f(A a) { a.put(1); } }\n"
    )
    reply = Claude(indexed(tmp_path, files)).edit("A.java", "a++; } }", "a++; }")
    assert [place.partition(":")[0] for place, _ in named(reply)] == ["A.java"]


def test_what_was_broken_before_an_edit_is_not_blamed_on_it(tmp_path):
    agent = Claude(indexed(tmp_path, "--- a.py\nprint(ambient)\n--- b.py\nprint 'two'\n"))
    assert not named(agent.edit("a.py", "print(ambient)", "print(ambient)\nrepr(ambient)"))
    assert not named(agent.edit("b.py", "two", "three"))


@pytest.mark.parametrize("extension", PROJECTS)
def test_a_made_up_member_is_named_in_every_language(tmp_path, extension):
    agent, path = Claude(indexed(tmp_path, PROJECTS[extension])), f"app.{extension}"
    [(place, reason)] = named(agent.edit(path, "total", "invented"))
    assert place == f"{path}:3"
    assert reason.startswith("`invented` is not in `Cart`")


def test_a_collection_of_the_jdk_needs_its_import(tmp_path):
    agent = Claude(indexed(tmp_path, PROJECTS["java"]))
    found = named(agent.edit("app.java", "cart.total();", "List<String> names = null;"))
    assert found == [("app.java:3", "`List` is not imported or defined")]


def test_the_class_of_a_php_constant_needs_its_import_and_the_constant_does_not(tmp_path):
    project = indexed(tmp_path, PROJECTS["php"])
    found = named(Claude(project).edit("app.php", third_line(project, "app.php"), "echo Tax::RATE, \\Other::Tax"))
    assert [(place, reason.partition(";")[0]) for place, reason in found] == [
        ("app.php:3", "`Tax` is not imported or defined")
    ]


@pytest.mark.parametrize("line", ['trace!(fresh = a, "seen");', "declare!(fresh); fresh(a);", "twice!(a, a, a);"])
def test_a_rust_macro_may_bind_names_and_take_any_arguments(tmp_path, line):
    agent = Claude(indexed(tmp_path, "--- a.rs\nmacro_rules! twice { () => {} }\nfn f(a: u8) {\nlet _ = a;\n}\n"))
    assert not named(agent.edit("a.rs", "let _ = a;", line))
