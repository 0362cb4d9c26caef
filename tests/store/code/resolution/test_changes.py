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
