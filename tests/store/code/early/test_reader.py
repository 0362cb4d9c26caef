import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from store.code.early import overlay
from store.code.early.reader import Lack
from store.code.index.indexer import Indexer
from store.code.index.pool import ParserPool
from store.code.model.words import terms
from store.code.query.names import all_symbols
from store.code.query.reader import open_index
from store.code.search.sightings import sightings
from tests.support.early import catalogued, compared, early_reader
from tests.support.indexing import contents_of, indexed, rebuilt, refresh
from tests.support.projects import make_project, write_files

PYTHON = [
    "def make():\n    return Thing()\nclass Thing:\n    def __init__(self): pass\n    def run(self): pass\n",
    "from pkg.a import *\nfrom pkg.b import make as build\ndef use():\n    build().run()\n    Thing().run()\n",
    "from pkg.a import Thing as Base\nclass Sub(Base):\n    def run(self):\n        super().run()\nshared = Sub()\n",
    "from .a import make\nother = make\ndef pick():\n    return make\nclass Holder:\n    maker = make\n",
    "from pkg.b import build, other, pick, Holder, Sub\ndef go():\n    build()\n    other()\n    pick()()\n"
    "    Holder().maker()\n    Sub()\n",
    "from pkg import b, c\ndef last(unknown):\n    b.shared.run()\n    c.other()\n    c.build()\n    unknown.run()\n",
    "from pkg.a import Thing, gone as lost\ntable = [Thing]\ndef kind():\n    return Thing\n",
    "from pkg.b import table, kind, lost\nfor each in table:\n    each()\nkind()()\nlost()\n",
]
TYPESCRIPT = [
    "export class Box { open() {} }\nexport function pack(): Box { return new Box(); }\nexport default pack;\n",
    "export * from './x';\nexport { pack as wrap } from './x';\nexport { default as first } from './x';\n",
    "import anyName from './x';\nimport { wrap, first } from './y';\nanyName();\nwrap().open();\nfirst();\n",
    "import { Box, pack } from './x';\nexport class Crate extends Box { open() {} }\n"
    "export const kit = { go: pack };\n",
    "import other from './';\nimport { kit, Crate } from './y';\nother();\nkit.go();\nnew Crate().open();\n",
]
JAVA = [
    "package shop;\nclass Cart { Cart() {} int total() { return 1; } static Cart empty() { return new Cart(); } }\n",
    "package shop;\nclass Big extends Cart { int total() { return Cart.empty().total(); } }\n",
    "package shop;\nclass Till { void ring(Big cart) { cart.total(); new Big(); } }\n",
]
CSHARP = [
    "class Coin { public Coin(int n) {} }\nclass Purse { public void Put(Coin coin) {} }\n",
    "class Pay { void Go(Purse purse) { purse.Put(new(1)); } }\n",
    "class Gold : Coin { Gold() : base(2) {} }\n",
]
RUBY = [
    "class Bill\n  def initialize; end\n  def settle_up; end\n  def due_date; end\nend\n",
    "def close(bill)\n  bill.settle_up\n  bill.due_date\nend\n",
    "class Late < Bill\n  def initialize\n    super\n  end\nend\nLate.new.settle_up\n",
]
TEXTS = {
    "pay/A.cs": CSHARP[:1],
    "pay/B.cs": CSHARP,
    "lib/a.rb": RUBY[:1],
    "lib/b.rb": RUBY,
    **dict.fromkeys(["pkg/__init__.py", "pkg/b.py", "pkg/c.py", "main.py", "pkg/tests.py"], PYTHON),
    **dict.fromkeys(["web/index.ts", "web/y.ts", "web/z.ts"], TYPESCRIPT),
    **dict.fromkeys(["shop/B.java", "shop/C.java"], JAVA),
    "pkg/a.py": PYTHON[:1],
    "web/x.ts": TYPESCRIPT[:1],
    "shop/A.java": JAVA[:1],
}
SHOP = """
    --- cart.py
    def total(): pass
    --- report.py
    from cart import total
    def report(): return total()
    --- unrelated.py
    def other(): pass
"""


@pytest.fixture(scope="module")
def pool():
    with closing(ParserPool(1, is_urgent=True)) as pool:
        yield pool


def callers(reader, name):
    return [edge.symbol.name for edge in reader.incoming(reader.symbols_named(name)[0], ["calls"])]


@settings(max_examples=8)
@given(st.randoms(use_true_random=False))
def test_an_early_answer_equals_the_final_one_or_says_what_it_lacks(pool, chance):
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setattr(overlay, "UNSKIMMED_BYTES", chance.choice([0, 10_000]))
        files = "".join(f"--- {path}\n{chance.choice(texts)}" for path, texts in TEXTS.items())
        project = make_project(Path(folder, "app"), files, with_git=False)
        with closing(open_index(rebuilt(project, Path(folder, "whole")), strict=True)) as final:
            catalogue, complete = catalogued(project), 0
            for symbol in all_symbols(final):
                for question, early, lacks, whole in compared(project, pool, catalogue, final, symbol):
                    assert early <= whole if lacks else early == whole, (question, symbol)
                    complete += not lacks
            assert complete > 4 * len(all_symbols(final))


@pytest.mark.parametrize(
    "passing, using",
    [
        ("from cart import total as amount", "amount()"),
        ("from cart import total\namount = total", "amount()"),
        ("from cart import total\ndef amount(): return total", "amount()()"),
        ("from cart import total\namount = [total]", "amount[0]()"),
    ],
)
def test_a_caller_that_uses_another_name_is_found(tmp_path, pool, passing, using):
    files = f"--- cart.py\ndef total(): pass\n--- middle.py\n{passing}\n"
    project = make_project(tmp_path, f"{files}--- far.py\nfrom middle import amount\ndef far(): {using}\n")
    with early_reader(project, pool) as early:
        assert (callers(early, "total"), early.lacks) == (["far"], {})


@pytest.mark.parametrize("using", ["void Far(Till till) { till.Add(new(1)); }", "[Price(1)] void Far() {}"])
def test_a_construction_that_does_not_spell_its_class_is_found(tmp_path, pool, using):
    files = f"""
        --- Price.cs
        class PriceAttribute {{ public PriceAttribute(int cents) {{}} }}
        class Till {{ public void Add(PriceAttribute price) {{}} }}
        --- Shop.cs
        class Shop {{ {using} }}
    """
    with early_reader(make_project(tmp_path, files), pool) as early:
        edges = early.incoming(early.symbol("Price.cs", "PriceAttribute"))
        assert ("Shop.cs" in {edge.symbol.file_path for edge in edges}, early.lacks) == (True, {})


def test_only_the_needed_files_are_parsed_and_the_indexer_takes_them_over(tmp_path, pool):
    project = make_project(tmp_path / "app", SHOP)
    with early_reader(project, pool) as early:
        assert (callers(early, "total"), early.lacks) == (["report"], {})
    with Indexer(project, workers=1) as indexer:
        assert indexer.refresh().parsed == 1
    assert contents_of(project) == contents_of(rebuilt(project, tmp_path / "other"))


def test_what_the_time_did_not_allow_is_named(tmp_path, pool):
    with early_reader(make_project(tmp_path, SHOP), pool) as early:
        (total,) = early.symbols_named("total")
        early.stop()
        assert (early.incoming(total), early.symbols_named("other")) == ([], [])
        assert list(early.lacks) == [Lack("uses", "total"), Lack("definitions", "other")]


def test_a_member_that_the_language_calls_is_never_said_to_have_all_its_callers(tmp_path, pool):
    with early_reader(make_project(tmp_path, "--- a.py\nclass Lock:\n    def __enter__(self): pass\n"), pool) as early:
        assert (callers(early, "__enter__"), list(early.lacks)) == ([], [Lack("uses", "__enter__")])


def test_a_query_that_the_reader_does_not_know_counts_as_a_lack(tmp_path, pool):
    with early_reader(make_project(tmp_path, SHOP), pool) as early:
        all_symbols(early)
        assert list(early.lacks) == [Lack("anything")]


def test_a_file_that_changes_under_an_answer_is_a_lack(tmp_path, pool):
    with early_reader(make_project(tmp_path, SHOP), pool) as early:
        write_files(tmp_path, "--- cart.py\ndef renamed(): pass\n")
        assert (early.symbols_named("total"), list(early.lacks)) == ([], [Lack("definitions", "total")])


def test_the_catalogue_follows_the_disk(tmp_path, pool):
    project = make_project(tmp_path, SHOP)
    catalogue = catalogued(project)
    write_files(tmp_path, "--- new.py\nimport cart\ndef newer(): cart.total()\n--- unrelated.py\n")
    (tmp_path / "report.py").unlink()
    catalogue.update(catalogue.source.list())
    with early_reader(project, pool, catalogue) as early:
        assert (callers(early, "total"), early.symbols_named("other"), early.lacks) == (["newer"], [], {})


def test_the_catalogue_finds_the_holders_of_a_term_as_the_index_does(tmp_path):
    texts = ["retry_policies", "RetryPolicy", "retried stability", "stable größe", "GrößeMax", "using ties", "us tie"]
    files = "".join(f"--- n{number}.md\n{text}\n" for number, text in enumerate(texts))
    final = indexed(tmp_path, f"{files}--- policy/logo.png\n")
    catalogue = catalogued(final.project)
    for term in terms(" ".join(texts)):
        assert sorted(catalogue.holding(term)) == sorted(final.holding(term)) != [], term


def test_an_early_reader_finds_the_holders_of_two_terms_as_the_index_does(tmp_path, pool):
    texts = {"both": "getattr(a, 'lat_' + b)", "rare": "getattr(a, template)", "common": "lat", "barred": "getattr lon"}
    final = indexed(tmp_path, "".join(f"--- {name}.py\n{text}\n" for name, text in texts.items()))
    question = ["getattr", "hasattr"], ["lat", "lon"], lambda path: path != "barred.py"
    with early_reader(final.project, pool, catalogued(final.project)) as early:
        assert early.holding_both(*question) == final.holding_both(*question) == {"both.py"}


def test_a_file_that_spells_a_name_only_in_a_comment_is_not_linked_for_it(tmp_path, pool):
    jar = "--- jar.rb\nclass Box\n  def open; end\nend\nclass Jar < Box\n  # cookies[:lat_lon]\n  def open; end\nend\n"
    project = make_project(tmp_path, f"--- geo.py\ndef lat_lon(): pass\n{jar}")
    catalogue = catalogued(project)
    with early_reader(project, pool, catalogue) as early:
        assert sightings(early, early.symbol("geo.py", "lat_lon")).total == 0
        assert catalogue.connection.execute("SELECT count(*) FROM edges").fetchone() == (0,)


def test_a_whole_index_is_left_as_it_is(tmp_path, pool):
    project = indexed(tmp_path, SHOP).project
    before = contents_of(project)
    with early_reader(project, pool) as early:
        assert callers(early, "total") == ["report"]
    assert (refresh(project).changed, contents_of(project)) == (0, before)


def test_a_member_that_is_reached_through_an_accessor_has_those_users(tmp_path, pool):
    files = """
        --- User.java
        @lombok.Getter class User { int age; void setRole(int role) {} }
        --- Check.java
        class Check { int check(User user) { return user.getAge(); } }
        --- Grant.kt
        fun grant(user: User) { user.role = 1 }
    """
    with early_reader(make_project(tmp_path, files), pool) as early:
        assert (callers(early, "age"), callers(early, "setRole"), early.lacks) == (["check"], ["grant"], {})
