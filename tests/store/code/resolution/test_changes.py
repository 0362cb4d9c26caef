from hypothesis import given
from hypothesis import strategies as st

from store.code.languages.registry import load_language
from store.code.resolution.changes import changed_keys
from store.code.resolution.resolver import Resolver
from tests.support.graphs import Files

VERSIONS = {
    "pkg/__init__.py": ["", "from .a import *", "from .b import B as A, make", "from . import b as a"],
    "pkg/a.py": [
        "class A:\n  def go(self): return self\ndef make(): return A()",
        "from .b import B\nclass A(B):\n  def __init__(self): self.other = B()\ndef make(): return B()",
        "from .b import *\ndef make(): return again() or A()\nclass A:\n  @property\n  def go(self): return B",
        "def make(): ...\ndef make(): return 1",
    ],
    "pkg/b.py": [
        "class B:\n  def go(self): ...",
        "from .a import *\nclass B(A):\n  def stop(self): ...\ndef again(): return make() or B()",
        "from pkg import A as B, make as again",
    ],
    "pkg/b/__init__.py": ["class B:\n  def __init__(self): ..."],
    "main.py": [
        "from pkg import A, make, a\nA().go().stop()\nmake().other.go()\na.make().go()",
        "import pkg.b\nclass C(pkg.b.B):\n  def go(self): pkg.b.again().go()",
    ],
    "web/index.ts": ["export * from './x'", "export * from './y'; export { f as default } from './x'"],
    "web/x.ts": [
        "export function f() { return { run() {} } }",
        "import { g } from '.'; export const f = () => g(); export class K { run() {} }",
        "export * from './y'; export interface K { run(): K }",
    ],
    "web/x.js": ["exports.f = function () {}"],
    "web/y.ts": ["import { K, f } from './x'; export function g(): K { return f() }", "export const g = 1"],
    "web/use.ts": ["import d, { f, g } from './'; f().run(); g().run().run(); d()"],
}

UNTYPED = {
    "lib/cart.rb": [
        "class Cart\n def add_item(x) = Receipt.new\n def total; end\nend",
        "class Cart < Basket\n def total; end\n private def add_item(x); end\nend",
        "class Cart\n def add_item(x, y) = @inner.add_item(x)\nend",
    ],
    "lib/basket.rb": ["class Basket\n def add_item(x); end\nend", "class Basket\n attr_reader :total\nend"],
    "lib/receipt.rb": ["class Receipt\n def total; end\n def print_out; end\nend", "class Receipt; end"],
    "lib/till.rb": [
        "class Till\n attr_reader :held\n def hold(x) = @held = x\n def open = hold(Cart.new)\nend",
        "class Till\n attr_reader :held\n def hold(x) = @held = x\n def open = hold(Receipt.new)\nend",
        "class Till\n def held(x = nil) = x.add_item(1)\nend",
    ],
    "lib/shop.rb": ["def buy(cart, thing)\n cart.total\n thing.add_item(1).print_out\n Till.new.held.total\nend"],
    "box.py": ["class Box:\n  def put_in(self): return self", "class Box:\n  def put_in(self, a): ..."],
    "bag.py": ["class Bag:\n  def put_in(self): ...", "from box import Box\nclass Bag(Box):\n  def put_in(self): ..."],
    "pack.py": ["def pack(box): return box.put_in()", "def pack(box): return box.put_in(1) or box.shake()"],
    "ship.py": ["from pack import pack\npack(1).put_in()"],
}

states = st.fixed_dictionaries({}, optional={path: st.sampled_from(texts) for path, texts in VERSIONS.items()})


def resolve_all(files, order=None):
    resolver = Resolver(Files(files), load_language)
    return {path: resolver.resolve(path) for path in order or files}


def touched(path, before, after):
    return changed_keys(
        path, *(Files(files).facts(path) if path in files else None for files in (before, after)), load_language
    )


def affected(before, after):
    changed = [path for path in before.keys() | after.keys() if before.get(path) != after.get(path)]
    keys = {key for path in changed for key in touched(path, before, after)}
    return {path for path, old in resolve_all(before).items() if old.depends & keys} | set(changed)


@given(states, st.randoms())
def test_results_do_not_depend_on_the_order_of_files(files, random):
    assert resolve_all(files, random.sample(list(files), len(files))) == resolve_all(files)


@given(states)
def test_a_file_that_a_change_does_not_touch_resolves_as_before(before):
    old = resolve_all(before)
    for path, texts in VERSIONS.items():
        rest = {other: text for other, text in before.items() if other != path}
        for after in (rest, *({**rest, path: text} for text in texts[:2])):
            keys = touched(path, before, after)
            spared = [other for other in rest if not old[other].depends & keys]
            assert not spared or resolve_all(after, spared) == {other: old[other] for other in spared}


@given(st.fixed_dictionaries({path: st.sampled_from(texts) for path, texts in UNTYPED.items()}), st.randoms())
def test_inferred_types_follow_every_change_and_no_order(before, random):
    old = resolve_all(before)
    assert resolve_all(before, random.sample(list(before), len(before))) == old
    for path, texts in UNTYPED.items():
        rest = {other: text for other, text in before.items() if other != path}
        for after in (rest, *({**rest, path: text} for text in texts)):
            keys, new = touched(path, before, after), resolve_all(after)
            assert all(new[other] == old[other] or old[other].depends & keys for other in rest)
            assert all(new[other] == old[other] or new[other].depends & keys for other in rest)


def test_an_edit_inside_a_body_touches_nothing():
    before = {"a.py": "class A:\n  def go(self):\n    return B()\nclass B: ..."}
    after = {"a.py": "\nclass A:\n  def go(self):\n    'Doc.'\n    x = [print(1)]\n    return B()\nclass B: ..."}
    assert touched("a.py", before, after) == set()


def test_a_new_method_concerns_only_those_who_looked_for_it_there():
    before = {
        "a.py": "class A:\n  def put(self): ...",
        "asks.py": "from a import A\nA().get()",
        "other_method.py": "from a import A\nA().put()",
        "other_receiver.py": "def f(x): x.get()",
    }
    after = {**before, "a.py": before["a.py"] + "\n  def get(self): ..."}
    assert affected(before, after) == {"a.py", "asks.py"}
