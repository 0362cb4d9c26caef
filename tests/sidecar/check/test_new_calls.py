"""The sure findings about a new call or import of something that has not changed."""

import pytest

from tests.sidecar.check.test_new_lines import PROJECTS, indexed, named
from tests.support.agents import Claude

CARGO = '--- Cargo.toml\n[package]\nname = "m"\n'


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    monkeypatch.setattr("sidecar.check.sure.scene.MAX_SECONDS", 600)


def appended(folder, files, text):
    """Adds text to the last of some files, and returns the places that the reply names, with their reasons."""
    agent, (path, _, old) = Claude(indexed(folder, files)), files.rpartition("--- ")[2].partition("\n")
    return named(agent.write(path, f"{old}{text}\n"))


@pytest.mark.parametrize("extension", ["py", "ts", "go", "rs", "java", "kt", "cs", "rb", "cpp"])
def test_an_argument_too_many_is_named_until_it_is_mended(tmp_path, extension):
    agent, path = Claude(indexed(tmp_path, PROJECTS[extension])), f"app.{extension}"
    [(place, reason)] = named(agent.edit(path, "total()", "total(1, 2)"))
    assert place == f"{path}:3"
    assert reason.endswith("does not accept this call: passes 2 positional arguments, takes 0")
    agent.edit(path, "total(1, 2)", "total()")
    assert agent.stop() == ("", "")


@pytest.mark.parametrize(
    ("files", "text", "reason"),
    [
        ("--- a.py\ndef tax(a): ...\n--- b.py\nfrom a import tax\n", "tax(1, rate=2)", "`rate=`, which is not a"),
        ("--- a.py\nclass A:\n    def __init__(self, a): ...\n--- b.py\nimport a\n", "a.A()", "lacks required `a`"),
        ("--- a.ts\nexport class A { constructor(a: number) {} }\n", "new A()", "lacks required `a`"),
        ("--- a.php\n<?php\nfunction tax($a) {}\n", "tax();", "lacks required `"),
        ("--- a.h\nint tax_of(int a);\n--- b.c\n#include \"a.h\"\n", "void f(void) { tax_of(); }", "lacks required"),
        ("--- a.rb\nclass A\n  def initialize(a); end\nend\n", "A.new(1, 2)", "takes 1"),
        ("--- A.java\nclass A { A(int a) {} A(int a, int b) {} }\n", "class B { A a = new A(); }", "no overload"),
        ("--- a.py\nclass A(ValueError):\n    def __init__(self, a): ...\n", "A(1, 2)", "takes 1"),
        ("--- p/U.java\npackage p;\npublic class U { public static void check(int a) {} }\n"
         "--- B.java\nimport static p.U.check;\n", "class B { void f() { check(); } }", "lacks required `a`"),
        ("--- A.java\nclass A { void put(int a) {} }\nclass C { void put() {} }\n",
         "class B { void f(A a) { a.put(); } }", "lacks required `a`"),
        (f"{CARGO}--- src/lib.rs\n/*!\nassert!(a);\n*/\nmod a;\n--- src/a.rs\n", "use crate::b;", "src/lib.rs"),
        ("--- a.py\nclass Cart: ...\ndef f(a, b):\n    setattr(a, b, 1)\n    exec(a, b)\n--- b.py\n",
         "from a import Carts", "is not in a.py"),
        ("--- a.py\ndef f(a, b):\n    exec(a, b)\n    f(**locals())\n", "made()", "is not imported or defined"),
        (f"{CARGO}--- src/a.rs\npub fn tax() {{\n    todo!()\n}}\n--- src/lib.rs\nmod a;\n",
         "fn f() { a::taxes() }", "`taxes` is not in src/a.rs"),
        ("--- a.ts\nclass A { total = [] }\nArray.prototype.push.apply([], [])\n", "new A().totall", "is not in `A`"),
        ("--- a.py\nclass Cart: ...\n--- b.py\n", "from a import Carts", "is not in a.py; did you mean `Cart`?"),
        ("--- p/__init__.py\n--- p/a.py\nB = 1\n--- b.py\n", "from p import B", "is not in p/__init__.py; see p/a.py"),
        ("--- a.ts\nconst tax = 1\nexport const b = tax\n--- b.ts\n", "import { tax } from './a'", "not exported by"),
        ("--- a.js\nexport const a = 1\n--- i.js\nexport * from './a'\n--- b.js\n", "import { b } from './i'", "i.js"),
        (f"{CARGO}--- src/a.rs\npub fn tax() {{}}\n--- src/lib.rs\nmod a;\n", "use crate::a::taxes;", "src/a.rs"),
        (f"{CARGO}--- src/a.rs\npub struct A;\n--- src/lib.rs\nmod a;\n", "use crate::{\na::{A, B as C},\n};", "`B`"),
    ],
)  # fmt: skip
def test_a_new_call_or_import_that_cannot_work_is_named(tmp_path, files, text, reason):
    [(_, said)] = appended(tmp_path, files, text)
    assert reason in said


@pytest.mark.parametrize(
    ("files", "text"),
    [
        ("--- a.py\nimport outside\n@outside.wrap\ndef tax(a): ...\n", "tax()"),
        ("--- a.py\nimport outside\ndef tax(a): ...\ntax = outside.partial(tax, 1)\n", "tax()"),
        ("--- a.py\nimport pytest\ndef tax(a): ...\n", "def test():\n  with pytest.raises(TypeError):\n    tax()"),
        ("--- a.py\nimport enum\nclass A(enum.Enum):\n    def __init__(self, a, b): ...\n", "A(1)"),
        ("--- a.py\nclass A:\n  def tax(self): ...\nclass B(A):\n  def tax(self, a=1): ...\n", "def f(a: A): a.tax(1)"),
        ("--- a.py\nfrom dataclasses import dataclass\nclass A:\n    def __init__(self): ...\n"
         "@dataclass\nclass B(A):\n    b: int\n", "B(1)"),
        ("--- a.ts\nexport function tax(a: 1): void\nexport function tax() {}\n", "tax(1)"),
        ("--- a.ts\nexport const tax: (a: 1) => void = () => {}\n", "tax(1)"),
        ("--- a.ts\nclass A<T> { next(value: T) {} }\n", "new A<void>().next()"),
        ("--- a.go\npackage a\nfunc two() (int, int)\nfunc sum(a, b int) {}\n", "func f() { sum(two()) }"),
        ("--- a.kt\nfun eachOne(a: Int, b: Int = 0, block: () -> Unit) {}\n", "fun f() { eachOne(1) { } }"),
        ("--- A.java\nclass A implements outside.Log { void log() {} }\n", "class B { void f(A a) { a.log(1); } }"),
        ("--- a.php\n<?php\nfunction tax(...$all) {}\n", "tax(rate: 1);"),
        ("--- a.c\n#define BOTH 1, 2\nint tax_of(int a, int b);\n", "void f(void) { tax_of(BOTH); }"),
        ("--- a.py\nA = 1\n--- b.py\n", "try:\n    from a import B\nexcept ImportError:\n    B = 1"),
        ("--- a.py\ndef __getattr__(name): ...\n--- b.py\n", "from a import B"),
        ("--- a.py\nimport a as me\nA = 1\nfor n in 'BC':\n    setattr(me, n, 1)\n--- b.py\n", "from a import B"),
        ("--- a.py\ndef f(): ...\nfor n in 'BC':\n    locals()[n] = 1\n--- b.py\n", "from a import B"),
        ("--- a.py\nA = 1\nexec(A)\n--- b.py\n", "from a import B"),
        ("--- a.py\ncode, here = '', globals()\nexec(code, here)\n", "made()"),
        ("--- a.py\ncode, here = '', vars()\nexec(code, here)\n", "made()"),
        ("--- a.rs\nfn tax(_: u8) {}\n", "fn f() { tax(1) }"),
        ("--- p/U.java\npackage p;\npublic class U { public static void check(int a) {} }\n--- B.java\n"
         "import static p.U.check;\nimport static outside.V.check;\n", "class B { void f() { check(); } }"),
        ("--- a.py\nfrom outside import *\n--- b.py\n", "from a import B"),
        ("--- p/__init__.py\n--- p/fast.pyx\n--- b.py\n", "from p import _version, fast"),
        ("--- app/celery.py\nfrom celery import Celery\n--- app/b.py\n", "from celery import shared_task"),
        ("--- a.js\nmodule.exports = make()\n--- b.js\n", "import { b } from './a'"),
        ("--- a.ts\nexport * from './made'\n--- b.ts\n", "import { b } from './a'"),
        ("--- a.ts\nexport const { a, b } = make()\n--- b.ts\n", "import { b } from './a'"),
        (f"{CARGO}--- src/a.rs\npub fn tax() {{}}\nmake!();\n--- src/lib.rs\nmod a;\n", "use crate::a::made;"),
    ],
)  # fmt: skip
def test_a_new_call_or_import_that_may_work_draws_nothing(tmp_path, files, text):
    assert not appended(tmp_path, files, text)


def test_a_call_is_judged_when_one_of_its_lines_is_added_or_dropped(tmp_path):
    agent = Claude(indexed(tmp_path, "--- a.py\ndef tax(a, b): ...\ntax(\n    1,\n    2,\n)\n"))
    assert "a.py:2" in agent.edit("a.py", "    2,\n", "    2,\n    3,\n")
    agent.edit("a.py", "    3,\n", "")
    assert "lacks required `b`" in agent.edit("a.py", "    2,\n", "")


def test_a_call_or_an_import_that_is_written_before_its_definition_stands_only_until_then(tmp_path):
    agent = Claude(indexed(tmp_path, "--- a.py\ndef tax(): ...\n--- b.py\nfrom a import tax\n"))
    assert len(named(agent.write("b.py", "from a import fee, tax\ntax(1)\n"))) == 2
    agent.write("a.py", "def tax(rate=0): ...\ndef fee(): ...\n")
    assert agent.stop() == ("", "")
