from textwrap import dedent

import pytest
from inline_snapshot import snapshot

from store.code.languages.registry import definitions, extract
from store.code.model import facts
from tests.support.graphs import edges

PYTHON = '''\
"""Carts → orders."""
from typing import overload
LIMIT: int = 3

@register(name="cart")
class Cart(Base):
    """Holds items
    until payment.

    More detail.
    """
    kind = "plain"
    def __init__(self, owner, /, items=(), *, strict: bool, **extra):
        self.owner = owner
        local = 1
    @property
    def total(self) -> int: ...
    @total.setter
    def total(self, value): ...
    @staticmethod
    def _merge(
        first,  # The older one.
        *rest,
    ):
        def inner(): ...

@overload
def find(key: int) -> int: ...
def find(key): ...
'''

TYPESCRIPT = """\
const { join } = require('path');
/** The most — ever.
 * @since 2 */
export const LIMIT = 3, other = 4;
// Holds items → orders.
@Entity()
export class Cart<T> extends Base {
  private items: T[] = [];
  #secret = 1;
  constructor(readonly owner: string, strict?: boolean) { super(); }
  @Cached()
  async total(tax = 0, ...rest: number[]): Promise<number> { const local = 1; }
  onClick = (event: Event) => {};
}
interface Store { name: string; save(cart: Cart): void }
type Pair = { left: { deep: number }; run(): void };
enum Color { Red, Green = 2 }
export const api = { load: async (id) => {}, size: 1 };
export function find(key: number): number;
export function find(key: unknown) {}
export default function () {}
export { Color };
"""


def listed(language, source):
    return [
        f"{each.start_line}-{each.end_line} {'+' * each.exported}{each.kind} {each.key}: {each.signature} | {each.doc}"
        for each in definitions(language, source.encode())
    ]


def parameters(language, source):
    return {
        each.key: " ".join(f"{one.name}:{one.kind}{'?' * (not one.required)}" for one in each.parameters)
        for each in definitions(language, source.encode())
        if each.parameters
    }


def test_python_definitions_have_exact_names_lines_signatures_and_docs():
    assert listed("python", PYTHON) == snapshot(
        [
            "1-29 +module :  | Carts → orders.",
            "3-3 +variable LIMIT: LIMIT: int = 3 | ",
            "5-25 +class Cart: class Cart(Base) | Holds items until payment.",
            '12-12 +field Cart.kind: kind = "plain" | ',
            "13-15 +method Cart.__init__: def __init__(self, owner, /, items=(), *, strict: bool, **extra) | ",
            "14-14 +field Cart.owner: self.owner = owner | ",
            "16-17 +property Cart.total: def total(self) -> int | ",
            "18-19 +method Cart.total#2: def total(self, value) | ",
            "20-25 method Cart._merge: def _merge(first, *rest) | ",
            "25-25 function Cart._merge.inner: def inner() | ",
            "29-29 +function find: def find(key) | ",
        ]
    )
    assert parameters("python", PYTHON) == snapshot(
        {
            "Cart.__init__": "owner:positional items:either? strict:keyword extra:keywords?",
            "Cart.total#2": "value:either",
            "Cart._merge": "first:either rest:rest?",
            "find": "key:either",
        }
    )


def test_typescript_definitions_have_exact_names_lines_signatures_and_docs():
    assert listed("typescript", TYPESCRIPT) == snapshot(
        [
            "1-22 +module :  | ",
            "4-4 +variable LIMIT: LIMIT = 3 | The most — ever.",
            "4-4 +variable other: other = 4 | The most — ever.",
            "6-14 +class Cart: class Cart<T> extends Base | Holds items → orders.",
            "8-8 field Cart.items: private items: T[] = [] | ",
            "9-9 field Cart.secret: #secret = 1 | ",
            "10-10 +method Cart.constructor: constructor(readonly owner: string, strict?: boolean) | ",
            "10-10 +field Cart.owner: readonly owner: string | ",
            "11-12 +method Cart.total: async total(tax = 0, ...rest: number[]): Promise<number> | ",
            "13-13 +method Cart.onClick: onClick = (event: Event) | ",
            "15-15 interface Store: interface Store | ",
            "15-15 field Store.name: name: string | ",
            "15-15 method Store.save: save(cart: Cart): void | ",
            "16-16 type Pair: type Pair = { left: { deep: number }; run(): void } | ",
            "16-16 field Pair.left: left: { deep: number } | ",
            "16-16 method Pair.run: run(): void | ",
            "17-17 +enum Color: enum Color | ",
            "17-17 +field Color.Red: Red | ",
            "17-17 +field Color.Green: Green = 2 | ",
            "18-18 +variable api: api = { load: async (id) => {}, size: 1 } | ",
            "18-18 +method api.load: load: async (id) | ",
            "20-20 +function find: function find(key: unknown) | ",
            "21-21 +function default: function () | ",
        ]
    )
    assert parameters("typescript", TYPESCRIPT) == snapshot(
        {
            "Cart.constructor": "owner:positional strict:positional?",
            "Cart.total": "tax:positional? ...rest:rest?",
            "Cart.onClick": "event:positional",
            "Store.save": "cart:positional",
            "api.load": "id:positional",
            "find": "key:positional",
        }
    )


@pytest.mark.parametrize(("language", "source"), [("python", PYTHON), ("typescript", TYPESCRIPT), ("tsx", TYPESCRIPT)])
def test_the_cheap_listing_and_the_stored_form_agree_with_a_full_extraction(language, source):
    whole = extract(language, source.encode())
    assert definitions(language, source.encode()) == whole.definitions
    assert facts.decode(facts.encode(whole)) == whole


@pytest.mark.parametrize(("language", "source"), [("python", PYTHON), ("tsx", TYPESCRIPT)])
def test_source_cut_off_anywhere_still_gives_facts(language, source):
    for end in range(0, len(source), 7):
        found = extract(language, source[:end].encode()).definitions
        assert all(each.parent < position for position, each in enumerate(found))


def test_a_method_of_another_file_may_start_at_the_first_byte():
    assert [each.key for each in extract("cpp", b"int Db::Get() { f(); }").definitions] == ["", "Db.Get"]


def test_a_checksum_changes_only_with_its_own_source():
    before, after = (definitions("python", f"def a(): return {n}\ndef b(): ...\n".encode()) for n in (1, 22))
    assert [old.checksum == new.checksum for old, new in zip(before, after, strict=True)] == [False, False, True]


def test_definitions_survive_a_syntax_error_and_merge_markers():
    source = dedent("""\
        def before(): ...
        <<<<<<< ours
        x = 1
        =======
        x = 2 +
        >>>>>>> theirs

        def after(): ...
    """)
    assert {"before", "after"} <= {each.name for each in definitions("python", source.encode())}


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", "x = " + "[" * 1500 + "]" * 1500),
        ("a.py", "x = f" + "().g" * 1500),
        ("a.py", "v0 = f\n" + "".join(f"v{n + 1} = v{n}()\n" for n in range(150))),
        ("a.py", "class C0: ...\n" + "".join(f"class C{n + 1}(C{n}): ...\n" for n in range(150)) + "C150().x()"),
        ("a.ts", "const x = " + "() => { return " * 400 + "1" + "}" * 400),
        ("a.ts", "let x: " + "Array<" * 400 + "T" + ">" * 400),
        ("a.ts", "function g() { let v = f;" + "v = v.next();" * 600 + "}"),
        ("a.js", "x = " + "{a: " * 1500 + "1" + "}" * 1500),
    ],
    ids=["lists", "chain", "variables", "bases", "functions", "types", "assignments", "objects"],
)
def test_deep_nesting_costs_only_what_is_deep(path, source):
    plain = "def f(): ...\ndef main(): f()" if path.endswith("py") else "function f() {}\nfunction main() { f() }"
    assert f"{path}:main -> {path}:f" in edges({path: f"{plain}\n{source}\n"})
